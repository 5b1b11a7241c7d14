//! The controls that move through a document's history.
//!
//! The server draws them as a form and links. In the browser they turn [`Controls`], which a `driver`
//! follows: it replays the prefetched `log_windows` into the `document_view`.

mod address;
mod document_view;
mod driver;
mod live;
mod loader;
mod log_windows;

use annals_model::{FormatName, Seq, Uid};
use leptos::{ev::KeyboardEvent, html::Input, prelude::*};
use serde::{Deserialize, Serialize};

use self::driver::Driver;
use crate::{
    Href,
    reading::{AuthorColours, AuthorFilter, Position},
    words,
};

/// What the page was drawn from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    /// The document's page, with no query.
    pub home: Href,
    pub uid: Uid,
    /// `None` if only the server draws this document.
    pub replay: Option<FormatName>,
    pub floor: Seq,
    pub head: Seq,
    pub position: Position,
    /// The address names no version, so the page shows each new one.
    pub is_following: bool,
    pub colours: AuthorColours,
    /// The one author whose text is coloured.
    pub only: Option<AuthorFilter>,
}

impl Setup {
    fn at(&self, seq: Option<Seq>) -> Href {
        let only = self.only.iter().map(AuthorFilter::parameter);
        only.fold(self.home.with_some("seq", seq), |page, (name, value)| page.with(name, value))
    }
}

#[derive(Clone, Copy)]
struct Controls {
    floor: Seq,
    head: RwSignal<Seq>,
    wanted: RwSignal<Seq>,
    /// What the page shows, which follows `wanted`.
    position: RwSignal<Position>,
    speed: RwSignal<u32>,
    is_playing: RwSignal<bool>,
    /// A new edit carries the reader along.
    is_following: RwSignal<bool>,
    is_awake: RwSignal<bool>,
    is_live: RwSignal<bool>,
    is_loading: RwSignal<bool>,
    has_failed: RwSignal<bool>,
}

impl Controls {
    /// Where `count` steps lead. Without replay, any number of them leads to the next snapshot.
    fn stepped(self, count: i64) -> Seq {
        let (wanted, head) = (self.wanted.get(), self.head.get());
        let seq = match self.position.with(|position| position.saved) {
            Some(saved) if count < 0 => saved.previous.unwrap_or(self.floor),
            Some(saved) => saved.next.unwrap_or(head),
            None if count < 0 => wanted.minus(count.unsigned_abs()),
            None => wanted.plus(count.unsigned_abs()),
        };
        seq.clamp(self.floor, head)
    }

    fn go(self, seq: Seq) {
        self.is_playing.set(false);
        self.want(seq);
    }

    /// A reader who moves to the newest version follows the edits from there on.
    fn want(self, seq: Seq) {
        self.is_following.set(seq == self.head.get_untracked());
        self.wanted.set(seq);
    }

    /// Stays at the version that is shown.
    fn hold(self) {
        self.go(self.position.read_untracked().seq);
        self.is_following.set(false);
    }

    fn toggle_play(self) {
        if !self.is_playing.get() && self.wanted.get() == self.head.get() {
            self.want(self.floor);
        }
        self.is_playing.update(|is_playing| *is_playing = !*is_playing);
    }

    /// The slider has Home, End, Page Up and Page Down by itself.
    fn press(self, event: KeyboardEvent) {
        let stride = if event.shift_key() { 100 } else { 1 };
        match event.key().as_str() {
            _ if event.alt_key() || event.meta_key() => return,
            "ArrowLeft" | "ArrowDown" => self.go(self.stepped(-stride)),
            "ArrowRight" | "ArrowUp" => self.go(self.stepped(stride)),
            " " => self.toggle_play(),
            _ => return,
        }
        event.prevent_default();
    }
}

