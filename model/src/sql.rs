//! How the model's types are encoded as PostgreSQL values.

use chrono::{DateTime, Utc};
use sqlx::{
    Decode, Encode, Postgres, Type,
    encode::IsNull,
    error::BoxDynError,
    postgres::{PgArgumentBuffer, PgHasArrayType, PgTypeInfo, PgValueRef},
};
use uuid::Uuid;

use crate::{
    AgentId, ClientId, CommentId, DeliveryId, DocId, FormatName, HoldId, InvitationId, Json, KeyId,
    KeyName, MemberId, ReceiptId, Seq, TenantId, TenantName, Timestamp, Uid, UserId, VersionName,
    WebhookId,
    chain::{Hash, Salt},
    governance::{Email, Role},
};

macro_rules! stored_as {
    ($($model:ty),+ => $column:ty, |$value:ident| $encode:expr, |$stored:ident| $decode:expr) => {$(
        impl Type<Postgres> for $model {
            fn type_info() -> PgTypeInfo {
                <$column as Type<Postgres>>::type_info()
            }
        }

        impl PgHasArrayType for $model {
            fn array_type_info() -> PgTypeInfo {
                <$column>::array_type_info()
            }
        }

        impl Encode<'_, Postgres> for $model {
            fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
                let $value = self;
                Encode::<Postgres>::encode($encode, buffer)
            }
        }

        impl Decode<'_, Postgres> for $model {
            fn decode(value: PgValueRef<'_>) -> Result<Self, BoxDynError> {
                let $stored = <$column as Decode<Postgres>>::decode(value)?;
                Ok($decode)
            }
        }
    )+};
}

stored_as!(DocId, UserId, AgentId, CommentId, VersionName, TenantName, KeyName, FormatName, Email, Role => &str,
    |id| id.as_str(), |text| text.parse()?);
stored_as!(Uid, TenantId, KeyId, HoldId, ReceiptId, MemberId, InvitationId, WebhookId, DeliveryId => Uuid, |id| id.0, |uuid| Self(uuid));
stored_as!(Seq => i64, |seq| seq.get() as i64, |number| Self::new(number.try_into()?)?);
stored_as!(Timestamp => DateTime<Utc>,
    |time| time.to_datetime(), |time| Self::from_millis(time.timestamp_millis())?);
stored_as!(Hash, Salt => &[u8], |value| &value.0[..], |bytes| Self(bytes.try_into()?));
// Never `jsonb`, which reorders keys and refuses some escapes.
stored_as!(Json => &[u8],
    |json| json.as_str().as_bytes(), |bytes| Self::parse(std::str::from_utf8(bytes)?)?);

// No id has a control character, so one parts a client from its agent. Both are erased together.
stored_as!(ClientId => String,
|client| client.agent().map_or_else(|| client.to_string(), |agent| format!("{client}\t{agent}")),
|text| match text.split_once('\t') {
    Some((client, agent)) => client.parse::<Self>()?.with_agent(Some(agent.parse()?)),
    None => text.parse()?,
});
