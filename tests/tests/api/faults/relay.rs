//! A relay on loopback whose connections can be cut, with or without the replies under way.

use std::{
    net::SocketAddr,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use annals_tests::block_on;
use tokio::{
    io::{self, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::{TcpListener, TcpStream, UnixStream},
    sync::watch,
    task::JoinHandle,
};

#[derive(Clone)]
pub enum Target {
    Node(SocketAddr),
    Postgres(PathBuf),
}

pub struct Relay {
    pub address: SocketAddr,
    /// Each change hangs up on everyone.
    target: watch::Sender<Option<Target>>,
    is_mute: Arc<AtomicBool>,
    listening: JoinHandle<()>,
}

impl Relay {
    pub fn to(target: Target) -> Self {
        let (target, targets) = watch::channel(Some(target));
        let is_mute = Arc::new(AtomicBool::new(false));
        block_on(async {
            let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
            let address = listener.local_addr().unwrap();
            let listening = tokio::spawn(listen(listener, targets, is_mute.clone()));
            Self { address, target, is_mute, listening }
        })
    }

    /// Requests still arrive and replies do not, until the relay is cut and mended.
    pub fn mute(&self) {
        self.is_mute.store(true, SeqCst);
    }

    /// Hangs up on everyone, and on whoever calls until [`Relay::mend`].
    pub fn cut(&self) {
        self.target.send_replace(None);
    }

    pub fn mend(&self, target: Target) {
        self.is_mute.store(false, SeqCst);
        self.target.send_replace(Some(target));
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.listening.abort();
    }
}

async fn listen(
    listener: TcpListener,
    mut targets: watch::Receiver<Option<Target>>,
    is_mute: Arc<AtomicBool>,
) {
    loop {
        let Ok((caller, _)) = listener.accept().await else { continue };
        let Some(target) = targets.borrow_and_update().clone() else { continue };
        let (mut targets, is_mute) = (targets.clone(), is_mute.clone());
        tokio::spawn(async move {
            tokio::select! {
                biased;
                _ = targets.changed() => {}
                _ = connect(caller, target, &is_mute) => {}
            }
        });
    }
}

async fn connect(caller: TcpStream, target: Target, is_mute: &AtomicBool) -> io::Result<()> {
    caller.set_nodelay(true)?;
    match target {
        Target::Postgres(socket) => pass(caller, UnixStream::connect(socket).await?, is_mute).await,
        Target::Node(address) => {
            let node = TcpStream::connect(address).await?;
            node.set_nodelay(true)?;
            pass(caller, node, is_mute).await
        }
    }
}

/// Until either side hangs up.
async fn pass(
    mut caller: TcpStream,
    server: impl AsyncRead + AsyncWrite,
    is_mute: &AtomicBool,
) -> io::Result<()> {
    let ((mut requests, mut to_caller), (mut replies, mut to_server)) =
        (caller.split(), io::split(server));
    let pass_replies = async {
        let (mut buffer, mut has_lost) = (vec![0; 1 << 16], false);
        while let count @ 1.. = replies.read(&mut buffer).await? {
            has_lost |= is_mute.load(SeqCst);
            if !has_lost {
                to_caller.write_all(&buffer[..count]).await?;
            }
        }
        io::Result::Ok(())
    };
    tokio::select! {
        passed = io::copy(&mut requests, &mut to_server) => passed.map(drop),
        passed = pass_replies => passed,
    }
}
