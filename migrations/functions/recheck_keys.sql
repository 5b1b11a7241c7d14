CREATE OR REPLACE FUNCTION annals.recheck_keys(_role text, _tenants uuid[], _keys uuid[])
 RETURNS text[]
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
        SELECT (
            SELECT ROW(mac, snapshot_every, default_format, has_rules, max_requests_per_second)::text
            FROM annals.keys, annals.tenants
            WHERE keys.tenant_id = known.tenant AND key_id = known.key
              AND tenants.tenant_id = known.tenant
        )
        FROM unnest(_tenants, _keys) AS known (tenant, key)
    );
END
$function$
