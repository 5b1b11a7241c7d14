//! The rules that act within a request: a count after each snapshot, and the minimum on `prune`.

use super::*;

#[test]
fn the_count_applies_after_each_stored_snapshot_and_the_other_caps_wait() {
    let t = tenant_on(&Node::shared());
    let rule = json!({"prefix": "a", "keepSnapshots": 2, "maxAgeDays": 1, "eraseIdleAfterDays": 1});
    set_rules(&t, json!([rule]));
    let writer = t.scoped(&["write"]);
    writer.type_text("a typed", "0123456789");
    writer.type_text("unmatched", "0123456789");
    writer.create("ao", "opaque", json!(0));
    writer.fill("ao", 1..=5);
    for seq in [2, 4] {
        writer.put(&format!("/v1/docs/ao/snapshots/{seq}"), json!({"snapshot": seq})).ok();
    }
    aged(&t, "an import", "text", &TEN);
    assert_eq!(floors(&t), json!({"a typed": 6, "unmatched": 0, "ao": 2, "an import": 6}));
    assert_eq!(
        audited(&t, "retention.run")[0],
        r#"system||{"entries": 6, "snapshots": 2, "earliestSeq": 6}"#
    );
}

#[test]
fn the_minimum_holds_prune_back_to_a_snapshot_that_is_old_enough() {
    let t = tenant_on(&Node::shared());
    ["kept", "free"].into_iter().for_each(|id| aged(&t, id, "text", &TEN));
    let young = json!({"prefix": "kept young", "keepSnapshots": 1, "keepAtLeastDays": 1});
    set_rules(&t, json!([{"prefix": "kept", "keepAtLeastDays": 25}, young]));
    t.type_text("kept young", "0123456789");
    let pruned = ["kept", "kept%20young", "free"].map(|id| prune(&t, id, 1));
    assert_eq!(pruned, [6, 0, 9]);
    assert_eq!(
        audited(&t, "document.prune"),
        [
            r#"key||{"entries": 6, "snapshots": 2, "earliestSeq": 6}"#,
            r#"key||{"entries": 9, "snapshots": 3, "earliestSeq": 9}"#,
        ]
    );
}
