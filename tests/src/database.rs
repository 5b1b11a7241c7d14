//! A test's database, and SQL sent straight to it.

use std::sync::Arc;

use crate::{
    Node, SECRET, Settings, annals,
    cluster::{CLUSTER, query, query_in_steps, with},
    on_citus, unique,
};

/// A database of its own, which lasts as long as this handle or a node on it.
#[derive(Clone)]
pub struct Database {
    name: Arc<Name>,
    url: String,
}

struct Name(String);

impl Drop for Name {
    fn drop(&mut self) {
        CLUSTER.remove(&self.0);
    }
}

impl Database {
    /// A database with no tenants, which nodes reach as a superuser. On Citus it is distributed.
    pub fn fresh() -> Self {
        if on_citus() { Self::distributed() } else { Self::empty() }
    }

    /// As [`Database::fresh`], but nodes reach it as its owner: a role with only these `attributes`.
    pub fn owned_by_role(attributes: &str) -> Self {
        let database = Self::empty().given_to_role(attributes);
        if on_citus() {
            annals(&["migrate"]).env("DATABASE_URL", database.url()).run().ok();
        }
        database.distributed_on_citus()
    }

    /// A database with no tables and no Citus, which nodes reach as a superuser.
    pub fn empty() -> Self {
        let database = Self::uncreated();
        query(&CLUSTER.url, &format!("CREATE DATABASE {}", database.name())).expect("a database");
        database
    }

    pub(crate) fn uncreated() -> Self {
        let name = CLUSTER.new_name();
        Self { url: with(&CLUSTER.url, &[("dbname", &name)]), name: Arc::new(Name(name)) }
    }

    /// Makes its owner a new role with only these `attributes`, as which nodes then reach it.
    pub fn given_to_role(mut self, attributes: &str) -> Self {
        let (name, password) = (self.name().to_owned(), unique());
        self.sql(&format!(
            "CREATE ROLE {name} LOGIN PASSWORD '{password}' {attributes};
             ALTER DATABASE {name} OWNER TO {name}"
        ));
        self.url = with(&self.url, &[("user", &name), ("password", &password)]);
        self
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
        Node::start(self.serve(settings)).on(self)
    }

    /// A node whose `RLIMIT_DATA` is `bytes` from its start.
    pub fn capped_node(&self, bytes: usize, settings: Settings) -> Node {
        Node::start(self.serve(settings).capped(bytes)).on(self)
    }

    fn serve(&self, settings: Settings) -> crate::Command {
        let base = [("DATABASE_URL", self.url()), ("ANNALS_SECRET", SECRET)];
        Node::command(&[&base, settings].concat())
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
        self.try_steps(&[sql])
    }

    /// Sends each text by itself, on one connection. The rows are those of the last.
    pub fn try_steps(&self, steps: &[&str]) -> sqlx::Result<Vec<String>> {
        query_in_steps(&self.superuser_url(), steps)
    }

    /// As [`Database::sql`], on the coordinator and on each worker, for what each server keeps.
    #[track_caller]
    pub fn sql_on_each_server(&self, sql: &str) -> Vec<String> {
        let mut rows = self.sql(sql);
        for worker in self.worker_urls() {
            rows.extend(query(&worker, sql).expect(sql));
        }
        rows
    }

    /// How many connections wait for a lock.
    pub fn lock_waits(&self) -> usize {
        let waiting = "SELECT FROM pg_stat_activity WHERE datname = current_database()
                       AND backend_type = 'client backend' AND cardinality(pg_blocking_pids(pid)) > 0";
        self.sql_on_each_server(waiting).len()
    }

    pub fn superuser_url(&self) -> String {
        with(&CLUSTER.url, &[("dbname", self.name())])
    }

    /// Every table of the schema `annals`, by its qualified name.
    pub fn tables(&self) -> Vec<String> {
        self.sql(
            "SELECT 'annals.' || tablename FROM pg_tables WHERE schemaname = 'annals' ORDER BY 1",
        )
    }
}
