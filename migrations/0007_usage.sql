-- What each tenant stores, counted in the transaction that changes it, and the quota on that.

-- A tenant's usage is the sum of its meters. A writer takes one that is free, or adds one, so
-- writers never wait for each other and there are as many as have ever committed at once.
CREATE TABLE annals.meters (
    tenant_id    uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    meter        bigserial,
    documents    bigint NOT NULL DEFAULT 0,
    entries      bigint NOT NULL DEFAULT 0,
    stored_bytes bigint NOT NULL DEFAULT 0,
    -- On its last day of use, in UTC: the entries written, and the change in stored_bytes.
    day_entries  bigint NOT NULL DEFAULT 0,
    day_bytes    bigint NOT NULL DEFAULT 0,
    day          date NOT NULL,
    PRIMARY KEY (tenant_id, meter)
) WITH (fillfactor = 20);
CALL annals.isolate('annals.meters');
CREATE POLICY operator ON annals.meters FOR SELECT USING (annals.is_operator());

-- A meter's earlier days.
CREATE TABLE annals.meter_days (
    tenant_id   uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    meter       bigint NOT NULL,
    day_entries bigint NOT NULL,
    day_bytes   bigint NOT NULL,
    day         date NOT NULL,
    PRIMARY KEY (tenant_id, day, meter)
);
CALL annals.isolate('annals.meter_days');

CREATE FUNCTION annals.utc_day(at timestamptz) RETURNS date LANGUAGE sql IMMUTABLE AS $$
    SELECT (at AT TIME ZONE 'UTC')::date
$$;

-- Counts a change. _written is the entries that are new, and _entries that less those dropped.
CREATE FUNCTION annals.meter(
    _tenant uuid, _documents bigint, _entries bigint, _bytes bigint, _written bigint
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    today CONSTANT date := annals.utc_day(clock_timestamp());
    free annals.meters;
BEGIN
    SELECT * INTO free FROM annals.meters WHERE tenant_id = _tenant LIMIT 1 FOR UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        INSERT INTO annals.meters (tenant_id, day) VALUES (_tenant, today) RETURNING * INTO free;
    ELSIF free.day < today THEN
        INSERT INTO annals.meter_days (tenant_id, meter, day_entries, day_bytes, day)
        VALUES (_tenant, free.meter, free.day_entries, free.day_bytes, free.day);
        free.day := today;
        free.day_entries := 0;
        free.day_bytes := 0;
    END IF;

    UPDATE annals.meters
    SET documents = documents + _documents,
        entries = entries + _entries,
        stored_bytes = stored_bytes + _bytes,
        day = free.day,
        day_entries = free.day_entries + _written,
        day_bytes = free.day_bytes + _bytes
    WHERE tenant_id = _tenant AND meter = free.meter;
END
$$;

-- Whether the tenant may write what adds this much: 'admitted', or the reason against it.
CREATE FUNCTION annals.admission(_tenant uuid, _documents bigint, _bytes bigint)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    tenant annals.tenants;
BEGIN
    SELECT * INTO tenant FROM annals.tenants WHERE tenant_id = _tenant;
    IF NOT FOUND OR tenant.suspended THEN
        RETURN 'suspended';
    END IF;
    IF _documents > 0 AND tenant.max_documents IS NOT NULL THEN
        IF _documents + (SELECT coalesce(sum(documents), 0) FROM annals.meters WHERE tenant_id = _tenant)
            > tenant.max_documents
        THEN
            RETURN 'documents';
        END IF;
    END IF;
    IF _bytes > 0 AND tenant.max_stored_bytes IS NOT NULL THEN
        IF _bytes + (SELECT coalesce(sum(stored_bytes), 0) FROM annals.meters WHERE tenant_id = _tenant)
            > tenant.max_stored_bytes
        THEN
            RETURN 'storedBytes';
        END IF;
    END IF;
    RETURN 'admitted';
END
$$;
