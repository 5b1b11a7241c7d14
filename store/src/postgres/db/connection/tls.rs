//! What `sslmode` and `sslrootcert` ask of the server's certificate.
//!
//! sqlx reads `sslrootcert` only in the `verify-*` modes, and always trusts the system's authorities
//! beside it. So where that file is not all that the system trusts, connections go through a [`Relay`].

use std::{env, fs, sync::Arc};

use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, pem::PemObject},
};
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::{
    parameters::{Given, Parameters, UrlError},
    relay::{Relay, Server},
};

/// The options may lead to a relay, which must be kept for as long as they are used.
pub(super) fn configure(
    options: PgConnectOptions,
    parameters: &Parameters,
) -> Result<(PgConnectOptions, Option<Relay>), UrlError> {
    let mode = parameters.ssl_mode()?;
    // The empty list takes the place of `PGSSLROOTCERT`, which may be the word `system`.
    let options = options.ssl_mode(mode).ssl_root_cert_from_pem(Vec::new());
    let is_tcp = options.get_socket().is_none() && !options.get_host().starts_with('/');
    let uses_tls = is_tcp && !matches!(mode, PgSslMode::Disable | PgSslMode::Allow);
    let Some(file) = parameters.get("sslrootcert").filter(|it| uses_tls && it.value != "system")
    else {
        return Ok((options, None));
    };
    let (pem, mut roots) = (read(file)?, RootCertStore::empty());
    if roots.add_parsable_certificates(CertificateDer::pem_slice_iter(&pem).flatten()).0 == 0 {
        return Err(file.refuse("names a file with no usable certificate"));
    }

    let is_all_that_is_trusted = env::var("SSL_CERT_FILE").is_ok_and(|it| it == file.value)
        && env::var_os("SSL_CERT_DIR").is_none();
    if is_all_that_is_trusted && matches!(mode, PgSslMode::VerifyCa) {
        return Ok((options.ssl_root_cert_from_pem(pem), None));
    }
    let host = options.get_host().trim_matches(['[', ']']);
    let server = Server {
        address: (parameters.value("hostaddr").unwrap_or(host).to_owned(), options.get_port()),
        name: ServerName::try_from(host.to_owned()).map_err(|_| UrlError::Malformed)?,
        tls: client_config(roots, parameters)?,
    };
    let relay = Relay::start(server)
        .map_err(|error| file.refuse(format!("needs a local socket ({error})")))?;
    Ok((options.socket(relay.folder()).ssl_mode(PgSslMode::Disable), Some(relay)))
}

fn client_config(
    roots: RootCertStore,
    parameters: &Parameters,
) -> Result<Arc<ClientConfig>, UrlError> {
    #[allow(deprecated, reason = "it is the provider that sqlx has built in")]
    let provider = rustls::crypto::ring::default_provider();
    let config = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions")
        .with_root_certificates(roots);
    let (certificate, key) = match (parameters.get("sslcert"), parameters.get("sslkey")) {
        (Some(certificate), Some(key)) => (certificate, key),
        (None, None) => return Ok(config.with_no_client_auth().into()),
        (Some(one), _) | (_, Some(one)) => return Err(one.refuse("needs both sslcert and sslkey")),
    };
    let chain = CertificateDer::pem_slice_iter(&read(certificate)?).flatten().collect();
    let private = PrivateKeyDer::from_pem_slice(&read(key)?)
        .map_err(|_| key.refuse("names a file with no usable key"))?;
    let config = config.with_client_auth_cert(chain, private);
    Ok(config
        .map_err(|error| certificate.refuse(format!("cannot be used with sslkey ({error})")))?
        .into())
}

/// The value is a path, or the PEM itself.
fn read(file: &Given) -> Result<Vec<u8>, UrlError> {
    if file.value.trim_start().starts_with("-----BEGIN") {
        return Ok(file.value.clone().into());
    }
    fs::read(&file.value)
        .map_err(|error| file.refuse(format!("names a file that cannot be read ({error})")))
}
