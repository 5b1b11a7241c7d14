//! The probes that a load balancer calls.

use annals_tests::*;

#[test]
fn probes_need_no_key() {
    for t in each_storage() {
        t.node().anonymous().get("/healthz").assert_status(200);
        t.node().anonymous().get("/readyz").assert_status(200);
    }
}

#[test]
fn a_node_without_its_database_is_alive_but_not_ready_until_it_is_back() {
    let db = Database::fresh();
    let t = db.node().tenant();
    t.type_text("a", "hi");
    let (cluster, name) = (Node::shared(), db.name());
    let cluster = cluster.database();

    cluster.sql(&format!("ALTER DATABASE {name} ALLOW_CONNECTIONS false"));
    cluster.sql(&format!(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '{name}'"
    ));
    t.get("/healthz").assert_status(200);
    t.get("/readyz").assert_problem(503, "unavailable");
    for refused in [t.get("/v1/docs/a"), t.append("a", [insert(3, 2, "!")])] {
        let refused = refused.assert_problem(503, "unavailable");
        assert!(refused.header("retry-after").parse::<u32>().is_ok());
    }

    cluster.sql(&format!("ALTER DATABASE {name} ALLOW_CONNECTIONS true"));
    wait_until("the node is ready", || t.get("/readyz").status == 200);
    wait_until("the retry is taken", || t.append("a", [insert(3, 2, "!")]).status != 503);
    assert_eq!(t.state("a", None), "hi!");
}
