//! Reads across a tenant's documents, for the dashboard, and across tenants, for the metrics.

pub mod attention;
pub mod documents;
pub mod load;
pub mod threads;
pub mod totals;
pub mod usage;
