//! Makes every form act once. A double click or a reload gets the answer of the first request.
//!
//! Each form carries a nonce, and the first request with that nonce and those values claims it in
//! the database, so this holds across nodes. A repeat waits for that request to end:
//!
//! - After a redirect, the repeat gets the same redirect and the same cookies.
//! - A handler that answers with a page has its effect through [`Once`], and draws the page again.
//! - After a refusal, nothing was done, so the repeat is carried out afresh.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use annals_model::chain::{Hash, Hasher};
use annals_store::{
    Error,
    postgres::access::{
        submissions::{Submission, SubmissionState},
        token::TokenSeed,
    },
};
use axum::{
    body::HttpBody,
    extract::{FromRequestParts, Request, State},
    http::{Method, header, request::Parts},
    middleware::Next,
    response::{AppendHeaders, IntoResponse, Redirect, Response},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::time::{Instant, sleep};
use tower_sessions::Session;

use super::{
    extract::FORM_BYTES,
    reply::{Failure, PageResult},
};
use crate::{
    api::{
        extract::upload,
        problem::{Code, Problem},
    },
    app::App,
    telemetry,
};

/// How long a repeat waits for the first request. It is below the usual timeout of a proxy.
const PATIENCE: Duration = Duration::from_secs(25);
const POLL: Duration = Duration::from_millis(100);

#[derive(Serialize, Deserialize)]
enum Outcome {
    Redirect {
        location: String,
        cookies: Vec<String>,
    },
    Page(Effect),
    /// The server failed, perhaps after the effect.
    Unknown,
}

/// What [`Once::run`] gave, and under which seed.
#[derive(Clone, Serialize, Deserialize)]
struct Effect {
    result: Value,
    seed: Hash,
}

/// Shared by the middleware and the handler of one request.
struct Sending {
    submission: Submission,
    effect: OnceLock<Effect>,
}

/// Wraps the layer of sessions, so that it sees their cookies.
pub async fn act_once(State(app): State<Arc<App>>, request: Request, next: Next) -> PageResult {
    // The `Form` extractor refuses what is larger.
    let is_form =
        request.method() == Method::POST && request.body().size_hint().lower() <= FORM_BYTES as u64;
    let Some(database) = app.tenancy.database().ok().filter(|_| is_form) else {
        return Ok(next.run(request).await);
    };
    let (parts, body) = request.into_parts();
    let fields = upload::whole(&parts.headers, body, &app).await?;
    let has_nonce = url::form_urlencoded::parse(&fields).any(|(name, _)| name == "nonce");
    let form = Hasher::new("annals.form.1").text(&parts.uri.to_string()).bytes(&fields).finish();
    let mut request = Request::from_parts(parts, fields.into());
    if !has_nonce {
        return Ok(next.run(request).await);
    }
    let submission = Submission::new(database, form)?;
    let sending = Arc::new(Sending { submission, effect: OnceLock::new() });
    request.extensions_mut().insert(sending.clone());
    // The second click of a browser hangs up on the first, which must still run to its end.
    let task = tokio::spawn(telemetry::carry(async move { sending.answer(request, next).await }));
    task.await.map_err(Error::backend)?
}

impl Sending {
    async fn answer(&self, request: Request, next: Next) -> PageResult {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.submission.claim().await? {
                SubmissionState::Granted => return Ok(self.first(request, next).await),
                SubmissionState::Finished(outcome) => {
                    let outcome = serde_json::from_slice(&outcome).map_err(Error::backend)?;
                    return self.repeat(outcome, request, next).await;
                }
                SubmissionState::Pending if Instant::now() < deadline => sleep(POLL).await,
                SubmissionState::Pending => {
                    return Err(already_sent(
                        "has not finished; reload to look again, or see the audit log",
                    ));
                }
            }
        }
    }

    async fn first(&self, request: Request, next: Next) -> Response {
        let response = next.run(request).await;
        let outcome = self.outcome(&response);
        let recorded = async {
            let Some(outcome) = outcome else {
                return self.submission.release().await;
            };
            self.submission.finish(&serde_json::to_vec(&outcome).map_err(Error::backend)?).await
        };
        // The claim then stands, so a repeat still has no effect.
        if let Err(error) = recorded.await {
            telemetry::log_failure(&error);
        }
        response
    }

    /// `None` where nothing was done.
    fn outcome(&self, response: &Response) -> Option<Outcome> {
        let texts = |name| {
            let values = response.headers().get_all(name).iter();
            values.filter_map(|value| value.to_str().ok()).map(str::to_owned)
        };
        if let Some(effect) = self.effect.get() {
            return Some(Outcome::Page(effect.clone()));
        }
        if response.extensions().get::<Unsent>().is_some() {
            return None;
        }
        match texts(header::LOCATION).next() {
            Some(location) => {
                Some(Outcome::Redirect { location, cookies: texts(header::SET_COOKIE).collect() })
            }
            None => response.status().is_server_error().then_some(Outcome::Unknown),
        }
    }

    async fn repeat(&self, outcome: Outcome, request: Request, next: Next) -> PageResult {
        match outcome {
            Outcome::Redirect { location, cookies } => {
                let cookies = cookies.into_iter().map(|cookie| (header::SET_COOKIE, cookie));
                Ok((AppendHeaders(cookies), Redirect::to(&location)).into_response())
            }
            Outcome::Page(effect) => {
                self.effect.get_or_init(|| effect);
                Ok(next.run(request).await)
            }
            Outcome::Unknown => Err(already_sent(
                "the server failed meanwhile; open its page again to see whether it took effect",
            )),
        }
    }
}

fn already_sent(and: &str) -> Failure {
    Problem::new(Code::AlreadyExists, format!("this form was sent before, and {and}")).into()
}

/// Marks a redirect that stands for a refusal: the one that sends a stranger to sign in.
#[derive(Clone)]
pub struct Unsent;

/// For a form that is answered with a page, because its result must not be stored for a redirect.
pub struct Once {
    /// `None` for a form without a nonce, which acts each time.
    sending: Option<Arc<Sending>>,
    /// The same for each repeat, so that the page can show the same key or link.
    pub seed: TokenSeed,
}

impl Once {
    /// Runs `effect` for the first request. A repeat gets the same result, which is stored, so it
    /// must hold no secret.
    pub async fn run<T: Serialize + DeserializeOwned>(
        &self,
        effect: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let Some(sending) = &self.sending else { return effect.await };
        if let Some(earlier) = sending.effect.get() {
            return T::deserialize(&earlier.result).map_err(Error::backend);
        }
        let result = effect.await?;
        let stored = serde_json::to_value(&result).map_err(Error::backend)?;
        sending.effect.get_or_init(|| Effect { result: stored, seed: self.seed.fingerprint() });
        Ok(result)
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Once {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> PageResult<Self> {
        let session = parts.extensions.get::<Session>().and_then(Session::id);
        let Some((sending, session)) = parts.extensions.get::<Arc<Sending>>().zip(session) else {
            return Ok(Self { sending: None, seed: TokenSeed::random() });
        };
        let seed = sending.submission.token_seed(session.0);
        if sending.effect.get().is_some_and(|earlier| earlier.seed != seed.fingerprint()) {
            return Err(already_sent("took effect; its result was shown only in that session"));
        }
        Ok(Self { sending: Some(sending.clone()), seed })
    }
}
