//! One tenant's data, as a request reaches it.

use std::sync::Arc;

use annals_model::{
    DocId, TenantId,
    governance::{ErasureOutcome, ErasureRequest, ErasureTarget, Receipt},
    signature::Signed,
};
use annals_store::{
    CollabStorage, Documents, Error, Policy, PostgresStorage, Result, Sequencers,
    postgres::{db::TenantDb, governance::erasure},
};

/// Where a tenant's data is.
#[derive(Clone)]
pub enum Storage {
    Adapter(TenantId, Arc<dyn CollabStorage>),
    Postgres(TenantDb),
}

impl Storage {
    pub fn tenant_id(&self) -> TenantId {
        match self {
            Self::Adapter(id, _) => *id,
            Self::Postgres(db) => db.tenant_id(),
        }
    }

    pub fn adapter(&self) -> Arc<dyn CollabStorage> {
        match self {
            Self::Adapter(_, adapter) => adapter.clone(),
            Self::Postgres(db) => Arc::new(PostgresStorage::from(db.clone())),
        }
    }
}

/// The handle that the API, the dashboard and the demo share. It keeps the node's cache of open
/// documents in step with what is erased.
pub struct TenantHandle {
    storage: Storage,
    policy: Policy,
    sequencers: Sequencers,
}

impl TenantHandle {
    pub fn new(storage: Storage, policy: Policy, sequencers: &Sequencers) -> Self {
        Self { storage, policy, sequencers: sequencers.clone() }
    }

    pub fn id(&self) -> TenantId {
        self.storage.tenant_id()
    }

    pub fn documents(&self) -> Documents {
        let Self { storage, policy, sequencers } = self;
        Documents::new(storage.adapter(), storage.tenant_id(), *policy, sequencers.clone())
    }

    /// For what lies outside the `CollabStorage` contract, such as holds and keys.
    pub fn db(&self) -> Result<&TenantDb> {
        match &self.storage {
            Storage::Postgres(db) => Ok(db),
            Storage::Adapter(..) => Err(Error::Unsupported("this route")),
        }
    }

    pub async fn erase(&self, request: &ErasureRequest) -> Result<ErasureOutcome> {
        let outcome = erasure::erase(self.db()?, request).await;
        if let ErasureTarget::Document(id)
        | ErasureTarget::History(id)
        | ErasureTarget::Passage(id, _) = request.target()?
        {
            self.documents().forget(&id);
        }
        outcome
    }

    /// Deletes a document, with a receipt where the storage issues those.
    pub async fn delete_document(&self, id: &DocId) -> Result<Option<Signed<Receipt>>> {
        let Storage::Postgres(db) = &self.storage else {
            return self.documents().delete(id).await.map(|()| None);
        };
        let receipt = erasure::erase_document(db, id, None).await;
        self.documents().forget(id);
        receipt
    }
}
