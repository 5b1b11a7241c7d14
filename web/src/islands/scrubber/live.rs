//! Following the document as it is edited.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::Duration,
};

use annals_model::Entry;
use leptos::{
    prelude::*,
    task::spawn_local,
    wasm_bindgen::{JsCast, closure::Closure},
};
use web_sys::{Event, EventSource, MessageEvent};

use super::{document_view::each, driver::Driver, loader::fetch};
use crate::reading::Surroundings;

const RECONNECT: Duration = Duration::from_secs(15);
/// The least time between two redrawings of the chart, each of which reads the whole log.
const REDRAW: Duration = Duration::from_secs(2);

type Listener = Closure<dyn Fn(Event)>;

struct Live {
    driver: Rc<Driver>,
    source: RefCell<Option<(EventSource, Listener)>>,
    /// The id of the last event. It has the chain's link, by which the server notices a page that
    /// shows edits which a failover lost.
    last_id: RefCell<String>,
    is_redraw_due: Cell<bool>,
    redraw_after: Cell<Duration>,
}

pub(super) fn follow(driver: Rc<Driver>) {
    let live = Rc::new(Live {
        last_id: RefCell::new(driver.setup.head.to_string()),
        driver,
        source: RefCell::default(),
        is_redraw_due: Cell::default(),
        redraw_after: Cell::new(REDRAW),
    });
    live.connect();
    // The page has this listener for as long as it lives.
    _ = window_event_listener_untyped("visibilitychange", move |_| _ = live.connect());
}

impl Live {
    /// A hidden tab gives up its stream, as a browser has only six connections to a server.
    fn connect(self: &Rc<Self>) -> Option<()> {
        let Driver { setup, controls, .. } = &*self.driver;
        controls.is_live.set(false);
        if let Some((source, _)) = self.source.take() {
            source.close();
        }
        if document().hidden() {
            return None;
        }
        let href = setup.home.join("events").with("uid", setup.uid);
        let href = href.with("after", self.last_id.borrow());
        let (source, this) = (EventSource::new(&href.to_string()).ok()?, self.clone());
        let listener = Closure::<dyn Fn(Event)>::new(move |event| _ = this.hear(event));
        for name in ["start", "error", "entry", "comment", "erased", "diverged"] {
            source
                .add_event_listener_with_callback(name, listener.as_ref().unchecked_ref())
                .ok()?;
        }
        self.source.replace(Some((source, listener)));
        Some(())
    }

    fn hear(self: &Rc<Self>, event: Event) -> Option<()> {
        let (name, controls) = (event.type_(), self.driver.controls);
        let message = event.dyn_ref::<MessageEvent>();
        if let Some(id) = message.map(MessageEvent::last_event_id).filter(|id| !id.is_empty()) {
            self.last_id.replace(id);
        }
        controls.is_live.set(name != "error");
        match name.as_str() {
            "entry" => self.take(serde_json::from_str(&message?.data().as_string()?).ok()?),
            "comment" => each("#comments-changed", |note| _ = note.remove_attribute("hidden")),
            "erased" | "diverged" => window().location().reload().ok()?,
            // The browser tries again by itself, unless the server refused.
            "error" if self.source.borrow().as_ref()?.0.ready_state() == EventSource::CLOSED => {
                let this = self.clone();
                set_timeout(move || _ = this.connect(), RECONNECT);
            }
            _ => {}
        }
        Some(())
    }

    fn take(self: &Rc<Self>, entry: Entry) {
        let (driver, controls, seq) = (&self.driver, self.driver.controls, entry.seq);
        entry.user_id.iter().for_each(|user| driver.colours.borrow_mut().admit(user));
        // A form that is sent twice must not follow its own restore, or it would restore again.
        if entry.restored_from().is_none() {
            each("input[name=ifHead]", |input| _ = input.set_attribute("value", &seq.to_string()));
        }
        if let Some(windows) = driver.windows.borrow_mut().as_mut() {
            windows.extend(entry, controls.wanted.get_untracked());
        }
        if controls.is_following.get_untracked() {
            driver.carried_to.set(Some(seq));
            controls.wanted.set(seq);
        }
        controls.head.set(seq);
        if !self.is_redraw_due.replace(true) {
            let this = self.clone();
            set_timeout(move || spawn_local(this.redraw()), self.redraw_after.get());
        }
    }

    async fn redraw(self: Rc<Self>) {
        let (head, clock) =
            (self.driver.controls.head, || window().performance().map_or(0.0, |it| it.now()));
        let (drawn_to, start) = (head.get_untracked(), clock());
        let href = self.driver.setup.at(None).join("surroundings");
        if let Ok(Surroundings { chart, legend }) = fetch(&href, None).await {
            each("#chart", |place| place.set_inner_html(&chart));
            each("#legend:not(:focus-within)", |place| place.set_inner_html(&legend));
        }
        // However long the log, one tab keeps the server busy for a tenth of the time at most.
        let wait = REDRAW.max(Duration::from_millis(10 * (clock() - start) as u64));
        self.redraw_after.set(wait);
        self.is_redraw_due.set(head.get_untracked() > drawn_to);
        if self.is_redraw_due.get() {
            set_timeout(move || spawn_local(self.redraw()), wait);
        }
    }
}
