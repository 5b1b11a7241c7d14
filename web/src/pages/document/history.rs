//! Any version of a document, coloured by who wrote it, under the timeline that leads to the others.

use annals_model::{
    Author, DocInfo, Seq, Thread, UserId, VersionInfo,
    activity::Activity,
    governance::{DocThread, Hold},
};
use leptos::prelude::*;

use super::{
    Tab,
    agents::{self, AgentShares},
    chart, document_view, href, restore,
};
use crate::{
    Frame, Href, Html, Listing,
    islands::scrubber::{Scrubber, Setup},
    pages::{comments, holds},
    reading::{AuthorColours, AuthorFilter, FIRST_PASSAGE, Position, Saved, Scene, Surroundings},
    ui::{Confirm, Dialog, Field, Tone, close_button},
    words,
};

/// Past this much HTML, a version takes too long to replay in a browser.
const MOST_REPLAYED: usize = 4 << 20;

/// What is known of a document's whole history.
pub struct Survey {
    pub doc: DocInfo,
    pub activity: Activity,
    pub authors: Vec<Author>,
    pub colours: AuthorColours,
    pub named: Vec<VersionInfo>,
    /// The one author whose edits are coloured.
    pub only: Option<AuthorFilter>,
}

pub struct History {
    pub survey: Survey,
    pub scene: Scene,
    pub agents: AgentShares,
    /// No version was asked for, so the page shows each new one.
    pub is_following: bool,
    /// The open ones.
    pub threads: Listing<DocThread>,
    /// The threads that the editor keeps in the document.
    pub embedded: Vec<Thread>,
    /// Those that cover the document.
    pub holds: Vec<Hold>,
    /// Why another version is shown than was asked for, or why a form was refused.
    pub refusal: Option<String>,
}

pub fn page(frame: &Frame, history: History) -> Html {
    let History { survey, scene, agents, is_following, threads, embedded, holds, refusal } =
        history;
    let (doc, home, seq) = (&survey.doc, href(frame, &survey.doc.id), scene.position.seq);
    let text = document_view::html(&scene.blocks);
    let is_replayable = scene.position.saved.is_none();
    let setup = Setup {
        home: home.clone(),
        uid: doc.uid,
        replay: (is_replayable && text.len() <= MOST_REPLAYED).then(|| doc.format.clone()),
        floor: doc.earliest_seq,
        head: doc.head_seq,
        position: scene.position.clone(),
        is_following,
        colours: survey.colours.clone(),
        only: survey.only.clone(),
    };
    super::page(frame, doc, Tab::History, || {
        let is_filtered =
            scene.position.saved.is_none_or(|it| it.has_authors) && survey.only.is_some();
        let class =
            document_view::class(&scene.blocks) + if is_filtered { " filtered" } else { "" };
        let changing = frame.is_admin().then(|| changes(&home, doc, &scene.position));
        view! {
            {Tone::refusal(refusal)}
            <section class="card scrubber" aria-label="Timeline">
                <Scrubber setup />
                <div class="row tight deeds">{go_to(&home, &survey)}{compare(&home, seq)}{changing}</div>
                <div id="chart">{survey.chart()}</div>
                <form method="get" action=format!("{home}#{FIRST_PASSAGE}") class="legend">
                    <input type="hidden" name="seq" value=seq.get() data-version="" disabled=is_following />
                    <div id="legend" role="group" aria-label="Whose edits to colour">{survey.legend()}</div>
                </form>
            </section>
            <a class="skip" href="#beside">"Skip the document"</a>
            <div class="desk">
                <div id="paper" class=class role="region" aria-label="The document" tabindex="0" inner_html=text></div>
                <div id="beside" class="stack" tabindex="-1">
                    {notes(frame, &survey, holds, scene.position.saved)}
                    {agents::card(&home, &survey, agents, seq)}
                    {comments::threads(frame, &doc.id, threads, embedded)}
                </div>
            </div>
        }
        .into_any()
    })
}

impl Survey {
    pub fn surroundings(&self) -> Surroundings {
        Surroundings { chart: self.chart().to_html(), legend: self.legend().to_html() }
    }

    fn chart(&self) -> AnyView {
        chart::draw(
            &self.activity,
            &self.colours,
            self.only.as_ref().and_then(AuthorFilter::user),
            &self.named,
        )
    }

    /// Each user once, with what their agents did for them.
    fn users(&self) -> Vec<Author> {
        let mut users = Vec::<Author>::new();
        for author in &self.authors {
            match users.iter_mut().find(|it| it.user_id == author.user_id) {
                Some(user) => {
                    user.entries += author.entries;
                    user.last_seq = user.last_seq.max(author.last_seq);
                }
                None => users.push(author.clone()),
            }
        }
        users
    }

    fn legend(&self) -> AnyView {
        let choice = |author: &Author| {
            let user = author.user_id.as_ref();
            let name = document_view::author(
                &self.colours,
                user,
                words::count(author.entries, "edit", "edits"),
            );
            let Some(user) = user else { return name };
            let pressed =
                (self.only.as_ref().and_then(AuthorFilter::user) == Some(user)).to_string();
            view! { <button name="author" value=user.to_string() aria-pressed=pressed>{name}</button> }
                .into_any()
        };
        let pressed = self.only.is_none().to_string();
        let choices = (self.users().iter().map(choice).collect_view(), agents::choices(self));
        view! { <button aria-pressed=pressed><span class="who">"Everyone"</span></button> {choices} }.into_any()
    }
}

