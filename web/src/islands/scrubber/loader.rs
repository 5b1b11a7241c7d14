//! Fetching windows of the log before they are needed.

use std::{rc::Rc, time::Duration};

use annals_model::Seq;
use gloo_net::http::Request;
use leptos::{prelude::*, task::spawn_local};
use serde::de::DeserializeOwned;
use web_sys::AbortSignal;

use super::driver::Driver;
use crate::{Href, reading::Window};

const LOADERS: usize = 2;
const RETRY: Duration = Duration::from_secs(5);

pub(super) enum Miss {
    /// The version, the document or the session is no more.
    Gone,
    Failed,
}

pub(super) async fn fetch<T: DeserializeOwned>(
    href: &Href,
    abort: Option<&AbortSignal>,
) -> Result<T, Miss> {
    let reply = Request::get(&href.to_string()).abort_signal(abort).send().await;
    let reply = reply.or(Err(Miss::Failed))?;
    if reply.redirected() || matches!(reply.status(), 404 | 410) {
        return Err(Miss::Gone);
    }
    serde_json::from_slice(&reply.binary().await.or(Err(Miss::Failed))?).or(Err(Miss::Failed))
}

impl Driver {
    /// Starts on what the windows lacks.
    pub fn load(self: &Rc<Self>) {
        while self.loaders.get() < LOADERS
            && let Some(from) = self.lacking()
        {
            self.asked.borrow_mut().insert(from);
            self.loaders.update(|loaders| loaders + 1);
            spawn_local(self.clone().load_window(from));
        }
        self.controls.is_loading.maybe_update(|is_loading| {
            std::mem::replace(is_loading, self.loaders.get() > 0) != *is_loading
        });
    }

    fn lacking(&self) -> Option<Seq> {
        let (wanted, head) =
            (self.controls.wanted.get_untracked(), self.controls.head.get_untracked());
        self.windows.borrow().as_ref()?.lacking(wanted, head, &self.asked.borrow())
    }

    async fn load_window(self: Rc<Self>, from: Seq) {
        let href = self.setup.home.join("window").with("uid", self.setup.uid).with("from", from);
        let window = fetch::<Window>(&href, None).await;
        self.loaders.update(|loaders| loaders - 1);
        let Ok(window) = window else {
            // Meanwhile the server draws those versions, or says what is wrong.
            self.controls.is_loading.set(false);
            return set_timeout(move || _ = self.asked.borrow_mut().remove(&from), RETRY);
        };
        self.asked.borrow_mut().remove(&from);
        if let Some(windows) = self.windows.borrow_mut().as_mut() {
            windows.add(window, self.controls.wanted.get_untracked());
        }
        self.ask_for_frame();
        self.load();
        self.prepare(from);
    }

    /// Makes a window's keyframes one by one, for as long as nothing else is going on.
    fn prepare(self: Rc<Self>, from: Seq) {
        if self.is_at_rest()
            && self.windows.borrow_mut().as_mut().is_some_and(|it| it.prepare(from))
        {
            set_timeout(move || self.prepare(from), Duration::ZERO);
        }
    }
}
