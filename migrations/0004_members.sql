-- Who may sign in to the dashboard. An account may belong to several tenants, so it belongs to none.

CREATE TABLE annals.accounts (
    member_id  uuid PRIMARY KEY,
    created_at timestamptz NOT NULL,
    -- Raised with each new password, which ends the sessions of the old one.
    epoch      integer NOT NULL DEFAULT 0,
    email      text COLLATE "C" NOT NULL UNIQUE,
    password   text NOT NULL, -- Argon2id, as a PHC string
    -- The one link that sets a new password, if one is out.
    recovery_hash       bytea,
    recovery_expires_at timestamptz
);
ALTER TABLE annals.accounts ALTER email SET STATISTICS 0, ALTER password SET STATISTICS 0;

-- Only a hash of each id is stored, so a dump opens no session.
CREATE TABLE annals.sessions (
    id_hash    bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL,
    data       bytea NOT NULL
);
CREATE INDEX sessions_by_expiry ON annals.sessions (expires_at);

-- Tries at a password since the window began, by a hash of the name that was typed.
CREATE TABLE annals.sign_in_attempts (
    name_hash bytea PRIMARY KEY,
    since     timestamptz NOT NULL,
    attempts  integer NOT NULL
);
CREATE INDEX sign_in_attempts_by_age ON annals.sign_in_attempts (since);

CREATE TABLE annals.members (
    tenant_id uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    member_id uuid NOT NULL,
    joined_at timestamptz NOT NULL,
    -- Null once removed. The row stays, so that the audit log can still name them.
    role      text CHECK (role IN ('admin', 'auditor')),
    PRIMARY KEY (tenant_id, member_id)
);
CREATE INDEX members_by_age ON annals.members (tenant_id, joined_at, member_id) WHERE role IS NOT NULL;
CREATE INDEX members_by_account ON annals.members (member_id);
CALL annals.isolate('annals.members');
CREATE POLICY operator ON annals.members FOR SELECT USING (annals.is_operator());

CREATE TABLE annals.invitations (
    tenant_id     uuid NOT NULL REFERENCES annals.tenants ON DELETE CASCADE,
    invitation_id uuid NOT NULL,
    expires_at    timestamptz NOT NULL,
    invited_by    text NOT NULL,    -- as the audit log names them
    email         text COLLATE "C", -- null if whoever has the link chooses it
    role          text NOT NULL CHECK (role IN ('admin', 'auditor')),
    token_hash    bytea NOT NULL,
    PRIMARY KEY (tenant_id, invitation_id),
    UNIQUE (tenant_id, token_hash)
);
ALTER TABLE annals.invitations ALTER email SET STATISTICS 0;
CREATE INDEX invitations_by_email ON annals.invitations (email);
CALL annals.isolate('annals.invitations');
CREATE POLICY operator ON annals.invitations FOR SELECT USING (annals.is_operator());
