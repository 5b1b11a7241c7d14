CREATE OR REPLACE FUNCTION annals.extend(_tenant uuid, _rows tid[], _docs bigint[], _macs bytea[], _counts integer[], _heads bigint[], _links bytea[], _times timestamp with time zone[], _next_actors integer[], _records bytea[], OUT appended integer[], OUT entries bigint, OUT bytes bigint, OUT were_sealed bigint[], OUT are_full bigint[])
 RETURNS record
 LANGUAGE plpgsql
 SET enable_indexscan TO 'off'
 SET enable_bitmapscan TO 'off'
 SET enable_hashjoin TO 'off'
 SET enable_mergejoin TO 'off'
AS $function$
BEGIN
    WITH extended AS (
        UPDATE annals.documents AS doc
        SET mac = given.mac,
            head_seq = given.head,
            head_link = given.link,
            updated_at = given.time,
            next_actor = given.next_actor,
            -- Both start with the codec byte.
            tail = given.records || substr(doc.tail, 2),
            tail_entries = doc.tail_entries + given.count,
            stored_bytes = doc.stored_bytes + length(given.records) - least(doc.tail_entries, 1)
        FROM unnest(_rows, _docs, _macs, _counts, _heads, _links, _times, _next_actors, _records)
            WITH ORDINALITY AS given (row, doc, mac, count, head, link, time, next_actor, records, number)
        WHERE doc.tenant_id = _tenant AND doc.ctid = given.row AND doc.doc_key = given.doc
        RETURNING given.number, given.count, doc.doc_key,
            length(given.records) - least(doc.tail_entries - given.count, 1) AS growth,
            doc.sealed_seq = given.head - given.count AS was_sealed,
            length(doc.tail) > annals.longest_tail() AS is_full
    )
    SELECT array_agg(number::integer), sum(count), sum(growth),
           array_agg(doc_key) FILTER (WHERE was_sealed), array_agg(doc_key) FILTER (WHERE is_full)
    INTO appended, entries, bytes, were_sealed, are_full
    FROM extended;
END
$function$
