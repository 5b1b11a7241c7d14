//! The operator's way to give a tenant its first member.

use std::sync::Arc;

use annals_model::{TenantId, governance::Role};
use annals_store::postgres::access::{members, token::TokenSeed};
use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Body, Operator, Path},
    problem::ApiResult,
};
use crate::{app::App, dashboard::invitation_url};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(invite))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct InvitationRequest {
    #[schema(format = Email)]
    email: String,
    role: Role,
}

#[derive(Serialize, ToSchema)]
struct InvitationLink {
    /// Works once, for seven days. Annals sends no mail, so pass it on yourself.
    url: String,
}

/// Invite someone to a tenant's dashboard
#[utoipa::path(
    post, path = "/v1/tenants/{tenantId}/invitations", operation_id = "invite", tag = "operator",
    security(("operator" = [])), request_body = InvitationRequest,
    responses(
        (status = 201, description = "The link, shown only this once.", body = InvitationLink),
        (status = 404, description = "`not_found`"),
    ),
)]
async fn invite(
    operator: Operator,
    State(app): State<Arc<App>>,
    Path(tenant): Path<TenantId>,
    Body(body): Body<InvitationRequest>,
) -> ApiResult<(StatusCode, Json<InvitationLink>)> {
    let token = members::invite(
        &operator.tenant(tenant)?,
        Some(&body.email.parse()?),
        body.role,
        TokenSeed::random(),
    )
    .await?;
    Ok((StatusCode::CREATED, Json(InvitationLink { url: invitation_url(&app.public_url, &token) })))
}
