//! A failover to a standby that lags, while the nodes keep all that they have cached.

use std::sync::RwLock;

use fastrand::Rng;

use super::{
    APPENDS, World,
    checker::{self, Finding},
    stage::Stage,
    wait_for_appends,
};

/// The callers rest when the standby falls behind and when it takes over, so that it is known
/// exactly which commits are lost. Returns what is wrong with the documents whose records it
/// takes back.
pub fn inflict(
    stage: &Stage,
    worlds: &[World],
    callers: &RwLock<()>,
    rng: &mut Rng,
) -> Vec<Finding> {
    let resting = callers.write().unwrap();
    let standby = stage.standby();
    let known = Vec::from_iter(worlds.iter().map(|it| (it.knowledge(), it.counted(APPENDS))));
    drop(resting);
    wait_for_appends(worlds, rng.usize(5..15));

    let resting = callers.write().unwrap();
    let mut findings = Vec::new();
    for (world, (known, before)) in worlds.iter().zip(known) {
        findings.extend(checker::judge(world, &world.used_since(&known)));
        world.count("appends lost by failovers", world.counted(APPENDS) - before);
        world.go_back_to(known);
    }
    // One node finds the standby late, by when the other has given the lost seqs to new entries.
    stage.fail_over(&standby, rng, || {
        drop(resting);
        wait_for_appends(worlds, 20);
    });
    findings
}
