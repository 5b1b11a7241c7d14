//! The contract suite, against real servers.

use annals_store::{CollabStorage, contract};
use annals_tests::{Node, Tenant, block_on, tenant};

use super::storage;

/// Each needs something that the server decides for itself. Every other case must pass.
const OUT_OF_REACH: [&str; 10] = [
    "a_custom_format_is_kept",
    "an_erased_author_stays_erased",
    "times_are_kept_to_the_millisecond",
    "times_never_run_backwards",
    "a_document_can_start_above_seq_zero",
    "seqs_work_past_32_bits",
    "authors_follow_appends_and_prunes",
    "a_name_is_given_moved_and_deleted",
    "a_versions_state_comes_back_byte_for_byte",
    "a_reader_gives_no_version_past_its_head",
];

fn check(t: &Tenant) {
    let storage = storage(t);
    let failures = block_on(async {
        storage.init().await.unwrap();
        let failures = contract::check(storage.clone(), contract::cases()).await;
        storage.close().await.unwrap();
        failures
    });
    let failed = Vec::from_iter(failures.iter().map(|failure| failure.case));
    assert_eq!(failed, OUT_OF_REACH, "{failures:#?}");
    for case in contract::cases().filter(|case| failed.contains(&case.name)) {
        assert!(case.needs.is_some(), "{} is binding on a client too", case.name);
    }
}

#[test]
fn the_client_keeps_the_contract_on_memory() {
    check(&Node::memory().tenant());
}

#[test]
fn the_client_keeps_the_contract_on_postgres() {
    check(&tenant());
}
