//! The OpenAPI document: what the handlers declare, plus what all of them have in common.

use annals_model::{
    CommentId, DeliveryId, DocId, HoldId, KeyId, Seq, TenantId, UserId, VersionName, WebhookId,
};
use axum::{
    http::{Method, header},
    routing::{MethodRouter, get},
};
use bytes::Bytes;
use utoipa::{
    PartialSchema,
    openapi::{
        Content, OpenApi, Paths, Ref, RefOr, Required, ResponseBuilder,
        path::{Operation, Parameter, ParameterBuilder, ParameterIn},
        security::{HttpAuthScheme, HttpBuilder, SecurityScheme},
    },
};

use super::{
    extract::Segment,
    problem::{self, Problem},
};

#[derive(utoipa::OpenApi)]
#[openapi(info(title = "Annals"), components(schemas(Problem)))]
struct Outline;

/// The document before any route is added.
pub fn outline() -> OpenApi {
    let mut document = <Outline as utoipa::OpenApi>::openapi();
    document.info.contact = None;
    let components = document.components.get_or_insert_default();
    for (name, description) in [
        ("key", "An API key. It selects the tenant; each operation names the scope it needs."),
        (
            "token",
            "A token from POST /v1/tokens. It opens only its own documents, from any origin.",
        ),
        ("operator", "The server's ANNALS_OPERATOR_KEY."),
    ] {
        let bearer = HttpBuilder::new().scheme(HttpAuthScheme::Bearer);
        let scheme = SecurityScheme::Http(bearer.description(Some(description)).build());
        components.add_security_scheme(name, scheme);
    }
    document
}

/// Adds each operation's path parameters and problem replies, so that no handler repeats them.
pub fn complete(mut document: OpenApi) -> OpenApi {
    let segments = [
        segment::<DocId>(),
        segment::<CommentId>(),
        segment::<Seq>(),
        segment::<HoldId>(),
        segment::<UserId>(),
        segment::<KeyId>(),
        segment::<TenantId>(),
        segment::<VersionName>(),
        segment::<WebhookId>(),
        segment::<DeliveryId>(),
    ];
    for (_, path, operation) in operations(&mut document.paths) {
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let missing: Vec<_> = names
            .filter(|name| !parameters(operation, ParameterIn::Path).any(|own| own == *name))
            .map(|name| segments.iter().find(|segment| segment.name == name))
            .map(|segment| RefOr::T(segment.expect("each path parameter is listed above").clone()))
            .collect();
        operation.parameters.get_or_insert_default().splice(..0, missing);
        add_problems(path, operation);
    }
    document
}

fn segment<T: Segment + PartialSchema>() -> Parameter {
    let parameter = ParameterBuilder::new().name(T::NAME).parameter_in(ParameterIn::Path);
    parameter.required(Required::True).schema(Some(T::schema())).build()
}

/// A handler declares a failure of its own by status and description alone.
fn add_problems(path: &str, operation: &mut Operation) {
    let is_guarded = operation.security.is_some();
    let is_tenants = is_guarded && !path.starts_with("/v1/tenants") && path != "/metrics";
    let common = [
        ("400", is_guarded, "`invalid_request`: `detail` names the field at fault."),
        ("401", is_guarded, "`unauthenticated`: the key is missing, unknown, expired or revoked."),
        (
            "403",
            is_tenants,
            "`forbidden`: a scope is missing. On a write, also `tenant_suspended` or `quota_exceeded`.",
        ),
        ("413", operation.request_body.is_some(), "`too_large`, with `limit`."),
        (
            "429",
            is_tenants,
            "`rate_limited`: the tenant is sending too much; try again after `Retry-After` seconds.",
        ),
        ("503", is_guarded, "`unavailable`: try again after `Retry-After` seconds."),
        ("default", true, "Any other failure."),
    ];
    let responses = &mut operation.responses.responses;
    for (status, _, description) in common.into_iter().filter(|(_, applies, _)| *applies) {
        let response = ResponseBuilder::new().description(description);
        responses.entry(status.to_owned()).or_insert(response.into());
    }
    for (status, response) in responses {
        if let RefOr::T(response) = response
            && !status.starts_with(['2', '3'])
        {
            let content = RefOr::T(Content::new(Some(Ref::from_schema_name("Problem"))));
            response.content = [(problem::MEDIA_TYPE.to_owned(), content)].into();
        }
    }
}

pub fn operations(paths: &mut Paths) -> impl Iterator<Item = (Method, &str, &mut Operation)> {
    paths.paths.iter_mut().flat_map(|(path, item)| {
        let slots = [
            (Method::GET, &mut item.get),
            (Method::PUT, &mut item.put),
            (Method::POST, &mut item.post),
            (Method::PATCH, &mut item.patch),
            (Method::DELETE, &mut item.delete),
        ];
        slots.into_iter().filter_map(|(method, slot)| Some((method, path.as_str(), slot.as_mut()?)))
    })
}

pub fn takes_tokens(operation: &Operation) -> bool {
    operation.security.iter().flatten().any(|it| serde_json::json!(it).get("token").is_some())
}

/// The names of an operation's parameters in one part of the request.
pub fn parameters(operation: &Operation, place: ParameterIn) -> impl Iterator<Item = &str> {
    operation.parameters.iter().flatten().filter_map(move |parameter| match parameter {
        RefOr::T(parameter) if parameter.parameter_in == place => Some(parameter.name.as_str()),
        _ => None,
    })
}

pub fn serve<S: Clone + Send + Sync + 'static>(document: &OpenApi) -> MethodRouter<S> {
    let json = Bytes::from(document.to_json().expect("the document has only string keys"));
    get(([(header::CONTENT_TYPE, "application/json")], json))
}
