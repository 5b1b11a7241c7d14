//! The parameters of a URL and the `PG*` variables, as libpq knows them.
//!
//! sqlx passes over what it does not know, and logs its value. So it gets only what it knows, and
//! a parameter that asks for something that Annals would not give is refused here.

use std::{collections::HashMap, env, net::IpAddr, time::Duration};

use sqlx::{
    ConnectOptions,
    postgres::{PgConnectOptions, PgSslMode},
};
use url::Url;

use super::{
    SessionAttrs,
    known::{KNOWN, Use, canonical},
};

/// What is wrong with a URL. It never quotes a value, which could be a password.
#[derive(Debug, thiserror::Error)]
pub enum UrlError {
    #[error("the URL is malformed")]
    Malformed,
    #[error("{name} {problem}")]
    Parameter { name: String, problem: String },
}

/// Whether the `PG*` variables fill in what a URL leaves out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variables {
    Apply,
    /// They are meant for other databases than the embedded one.
    Ignore,
}

/// A value, and the parameter or variable that gave it.
pub(super) struct Given {
    name: &'static str,
    pub value: String,
}

impl Given {
    pub fn refuse(&self, problem: impl Into<String>) -> UrlError {
        UrlError::Parameter { name: self.name.into(), problem: problem.into() }
    }
}

type Values = HashMap<&'static str, Given>;

pub(super) struct Parameters {
    /// With only the parameters that sqlx acts on.
    url: Url,
    values: Values,
}

impl Parameters {
    pub fn read(text: &str, variables: Variables) -> Result<Self, UrlError> {
        let has_scheme = text.starts_with("postgres://") || text.starts_with("postgresql://");
        // A `#` in a password would hide the parameters after it.
        let is_whole = |url: &Url| has_scheme && url.fragment().is_none();
        let given = Url::parse(text).ok().filter(is_whole).ok_or(UrlError::Malformed)?;
        let (mut url, mut in_url, mut has_password) = (given.clone(), Values::new(), false);
        url.set_query(None);
        for (spelling, value) in given.query_pairs() {
            let known = KNOWN.iter().find(|(name, ..)| *name == canonical(&spelling));
            let &(name, _, used) = known.ok_or_else(|| unknown(&spelling, has_password))?;
            has_password = name.ends_with("password");
            if value.is_empty() {
                continue;
            }
            if matches!(used, Use::Driver) {
                url.query_pairs_mut().append_pair(&spelling, &value);
            }
            in_url.insert(name, Given { name, value: value.into() });
        }
        let mut values = Values::new();
        if variables == Variables::Apply {
            values.extend(KNOWN.iter().filter_map(|&(name, variable, _)| {
                let value = env::var_os(variable).filter(|value| !value.is_empty())?;
                Some((name, Given { name: variable, value: value.to_string_lossy().into() }))
            }));
        }
        let mut values = with_ssl_mode(values);
        values.extend(with_ssl_mode(in_url));
        for (name, _, used) in KNOWN {
            if let (Some(given), Use::Only(allowed, remedy)) = (values.get(name), used)
                && !allowed.iter().any(|it| it.eq_ignore_ascii_case(&given.value))
            {
                return Err(
                    given.refuse(format!("asks for what Annals does not support; {remedy}"))
                );
            }
        }
        Ok(Self { url, values })
    }

    pub fn get(&self, name: &str) -> Option<&Given> {
        self.values.get(name)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.get(name).map(|given| given.value.as_str())
    }

    fn parsed<T: std::str::FromStr>(&self, name: &str, kind: &str) -> Result<Option<T>, UrlError> {
        let parse = |it: &Given| it.value.parse().map_err(|_| it.refuse(format!("must be {kind}")));
        self.get(name).map(parse).transpose()
    }

    /// Where to connect, and as whom.
    pub fn options(&self) -> Result<PgConnectOptions, UrlError> {
        self.parsed::<u16>("port", "one number")?;
        self.parsed::<IpAddr>("hostaddr", "one IP address")?;
        let options = PgConnectOptions::from_url(&self.url).map_err(|_| UrlError::Malformed)?;
        if options.get_host().contains(',') {
            let problem = "names several servers; give one address that leads to the primary";
            return Err(UrlError::Parameter { name: "host".into(), problem: problem.into() });
        }
        Ok(options)
    }

    pub fn ssl_mode(&self) -> Result<PgSslMode, UrlError> {
        let modes = "disable, allow, prefer, require, verify-ca or verify-full";
        let mode = self.parsed("sslmode", modes)?;
        let roots = self.get("sslrootcert");
        match (mode, roots.filter(|roots| roots.value == "system")) {
            (None | Some(PgSslMode::VerifyFull), Some(_)) => Ok(PgSslMode::VerifyFull),
            (_, Some(system)) => Err(system.refuse("needs sslmode=verify-full")),
            // Anybody can get a certificate from one of the system's authorities.
            (Some(PgSslMode::VerifyCa), _) if roots.is_none() => Err(self.values["sslmode"]
                .refuse("asks to check the authority alone, so name that with sslrootcert")),
            _ => Ok(mode.unwrap_or_default()),
        }
    }

    pub fn session_attrs(&self) -> SessionAttrs {
        match self.value("target_session_attrs").map(str::to_ascii_lowercase).as_deref() {
            Some("read-write") => SessionAttrs::ReadWrite,
            Some("read-only") => SessionAttrs::ReadOnly,
            Some("primary") => SessionAttrs::Primary,
            Some("standby") => SessionAttrs::Standby,
            _ => SessionAttrs::Any,
        }
    }

    pub fn connect_timeout(&self) -> Result<Option<Duration>, UrlError> {
        let seconds = self.parsed::<i32>("connect_timeout", "a whole number of seconds")?;
        Ok(seconds.map(|seconds| match seconds {
            ..=0 => Duration::MAX,
            _ => Duration::from_secs(seconds.unsigned_abs().into()),
        }))
    }
}

/// `ssl=true` and `requiressl=1` are older ways to say at least `sslmode=require`.
fn with_ssl_mode(mut values: Values) -> Values {
    let is = |name, words: &[&str]| {
        values.get(name).filter(|it| words.iter().any(|word| word.eq_ignore_ascii_case(&it.value)))
    };
    let asked = is("ssl", &["true"]).or(is("requiressl", &["1"])).map(|given| given.name);
    if let (Some(name), None) = (asked, is("sslmode", &["verify-ca", "verify-full"])) {
        values.insert("sslmode", Given { name, value: "require".into() });
    }
    values
}

/// What follows a password may be the rest of it, if its `&` was not encoded.
fn unknown(name: &str, follows_password: bool) -> UrlError {
    let is_word = name.len() <= 32 && name.bytes().all(|it| it.is_ascii_graphic());
    let name = match (follows_password, is_word) {
        (true, _) => "the parameter after the password",
        (false, true) => name,
        (false, false) => return UrlError::Malformed,
    };
    let problem = "is not a parameter that Annals knows; correct or remove it";
    UrlError::Parameter { name: name.into(), problem: problem.into() }
}
