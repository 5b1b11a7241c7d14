CREATE OR REPLACE FUNCTION annals.is_operator()
 RETURNS boolean
 LANGUAGE sql
 STABLE
AS $function$
    SELECT current_setting('annals.operator', true) = 'on'
$function$