#[island]
pub fn Scrubber(setup: Setup) -> impl IntoView {
    let off = || RwSignal::new(false);
    let controls = Controls {
        floor: setup.floor,
        head: RwSignal::new(setup.head),
        wanted: RwSignal::new(setup.position.seq),
        position: RwSignal::new(setup.position.clone()),
        speed: RwSignal::new(1),
        is_playing: off(),
        is_following: RwSignal::new(setup.is_following),
        is_awake: off(),
        is_live: off(),
        is_loading: off(),
        has_failed: off(),
    };
    let setup = StoredValue::new(setup);
    let slider = NodeRef::<Input>::new();
    Effect::new(move || {
        if let Some(slider) = slider.get() {
            untrack(|| Driver::start(setup.get_value(), controls, slider));
        }
    });
    let Setup { home, floor, head, position, only, .. } = setup.get_value();
    let only = only
        .map(|it| it.parameter())
        .map(|(name, value)| view! { <input type="hidden" name=name value=value /> });
    let spoken = move || words::versions(controls.wanted.get(), controls.wanted.get());
    let slide = move |event| _ = event_target_value(&event).parse().map(|seq| controls.go(seq));
    view! {
        {buttons(setup, controls)}
        {readout(setup, controls)}
        <form id="slide" method="get" action=home.to_string()>
            <input
                type="range" name="seq" autocomplete="off" node_ref=slider
                min=floor.get() max=head.get() value=position.seq.get()
                aria-label="Version" aria-valuetext=spoken
                on:input=slide on:keydown=move |event| controls.press(event)
            />
            {only}
        </form>
    }
}

fn icon(path: impl Fn() -> &'static str + Send + 'static) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=path /></svg> }
        .into_any()
}

fn buttons(setup: StoredValue<Setup>, controls: Controls) -> AnyView {
    let link = move |label: &'static str,
                     path: &'static str,
                     target: fn(Controls) -> Option<Seq>| {
        let href = move || setup.read_value().at(target(controls)).to_string();
        let follow = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            controls.go(target(controls).unwrap_or(controls.head.get()));
        };
        view! { <a class="button" href=href title=label aria-label=label on:click=follow>{icon(move || path)}</a> }
            .into_any()
    };
    let is_asleep = move || !controls.is_awake.get();
    let playing = move |yes, no| move || if controls.is_playing.get() { yes } else { no };
    let quicken =
        move |_| controls.speed.update(|speed| *speed = if *speed < 16 { *speed * 4 } else { 1 });
    view! {
        <div class="row tight transport">
            {link("Earliest version", "M6 6v12M17 6l-7 6 7 6", |controls| Some(controls.floor))}
            {link("Previous version", "M15 6l-7 6 7 6", |controls| Some(controls.stepped(-1)))}
            <button type="button" class="button primary play" hidden=is_asleep on:click=move |_| controls.toggle_play()>
                {icon(playing("M9 6v12M15 6v12", "M8 5v14l11-7z"))} {playing("Pause", "Play")}
            </button>
            {link("Next version", "M9 6l7 6-7 6", |controls| Some(controls.stepped(1)))}
            {link("Latest version", "M18 6v12M7 6l7 6-7 6", |_| None)}
            <button type="button" class="button speed" hidden=is_asleep on:click=quicken>
                <span class="unseen">"Speed "</span> {move || format!("{}×", controls.speed.get())}
            </button>
            <button class="button" form="slide" hidden=move || controls.is_awake.get()>"Show"</button>
        </div>
    }
    .into_any()
}

fn readout(setup: StoredValue<Setup>, controls: Controls) -> AnyView {
    let seq = move || controls.position.read().seq;
    let href = move || setup.read_value().at(Some(seq())).to_string();
    let is_live = move || controls.is_live.get() && controls.is_following.get();
    let made = move || controls.position.read().made.clone();
    let who =
        move || made().map_or(String::new(), |(user, _)| words::author(user.as_ref()).to_owned());
    let when = move || match made() {
        Some((_, at)) => words::second(at),
        None if seq() == Seq::ZERO => "As it was created".to_owned(),
        None => "The earliest version that is kept".to_owned(),
    };
    let stand_in = move || {
        let saved = controls.position.read().saved.filter(|saved| saved.seq != seq());
        saved.map(|saved| format!("As saved at version {}", words::number(saved.seq.get())))
    };
    view! {
        <div class="readout">
            <p>
                <a href=href title="A link to exactly this version">{move || words::versions(seq(), seq())}</a>
                <span class="muted">{move || format!("of {}", words::number(controls.head.get().get()))}</span>
                <span class="badge success" hidden=move || !is_live()>"Live"</span>
                <span class="badge" hidden=move || !controls.is_loading.get()>"Loading history"</span>
                <span class="badge warning">{stand_in}</span>
                <span class="badge danger" role="alert">
                    {move || controls.has_failed.get().then_some("The server did not answer. Trying again…")}
                </span>
            </p>
            <p class="muted"><span>{when}</span><bdi>{who}</bdi></p>
        </div>
    }
    .into_any()
}