/// The scrubber keeps it at the version that is shown.
fn version_field(name: &'static str, seq: Seq) -> AnyView {
    view! { <input type="hidden" name=name value=seq.get() data-version="" /> }.into_any()
}

fn compare(home: &Href, seq: Seq) -> AnyView {
    view! {
        <form method="get" action=home.join("compare").to_string()>
            {version_field("from", seq)}
            <button class="button">"Changes since"</button>
        </form>
    }
    .into_any()
}

fn go_to(home: &Href, survey: &Survey) -> AnyView {
    let form = |field: AnyView| {
        let only = survey.only.as_ref().map(AuthorFilter::parameter);
        view! {
            <form method="get" action=home.to_string() class="filters">
                {field}
                {only.map(|(name, value)| view! { <input type="hidden" name=name value=value /> })}
                <button class="button">"Go"</button>
            </form>
        }
        .into_any()
    };
    let last = survey.doc.updated_at.to_datetime().format("%Y-%m-%dT%H:%M").to_string();
    let by_time = view! {
        <Field label="Date and time, in UTC"><input type="datetime-local" name="time" value=last required /></Field>
    };
    let floor = survey.doc.earliest_seq.get();
    let by_number = view! { <Field label="Version"><input type="number" name="seq" min=floor required /></Field> };
    let (by_time, by_number) = (form(by_time.into_any()), form(by_number.into_any()));
    view! {
        <Dialog id="go-to" label="Go to…" title="Go to">
            <div class="stack">
                <h2>"Go to a moment"</h2>
                {by_time}
                {by_number}
                <div class="row end">{close_button("go-to")}</div>
            </div>
        </Dialog>
    }
    .into_any()
}

fn changes(home: &Href, doc: &DocInfo, position: &Position) -> AnyView {
    let (seq, uid) = (position.seq, doc.uid);
    let fields = move || {
        let uid = view! { <input type="hidden" name="uid" value=uid.to_string() /> };
        (version_field("seq", seq), uid).into_any()
    };
    let number =
        move || view! { <span data-version="">{words::number(seq.get())}</span> }.into_any();
    let naming = home.join("versions");
    let what = view! { "version " {number()} {version_field("seq", seq)} }.into_any();
    let restore = restore::button("restore".into(), home.join("restore"), doc, what);
    let what =
        if position.saved.is_none() { "Version " } else { "The snapshot shown for version " };
    view! {
        <Confirm id="name" label="Name" question="Name this version" action=naming>
            <p>{what} {number()} " then stays readable, even when old history is dropped."</p>
            {fields()}
            <Field label="Name of the version"><input name="name" required /></Field>
        </Confirm>
        {restore}
    }
    .into_any()
}

fn notes(frame: &Frame, survey: &Survey, holds: Vec<Hold>, saved: Option<Saved>) -> AnyView {
    let held = holds::notice(frame, "A legal hold keeps this document from being erased:", holds);
    let floor = survey.doc.earliest_seq.get();
    let pruned = (floor > 0).then(|| {
        format!(
            " History before version {} is not kept, so text from then has no author.",
            words::number(floor)
        )
    });
    let meaning = match saved.map(|it| it.has_authors) {
        None => {
            "Colours show who wrote what. Point at a passage, or tab to it, to see who and when."
        }
        Some(true) => {
            "Annals cannot replay this format, so it shows the snapshots that the editor saved, and \
             finds who wrote what by comparing them word by word. Where several people edited \
             between two snapshots, it names them all."
        }
        Some(false) => {
            "Annals cannot replay this format, so it shows the snapshots that the editor saved."
        }
    };
    let person =
        survey.only.as_ref().and_then(AuthorFilter::user).map(|user| chosen(frame, survey, user));
    let comments = href(frame, &survey.doc.id).join("comments").to_string();
    view! {
        {held}
        <p class="muted">{meaning}{pruned}</p>
        {person}
        <p id="comments-changed" class="notice success" hidden>
            "The comments have changed. " <a href=comments>"See them as they are now"</a>
        </p>
    }
    .into_any()
}

/// Where else to find the one author who is coloured.
fn chosen(frame: &Frame, survey: &Survey, user: &UserId) -> AnyView {
    let home = href(frame, &survey.doc.id);
    let version = |seq: Seq| {
        let target = format!("{}#{FIRST_PASSAGE}", home.with("seq", seq).with("author", user));
        view! { <a href=target>"version " {words::number(seq.get())}</a> }
    };
    let author = survey.users().into_iter().find(|author| author.user_id.as_ref() == Some(user));
    let edits = author.map(|it| {
        view! { <p>"They first edited in " {version(it.first_seq)} ", and last in " {version(it.last_seq)} "."</p> }
    });
    let everywhere = frame.at("people").join(user).to_string();
    view! {
        <p id="absent" class="notice warning">"This version has no text by " <bdi>{user.to_string()}</bdi> "."</p>
        {edits}
        <p><a href=everywhere>"See this person in every document"</a></p>
    }
    .into_any()
}
