CREATE OR REPLACE FUNCTION annals.user_tag(user_id text)
 RETURNS bigint
 LANGUAGE sql
 IMMUTABLE
RETURN ((('x'::text || "left"(encode(sha256(decode(replace(user_id, '\'::text, '\\'::text), 'escape'::text)), 'hex'::text), 16)))::bit(64))::bigint
