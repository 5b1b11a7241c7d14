//! What `sslmode` and `sslrootcert` ask of the server's certificate.
//!
//! sqlx reads `sslrootcert` only in the `verify-*` modes, and trusts the system's authorities beside
//! it. Anybody can get a certificate for some name from those. So with `sslrootcert`, every connection
//! also checks the host's name, and one handshake at the start trusts that file alone.

use std::{env, fs, io, sync::Arc};

use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, ServerName, pem::PemObject},
};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use tokio_rustls::TlsConnector;

use super::parameters::{Given, Parameters, UrlError};

/// The protocol's `SSLRequest`: its length, then its code.
const SSL_REQUEST: [u8; 8] = [0, 0, 0, 8, 0x04, 0xd2, 0x16, 0x2f];

/// Also returns the authorities that [`check_authority`] must try, if sqlx would trust others too.
pub(super) fn configure(
    options: PgConnectOptions,
    parameters: &Parameters,
) -> Result<(PgConnectOptions, Option<RootCertStore>), UrlError> {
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
    let options = options.ssl_root_cert_from_pem(pem);
    let is_all_that_is_trusted = env::var("SSL_CERT_FILE").is_ok_and(|it| it == file.value)
        && env::var_os("SSL_CERT_DIR").is_none();
    Ok(match mode {
        PgSslMode::VerifyCa if is_all_that_is_trusted => (options, None),
        _ => (options.ssl_mode(PgSslMode::VerifyFull), Some(roots)),
    })
}

/// The value is a path, or the PEM itself.
fn read(file: &Given) -> Result<Vec<u8>, UrlError> {
    if file.value.trim_start().starts_with("-----BEGIN") {
        return Ok(file.value.clone().into());
    }
    fs::read(&file.value)
        .map_err(|error| file.refuse(format!("names a file that cannot be read ({error})")))
}

/// Fails unless one of `roots` has signed the server's certificate, for the host's name.
pub(super) async fn check_authority(
    options: &PgConnectOptions,
    roots: &RootCertStore,
) -> io::Result<()> {
    let host = options.get_host().trim_matches(['[', ']']);
    let mut stream = TcpStream::connect((host, options.get_port())).await?;
    stream.write_all(&SSL_REQUEST).await?;
    if stream.read_u8().await? != b'S' {
        return Err(io::Error::other("sslrootcert asks for TLS, which the server does not offer"));
    }
    #[allow(deprecated, reason = "it is the provider that sqlx has built in")]
    let provider = rustls::crypto::ring::default_provider();
    let config = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .with_root_certificates(roots.clone())
        .with_no_client_auth();
    let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    match TlsConnector::from(Arc::new(config)).connect(name, stream).await {
        Ok(mut secured) => _ = secured.shutdown().await,
        Err(error) => match error.get_ref().and_then(|cause| cause.downcast_ref()) {
            // The server wants a client's certificate, which only real connections show.
            Some(rustls::Error::AlertReceived(_)) => {}
            _ => return Err(io::Error::other(format!("TLS with sslrootcert failed: {error}"))),
        },
    }
    Ok(())
}
