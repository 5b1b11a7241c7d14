CREATE OR REPLACE FUNCTION annals.add_snapshot(_tenant uuid, _role text, _key uuid, _doc bigint, _seen_mac bytea, _seq bigint, _mac bytea, _data bytea)
 RETURNS text
 LANGUAGE plpgsql
 SET plan_cache_mode TO 'force_generic_plan'
 SET enable_seqscan TO 'off'
AS $function$
DECLARE
    doc annals.documents;
    verdict text := annals.enter(_tenant, _role, _key);
BEGIN
    SELECT * INTO doc FROM annals.documents
    WHERE tenant_id = _tenant AND doc_key = _doc AND mac = _seen_mac
    FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    IF _seq <= (
        SELECT seqs[cardinality(seqs)] FROM annals.snapshots
        WHERE tenant_id = _tenant AND doc_key = _doc
        ORDER BY first_seq DESC
        LIMIT 1
    ) THEN
        RETURN NULL;
    END IF;
    verdict := annals.admission(_tenant, 0, length(_data));
    IF verdict <> 'admitted' THEN
        RETURN verdict;
    END IF;

    INSERT INTO annals.snapshots (tenant_id, doc_key, first_seq, seqs, mac, data)
    VALUES (_tenant, _doc, _seq, ARRAY[_seq], _mac, _data);
    UPDATE annals.documents
    SET stored_bytes = stored_bytes + length(_data), sealed_seq = least(sealed_seq, _seq - 1)
    WHERE tenant_id = _tenant AND doc_key = _doc;
    IF doc.sealed_seq = doc.head_seq THEN
        INSERT INTO annals.unsealed (tenant_id, doc_key) VALUES (_tenant, _doc) ON CONFLICT DO NOTHING;
    END IF;
    IF doc.format = 'opaque' THEN
        INSERT INTO annals.changes (tenant_id, doc_key, head_seq, at, uid, is_update, type)
        VALUES (_tenant, _doc, doc.head_seq, date_trunc('milliseconds', now()), doc.uid, true, 'document.updated')
        ON CONFLICT (tenant_id, doc_key) WHERE is_update DO UPDATE
        SET number = NULL, head_seq = excluded.head_seq, at = excluded.at;
    END IF;
    PERFORM annals.meter(_tenant, 0, 0, length(_data), 0);
    RETURN verdict;
END
$function$
