//! The metrics that are read off the node and the database whenever metrics are collected.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use annals_model::TenantId;
use annals_store::{
    Sequencers,
    postgres::{
        db::{
            Database,
            removals::{self, Cause},
        },
        reports::{
            load,
            totals::{self, TenantTotals, Totals},
        },
    },
    world::database_clock,
};
use opentelemetry::{
    KeyValue,
    metrics::{AsyncInstrument, Meter},
};
use tokio::{runtime::Handle, time::timeout};

use crate::tenancy::Tenancy;

/// How long the database may take for each of two steps, within the ten seconds that Prometheus gives a scrape.
const PATIENCE: Duration = Duration::from_secs(3);

pub fn register(meter: &Meter, tenancy: &Tenancy, sequencers: &Sequencers) {
    let source = Source {
        database: tenancy.database().ok().cloned(),
        sequencers: sequencers.clone(),
        runtime: Handle::current(),
        census: Mutex::new(None),
    };
    let readings = Readings { meter, source: Arc::new(source) };
    // The SDK reads them in this order: the pool before the census takes a connection from it, and
    // the census before all that goes by it.
    readings.of_the_node();
    readings.gauge("annals_db_up", "Whether the database answered.", |source, gauge| {
        if let Some(database) = &source.database {
            gauge.observe(f64::from(u8::from(source.take_census(database))), &[]);
        }
    });
    readings.gauge("annals_db_writable", "Whether the database took a write.", |source, gauge| {
        if let Some(database) = &source.database {
            let is_writable = source.census().is_some() && source.try_write(database);
            gauge.observe(f64::from(u8::from(is_writable)), &[]);
        }
    });
    readings.of_the_tenants();
    readings.of_the_jobs();
}

struct Source {
    database: Option<Database>,
    sequencers: Sequencers,
    runtime: Handle,
    /// `None` if the database did not answer.
    census: Mutex<Option<Arc<Totals>>>,
}

impl Source {
    /// It blocks: metrics are collected on threads that may.
    fn take_census(&self, database: &Database) -> bool {
        let database = database.clone();
        let taken = self.runtime.spawn(async move {
            let census = timeout(PATIENCE, totals::read(&database)).await;
            census.map_err(annals_store::Error::unavailable).flatten().inspect_err(|error| {
                tracing::warn!(error = %error.for_log(), "the metrics lack the database's figures");
            })
        });
        let census = self.runtime.block_on(taken).ok().and_then(Result::ok).map(Arc::new);
        let is_taken = census.is_some();
        *self.census.lock().unwrap_or_else(PoisonError::into_inner) = census;
        is_taken
    }

    fn try_write(&self, database: &Database) -> bool {
        let database = database.clone();
        let tried = self.runtime.spawn(async move {
            let written = timeout(PATIENCE, database.ping()).await;
            written.map_err(annals_store::Error::unavailable).flatten().inspect_err(|error| {
                tracing::warn!(error = %error.for_log(), "the database takes no writes");
            })
        });
        matches!(self.runtime.block_on(tried), Ok(Ok(())))
    }

    fn census(&self) -> Option<Arc<Totals>> {
        self.census.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Gives each tenant its series from the start, or `increase` would miss the first rise.
    fn with_zeros<K: Eq + Hash, const N: usize>(
        &self,
        mut totals: HashMap<K, u64>,
        keys: impl Fn(TenantId) -> [K; N],
    ) -> HashMap<K, u64> {
        if let Some(census) = self.census() {
            for key in census.tenants.iter().flat_map(|stock| keys(stock.tenant_id)) {
                totals.entry(key).or_default();
            }
        }
        totals
    }
}

type Read<T> = fn(&Source, &dyn AsyncInstrument<T>);

struct Readings<'a> {
    meter: &'a Meter,
    source: Arc<Source>,
}

