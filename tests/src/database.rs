//! The tests' PostgreSQL, its databases, and SQL sent straight to them.

use std::{
    env,
    path::PathBuf,
    sync::{Arc, LazyLock, Mutex},
};

use annals_store::postgres::embedded::Embedded;
use reqwest::Url;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row, postgres::PgRow};

use crate::{Node, SECRET, Settings, block_on, scratch, unique};

/// A run's last databases stay on a PostgreSQL that outlives it, until the next run finds them.
const ABANDONED: &str = "
    SELECT datname FROM pg_database
    WHERE starts_with(datname, 'annals_test_')
      AND split_part(datname, '_', 3) NOT IN (
          SELECT application_name FROM pg_stat_activity WHERE application_name IS NOT NULL)";

struct Cluster {
    url: String,
    run: String,
    /// Shows other runs that this one's databases are in use.
    _presence: Mutex<PgConnection>,
    embedded: Option<Mutex<Embedded>>,
}

static CLUSTER: LazyLock<Cluster> = LazyLock::new(|| {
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
    query(&url, ABANDONED).expect("a list of databases").iter().for_each(|name| remove(&url, name));
    Cluster { url, run, _presence: Mutex::new(presence), embedded }
});

fn with(url: &str, parameters: &[(&str, &str)]) -> String {
    Url::parse_with_params(url, parameters).expect("a database URL").into()
}

fn query(url: &str, sql: &str) -> sqlx::Result<Vec<String>> {
    let line = |row: &PgRow| {
        let column = |index| row.get_unchecked::<Option<&str>, _>(index).unwrap_or_default();
        (0..row.len()).map(column).collect::<Vec<_>>().join("|")
    };
    block_on(async {
        let mut connection = PgConnection::connect(url).await?;
        let rows = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut connection).await;
        connection.close().await?;
        Ok(rows?.iter().map(line).collect())
    })
}

fn remove(url: &str, name: &str) {
    let _ = query(url, &format!("DROP DATABASE IF EXISTS {name} WITH (FORCE)"));
    let _ = query(url, &format!("DROP ROLE IF EXISTS {name}"));
}

/// A database of its own, which lasts as long as this handle or a node on it.
#[derive(Clone)]
pub struct Database {
    name: Arc<Name>,
    url: String,
}

struct Name(String);

impl Drop for Name {
    fn drop(&mut self) {
        // Dropping a database forces a checkpoint, and the embedded folder goes as a whole anyway.
        if CLUSTER.embedded.is_none() {
            remove(&CLUSTER.url, &self.0);
        }
    }
}

impl Database {
    /// An empty database, which nodes reach as a superuser.
    pub fn fresh() -> Self {
        let name = format!("annals_test_{}_{}", CLUSTER.run, unique());
        query(&CLUSTER.url, &format!("CREATE DATABASE {name}")).expect("a new database");
        Self { url: with(&CLUSTER.url, &[("dbname", &name)]), name: Arc::new(Name(name)) }
    }

    /// An empty database, which nodes reach as its owner: a role with only these `attributes`.
    pub fn owned_by_role(attributes: &str) -> Self {
        let (mut database, password) = (Self::fresh(), unique());
        let name = database.name().to_owned();
        database.sql(&format!(
            "CREATE ROLE {name} LOGIN PASSWORD '{password}' {attributes};
             ALTER DATABASE {name} OWNER TO {name}"
        ));
        database.url = with(&database.url, &[("user", &name), ("password", &password)]);
        database
    }

    pub fn name(&self) -> &str {
        &self.name.0
    }

    /// What its nodes get as `DATABASE_URL`.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn node(&self) -> Node {
        self.node_with(&[])
    }

    pub fn node_with(&self, settings: Settings) -> Node {
        let base = [("DATABASE_URL", self.url()), ("ANNALS_SECRET", SECRET)];
        Node::start(Node::command(&[&base, settings].concat())).on(self)
    }

    /// Runs statements as a superuser. Each row comes back as its columns joined by `|`.
    #[track_caller]
    pub fn sql(&self, sql: &str) -> Vec<String> {
        match self.try_sql(sql) {
            Ok(rows) => rows,
            Err(error) => panic!("{error}\n{sql}"),
        }
    }

    pub fn try_sql(&self, sql: &str) -> sqlx::Result<Vec<String>> {
        query(&self.superuser_url(), sql)
    }

    pub(crate) fn superuser_url(&self) -> String {
        with(&CLUSTER.url, &[("dbname", self.name())])
    }

    /// Every table of the schema `annals`, by its qualified name.
    pub fn tables(&self) -> Vec<String> {
        self.sql(
            "SELECT 'annals.' || tablename FROM pg_tables WHERE schemaname = 'annals' ORDER BY 1",
        )
    }
}
