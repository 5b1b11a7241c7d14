//! Spreading the tenants over the workers of Citus, and what a node asks of such a database.
//!
//! The queries are the same there. Each names its tenant, so Citus sends it whole to one worker.

use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::{Migrated, SessionSettings, prepare};
use crate::{
    Error, Result,
    postgres::db::connection::{Target, Variables},
};

/// Follows `BEGIN`. Later settings reach the workers, and each worker is one connection, so that a
/// transaction's reads there see one moment and its own locks.
pub(crate) const BEGIN: &str = "
    SET LOCAL citus.max_adaptive_executor_pool_size = 1;
    SET LOCAL citus.propagate_set_commands = local;";

/// What distributing a database came to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Distributed {
    pub migrated: Migrated,
    /// Whether its tables were distributed already.
    pub was_distributed: bool,
    pub shards: i64,
    /// How many nodes have a shard.
    pub workers: i64,
}

/// As [`migrate`](super::migrate), and then distributes the tables by tenant, with all their rows.
///
/// That is one transaction, which locks every table. `url` names a superuser on the coordinator.
pub async fn distribute(url: &str) -> Result<Distributed> {
    let target = Target::of_storage(url, Variables::Apply)?;
    let mut connection = target.connect_to_primary().await?;
    check_cluster(&mut connection).await?;
    let (_, migrated) = prepare(&mut connection).await?;
    let was_distributed = is_distributed(&mut connection).await?;
    let spread = async {
        let mut tx = connection.begin().await?;
        sqlx::raw_sql(include_str!("distribute.sql")).execute(&mut *tx).await?;
        tx.commit().await
    };
    spread.await.map_err(|error| {
        Error::Invalid(format!("cannot distribute the database in DATABASE_URL: {error}"))
    })?;
    let (shards, workers) = sqlx::query_as(
        "SELECT count(DISTINCT shardid), count(DISTINCT groupid)
         FROM pg_dist_shard JOIN pg_dist_placement USING (shardid)
         WHERE logicalrelid = 'annals.tenants'::regclass",
    )
    .fetch_one(&mut connection)
    .await?;
    connection.close().await?;
    Ok(Distributed { migrated, was_distributed, shards, workers })
}

async fn check_cluster(connection: &mut PgConnection) -> Result<()> {
    if !is_coordinator(connection).await? {
        return Err(Error::invalid(
            "the database in DATABASE_URL lacks Citus; run CREATE EXTENSION citus in it, on the \
             coordinator and on each worker",
        ));
    }
    let (is_superuser, has_nodes): (bool, bool) = sqlx::query_as(
        "SELECT current_setting('is_superuser') = 'on',
                EXISTS (SELECT FROM pg_dist_node WHERE isactive AND shouldhaveshards)",
    )
    .fetch_one(connection)
    .await?;
    if !is_superuser {
        // Citus would copy only the rows that the user's policies show, which are none.
        return Err(Error::invalid("distributing takes a superuser; name one in DATABASE_URL"));
    }
    if !has_nodes {
        return Err(Error::invalid(
            "Citus has no workers for the database in DATABASE_URL; add them with citus_add_node",
        ));
    }
    Ok(())
}

/// False without Citus. A worker is refused: it would take locks and hear notifications that the
/// other nodes do not.
pub(super) async fn is_coordinator(connection: &mut PgConnection) -> Result<bool> {
    let has_citus = "SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')";
    if !sqlx::query_scalar::<_, bool>(has_citus).fetch_one(&mut *connection).await? {
        return Ok(false);
    }
    let is_worker = "SELECT groupid <> 0 FROM pg_dist_local_group";
    if sqlx::query_scalar::<_, bool>(is_worker).fetch_one(connection).await? {
        return Err(Error::invalid("DATABASE_URL names a worker of Citus; name the coordinator"));
    }
    Ok(true)
}

async fn is_distributed(connection: &mut PgConnection) -> sqlx::Result<bool> {
    sqlx::query_scalar("SELECT annals.is_distributed()").fetch_one(connection).await
}

/// Warns of a worker that the role of every transaction cannot reach. The other workers' tenants
/// are still served.
pub(crate) async fn check_workers(
    connection: &mut PgConnection,
    session: &SessionSettings,
) -> Result<()> {
    if !session.has_citus || !is_distributed(connection).await? {
        return Ok(());
    }
    let mut tx = connection.begin().await?;
    let as_role = format!("SET LOCAL ROLE {}", session.role);
    sqlx::raw_sql(AssertSqlSafe(as_role)).execute(&mut *tx).await?;
    let unreachable: Vec<(String, String)> = sqlx::query_as(
        "SELECT nodename || ':' || nodeport, current_user::text FROM pg_dist_node
         WHERE isactive AND groupid <> 0 AND NOT citus_check_connection_to_node(nodename, nodeport)",
    )
    .fetch_all(&mut *tx)
    .await?;
    for (worker, role) in unreachable {
        tracing::warn!(
            "the coordinator cannot connect to the worker {worker} as {role}; start it, or give \
             Citus that role's password in pg_dist_authinfo"
        );
    }
    Ok(tx.commit().await?)
}
