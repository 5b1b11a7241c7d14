//! Users' text stays text: on every page, behind every link, and after every form.

use std::collections::HashSet;

use annals_tests::*;

use super::Scene;

/// Leaves an attribute and each element whose content is not parsed, then opens an element.
const MARK: &str = r#""'></textarea></title></script><x-mark>"#;
const ESCAPED: &str = "&lt;x-mark";

/// The value of each attribute `name`.
fn attributes(html: &str, name: &str) -> Vec<String> {
    let value = |rest: &str| rest.split('"').next().unwrap().replace("&amp;", "&");
    html.split(&format!(" {name}=\"")).skip(1).map(value).collect()
}

/// Tells apart the requests that may draw different things: by path, and the names in the query.
fn shape(address: &str) -> String {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let names = query.split('&').map(|pair| pair.split('=').next().unwrap());
    format!("{}?{}", path.replace("%2D", "-"), Vec::from_iter(names).join("&"))
}

/// The page's HTML, or nothing for another kind of reply.
#[track_caller]
fn check(reply: Reply) -> String {
    assert!(reply.status < 500, "{reply:?}");
    let is_html =
        reply.headers.get("content-type").is_some_and(|it| it.as_bytes().starts_with(b"text/html"));
    if !is_html {
        return String::new();
    }
    assert!(reply.header("content-security-policy").contains("default-src 'none'"), "{reply:?}");
    for raw in ["<x-mark", "\"'>"] {
        if let Some(at) = reply.text.find(raw) {
            panic!(
                "markup at {:?} in {reply:?}",
                &reply.text[reply.text.floor_char_boundary(at - 100)..at]
            );
        }
    }
    reply.text
}

/// Follows the links from `start`, and gives each page with its address.
fn crawl(person: &Person, mut start: Vec<String>, within: &str) -> Vec<(String, String)> {
    let (mut seen, mut pages) = (HashSet::new(), Vec::new());
    while let Some(address) = start.pop() {
        if seen.insert(shape(&address)) {
            let html = check(person.get(&address));
            let links =
                attributes(&html, "href").into_iter().filter(|link| link.starts_with(within));
            start.extend(links.map(|link| link.split('#').next().unwrap().to_owned()));
            pages.push((address, html));
        }
    }
    pages
}

/// Sends each form that takes typing, with the mark in all that can be typed into.
fn fill_in(person: &Person, pages: &[(String, String)]) -> usize {
    let mut sent = HashSet::new();
    for (address, html) in pages {
        for form in html.split("<form").skip(1).map(|rest| rest.split("</form>").next().unwrap()) {
            let (tag, body) = form.split_once('>').unwrap();
            let (mut fields, mut is_typed) = (Vec::new(), false);
            for control in body.split('<') {
                let Some(name) = attributes(control, "name").pop() else { continue };
                let is = |kind: &str| control.contains(&format!("type=\"{kind}\""));
                if ["radio", "checkbox"].into_iter().any(is) && !control.contains(" checked") {
                    continue;
                }
                if ["hidden", "radio", "checkbox"].into_iter().any(is) {
                    let value = attributes(control, "value").pop().unwrap_or_default();
                    fields.push((
                        name,
                        value.replace("&quot;", "\"").replace("&lt;", "<").replace("&gt;", ">"),
                    ));
                } else if control.starts_with("input") || control.starts_with("textarea") {
                    is_typed = true;
                    fields.push((name, MARK.to_owned()));
                }
            }
            let action = attributes(tag, "action").pop();
            let action = action.as_deref().unwrap_or(address.split('?').next().unwrap());
            let (action, is_post) = (action.split('#').next().unwrap(), tag.contains("\"post\""));
            if !is_typed || !sent.insert((shape(action), is_post)) {
                continue;
            }
            let fields =
                Vec::from_iter(fields.iter().map(|(name, value)| (name.as_str(), value.as_str())));
            let query = Vec::from_iter(
                fields.iter().map(|(name, value)| format!("{name}={}", encode(value))),
            );
            check(match is_post {
                true => person.submit(action, &fields),
                false => person.get(&format!("{action}?{}", query.join("&"))),
            });
        }
    }
    sent.len()
}

#[test]
fn markup_in_every_id_and_text_stays_text() {
    let scene = Scene::new(MARK);
    let (t, operator) = (&scene.t, Person::operator(scene.t.node()));
    let routes = |is_operators: bool| {
        let wanted = |(method, route): &(&str, &str)| {
            *method == "GET" && route.starts_with("/operator") == is_operators
        };
        Vec::from_iter(
            annals::dashboard_routes()
                .into_iter()
                .filter(wanted)
                .map(|(_, route)| scene.path(route)),
        )
    };
    let invitation = t.invite(&format!("{MARK}@example.com"), "admin");
    let pages = crawl(&scene.admin, [routes(false), vec![invitation]].concat(), &t.page(""));
    // Every page of the tenant has its name in the menu, so look past that.
    for list in [
        "",
        "/docs",
        "/people",
        "/comments",
        "/retention",
        "/holds",
        "/audit",
        "/keys",
        "/webhooks",
        "/members",
    ] {
        let (_, html) =
            pages.iter().find(|(address, _)| shape(address) == shape(&t.page(list))).unwrap();
        assert!(html.split_once("<main").unwrap().1.contains(ESCAPED), "the mark is not on {list}");
    }
    let of_tenant = Vec::from_iter(
        pages.iter().filter(|(address, _)| !address.starts_with("/invitations")).cloned(),
    );
    assert!(fill_in(&scene.admin, &of_tenant) >= 15);

    t.change(json!({"suspended": true})).ok();
    let name = t.change(json!({})).str("name").to_owned();
    let start = [vec![format!("/operator?name={}", encode(&name))], routes(true)].concat();
    let pages = crawl(&operator, start, &format!("/operator/tenants/{}", t.id()));
    assert!(pages.iter().filter(|(_, html)| html.contains(ESCAPED)).count() >= 3);
    assert!(fill_in(&operator, &pages) >= 5);
}
