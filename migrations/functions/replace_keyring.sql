CREATE OR REPLACE FUNCTION annals.replace_keyring(_seen bytea, _public bytea, _previous bytea, _vault bytea)
 RETURNS void
 LANGUAGE plpgsql
AS $function$
BEGIN
    SET LOCAL lock_timeout = '500ms';
    SET LOCAL synchronous_commit = on;
    PERFORM pg_advisory_xact_lock(hashtext('annals.keyring'));
    UPDATE annals.keyring
    SET public_key = _public, previous_key = _previous, vault = _vault
    WHERE vault = _seen;
END
$function$
