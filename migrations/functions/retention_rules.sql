CREATE OR REPLACE FUNCTION annals.retention_rules(_tenant uuid, _role text, _key uuid)
 RETURNS text
 LANGUAGE plpgsql
 STABLE
AS $function$
DECLARE
    entered text := annals.enter(_tenant, _role, _key);
BEGIN
    RETURN (SELECT rules FROM annals.retention WHERE tenant_id = _tenant);
END
$function$
