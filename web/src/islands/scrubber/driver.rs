//! Keeps the paper at the wanted version: by replay while it moves, and by the server at rest.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    rc::Rc,
    time::Duration,
};

use annals_model::Seq;
use leptos::{prelude::*, task::spawn_local};
use web_sys::{AbortController, HtmlInputElement};

use super::{
    Controls, Setup, address,
    document_view::{Arrival, DocumentView},
    live,
    loader::{Miss, fetch},
    log_windows::{LogWindows, RECENT},
};
use crate::reading::{AuthorColours, Colouring, Position, Scene, write};

/// How long the version must stay before the server is asked who wrote all of it.
const REST: Duration = Duration::from_millis(350);
/// The same behind someone who is typing.
const LIVE_REST: Duration = Duration::from_millis(2000);

pub(super) struct Driver {
    pub setup: Setup,
    pub controls: Controls,
    pub colours: RefCell<AuthorColours>,
    pub windows: RefCell<Option<LogWindows>>,
    /// Where the windows start that are on their way, or have just failed.
    pub asked: RefCell<BTreeSet<Seq>>,
    pub loaders: Cell<usize>,
    /// The version that the last live edit led to, until the reader moves.
    pub carried_to: Cell<Option<Seq>>,
    paper: RefCell<DocumentView>,
    is_frame_due: Cell<bool>,
    /// When playing last took a step, on the page's clock.
    stepped_at: Cell<Option<f64>>,
    rest: Cell<Option<(TimeoutHandle, AbortController)>>,
}

impl Driver {
    pub fn start(setup: Setup, controls: Controls, slider: HtmlInputElement) -> Option<()> {
        let this = Rc::new(Self {
            colours: RefCell::new(setup.colours.clone()),
            windows: RefCell::new(
                setup.replay.as_ref().and_then(|it| LogWindows::new(it, setup.floor)),
            ),
            paper: RefCell::new(DocumentView::find()?),
            asked: RefCell::default(),
            loaders: Cell::default(),
            carried_to: Cell::default(),
            is_frame_due: Cell::default(),
            stepped_at: Cell::default(),
            rest: Cell::default(),
            setup,
            controls,
        });
        // It may have been moved while the wasm was loading.
        let moved_to = slider.value().parse().ok()?;
        if moved_to != this.setup.position.seq {
            controls.want(moved_to);
        }
        Effect::new(move || {
            slider.set_max(&controls.head.get().to_string());
            slider.set_value(&controls.wanted.get().to_string());
        });
        address::keep(this.setup.clone(), controls);
        let driver = this.clone();
        Effect::new(move |before: Option<Seq>| {
            let wanted = controls.wanted.get();
            if wanted != before.unwrap_or(driver.setup.position.seq) {
                driver.moved(wanted);
            }
            wanted
        });
        let driver = this.clone();
        Effect::new(move || {
            controls.is_playing.track();
            driver.stepped_at.set(None);
            driver.ask_for_frame();
        });
        this.load();
        live::follow(this);
        controls.is_awake.set(true);
        Some(())
    }

    pub fn moved(self: &Rc<Self>, seq: Seq) {
        self.carried_to.set(self.carried_to.get().filter(|carried_to| *carried_to == seq));
        self.paper.borrow().set_busy(true);
        self.ask_for_frame();
        self.load();
        if let Some((timer, request)) = self.rest.take() {
            timer.clear();
            request.abort();
        }
        let Ok(request) = AbortController::new() else { return };
        let (this, abortable) = (self.clone(), request.clone());
        let wait = if self.carried_to.get().is_some() { LIVE_REST } else { REST };
        let timer = set_timeout_with_handle(move || spawn_local(this.settle(seq, abortable)), wait);
        self.rest.set(timer.ok().map(|timer| (timer, request)));
    }

    pub fn is_at_rest(&self) -> bool {
        !self.paper.borrow().is_busy()
    }

    async fn settle(self: Rc<Self>, seq: Seq, request: AbortController) {
        let page = self.setup.at(Some(seq));
        match fetch::<Scene>(&page.join("scene"), Some(&request.signal())).await {
            _ if request.signal().aborted() => {}
            Ok(Scene { position, blocks }) => {
                self.paper.borrow_mut().show(blocks, Arrival::Rest);
                self.controls.position.set(position);
                self.controls.has_failed.set(false);
            }
            // The page that the server draws says why.
            Err(Miss::Gone) => _ = window().location().replace(&page.to_string()),
            Err(Miss::Failed) => {
                self.controls.has_failed.set(true);
                self.controls.is_playing.set(false);
                let retry = move || {
                    if !request.signal().aborted() {
                        self.moved(seq);
                    }
                };
                set_timeout(retry, std::time::Duration::from_secs(2));
            }
        }
    }

    pub fn ask_for_frame(self: &Rc<Self>) {
        if !self.is_frame_due.replace(true) {
            let this = self.clone();
            request_animation_frame(move || {
                this.is_frame_due.set(false);
                if this.controls.is_playing.get_untracked() {
                    untrack(|| this.play());
                    this.ask_for_frame();
                }
                this.draw();
            });
        }
    }

    /// Takes the steps that are due, once the last one is drawn.
    fn play(&self) -> Option<()> {
        let (controls, now) = (self.controls, window().performance()?.now());
        let (wanted, head) = (controls.wanted.get(), controls.head.get());
        let Some(last) = self.stepped_at.get().filter(|_| controls.position.read().seq == wanted)
        else {
            self.stepped_at.set(Some(now));
            return None;
        };
        // A short history plays at the pace of typing, and a long one in a few minutes.
        let per_second = (head.since(controls.floor) as f64 / 180.0).clamp(6.0, 200.0);
        let per_milli = per_second * f64::from(controls.speed.get()) / 1000.0;
        // A hidden tab has no frames, and must not leap when it is shown again.
        let last = last.max(now - 500.0);
        let steps = ((now - last) * per_milli).floor();
        if wanted == head {
            controls.is_playing.set(false);
        } else if steps >= 1.0 {
            self.stepped_at.set(Some(last + steps / per_milli));
            controls.want(controls.stepped(steps as i64));
        }
        Some(())
    }

    fn draw(&self) -> Option<()> {
        let (seq, shown) =
            (self.controls.wanted.get_untracked(), self.controls.position.read_untracked().seq);
        if seq == shown {
            return None;
        }
        let (content, edit) = self.windows.borrow_mut().as_mut()?.seek(seq)?;
        let ink = Colouring::Recent { since: seq.minus(RECENT), only: self.setup.only.as_ref() };
        let arrival = if self.carried_to.get() == Some(seq) {
            Arrival::Live
        } else if seq.get().abs_diff(shown.get()) == 1 && !self.controls.is_playing.get_untracked()
        {
            Arrival::Step
        } else {
            Arrival::Leap
        };
        self.paper.borrow_mut().show(write(&content, &self.colours.borrow(), ink), arrival);
        let made = edit.map(|edit| (edit.user_id, edit.at));
        self.controls.position.set(Position { seq, made, saved: None });
        Some(())
    }
}
