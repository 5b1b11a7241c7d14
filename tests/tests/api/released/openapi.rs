//! An OpenAPI document as a list of what a program may rely on, and of what it must see to.

use std::{collections::BTreeSet, fs::File};

use annals_tests::*;
use flate2::read::GzDecoder;

use super::Release;

/// A place, such as `GET /v1/docs answers 200 application/json.items[].id`, and a fact about it.
type Term = (String, String);

const EXISTS: &str = "exists";

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Request,
    Reply,
}

struct Terms<'a> {
    document: &'a Value,
    /// None may go.
    promises: BTreeSet<Term>,
    /// None may be added at a place that was released.
    demands: BTreeSet<Term>,
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

impl<'a> Terms<'a> {
    fn of(document: &'a Value) -> Self {
        let mut terms = Self { document, promises: BTreeSet::new(), demands: BTreeSet::new() };
        for (path, methods) in members(&document["paths"]) {
            for (method, operation) in members(methods) {
                terms.operation(&format!("{} {path}", method.to_uppercase()), operation);
            }
        }
        terms
    }

    fn promise(&mut self, place: &str, fact: impl Into<String>) {
        self.promises.insert((place.into(), fact.into()));
    }

    fn demand(&mut self, place: &str, fact: impl Into<String>) {
        self.demands.insert((place.into(), fact.into()));
    }

    fn operation(&mut self, place: &str, operation: &Value) {
        self.promise(place, EXISTS);
        self.promise(place, format!("is named {}", operation["operationId"]));
        items(&operation["security"]).for_each(|key| self.promise(place, format!("admits {key}")));
        for parameter in items(&operation["parameters"]) {
            let name = format!("{} in {}", parameter["name"], parameter["in"]);
            self.schema(&format!("{place} takes {name}"), &parameter["schema"], Side::Request);
            if parameter["required"] == true {
                self.demand(place, format!("needs {name}"));
            }
        }
        if operation["requestBody"]["required"] == true {
            self.demand(place, "needs a body");
        }
        for (media, body) in members(&operation["requestBody"]["content"]) {
            self.schema(&format!("{place} takes {media}"), &body["schema"], Side::Request);
        }
        for (status, reply) in members(&operation["responses"]) {
            let place = format!("{place} answers {status}");
            self.promise(&place, EXISTS);
            for (header, _) in members(&reply["headers"]) {
                self.promise(&place, format!("has the header {header}"));
            }
            for (media, body) in members(&reply["content"]) {
                self.schema(&format!("{place} {media}"), &body["schema"], Side::Reply);
            }
        }
    }

    fn schema(&mut self, place: &str, schema: &Value, side: Side) {
        self.promise(place, EXISTS);
        let document = self.document;
        let referred = schema["$ref"].as_str().map(|to| document.pointer(&to[1..]).unwrap());
        for part in items(&schema["oneOf"]).chain(items(&schema["allOf"])).chain(referred) {
            self.schema(place, part, side);
        }
        let kinds = items(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str);
        for kind in kinds {
            match (kind, side) {
                ("null", Side::Reply) => self.demand(place, "may be null"),
                _ => self.promise(place, format!("may be {kind}")),
            }
        }
        items(&schema["enum"]).for_each(|value| self.promise(place, format!("may be {value}")));
        for name in items(&schema["required"]) {
            match side {
                Side::Request => self.demand(place, format!("needs {name}")),
                Side::Reply => self.promise(place, format!("always has {name}")),
            }
        }
        for (name, field) in members(&schema["properties"]) {
            self.schema(&format!("{place}.{name}"), field, side);
        }
        if let Some(item) = schema.get("items") {
            self.schema(&format!("{place}[]"), item, side);
        }
    }
}

/// What in the document `now` would break a program that was written against `then`.
fn breaks(then: &Value, now: &Value) -> Vec<String> {
    let (then, now) = (Terms::of(then), Terms::of(now));
    let was_released = |(place, _): &&Term| then.promises.contains(&(place.clone(), EXISTS.into()));
    let lost = then.promises.difference(&now.promises);
    let added = now.demands.difference(&then.demands).filter(was_released);
    (lost.map(|(place, fact)| format!("{place} no longer {fact}")))
        .chain(added.map(|(place, fact)| format!("{place} now {fact}")))
        .collect()
}

fn served() -> Value {
    Node::shared().anonymous().get("/openapi.json").ok().json().clone()
}

#[test]
fn nothing_that_a_release_published_has_gone() {
    let now = served();
    for release in Release::all() {
        let file = GzDecoder::new(File::open(release.path("openapi.json.gz")).unwrap());
        let then = serde_json::from_str(&std::io::read_to_string(file).unwrap()).unwrap();
        assert_eq!(breaks(&then, &now), [""; 0], "since {}", release.0.display());
    }
}

/// Each string in `value`, with its place.
fn strings<'a>(place: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
    let fields =
        members(value).flat_map(|(name, field)| strings(&format!("{place}.{name}"), field));
    let items = items(value).flat_map(|item| strings(&format!("{place}[]"), item));
    fields.chain(items).chain(value.is_string().then(|| (place.into(), value))).collect()
}

#[test]
fn where_it_lists_values_they_are_those_that_replies_have() {
    let (document, mut checked) = (served(), 0);
    let promises = Terms::of(&document).promises;
    let listed = promises.iter().filter(|(_, fact)| fact.starts_with("may be \""));
    let listed: BTreeSet<_> = listed.map(|(place, _)| place).collect();
    for recorded in Release::all().iter().flat_map(Release::replies) {
        // Some payloads are more than a `Value` can hold.
        let Ok(reply) = serde_json::from_str::<Value>(recorded.reply.get()) else { continue };
        let (method, url) = recorded.request.split_once(' ').unwrap();
        let parts = Vec::from_iter(url.split('?').next().unwrap().split('/'));
        let fits = |route: &&String| {
            let mut pairs = route.split('/').zip(&parts);
            route.split('/').count() == parts.len()
                && pairs.all(|(own, part)| own == *part || own.starts_with('{'))
        };
        let route = members(&document["paths"]).map(|(route, _)| route).find(fits).unwrap();
        let place = format!("{method} {route} answers {} application/json", recorded.status);
        for (place, value) in strings(&place, &reply) {
            if listed.contains(&place) {
                let term = (place, format!("may be {value}"));
                assert!(promises.contains(&term), "the document does not say {term:?}");
                checked += 1;
            }
        }
    }
    assert_ne!(checked, 0);
}

#[test]
fn each_kind_of_break_is_seen() {
    let then = served();
    for (pointer, value, told) in [
        ("/paths/~1v1~1batch", json!({}), "POST /v1/batch no longer exists"),
        ("/paths/~1v1~1docs/get/parameters", json!([]), r#""prefix" in "query" no longer exists"#),
        ("/components/schemas/Entry/properties", json!({}), "entries[].userId no longer exists"),
        ("/components/schemas/Head/required", json!([]), r#"no longer always has "headSeq""#),
        ("/components/schemas/Code/enum", json!([]), r#"code no longer may be "legal_hold""#),
        ("/components/schemas/Uid/type", json!(["string", "null"]), "uid now may be null"),
        ("/components/schemas/NewDocument/required", json!(["format"]), r#"now needs "format""#),
    ] {
        let mut now = then.clone();
        *now.pointer_mut(pointer).unwrap() = value;
        let breaks = breaks(&then, &now);
        assert!(breaks.iter().any(|it| it.ends_with(told)), "{pointer}: {breaks:#?}");
    }
}
