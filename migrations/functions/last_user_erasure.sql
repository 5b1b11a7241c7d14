CREATE OR REPLACE FUNCTION annals.last_user_erasure(_tenant uuid)
 RETURNS timestamp with time zone
 LANGUAGE plpgsql
AS $function$
BEGIN
    IF NOT (
        SELECT pg_try_advisory_xact_lock_shared(uuid_hash_extended(_tenant, 1))
        FROM annals.tenants WHERE tenant_id = _tenant
    ) THEN
        RETURN 'infinity';
    END IF;
    RETURN (SELECT max(erased_at) FROM annals.erased_users WHERE tenant_id = _tenant);
END
$function$
