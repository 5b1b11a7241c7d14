//! The contract suite, with sealing after every write.

use std::{
    num::NonZeroU64,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use annals_model::{
    Author, Budget, CommentId, DocId, DocInfo, Entry, NamedVersion, Page, PageRequest, Seq, Slice,
    Snapshot, Thread, ThreadKey, Uid, VersionInfo, VersionName,
};
use annals_store::{
    CollabStorage, Result, async_trait, contract,
    postgres::{PostgresStorage, log::sealing},
    storage::{
        Created, DocReader, Entries, IfMatch, Named, NewDoc, OnExisting, Origin, Pulse, Range,
        Stage, Staging, Watch,
    },
};
use annals_tests::{Database, SECRET, block_on};

struct Sealing {
    inner: PostgresStorage,
    sealed: AtomicU64,
}

macro_rules! delegate {
    (
        writes { $($write:ident($($a:ident: $at:ty),*) -> $written:ty;)* }
        others { $($other:ident($($b:ident: $bt:ty),*) -> $answer:ty;)* }
    ) => {
        #[async_trait]
        impl CollabStorage for Sealing {
            $(async fn $write(&self, $($a: $at),*) -> Result<$written> {
                let written = self.inner.$write($($a),*).await;
                let compacted = sealing::compact(self.inner.db()).await?;
                assert_eq!(compacted.corrupt_documents, 0);
                self.sealed.fetch_add(compacted.documents, Ordering::Relaxed);
                written
            })*

            $(async fn $other(&self, $($b: $bt),*) -> Result<$answer> {
                self.inner.$other($($b),*).await
            })*

            fn watch(&self, id: &DocId) -> Watch {
                self.inner.watch(id)
            }

            async fn reader<'a>(&'a self, id: &DocId) -> Result<Option<Box<dyn DocReader + 'a>>> {
                self.inner.reader(id).await
            }

            async fn stage<'a>(&'a self, stage: Stage) -> Result<Box<dyn Staging + 'a>> {
                self.inner.stage(stage).await
            }
        }
    };
}

delegate! {
    writes {
        create_doc(doc: NewDoc) -> Created;
        append(id: &DocId, uid: Option<Uid>, entries: &[Entry]) -> ();
        save_snapshot(id: &DocId, uid: Option<Uid>, new: &Snapshot, existing: OnExisting) -> ();
        prune(id: &DocId, keep: u64) -> Option<Seq>;
        retain(id: &DocId, default: Option<NonZeroU64>) -> Option<Seq>;
        save_comment(id: &DocId, thread: &Thread, condition: &IfMatch) -> ();
        delete_comment(id: &DocId, comment: &CommentId) -> ();
        save_version(id: &DocId, uid: Uid, version: NamedVersion, origin: Origin) -> Named;
        delete_version(id: &DocId, name: &VersionName) -> ();
        delete_doc(id: &DocId) -> ();
    }
    others {
        init() -> ();
        close() -> ();
        load(id: &DocId, budget: Budget) -> Option<Slice>;
        history(id: &DocId, range: Range, budget: Budget) -> Option<Slice>;
        entries(id: &DocId, range: Range, budget: Budget) -> Option<Entries>;
        info(id: &DocId) -> Option<DocInfo>;
        pulse(id: &DocId) -> Option<Pulse>;
        authors(id: &DocId, page: PageRequest<Seq>) -> Option<Page<Author, Seq>>;
        erased_among(ids: &[DocId]) -> Vec<DocId>;
        list_docs(prefix: &str, page: PageRequest<DocId>) -> Page<DocInfo, DocId>;
        list_comments(id: &DocId, page: PageRequest<ThreadKey>) -> Page<Thread, ThreadKey>;
        comment(id: &DocId, comment: &CommentId) -> Option<Thread>;
        named_version(id: &DocId, name: &VersionName) -> Option<NamedVersion>;
        list_versions(id: &DocId, page: PageRequest<VersionName>)
            -> Option<Page<VersionInfo, VersionName>>;
    }
}

#[test]
fn postgres_storage_keeps_it() {
    let db = Database::fresh();
    block_on(async {
        let inner = PostgresStorage::new(db.url(), SECRET.parse().unwrap()).unwrap();
        let storage = Arc::new(Sealing { inner, sealed: AtomicU64::new(0) });
        contract::run(storage.clone()).await;
        assert!(storage.sealed.load(Ordering::Relaxed) > 100);
    });
}
