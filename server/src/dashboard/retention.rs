//! The pages of retention.

use annals_model::{
    InputError,
    governance::{Retention, RetentionReport, RetentionRun, Rule, SettingsChange},
};
use annals_store::{
    Error,
    postgres::{access::settings, governance::retention},
};
use annals_web::pages::{
    retention as pages,
    retention::{Edit, Proposal, RuleForm, SettingsForm},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    Routes,
    extract::{Admin, Form, Member, Query, Reader},
    repeats::Once,
    reply::{PageResult, page, refused},
};

pub fn routes() -> Routes {
    Routes::default()
        .get("/t/{tenantId}/retention", show)
        .get("/t/{tenantId}/retention/rule", form)
        .get("/t/{tenantId}/retention/preview", preview)
        .post("/t/{tenantId}/retention/rule", save)
        .post("/t/{tenantId}/retention/run", run)
        .post("/t/{tenantId}/retention/settings", change_settings)
}

async fn show(member: Member<Reader>) -> PageResult {
    page(pages::page(member.frame(), settings::get(member.db()).await?, None, None))
}

async fn form(member: Member<Reader>, Query(typed): Query<RuleForm>) -> PageResult {
    page(pages::form(member.frame(), typed, None))
}

async fn preview(member: Member<Reader>, Query(typed): Query<RuleForm>) -> PageResult {
    show_preview(&member, typed, None).await
}

/// `refusal` is why the edit was not saved.
async fn show_preview<R>(
    member: &Member<R>,
    typed: RuleForm,
    refusal: Option<Error>,
) -> PageResult {
    let (frame, settings) = (member.frame(), settings::get(member.db()).await?);
    let (rules, proposal) = match propose(&settings.retention, &typed) {
        Ok(proposed) => proposed.unzip(),
        Err(error) if typed.edit == Some(Edit::Remove) => {
            return refused(error, |why| pages::page(frame, settings, Some(why), None));
        }
        Err(error) => return refused(error, |why| pages::form(frame, typed, Some(why))),
    };
    let in_force = settings.retention.fingerprint();
    let run = RetentionRun { dry_run: true, retention: rules.or(Some(settings.retention)) };
    let report = retention::run(member.db(), run).await?;
    match refusal {
        None => page(pages::preview(frame, proposal, in_force, report, None)),
        Some(error) => {
            refused(error, |why| pages::preview(frame, proposal, in_force, report, Some(why)))
        }
    }
}

async fn save(member: Member<Admin>, Form(typed): Form<RuleForm>) -> PageResult {
    let saved = async {
        let (rules, _) = propose(&settings::get(member.db()).await?.retention, &typed)?
            .ok_or_else(|| Error::invalid("say which rule to add, change or remove"))?;
        let seen =
            typed.seen.parse().map_err(|_| Error::invalid("preview the rule, then save it"))?;
        settings::replace_retention(member.db(), seen, rules).await
    };
    match saved.await {
        Ok(()) => member.done("The rules are saved.", &member.frame().at("retention")).await,
        Err(error) => show_preview(&member, typed, Some(error)).await,
    }
}

/// Answers with the page itself. The report names documents, so a repeat gets only its totals.
async fn run(member: Member<Admin>, once: Once, Form(typed): Form<RuleForm>) -> PageResult {
    let mut outcomes = Vec::new();
    let apply = async {
        let seen =
            typed.seen.parse().map_err(|_| Error::invalid("preview the rules, then apply them"))?;
        let mut report = retention::apply(member.db(), seen).await?;
        outcomes = std::mem::take(&mut report.outcomes);
        Ok(report)
    };
    match once.run(apply).await {
        Ok(totals) => page(pages::ran(member.frame(), RetentionReport { outcomes, ..totals })),
        Err(error) => show_preview(&member, RuleForm::default(), Some(error)).await,
    }
}

async fn change_settings(member: Member<Admin>, Form(typed): Form<SettingsForm>) -> PageResult {
    let changed = async {
        let fields = json!({"defaultFormat": typed.format});
        let change: SettingsChange = with_numbers(fields, [typed.number()])?;
        settings::change(member.db(), change).await
    };
    let Err(error) = changed.await else {
        return member.done("The settings are saved.", &member.frame().at("retention")).await;
    };
    let settings = settings::get(member.db()).await?;
    refused(error, |why| pages::page(member.frame(), settings, Some(why), Some(typed)))
}

/// The rules as they would be after the edit, if there is one.
fn propose(
    rules: &Retention,
    typed: &RuleForm,
) -> Result<Option<(Retention, Proposal)>, InputError> {
    let Some(edit) = typed.edit else { return Ok(None) };
    let was = (edit != Edit::Add).then_some(typed.was.as_str());
    let new = (edit != Edit::Remove)
        .then(|| with_numbers::<Rule>(json!({"prefix": typed.prefix}), typed.numbers()))
        .transpose()?;
    let (edited, old) = rules.edited(was, new.clone())?;
    let mut typed = typed.clone();
    typed.seen = rules.fingerprint().to_string();
    Ok(Some((edited, Proposal { typed, old, new })))
}

/// Reads a form as the API reads its JSON, one more number at a time, so that a refusal can name
/// the label of the one at fault.
fn with_numbers<'a, T: DeserializeOwned>(
    mut fields: Value,
    numbers: impl IntoIterator<Item = (&'a str, &'a str, &'a str)>,
) -> Result<T, InputError> {
    let read = |label, fields: &Value| {
        T::deserialize(fields).map_err(|error| InputError::at(label, &error.to_string()))
    };
    let mut value = read(".", &fields)?;
    for (label, name, typed) in numbers.into_iter().filter(|(.., typed)| !typed.trim().is_empty()) {
        let number = typed.trim().parse::<f64>().ok().filter(|it| *it >= 0.0 && it.fract() == 0.0);
        let unreadable = || InputError::at(label, "must be a whole number in digits, such as 90");
        fields[name] = number.ok_or_else(unreadable)?.into();
        value = read(label, &fields)?;
    }
    Ok(value)
}
