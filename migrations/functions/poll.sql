CREATE OR REPLACE FUNCTION annals.poll(_role text, _tenants uuid[], _keys uuid[], _ids text[])
 RETURNS bytea[]
 LANGUAGE plpgsql
 SET plan_cache_mode TO 'force_generic_plan'
 SET enable_seqscan TO 'off'
 SET jit TO 'off'
AS $function$
DECLARE
    settings text := annals.enter(NULL, _role, NULL)
        || set_config('annals.tenants', ARRAY(SELECT DISTINCT unnest(_tenants))::text, true);
BEGIN
    RETURN ARRAY(
        SELECT CASE WHEN (
            SELECT expires_at IS NULL OR expires_at > now() FROM annals.keys
            WHERE tenant_id = followed.tenant AND key_id = followed.key
        ) THEN (
            SELECT mac || int8send(comment_revision) FROM annals.documents
            WHERE tenant_id = followed.tenant AND id = followed.id
        ) END
        FROM unnest(_tenants, _keys, _ids) AS followed (tenant, key, id)
    );
END
$function$
