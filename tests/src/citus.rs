//! Databases on Citus, for when `ANNALS_TEST_DATABASE_URL` names its coordinator.

use std::sync::{LazyLock, Mutex};

use sqlx::postgres::PgConnectOptions;

use crate::{
    Database, Ran, annals,
    cluster::{CLUSTER, query, with},
    wait_until,
};

pub fn on_citus() -> bool {
    !CLUSTER.workers.is_empty()
}

fn address(url: &str) -> String {
    let options: PgConnectOptions = url.parse().expect("a database URL");
    format!("'{}', {}", options.get_host(), options.get_port())
}

impl Database {
    /// A copy, on every server, of one that was distributed while it was empty.
    pub(crate) fn distributed() -> Self {
        static TEMPLATE: LazyLock<Database> = LazyLock::new(|| {
            let template = Database::empty();
            template.join_citus().distribute().ok();
            template
        });
        let (database, template) = (Self::uncreated(), TEMPLATE.name());
        let copy = format!("CREATE DATABASE {} TEMPLATE {template}", database.name());
        // Citus keeps a daemon in each database, and its connections to the workers.
        let vacate = format!(
            "ALTER DATABASE {template} ALLOW_CONNECTIONS false;
             SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{template}'"
        );
        for server in CLUSTER.servers() {
            let server = with(server, &[("dbname", "template1")]);
            wait_until("the template is copied", || {
                query(&server, &vacate).is_ok() && query(&server, &copy).is_ok()
            });
        }
        database
    }

    /// Gives it Citus and the workers, as the manual says.
    pub fn join_citus(&self) -> &Self {
        assert!(on_citus(), "set ANNALS_TEST_DATABASE_URL to the coordinator of a Citus cluster");
        // Adding a worker rewrites the roles there, which all databases share.
        static ROLES: Mutex<()> = Mutex::new(());
        let _alone = ROLES.lock();
        self.sql("CREATE EXTENSION citus");
        self.sql(&format!("SELECT citus_set_coordinator_host({})", address(&CLUSTER.url)));
        for worker in &CLUSTER.workers {
            query(worker, &format!("CREATE DATABASE {}", self.name())).expect("a database");
            query(&with(worker, &[("dbname", self.name())]), "CREATE EXTENSION citus")
                .expect("Citus on a worker");
            self.sql(&format!("SELECT citus_add_node({})", address(worker)));
        }
        self
    }

    /// Converts it if the tests run on Citus.
    pub(crate) fn distributed_on_citus(self) -> Self {
        if on_citus() {
            self.join_citus().distribute().ok();
        }
        self
    }

    /// `annals migrate --distribute`, with two shards for each of two workers.
    pub fn distribute(&self) -> Ran {
        let url = with(&self.superuser_url(), &[("options[citus.shard_count]", "4")]);
        annals(&["migrate", "--distribute"]).env("DATABASE_URL", url).run()
    }

    /// This database on each worker, as a superuser.
    pub fn worker_urls(&self) -> Vec<String> {
        let has_citus = "SELECT FROM pg_extension WHERE extname = 'citus'";
        if !on_citus() || self.sql(has_citus).is_empty() {
            return Vec::new();
        }
        CLUSTER.workers.iter().map(|worker| with(worker, &[("dbname", self.name())])).collect()
    }
}

/// An assignment that moves a time by `interval`. Citus refuses a sum that depends on the time zone.
pub fn shift(column: &str, interval: &str) -> String {
    format!("{column} = ({column} AT TIME ZONE 'UTC' + interval '{interval}') AT TIME ZONE 'UTC'")
}
