//! A private socket in this process, whose connections go on to PostgreSQL over TLS.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use rustls::{ClientConfig, pki_types::ServerName};
use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional},
    net::{TcpStream, UnixListener, UnixStream},
};
use tokio_rustls::{TlsConnector, client::TlsStream};
use tokio_util::task::AbortOnDropHandle;

use super::CONNECT_TIMEOUT;
use crate::world;

/// The protocol's `SSLRequest`: its length, then its code.
const SSL_REQUEST: [u8; 8] = [0, 0, 0, 8, 0x04, 0xd2, 0x16, 0x2f];
/// The SQLSTATE after which a pool tries again.
const CANNOT_CONNECT_NOW: &str = "57P03";
const CONNECTION_FAILED: &str = "08001";

pub(super) struct Server {
    pub address: (String, u16),
    /// The name that its certificate must have.
    pub name: ServerName<'static>,
    pub tls: Arc<ClientConfig>,
}

/// It takes connections until it is dropped.
pub(super) struct Relay {
    folder: PathBuf,
    _temporary: Option<TempDir>,
    _listener: AbortOnDropHandle<()>,
}

impl Relay {
    pub fn start(server: Server) -> io::Result<Self> {
        // Linux's abstract sockets have no file, so they work where the file system is read-only.
        let temporary = (!cfg!(target_os = "linux")).then(tempfile::tempdir).transpose()?;
        let folder = match &temporary {
            Some(temporary) => temporary.path().to_owned(),
            None => format!("\0annals-{}", world::random_uuid()).into(),
        };
        let listener = UnixListener::bind(folder.join(format!(".s.PGSQL.{}", server.address.1)))?;
        let server = Arc::new(server);
        let listener = tokio::spawn(async move {
            loop {
                match listener.accept().await {
                    Ok((client, _)) => drop(tokio::spawn(forward(client, server.clone()))),
                    // The process is out of file descriptors for now.
                    Err(_) => tokio::time::sleep(std::time::Duration::from_millis(100)).await,
                }
            }
        });
        Ok(Self { folder, _temporary: temporary, _listener: AbortOnDropHandle::new(listener) })
    }

    /// What to give sqlx as the folder of PostgreSQL's socket.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

async fn forward(mut client: UnixStream, server: Arc<Server>) -> io::Result<()> {
    // Another process could otherwise sign in with this one's client certificate.
    if client.peer_cred()?.pid() != Some(std::process::id() as i32) {
        return Ok(());
    }
    let connected = tokio::time::timeout(CONNECT_TIMEOUT, connect(&server)).await;
    match connected.unwrap_or_else(|elapsed| Err(elapsed.into())) {
        Ok(mut secured) => copy_bidirectional(&mut client, &mut secured).await.map(drop),
        Err(error) => {
            client.write_all(&error_response(&error)).await?;
            // Closing before the client has written would hide the message behind a broken pipe.
            tokio::io::copy(&mut client, &mut tokio::io::sink()).await.map(drop)
        }
    }
}

async fn connect(server: &Server) -> io::Result<TlsStream<TcpStream>> {
    let mut stream = TcpStream::connect(server.address.clone()).await?;
    stream.set_nodelay(true)?;
    stream.write_all(&SSL_REQUEST).await?;
    if stream.read_u8().await? != b'S' {
        return Err(io::Error::other("sslrootcert asks for TLS, which the server does not offer"));
    }
    let secured = TlsConnector::from(server.tls.clone()).connect(server.name.clone(), stream).await;
    secured.map_err(|error| io::Error::other(format!("TLS with sslrootcert failed: {error}")))
}

/// The protocol's `ErrorResponse`, so that the client learns why there is no connection.
fn error_response(error: &io::Error) -> Vec<u8> {
    let is_starting = error.kind() == io::ErrorKind::ConnectionRefused;
    let code = if is_starting { CANNOT_CONNECT_NOW } else { CONNECTION_FAILED };
    let fields = format!("SFATAL\0C{code}\0M{error}\0\0");
    [b"E", &(fields.len() as u32 + 4).to_be_bytes()[..], fields.as_bytes()].concat()
}
