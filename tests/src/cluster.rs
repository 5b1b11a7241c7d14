//! The tests' PostgreSQL: an embedded one, or the server that `ANNALS_TEST_DATABASE_URL` names.

use std::{
    env, iter,
    path::PathBuf,
    sync::{LazyLock, Mutex},
};

use annals::embedded::Embedded;
use reqwest::Url;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row, postgres::PgRow};

use crate::{block_on, scratch, unique};

/// A run's last databases stay on a PostgreSQL that outlives it, until the next run finds them.
const ABANDONED: &str = "
    SELECT datname FROM pg_database
    WHERE starts_with(datname, 'annals_test_')
      AND split_part(datname, '_', 3) NOT IN (
          SELECT application_name FROM pg_stat_activity WHERE application_name IS NOT NULL)";

pub struct Cluster {
    pub url: String,
    /// Those of Citus, if `url` names its coordinator. Each admits the same user.
    pub workers: Vec<String>,
    run: String,
    /// Shows other runs that this one's databases are in use.
    _presence: Mutex<PgConnection>,
    embedded: Option<Mutex<Embedded>>,
}

pub static CLUSTER: LazyLock<Cluster> = LazyLock::new(|| {
    let (url, embedded) = match env::var("ANNALS_TEST_DATABASE_URL") {
        Ok(url) => (url, None),
        Err(_) => {
            let programs = env::var_os("ANNALS_PG_BIN").map(PathBuf::from);
            let embedded = block_on(Embedded::start(&scratch().join("data"), programs.as_deref()))
                .unwrap_or_else(|error| panic!("the tests need PostgreSQL: {error}"));
            (embedded.url().to_owned(), Some(Mutex::new(embedded)))
        }
    };
    let run = unique();
    let presence = block_on(PgConnection::connect(&with(&url, &[("application_name", &run)])))
        .unwrap_or_else(|error| panic!("the tests need PostgreSQL: {error}"));
    let cluster =
        Cluster { workers: workers(&url), url, run, _presence: Mutex::new(presence), embedded };
    let abandoned = query(&cluster.url, ABANDONED).expect("a list of databases");
    abandoned.iter().for_each(|name| cluster.remove(name));
    cluster
});

fn workers(url: &str) -> Vec<String> {
    if query(url, "SELECT FROM pg_extension WHERE extname = 'citus'").expect("a list").is_empty() {
        return Vec::new();
    }
    let nodes = "SELECT nodename, nodeport FROM pg_dist_node WHERE groupid <> 0 ORDER BY nodeid";
    let url_of = |node: &String| {
        let (host, port) = node.split_once('|').expect("two columns");
        with(url, &[("host", host), ("port", port)])
    };
    query(url, nodes).expect("a list of workers").iter().map(url_of).collect()
}

impl Cluster {
    /// The coordinator comes first.
    pub fn servers(&self) -> impl Iterator<Item = &String> {
        iter::once(&self.url).chain(&self.workers)
    }

    pub fn new_name(&self) -> String {
        format!("annals_test_{}_{}", self.run, unique())
    }

    /// Drops a database, and the role of the same name.
    pub fn remove(&self, name: &str) {
        // Dropping a database forces a checkpoint, and the embedded folder goes as a whole anyway.
        if self.embedded.is_some() {
            return;
        }
        for server in self.servers() {
            let _ = query(server, &format!("DROP DATABASE IF EXISTS {name} WITH (FORCE)"));
        }
        for server in self.servers() {
            let alone = "SET citus.enable_ddl_propagation = off";
            let _ = query(server, &format!("{alone}; DROP ROLE IF EXISTS {name}"));
        }
    }
}

/// `url` with parameters that take the place of what it says.
pub fn with(url: &str, parameters: &[(&str, &str)]) -> String {
    Url::parse_with_params(url, parameters).expect("a database URL").into()
}

/// Each row comes back as its columns joined by `|`.
pub fn query(url: &str, sql: &str) -> sqlx::Result<Vec<String>> {
    query_in_steps(url, &[sql])
}

pub fn query_in_steps(url: &str, steps: &[&str]) -> sqlx::Result<Vec<String>> {
    let line = |row: &PgRow| {
        let column = |index| row.get_unchecked::<Option<&str>, _>(index).unwrap_or_default();
        (0..row.len()).map(column).collect::<Vec<_>>().join("|")
    };
    block_on(async {
        let mut connection = PgConnection::connect(url).await?;
        let mut rows = Vec::new();
        for sql in steps {
            rows = sqlx::raw_sql(AssertSqlSafe(*sql)).fetch_all(&mut connection).await?;
        }
        connection.close().await?;
        Ok(rows.iter().map(line).collect())
    })
}
