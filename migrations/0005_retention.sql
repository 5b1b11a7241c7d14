-- Background jobs, and a tenant's settings with its retention rules.

CREATE TABLE annals.jobs (
    tenant_id uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    name      text COLLATE "C" NOT NULL,
    -- While a node works on the job, this is when its lease runs out.
    due_at    timestamptz NOT NULL,
    lease     uuid,
    failures  integer NOT NULL, -- since the last step that succeeded
    job       text NOT NULL,    -- JSON: the kind of job, and how far it has come
    PRIMARY KEY (tenant_id, name)
);
CREATE INDEX jobs_by_due_time ON annals.jobs (due_at);
ALTER TABLE annals.jobs ALTER job SET STATISTICS 0;
CALL annals.isolate('annals.jobs');
CREATE POLICY scheduler ON annals.jobs FOR SELECT
    USING (current_setting('annals.scheduler', true) = 'on');

-- In the tenant's own row, which checking a key reads anyway. Null means the default.
ALTER TABLE annals.tenants
    ADD snapshot_every bigint CHECK (snapshot_every > 0),
    ADD default_format text,
    -- Whether it has a row in retention. If not, a snapshot need not look for one.
    ADD has_rules boolean NOT NULL DEFAULT false;

-- A tenant with no row has the server's default. A row changes only under the tenant's lock.
CREATE TABLE annals.retention (
    tenant_id uuid PRIMARY KEY REFERENCES annals.tenants ON DELETE CASCADE,
    rules     text NOT NULL -- JSON
);
ALTER TABLE annals.retention ALTER rules SET STATISTICS 0;
CALL annals.isolate('annals.retention');
