//! Bringing a database's schema up to date, and finding the role to work under.

use sqlx::{Connection, PgConnection};

use crate::{Error, Result};

const OLDEST_VERSION: i32 = 15;

/// What every transaction must set, given how the database and its user are configured.
pub(super) struct Session {
    /// A role that row-level security applies to. `none` means the URL's own user.
    pub role: &'static str,
    /// The database would acknowledge a commit before it is on disk.
    pub commits_lazily: bool,
}

/// Safe when several nodes start together.
pub(super) async fn prepare(connection: &mut PgConnection) -> Result<Session> {
    let (version, is_utf8, bypasses_isolation, commits_lazily): (i32, bool, bool, bool) =
        sqlx::query_as(
            "SELECT current_setting('server_version_num')::integer / 10000,
                    current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII'),
                    rolsuper OR rolbypassrls,
                    current_setting('synchronous_commit') = 'off'
             FROM pg_roles
             WHERE rolname = session_user",
        )
        .fetch_one(&mut *connection)
        .await?;
    if version < OLDEST_VERSION {
        return Err(Error::Invalid(format!(
            "DATABASE_URL names PostgreSQL {version}; Annals needs {OLDEST_VERSION} or later"
        )));
    }
    if !is_utf8 {
        return Err(Error::invalid(
            "DATABASE_URL names a database that cannot hold every id; create it with ENCODING 'UTF8'",
        ));
    }

    let mut migrator = sqlx::migrate!();
    migrator.create_schema("annals");
    migrator.dangerous_set_table_name("annals.migrations");
    migrator.run_direct(None, &mut *connection, false).await.map_err(|error| {
        Error::Invalid(format!("cannot migrate the database in DATABASE_URL: {error}"))
    })?;

    if !bypasses_isolation {
        return Ok(Session { role: "none", commits_lazily });
    }
    grant_app_role(connection).await.map_err(|error| {
        Error::Invalid(format!(
            "the user in DATABASE_URL bypasses row-level security, and cannot set up the role \
             annals_app to work under ({error}); use a user without BYPASSRLS"
        ))
    })?;
    Ok(Session { role: "annals_app", commits_lazily })
}

async fn grant_app_role(connection: &mut PgConnection) -> sqlx::Result<()> {
    let mut transaction = connection.begin().await?;
    sqlx::raw_sql(
        "SELECT pg_advisory_xact_lock(hashtext('annals_app'));
         DO $$ BEGIN
             IF to_regrole('annals_app') IS NULL THEN
                 CREATE ROLE annals_app NOLOGIN;
             END IF;
             IF NOT pg_has_role('annals_app', 'MEMBER') THEN
                 GRANT annals_app TO SESSION_USER;
             END IF;
         EXCEPTION WHEN duplicate_object OR unique_violation THEN
             -- Roles belong to the cluster, and a node of another database made it meanwhile.
         END $$;
         GRANT USAGE ON SCHEMA annals TO annals_app;
         GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA annals TO annals_app;
         GRANT USAGE ON ALL SEQUENCES IN SCHEMA annals TO annals_app;",
    )
    .execute(&mut *transaction)
    .await?;
    transaction.commit().await
}
