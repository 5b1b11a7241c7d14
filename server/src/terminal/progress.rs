//! Progress on standard error. A bar is drawn only on a terminal, and cleared when dropped.

use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

use super::output::{self, count};

const LOG_EVERY: Duration = Duration::from_secs(10);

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

/// A long pass over documents. Where no bar can be drawn, it writes a line now and then.
pub struct Stage {
    verb: &'static str,
    bar: ProgressBar,
    entries: u64,
    logged: Instant,
}

impl Default for Stage {
    fn default() -> Self {
        Self { verb: "", bar: ProgressBar::hidden(), entries: 0, logged: Instant::now() }
    }
}

impl Stage {
    pub fn start(verb: &'static str, documents: u64) -> Self {
        let template = "{msg} {wide_bar} {human_pos}/{human_len} documents, {prefix}, {elapsed}";
        let bar = start(ProgressBar::new(documents), verb, template);
        let mut stage = Self { verb, bar, ..Self::default() };
        stage.show(true);
        stage
    }

    pub fn advance(&mut self, documents: u64, entries: u64) {
        self.entries += entries;
        self.bar.inc(documents);
        // Entries may come singly, and far faster than they can be drawn.
        if entries != 1 || self.entries.is_multiple_of(1000) {
            self.show(self.logged.elapsed() >= LOG_EVERY);
        }
    }

    pub fn finish(&mut self) {
        self.show(true);
        self.bar.finish_and_clear();
    }

    /// Runs `write` with the bar out of its way.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    fn show(&mut self, is_due: bool) {
        let entries = count(self.entries, "entry", "entries");
        if !self.bar.is_hidden() {
            self.bar.set_prefix(entries);
        } else if is_due {
            let total = count(self.bar.length().unwrap_or_default(), "document", "documents");
            let done = HumanCount(self.bar.position());
            output::note(&format!("{}: {done} of {total}, {entries}", self.verb));
            self.logged = Instant::now();
        }
    }
}
