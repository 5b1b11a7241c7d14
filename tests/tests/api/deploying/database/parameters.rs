//! A URL or a variable that asks for a guarantee gets it, or is refused by name.

use annals_tests::*;

use super::{servers::Postgres, *};

/// Each parameter, its variable, and a value that Annals cannot give.
const REFUSED: [(&str, &str, &str); 19] = [
    ("channel_binding", "PGCHANNELBINDING", "require"),
    ("require_auth", "PGREQUIREAUTH", "scram-sha-256"),
    ("gssencmode", "PGGSSENCMODE", "require"),
    ("sslcrl", "PGSSLCRL", "hunter2"),
    ("sslcrldir", "PGSSLCRLDIR", "hunter2"),
    ("requirepeer", "PGREQUIREPEER", "hunter2"),
    ("service", "PGSERVICE", "hunter2"),
    ("sslmode", "PGSSLMODE", "hunter2"),
    ("sslmode", "PGSSLMODE", "verify-ca"),
    ("sslcertmode", "PGSSLCERTMODE", "require"),
    ("sslnegotiation", "PGSSLNEGOTIATION", "direct"),
    ("sslsni", "PGSSLSNI", "0"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", "TLSv1.3"),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", "TLSv1.2"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS", "hunter2"),
    ("connect_timeout", "PGCONNECT_TIMEOUT", "hunter2"),
    ("sslpassword", "", "hunter2"),
    ("passfile", "", "hunter2"),
    ("sslmod", "", "hunter2"),
];

#[track_caller]
fn assert_refused(command: Command, name: &str) {
    let ran = command.run().assert_failure(&[name]);
    assert!(!ran.stderr.contains("hunter2") && !ran.stderr.contains(REACHED), "{ran:#?}");
}

#[test]
fn what_cannot_be_given_is_refused_by_its_name_and_never_by_its_value() {
    let server = Postgres::new().start();
    let url = server.url();
    for (parameter, variable, value) in REFUSED {
        for command in [migrate, import] {
            assert_refused(command(&format!("{url}&{parameter}={value}")), parameter);
            if !variable.is_empty() {
                assert_refused(command(&url).env(variable, value), variable);
            }
        }
    }
    Node::refusal(serve(&format!("{url}&channel_binding=require"))).assert_failure(&[
        "DATABASE_URL",
        "channel_binding",
        "sslmode=verify-full",
    ]);
    // Characters of a password that should have been encoded.
    assert_refused(migrate(&format!("{url}&password=a&hunter2=b")), "after the password");
    assert_refused(migrate(&format!("{url}&password=a#hunter2&sslmode=require")), "encoded");
    assert_eq!(server.sql("SELECT to_regnamespace('annals') IS NULL"), ["t"]);
}

#[test]
fn what_asks_for_nothing_more_is_taken_without_a_word() {
    let db = Database::empty();
    let harmless = "channel_binding=prefer&gssencmode=disable&target_session_attrs=read-write\
                    &ssl_min_protocol_version=TLSv1.2&keepalives_idle=30&connect_timeout=20\
                    &application_name=x&sslcrl=&options=-c%20jit%3Doff";
    // The URL takes the place of a variable.
    let command = serve(&format!("{}&{harmless}", db.url())).env("PGCHANNELBINDING", "require");
    let node = Node::start(command);
    tenant_on(&node).type_text("a", "hi");
    assert!(!node.log().contains("parameter"), "{}", node.log());
}

#[test]
fn the_variables_do_not_reach_the_embedded_database() {
    let data = scratch().join("data");
    let variables = |command: Command| {
        command.env("ANNALS_DATA", &data).env("PGCHANNELBINDING", "require").env("PGSERVICE", "x")
    };
    let node = Node::start(variables(Node::command(&[])));
    node.tenant().type_text("a", "hi");
    variables(annals(&["erasures", "export"])).run().ok();
}

#[test]
fn target_session_attrs_chooses_between_a_primary_and_a_standby() {
    let primary = Postgres::new().start();
    let standby = Postgres::standby_of(&primary).start();
    for (wanted, right, wrong) in [
        ("primary", &primary, &standby),
        ("read-write", &primary, &standby),
        ("standby", &standby, &primary),
        ("read-only", &standby, &primary),
    ] {
        let [right, wrong] = [right, wrong].map(|it| it.url() + "&target_session_attrs=" + wanted);
        import(&right).run().assert_failure(&[REACHED]);
        assert_refused(import(&wrong), "target_session_attrs");
        assert_refused(migrate(&wrong), "target_session_attrs");
    }
}
