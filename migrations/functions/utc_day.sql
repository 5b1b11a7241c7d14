CREATE OR REPLACE FUNCTION annals.utc_day(at timestamp with time zone)
 RETURNS date
 LANGUAGE sql
 IMMUTABLE
AS $function$
    SELECT (at AT TIME ZONE 'UTC')::date
$function$
