//! A router that can list its routes.

use std::sync::{Arc, LazyLock};

use axum::{Router, handler::Handler, routing};

use super::reply::Failure;
use crate::app::App;

/// The page at `address`. Where that takes only forms, it is the closest page above.
pub fn nearest_page(address: &str) -> Option<&str> {
    static LISTED: LazyLock<Vec<(&str, &str)>> = LazyLock::new(super::listed);
    let is_page = |address: &&str| {
        let path = Vec::from_iter(address.split('?').next().unwrap_or_default().split('/'));
        LISTED.iter().any(|(method, route)| {
            let route = Vec::from_iter(route.split('/'));
            let fits =
                |(pattern, segment): (&&str, &&str)| pattern.starts_with('{') || pattern == segment;
            *method == "GET" && route.len() == path.len() && route.iter().zip(&path).all(fits)
        })
    };
    std::iter::successors(Some(address), |address| Some(address.rsplit_once('/')?.0)).find(is_page)
}

#[derive(Default)]
pub struct Routes {
    router: Router<Arc<App>>,
    listed: Vec<(&'static str, &'static str)>,
}

impl Routes {
    /// For what changes nothing but the audit log.
    pub fn get<T: 'static>(
        mut self,
        path: &'static str,
        handler: impl Handler<T, Arc<App>>,
    ) -> Self {
        self.listed.push(("GET", path));
        Self { router: self.router.route(path, routing::get(handler)), ..self }
    }

    pub fn post<T: 'static>(
        mut self,
        path: &'static str,
        handler: impl Handler<T, Arc<App>>,
    ) -> Self {
        self.listed.push(("POST", path));
        Self { router: self.router.route(path, routing::post(handler)), ..self }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.listed.extend(other.listed);
        Self { router: self.router.merge(other.router), ..self }
    }

    pub fn listed(self) -> Vec<(&'static str, &'static str)> {
        self.listed
    }

    pub fn router(self) -> Router<Arc<App>> {
        self.router.method_not_allowed_fallback(async || Failure::wrong_method())
    }
}
