CREATE OR REPLACE FUNCTION annals.tenant()
 RETURNS uuid
 LANGUAGE sql
 STABLE
AS $function$
    SELECT NULLIF(current_setting('annals.tenant', true), '')::uuid
$function$