impl Readings<'_> {
    fn gauge(&self, name: &'static str, help: &'static str, read: Read<f64>) {
        let source = self.source.clone();
        let gauge = self.meter.f64_observable_gauge(name).with_description(help);
        gauge.with_callback(move |gauge| read(&source, gauge)).build();
    }

    fn counter(&self, name: &'static str, help: &'static str, read: Read<u64>) {
        let source = self.source.clone();
        let counter = self.meter.u64_observable_counter(name).with_description(help);
        counter.with_callback(move |counter| read(&source, counter)).build();
    }

    fn of_the_node(&self) {
        self.gauge("annals_db_connections", "This node's open connections.", |source, gauge| {
            let Some(load) = source.database.as_ref().map(load::read) else { return };
            gauge.observe(load.idle_connections as f64, &[KeyValue::new("state", "idle")]);
            gauge.observe(load.busy_connections as f64, &[KeyValue::new("state", "busy")]);
        });
        self.gauge("annals_db_connections_max", "The size of the pool.", |source, gauge| {
            let Some(load) = source.database.as_ref().map(load::read) else { return };
            gauge.observe(load.max_connections as f64, &[]);
        });
        self.gauge("annals_append_queue_length", "Appends yet to be sent.", |source, gauge| {
            let Some(load) = source.database.as_ref().map(load::read) else { return };
            gauge.observe(load.queued_appends as f64, &[]);
        });
        self.gauge("annals_clock_offset_seconds", "Ahead of the database by.", |source, gauge| {
            let offset = source.database.as_ref().and(database_clock::offset_seconds());
            offset.inspect(|offset| gauge.observe(*offset, &[]));
        });
        self.gauge("annals_cache_bytes", "About how much a cache holds.", |source, gauge| {
            gauge.observe(source.sequencers.bytes() as f64, &[KeyValue::new("cache", "states")]);
            let Some(database) = &source.database else { return };
            gauge.observe(
                load::cached_head_bytes(database) as f64,
                &[KeyValue::new("cache", "heads")],
            );
        });
    }

    fn of_the_tenants(&self) {
        self.gauge("annals_documents", "The documents stored.", |source, gauge| {
            observe_stocks(source, gauge, |stock| stock.documents);
        });
        self.gauge("annals_entries", "The entries stored.", |source, gauge| {
            observe_stocks(source, gauge, |stock| stock.entries);
        });
        self.gauge("annals_stored_bytes", "The bytes stored.", |source, gauge| {
            observe_stocks(source, gauge, |stock| stock.stored_bytes);
        });
        self.counter("annals_entries_appended_total", "New entries.", |source, counter| {
            for (id, total) in source.with_zeros(source.sequencers.appended(), |id| [id]) {
                counter.observe(total, &[tenant(id)]);
            }
        });
        self.counter("annals_removed_entries_total", "Entries deleted.", |source, counter| {
            let Some(removed) = source.database.as_ref().map(removals::totals) else { return };
            let keys = |id| [Cause::Prune, Cause::Retention, Cause::Erasure].map(|why| (id, why));
            observe_removals(counter, source.with_zeros(removed.entries, keys));
        });
        self.counter("annals_removed_documents_total", "Documents deleted.", |source, counter| {
            let Some(removed) = source.database.as_ref().map(removals::totals) else { return };
            let keys = |id| [(id, Cause::Retention), (id, Cause::Erasure)];
            observe_removals(counter, source.with_zeros(removed.documents, keys));
        });
    }

    fn of_the_jobs(&self) {
        self.gauge("annals_jobs_due", "Work that is due and unclaimed.", |source, gauge| {
            let Some(census) = source.census() else { return };
            gauge.observe(census.jobs.due as f64, &[KeyValue::new("kind", "job")]);
            gauge.observe(census.sealing.due as f64, &[KeyValue::new("kind", "sealing")]);
        });
        self.gauge("annals_job_lag_seconds", "How overdue the oldest is.", |source, gauge| {
            let Some(census) = source.census() else { return };
            gauge.observe(census.jobs.lag_seconds, &[KeyValue::new("kind", "job")]);
            gauge.observe(census.sealing.lag_seconds, &[KeyValue::new("kind", "sealing")]);
        });
        self.gauge("annals_jobs_failing", "Jobs whose last step failed.", |source, gauge| {
            let Some(census) = source.census() else { return };
            gauge.observe(census.failing_jobs as f64, &[]);
        });
    }
}

fn tenant(id: TenantId) -> KeyValue {
    KeyValue::new("tenant", id.to_string())
}

fn observe_stocks(
    source: &Source,
    gauge: &dyn AsyncInstrument<f64>,
    amount: fn(&TenantTotals) -> i64,
) {
    let Some(census) = source.census() else { return };
    for stock in &census.tenants {
        gauge.observe(amount(stock) as f64, &[tenant(stock.tenant_id)]);
    }
}

fn observe_removals(counter: &dyn AsyncInstrument<u64>, totals: HashMap<(TenantId, Cause), u64>) {
    for ((id, cause), total) in totals {
        counter.observe(total, &[KeyValue::new("cause", cause.name()), tenant(id)]);
    }
}
