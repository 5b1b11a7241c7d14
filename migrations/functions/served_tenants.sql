CREATE OR REPLACE FUNCTION annals.served_tenants()
 RETURNS uuid[]
 LANGUAGE sql
 STABLE
AS $function$
    SELECT NULLIF(current_setting('annals.tenants', true), '')::uuid[]
$function$
