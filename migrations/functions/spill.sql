CREATE OR REPLACE FUNCTION annals.spill(_tenant uuid, _doc bigint)
 RETURNS void
 LANGUAGE plpgsql
AS $function$
DECLARE
    backlog CONSTANT bigint := 4096;
    doc annals.documents;
BEGIN
    SELECT * INTO doc FROM annals.documents WHERE tenant_id = _tenant AND doc_key = _doc;
    IF doc.tail_entries = 0 THEN
        RETURN;
    END IF;
    INSERT INTO annals.segments (tenant_id, doc_key, first_seq, last_seq, last_at, size, link, data)
    VALUES (
        _tenant, _doc, doc.head_seq - doc.tail_entries + 1, doc.head_seq, doc.updated_at,
        length(doc.tail), doc.head_link, doc.tail
    );
    UPDATE annals.documents SET tail = '', tail_entries = 0
    WHERE tenant_id = _tenant AND doc_key = _doc;
    IF doc.head_seq - doc.sealed_seq BETWEEN backlog AND backlog + doc.tail_entries - 1 THEN
        UPDATE annals.unsealed SET due_at = now() WHERE tenant_id = _tenant AND doc_key = _doc;
    END IF;
END
$function$
