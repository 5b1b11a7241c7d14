//! OpenAPI schemas for the types whose JSON shape is not that of their Rust fields.

use utoipa::{
    PartialSchema, ToSchema,
    openapi::{
        ArrayBuilder, KnownFormat, ObjectBuilder, RefOr, Schema, SchemaFormat, Type,
        schema::SchemaType,
    },
};

use crate::{
    AgentId, ClientId, CommentId, DeliveryId, DocId, Entry, FormatName, HoldId, Json, KeyId,
    KeyName, MemberId, Patches, ReceiptId, Seq, Submission, TenantId, TenantName, Thread,
    Timestamp, Uid, UserId, VersionName, WebhookId,
    chain::Hash,
    entry::{EntryJson, SubmissionJson},
    governance::{Action, Principal},
    id::MAX_ID_BYTES,
    signature::PublicKey,
};

macro_rules! schema {
    ($($model:ty),+ => $schema:expr) => {$(
        impl PartialSchema for $model {
            fn schema() -> RefOr<Schema> {
                $schema.into()
            }
        }

        impl ToSchema for $model {}
    )+};
}

fn described(kind: impl Into<SchemaType>, description: &str) -> ObjectBuilder {
    ObjectBuilder::new().schema_type(kind).description(Some(description))
}

fn any_json() -> ObjectBuilder {
    described(SchemaType::AnyValue, "Any JSON. It comes back byte for byte, less white space.")
}

schema!(DocId, UserId, AgentId, CommentId, VersionName, TenantName, KeyName =>
    described(Type::String, "1 to 512 bytes of UTF-8 with no control characters; not `.` or `..`.")
        .min_length(Some(1))
        .max_length(Some(MAX_ID_BYTES)));
schema!(ClientId =>
    described(Type::String, "An editor's connection. Empty in replies where the user was erased.")
        .max_length(Some(MAX_ID_BYTES)));
schema!(Uid, TenantId, KeyId, HoldId, ReceiptId, MemberId, WebhookId, DeliveryId =>
    described(Type::String, "A random id.").format(Some(SchemaFormat::Custom("uuid".into()))));
schema!(Seq =>
    described(Type::Integer, "A position in a document's log.")
        .minimum(Some(0))
        .maximum(Some(Seq::MAX.get())));
schema!(Timestamp =>
    described(Type::String, "RFC 3339. Requests may also give epoch milliseconds.")
        .format(Some(SchemaFormat::KnownFormat(KnownFormat::DateTime))));
schema!(FormatName =>
    described(Type::String, "What a document's snapshots and patches mean.")
        .enum_values(Some(FormatName::built_in().map(|name| name.to_string()))));
// The derive would list the variants: it does not see a name that a macro gives to serde.
schema!(Action =>
    described(Type::String, "Something that changes access or policy, destroys data or reads the past.")
        .enum_values(Some(Action::ALL.iter().map(|action| action.as_str()))));
schema!(Hash => described(Type::String, "A SHA-256 digest in hex."));
schema!(PublicKey => described(Type::String, "An Ed25519 public key in base64."));
schema!(Principal => described(Type::String, "`key:ID`, `member:ID`, `operator` or `system`."));
schema!(Json => any_json());
schema!(Patches => ArrayBuilder::new().items(any_json()));
schema!(Thread =>
    described(Type::Object, "A comment thread: any object with a `createdAt`.")
        .property("createdAt", Timestamp::schema())
        .required("createdAt"));

macro_rules! schema_of {
    ($($model:ty => $json:ty),+) => {$(
        impl PartialSchema for $model {
            fn schema() -> RefOr<Schema> {
                <$json>::schema()
            }
        }

        impl ToSchema for $model {
            fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
                <$json>::schemas(schemas);
            }
        }
    )+};
}

schema_of!(Entry => EntryJson, Submission => SubmissionJson);
