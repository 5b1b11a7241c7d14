//! Annals as its callers see it. One binary, so that the tests link once and share one PostgreSQL.

mod acceptance;
mod appends;
mod archive;
mod commands;
mod comments;
mod conventions;
mod dashboard;
mod documents;
mod events;
mod example;
mod formats;
mod governance;
mod health;
mod history;
mod isolation;
mod keys;
mod library;
mod limits;
mod nodes;
mod replay;
mod routes;
mod secret;
mod serve;
mod state;
mod tenants;
mod versions;
