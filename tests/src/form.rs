//! The forms of a page, as a browser would send them.

use crate::{Person, Reply};

#[derive(Clone, Debug)]
pub struct Form {
    pub action: String,
    pub fields: Vec<(String, String)>,
}

fn unescape(text: &str) -> String {
    let entities = [("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];
    entities.iter().fold(text.to_owned(), |text, (entity, plain)| text.replace(entity, plain))
}

fn attribute(tag: &str, name: &str) -> Option<String> {
    let (_, rest) = tag.split('>').next()?.split_once(&format!(" {name}=\""))?;
    rest.split('"').next().map(unescape)
}

impl Form {
    /// The forms that `html`, the page at `address`, posts.
    pub fn all(address: &str, html: &str) -> Vec<Self> {
        let forms = html.split("<form").skip(1).filter_map(|rest| rest.split("</form>").next());
        let read = |form: &str| Self {
            action: attribute(form, "action").unwrap_or_else(|| address.to_owned()),
            fields: Self::fields(form),
        };
        forms
            .filter(|form| attribute(form, "method").is_some_and(|it| it == "post"))
            .map(read)
            .collect()
    }

    fn fields(form: &str) -> Vec<(String, String)> {
        let (mut fields, mut select) = (Vec::new(), None);
        for tag in form.split('<') {
            let value = || attribute(tag, "value").unwrap_or_default();
            let is_choice =
                attribute(tag, "type").is_some_and(|it| it == "radio" || it == "checkbox");
            if tag.starts_with("select") {
                select = attribute(tag, "name");
            } else if tag.starts_with("option") && tag.contains(" selected") {
                fields.extend(select.clone().map(|name| (name, value())));
            } else if tag.starts_with("input") && (!is_choice || tag.contains(" checked")) {
                fields.extend(attribute(tag, "name").map(|name| (name, value())));
            }
        }
        fields
    }

    /// Types into these fields.
    pub fn with(mut self, typed: &[(&str, &str)]) -> Self {
        self.fields.retain(|(name, _)| typed.iter().all(|(it, _)| it != name));
        self.fields.extend(typed.iter().map(|&(name, value)| (name.into(), value.into())));
        self
    }

    pub fn path(&self) -> &str {
        self.action.split(['?', '#']).next().unwrap_or_default()
    }
}

impl Person {
    /// The form on the page at `address` that posts to a path with this ending.
    #[track_caller]
    pub fn form(&self, address: &str, ending: &str) -> Form {
        let forms = Form::all(address, &self.get(address).ok().text);
        let found = forms.iter().find(|form| form.path().ends_with(ending));
        found.unwrap_or_else(|| panic!("{address} has no form for {ending}: {forms:?}")).clone()
    }

    pub fn send_form(&self, form: &Form) -> Reply {
        let fields = form.fields.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        self.submit(form.action.split('#').next().unwrap_or_default(), &Vec::from_iter(fields))
    }
}
