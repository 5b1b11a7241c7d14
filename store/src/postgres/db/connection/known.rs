//! libpq's parameters, and what Annals does with each.

use self::Use::*;

#[derive(Clone, Copy)]
pub(super) enum Use {
    /// sqlx acts on it.
    Driver,
    /// This folder acts on it.
    Here,
    /// It asks for no guarantee.
    Ignored,
    /// Every connection meets these values. The text is the remedy for any other.
    Only(&'static [&'static str], &'static str),
}

const REMOVE: &str = "remove it";
const VERIFY: &str = "remove it, and use sslmode=verify-full to be sure of the server";
const UNSUPPORTED: Use = Only(&[], REMOVE);
const IN_URL: Use = Only(&[], "remove it, and give its settings in the URL");

/// Each parameter, the variable that stands in for it, and what becomes of it.
pub(super) const KNOWN: &[(&str, &str, Use)] = &[
    ("host", "PGHOST", Driver),
    ("hostaddr", "PGHOSTADDR", Driver),
    ("port", "PGPORT", Driver),
    ("dbname", "", Driver),
    ("user", "", Driver),
    ("password", "", Driver),
    ("options", "", Driver),
    ("sslcert", "PGSSLCERT", Driver),
    ("sslkey", "PGSSLKEY", Driver),
    ("sslmode", "PGSSLMODE", Here),
    ("sslrootcert", "PGSSLROOTCERT", Here),
    ("connect_timeout", "PGCONNECT_TIMEOUT", Here),
    ("ssl", "", Only(&["true", "false"], "use sslmode instead")),
    ("requiressl", "PGREQUIRESSL", Only(&["1", "0"], "use sslmode instead")),
    (
        "target_session_attrs",
        "PGTARGETSESSIONATTRS",
        Only(&["any", "read-write", "read-only", "primary", "standby", "prefer-standby"], REMOVE),
    ),
    ("channel_binding", "PGCHANNELBINDING", Only(&["disable", "prefer"], VERIFY)),
    ("require_auth", "PGREQUIREAUTH", Only(&[], VERIFY)),
    ("gssencmode", "PGGSSENCMODE", Only(&["disable", "prefer"], VERIFY)),
    (
        "ssl_min_protocol_version",
        "PGSSLMINPROTOCOLVERSION",
        Only(&["TLSv1", "TLSv1.1", "TLSv1.2"], "remove it, and set it on the server"),
    ),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", Only(&["TLSv1.3"], REMOVE)),
    ("sslsni", "PGSSLSNI", Only(&["1"], REMOVE)),
    ("sslcertmode", "PGSSLCERTMODE", Only(&["allow"], REMOVE)),
    ("sslnegotiation", "PGSSLNEGOTIATION", Only(&["postgres"], REMOVE)),
    ("sslpassword", "", Only(&[], "remove it, and give sslkey a key that is not encrypted")),
    ("sslcrl", "PGSSLCRL", UNSUPPORTED),
    ("sslcrldir", "PGSSLCRLDIR", UNSUPPORTED),
    ("requirepeer", "PGREQUIREPEER", UNSUPPORTED),
    ("min_protocol_version", "PGMINPROTOCOLVERSION", Only(&["3.0"], REMOVE)),
    ("client_encoding", "", Only(&["UTF8", "UTF-8", "auto"], REMOVE)),
    ("replication", "", Only(&["false", "off", "no", "0"], REMOVE)),
    ("service", "PGSERVICE", IN_URL),
    ("passfile", "", Only(&[], "set PGPASSFILE instead")),
    ("application_name", "", Ignored),
    ("fallback_application_name", "", Ignored),
    ("keepalives", "", Ignored),
    ("keepalives_idle", "", Ignored),
    ("keepalives_interval", "", Ignored),
    ("keepalives_count", "", Ignored),
    ("tcp_user_timeout", "", Ignored),
    ("load_balance_hosts", "", Ignored),
    ("max_protocol_version", "", Ignored),
    ("sslcompression", "", Ignored),
    ("krbsrvname", "", Ignored),
    ("gsslib", "", Ignored),
    ("gssdelegation", "", Ignored),
    ("statement-cache-capacity", "", Ignored),
];

/// sqlx's own spellings.
pub(super) fn canonical(name: &str) -> &str {
    match name {
        "ssl-mode" => "sslmode",
        "ssl-root-cert" | "ssl-ca" => "sslrootcert",
        "ssl-cert" => "sslcert",
        "ssl-key" => "sslkey",
        _ if name.starts_with("options[") => "options",
        _ => name,
    }
}
