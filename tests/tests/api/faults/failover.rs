//! A failover to a standby that lags, while the nodes keep all that they have cached.

use std::sync::RwLock;

use fastrand::Rng;

use super::{
    World,
    checker::{self, Finding},
    stage::Stage,
    wait_for_appends,
};

/// The callers rest when the standby falls behind and when it takes over, so that it is known
/// exactly which commits are lost. Returns what is wrong with the history up to the failover.
pub fn inflict(stage: &Stage, world: &World, callers: &RwLock<()>, rng: &mut Rng) -> Vec<Finding> {
    let resting = callers.write().unwrap();
    let (standby, known) = (stage.standby(), world.knowledge());
    let before = world.counted("appends acknowledged");
    drop(resting);
    wait_for_appends(world, rng.usize(10..30));

    let resting = callers.write().unwrap();
    let findings = checker::judge(world);
    world.count("appends lost by failovers", world.counted("appends acknowledged") - before);
    world.go_back_to(known);
    // One node finds the standby late, by when the other has given the lost seqs to new entries.
    stage.fail_over(&standby, rng, || {
        drop(resting);
        wait_for_appends(world, 40);
    });
    findings
}
