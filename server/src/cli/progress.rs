//! Progress on standard error. It is drawn only on a terminal, and cleared when dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Counts bytes: as a bar if the `total` is known, else as a spinner.
pub fn bytes(verb: &'static str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => {
            (ProgressBar::new(total), "{msg} {wide_bar} {bytes}/{total_bytes} {elapsed}")
        }
        None => (ProgressBar::no_length(), "{msg} {spinner} {bytes} {elapsed}"),
    };
    start(bar, verb, template)
}

/// Counts things whose total is unknown.
pub fn items(verb: &'static str, plural: &str) -> ProgressBar {
    let template = format!("{{msg}} {{spinner}} {{human_pos}} {plural} {{elapsed}}");
    start(ProgressBar::no_length(), verb, &template)
}

fn start(bar: ProgressBar, verb: &'static str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = bar.with_style(style).with_message(verb).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}
