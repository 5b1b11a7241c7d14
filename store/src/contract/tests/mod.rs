//! The suite passes on sound storages, and each broken one is caught by the case for its fault.

mod broken;
mod fault;

use std::{sync::Arc, time::Duration};

use self::{broken::Broken, fault::Fault};
use super::{cases, check, contained, run};
use crate::{CollabStorage, MemoryStorage, model::PageRequest};

#[tokio::test(flavor = "multi_thread")]
async fn memory_passes_and_is_left_empty() {
    let storage = Arc::new(MemoryStorage::new());
    run(storage.clone()).await;
    assert_eq!(storage.list_docs("", PageRequest::first(1)).await.unwrap().items, []);
}

/// Without a fault the wrapper is sound, so a failure below is the fault's doing.
#[tokio::test]
async fn the_default_methods_pass() {
    run(Arc::new(Broken::new(None))).await;
}

#[tokio::test]
#[should_panic(expected = "- creating_again_changes_nothing: the second create_doc: expected")]
async fn run_names_the_broken_rule() {
    run(Arc::new(Broken::new(Some(Fault::CreateOverwrites)))).await;
}

/// On one thread, tasks change places only where a racy fault yields, so each run is the same.
#[tokio::test(flavor = "current_thread")]
async fn each_fault_is_caught_by_its_case() {
    use Fault::*;
    let mut missed = Vec::new();
    for (fault, name) in [
        (CreateOverwrites, "creating_again_changes_nothing"),
        (AppendCreates, "an_unknown_document_refuses_writes"),
        (FoldsIds, "document_ids_are_compared_byte_for_byte"),
        (IgnoresUid, "a_write_for_another_uid_is_refused"),
        (DeleteKeepsThreads, "delete_erases_all_of_a_document"),
        (DropsUser, "appends_keep_their_order_and_authors"),
        (Renumbers, "append_refuses_a_gap"),
        (SwallowsConflicts, "append_refuses_another_edit_at_a_taken_seq"),
        (StoresHalfABatch, "a_refused_batch_stores_nothing"),
        (RoundsTimes, "times_are_kept_to_the_millisecond"),
        (NarrowSeqs, "seqs_work_past_32_bits"),
        (ReparsesPatches, "patches_come_back_byte_for_byte"),
        (LoadsFirstSnapshot, "load_gives_the_latest_snapshot_and_its_tail"),
        (NeverReplaces, "a_snapshot_is_replaced_when_asked"),
        (AlwaysReplaces, "a_different_snapshot_is_refused_unless_asked"),
        (MissesSnapshotAtFrom, "history_is_exact_at_every_edge"),
        (IgnoresByteBudget, "a_budget_limits_bytes_but_always_makes_progress"),
        (HidesTheFloor, "reading_below_the_floor_is_history_pruned"),
        (HidesTheFloor, "a_reader_beside_prune_sees_its_moment_or_fails"),
        (PrunesTooMuch, "prune_keeps_the_newest_snapshots_and_what_follows"),
        (PrunesOnZero, "prune_does_nothing_for_zero_or_too_few_snapshots"),
        (SortsThreadsById, "threads_are_ordered_by_time_then_id"),
        (IgnoresCursor, "thread_pages_neither_skip_nor_repeat"),
        (IgnoresIfMatch, "a_conditional_save_needs_its_condition"),
        (PrefixIsAPattern, "a_listing_prefix_is_literal"),
        (StagingCreatesAtOnce, "a_staged_document_appears_only_on_commit"),
        (PanicsOnUnknown, "an_unknown_document_reads_as_none"),
        (PruneDropsVersions, "a_named_version_outlives_a_prune"),
        (NamesPrunedHistory, "a_version_must_be_of_the_kept_history"),
        (NamesTheSuccessor, "versions_go_with_their_document"),
        (NeverMovesAName, "a_name_is_given_moved_and_deleted"),
        (IgnoresVersionCursor, "versions_are_listed_in_byte_order_by_pages"),
    ] {
        if !fails(fault, name).await {
            missed.push((fault, name));
        }
    }
    assert_eq!(missed, []);
}

#[tokio::test(flavor = "current_thread")]
async fn each_racy_fault_is_caught_by_its_race_and_by_no_calm_case() {
    use Fault::*;
    for (fault, name) in [
        (RacyCreate, "racing_creates_make_one_document"),
        (RacyAppend, "racing_appends_of_one_seq_have_one_winner"),
        (RacySnapshot, "racing_snapshots_of_one_seq_have_one_winner"),
        (RacyIfMatch, "racing_conditional_saves_have_one_winner"),
        (BatchShowsEarly, "reads_beside_appends_see_whole_batches"),
        (TornHistory, "reads_beside_prune_and_appends_see_no_gap"),
        (AppendRevives, "an_append_beside_delete_leaves_nothing"),
        (RacyVersion, "racing_a_version_against_a_prune_never_brings_history_back"),
    ] {
        assert!(fails(fault, name).await, "{fault:?} passed {name}");
        let calm = cases().take_while(|case| !case.name.starts_with("racing_"));
        assert_eq!(check(Arc::new(Broken::new(Some(fault))), calm).await, [], "{fault:?}");
    }
}

#[tokio::test]
async fn a_hang_is_a_failure() {
    let verdict = contained(Duration::ZERO, std::future::pending()).await;
    assert!(verdict.is_err_and(|broken| broken.0.starts_with("no answer")));
}

async fn fails(fault: Fault, name: &str) -> bool {
    let case = cases().find(|case| case.name == name).expect("a case of that name");
    let failures = check(Arc::new(Broken::new(Some(fault))), [case]).await;
    println!("{fault:?}: {failures:?}");
    failures.iter().any(|failure| failure.case == name)
}
