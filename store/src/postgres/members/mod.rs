//! Who belongs to which tenant, and in what role.

mod invitations;

use annals_model::{
    MemberId, TenantId, TenantName,
    governance::{Membership, Role},
};

use super::Database;
use crate::Result;

impl Database {
    /// By name. Nothing is cached, so a removal holds at once on every node.
    pub async fn memberships(&self, member: MemberId) -> Result<Vec<Membership>> {
        let mut tx = self.begin_as_operator().await?;
        let rows: Vec<(TenantId, TenantName, bool, Role)> = sqlx::query_as(
            "SELECT tenant_id, name, suspended, role
             FROM annals.members
             JOIN annals.tenants USING (tenant_id)
             JOIN annals.tenant_names USING (tenant_id)
             WHERE member_id = $1
             ORDER BY name",
        )
        .bind(member)
        .fetch_all(&mut *tx)
        .await?;
        tx.commit().await?;
        let membership =
            |(tenant_id, name, suspended, role)| Membership { tenant_id, name, suspended, role };
        Ok(rows.into_iter().map(membership).collect())
    }
}
