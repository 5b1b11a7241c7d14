//! A stand-in on loopback for a proxy, or for a server that fails in a chosen way.

use std::{
    io::{self, BufRead, BufReader, Write},
    net::{Shutdown, TcpListener},
    sync::{Arc, Mutex},
    thread,
};

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Mock {
    /// Gives every request the same raw reply, then hangs up.
    pub fn always(reply: String) -> Self {
        Self::start(vec![reply], true)
    }

    /// Gives each request the next raw reply.
    pub fn in_turn(replies: impl IntoIterator<Item = String>) -> Self {
        Self::start(replies.into_iter().collect(), true)
    }

    /// Sends `start`, then stays silent until the caller hangs up.
    pub fn stalling(start: String) -> Self {
        Self::start(vec![start], false)
    }

    fn start(replies: Vec<String>, hang_up: bool) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = requests.clone();
        thread::spawn(move || {
            for (socket, reply) in listener.incoming().zip(replies.iter().cycle()) {
                let mut socket = BufReader::new(socket.unwrap());
                let lines = (&mut socket).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let line = head.first().map(|line| line.replace(" HTTP/1.1", ""));
                seen.lock().unwrap().extend(line);
                socket.get_mut().write_all(reply.as_bytes()).ok();
                if hang_up {
                    socket.get_mut().shutdown(Shutdown::Write).ok();
                }
                io::copy(&mut socket, &mut io::sink()).ok();
            }
        });
        Self { url, requests }
    }

    /// The method and target of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

pub fn reply(status: u16, content_type: &str, body: &str) -> String {
    format!(
        "HTTP/1.1 {status} Mock\r\nconnection: close\r\ncontent-type: {content_type}\r\n\
         content-length: {}\r\n\r\n{body}",
        body.len()
    )
}

/// The first line of an export, and no end.
pub fn unfinished_export() -> String {
    let line = "{\"type\":\"archive\",\"version\":1}\n";
    format!(
        "HTTP/1.1 200 OK\r\ncontent-type: application/x-ndjson\r\n\
         transfer-encoding: chunked\r\n\r\n{:x}\r\n{line}\r\n",
        line.len()
    )
}

/// What a proxy or another service may say in place of Annals, and its status.
pub fn foreign_replies() -> [(u16, String); 5] {
    [
        (404, "text/html", "<h1>Not Found</h1>"),
        (404, "application/problem+json", r#"{"status":404,"detail":"no route"}"#),
        (500, "text/plain", "doc_not_found"),
        (502, "application/json", r#"{"status":404,"code":"doc_not_found","detail":"upstream"}"#),
        (200, "text/html", "<h1>Sign in</h1>"),
    ]
    .map(|(status, content_type, body)| (status, reply(status, content_type, body)))
}
