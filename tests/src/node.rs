//! One `annals serve` process.

use std::{
    env,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
    thread,
};

use nix::sys::signal::Signal;

use crate::{
    Client, Command, Database, Ran, Tenant, annals, command::Process, json, unique, wait_for,
};

pub const OPERATOR_KEY: &str = "the-operator-key-of-every-test-node";
pub const SECRET: &str = "the-secret-that-every-test-node-shares";

/// Environment variables.
pub type Settings<'a> = &'a [(&'a str, &'a str)];

/// A server on a free loopback port. It is killed once no node, tenant or client refers to it.
#[derive(Clone)]
pub struct Node {
    server: Arc<Mutex<Server>>,
    database: Option<Database>,
}

struct Server {
    command: Command,
    process: Process,
    url: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("The log of {}:\n{}", self.url, self.process.read("stderr"));
        }
    }
}

fn listen(command: &mut Command) -> Result<(Process, String), Ran> {
    let mut process = command.spawn();
    let url = wait_for("the node listens or ends", || {
        let stdout = process.read("stdout");
        let url = stdout.split_once("Annals is listening on ").and_then(|s| s.1.split_once('\n'));
        url.map(|(url, _)| Ok(url.to_owned())).or_else(|| process.ended().map(Err))
    })?;
    Ok((process, url))
}

impl Node {
    /// The node on PostgreSQL that tests share. Never stop it.
    pub fn shared() -> Self {
        static SHARED: LazyLock<Node> = LazyLock::new(|| Database::fresh().node());
        SHARED.clone()
    }

    pub fn memory() -> Self {
        Self::memory_with(&[])
    }

    pub fn memory_with(settings: Settings) -> Self {
        Self::start(Self::command(settings).env("STORAGE", "memory"))
    }

    /// `annals serve` with [`OPERATOR_KEY`] and `settings`. Its webhooks may reach loopback.
    pub fn command(settings: Settings) -> Command {
        let serve = annals(&["serve"]).env("ANNALS_OPERATOR_KEY", OPERATOR_KEY);
        let serve = serve.env("ANNALS_WEBHOOK_ALLOW", "127.0.0.1/32");
        settings.iter().fold(serve, |serve, (name, value)| serve.env(name, value))
    }

    pub fn start(mut command: Command) -> Self {
        let (process, url) = listen(&mut command).expect("the node starts");
        Self { server: Arc::new(Mutex::new(Server { command, process, url })), database: None }
    }

    /// Expects `command` to end instead of serving.
    #[track_caller]
    pub fn refusal(mut command: Command) -> Ran {
        listen(&mut command).map(|(_, url)| url).expect_err("the node should refuse to start")
    }

    pub(crate) fn on(self, database: &Database) -> Self {
        Self { database: Some(database.clone()), ..self }
    }

    fn server(&self) -> MutexGuard<'_, Server> {
        self.server.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `http://127.0.0.1:PORT`. The port changes with each restart.
    pub fn url(&self) -> String {
        self.server().url.clone()
    }

    pub fn pid(&self) -> u32 {
        self.server().process.pid()
    }

    pub fn database(&self) -> &Database {
        self.database.as_ref().expect("a node started from a Database")
    }

    /// What it has printed since it last started.
    pub fn stdout(&self) -> String {
        self.server().process.read("stdout")
    }

    /// What it has logged since it last started.
    pub fn log(&self) -> String {
        self.server().process.read("stderr")
    }

    /// The key that a first start prints.
    pub fn printed_key(&self) -> Option<String> {
        let stdout = self.stdout();
        Some(stdout.split_once("export ANNALS_API_KEY=")?.1.split_whitespace().next()?.to_owned())
    }

    /// A new tenant. On memory or the embedded database, the one whose key was printed.
    pub fn tenant(&self) -> Tenant {
        if self.database.is_none() {
            return Tenant::new(self.client(&self.printed_key().expect("a printed key")), None);
        }
        let created = self.operator().post("/v1/tenants", json!({"name": unique()})).ok();
        let t = Tenant::new(self.client(created.str("apiKey")), Some(created.str("tenantId")));
        if env::var_os("ANNALS_TEST_SEALING").is_some() { t.sealing() } else { t }
    }

    pub fn client(&self, key: &str) -> Client {
        self.anonymous().with_key(key)
    }

    pub fn operator(&self) -> Client {
        self.client(OPERATOR_KEY)
    }

    pub fn anonymous(&self) -> Client {
        Client::of(self)
    }

    /// `kill -9`.
    pub fn kill(&self) {
        self.server().process.end(Signal::SIGKILL);
    }

    /// Asks it to stop, and waits until it has.
    pub fn stop(&self) -> Ran {
        self.server().process.end(Signal::SIGTERM)
    }

    /// `kill -9` if it still runs, then the same command again. Its clients follow it.
    pub fn restart(&self) {
        let server = &mut *self.server();
        server.process.end(Signal::SIGKILL);
        (server.process, server.url) = listen(&mut server.command).expect("the node restarts");
    }
}
