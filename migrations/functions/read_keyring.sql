CREATE OR REPLACE FUNCTION annals.read_keyring(_writes boolean)
 RETURNS SETOF annals.keyring
 LANGUAGE plpgsql
AS $function$
BEGIN
    IF _writes THEN
        PERFORM pg_advisory_xact_lock_shared(hashtext('annals.keyring'));
    END IF;
    RETURN QUERY SELECT * FROM annals.keyring;
END
$function$
