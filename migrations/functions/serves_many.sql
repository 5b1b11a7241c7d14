CREATE OR REPLACE FUNCTION annals.serves_many()
 RETURNS boolean
 LANGUAGE sql
 IMMUTABLE
AS $function$
    SELECT coalesce(current_setting('annals.tenants', true), '') <> ''
$function$
