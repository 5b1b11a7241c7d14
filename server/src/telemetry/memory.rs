//! The metrics of the node's budget of memory.

use std::sync::Arc;

use annals_store::fair::memory::{Budget, Usage};
use opentelemetry::metrics::Meter;

pub fn register(meter: &Meter, budget: Arc<Budget>) {
    let gauge = |name: &'static str, help: &'static str, read: fn(Usage) -> usize| {
        let budget = budget.clone();
        let gauge = meter.f64_observable_gauge(name).with_description(help);
        gauge.with_callback(move |gauge| gauge.observe(read(budget.usage()) as f64, &[])).build();
    };
    gauge("annals_memory_budget_bytes", "The memory for work and cached states.", |it| it.total);
    gauge("annals_memory_reserved_bytes", "What running work has reserved.", |it| it.reserved);
    gauge("annals_memory_reserved_peak_bytes", "The most reserved at once.", |it| it.peak);
    gauge("annals_memory_waiting", "Requests and jobs that wait for memory.", |it| it.waiting);
    (meter.u64_observable_counter("annals_memory_refusals_total"))
        .with_description("Requests and jobs refused for lack of memory.")
        .with_callback(move |counter| counter.observe(budget.usage().refusals, &[]))
        .build();
}
