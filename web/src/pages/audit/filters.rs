//! Narrowing the audit log.

use annals_model::governance::{Action, Actor};
use leptos::prelude::*;
use serde::Deserialize;

use super::actor_label;
use crate::{
    Href,
    ui::{Field, select},
};

/// As typed, so that a mistake can be shown and mended. An empty one is not applied.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filters {
    pub actor: String,
    pub action: String,
    pub doc: String,
    pub user: String,
    /// `true` or `false`.
    pub refused: String,
    /// The first day.
    pub since: String,
    /// The last day.
    pub until: String,
}

impl Filters {
    pub(super) fn address(&self, page: Href) -> Href {
        let Self { actor, action, doc, user, refused, since, until } = self;
        let fields = [
            ("actor", actor),
            ("action", action),
            ("doc", doc),
            ("user", user),
            ("refused", refused),
            ("since", since),
            ("until", until),
        ];
        let given = fields.into_iter().filter(|(_, value)| !value.is_empty());
        given.fold(page, |href, (name, value)| href.with(name, value))
    }

    pub(super) fn form(self, here: &Href, actors: &[Actor], is_filtered: bool) -> AnyView {
        let who = self.who(actors);
        let mut actions =
            Vec::from_iter(Action::ALL.iter().map(|action| (action.as_str(), action.label())));
        actions.sort_by_key(|(_, label)| *label);
        let what = select("action", &self.action, [("", "Anything")].into_iter().chain(actions));
        let outcome = select(
            "refused",
            &self.refused,
            [("", "Done or refused"), ("false", "Done"), ("true", "Refused")],
        );
        let Self { doc, user, since, until, .. } = self;
        view! {
            <form action=here.to_string() class="card audit-filters" role="search">
                <Field label="What">{what}</Field>
                <Field label="Who">{who}</Field>
                <Field label="Document"><input name="doc" value=doc autocapitalize="none" /></Field>
                <Field label="Person"><input name="user" value=user autocapitalize="none" /></Field>
                <Field label="Outcome">{outcome}</Field>
                <Field label="Since (UTC)"><input type="date" name="since" value=since /></Field>
                <Field label="Until (UTC)"><input type="date" name="until" value=until /></Field>
                <div class="row">
                    <button class="button">"Filter"</button>
                    {is_filtered.then(|| view! { <a href=here.to_string()>"Clear"</a> })}
                </div>
            </form>
        }
        .into_any()
    }

    /// The chosen actor is always among the options, or the form would silently drop it.
    fn who(&self, actors: &[Actor]) -> AnyView {
        let option = |actor: &Actor| {
            (actor.principal.to_string(), actor_label(actor.principal, actor.name.as_deref()))
        };
        let mut options = Vec::from_iter(actors.iter().map(option));
        options.sort_by_cached_key(|(_, label)| label.to_lowercase());
        options.insert(0, (String::new(), "Anyone".to_owned()));
        if options.iter().all(|(value, _)| *value != self.actor) {
            options.push((self.actor.clone(), self.actor.clone()));
        }
        select("actor", &self.actor, options)
    }
}
