//! A node under too much load, with slow clients, and without its database.

mod capacity;
mod clients;
mod outages;
mod rates;
mod sharing;

use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use annals_tests::*;

const MIB: usize = 1 << 20;

#[track_caller]
fn assert_turned_away(reply: Reply, status: u16, words: &str) {
    let code = if status == 429 { "rate_limited" } else { "unavailable" };
    assert_eq!(reply.assert_problem(status, code).assert_detail(words).header("retry-after"), "1");
}

/// A body of exactly `size` bytes that creates a document.
fn document(size: usize) -> String {
    format!(r#"{{"snapshot":"{}"}}"#, "x".repeat(size - 15))
}

/// A client that sends and reads only when it is told to.
pub struct Socket(TcpStream);

impl Socket {
    fn to(t: &Client) -> Self {
        let stream = TcpStream::connect(t.url().replace("http://", "")).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        Self(stream)
    }

    /// Sends the head of `request`, such as `GET /healthz`. Each of `headers` ends its own line.
    fn asking(t: &Client, request: &str, headers: &str) -> Self {
        let (socket, key) = (Self::to(t), t.key());
        let host = t.url().replace("http://", "");
        socket.send(&format!(
            "{request} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {key}\r\n{headers}\r\n"
        ));
        socket
    }

    /// Returns once the server has admitted the request, and waits for its body.
    #[track_caller]
    pub fn uploading(t: &Client, request: &str, size: usize) -> Self {
        let headers = format!("Content-Length: {size}\r\nExpect: 100-continue\r\n");
        let socket = Self::asking(t, request, &headers);
        assert_eq!(socket.status(), 100);
        socket
    }

    pub fn send(&self, text: &str) {
        (&self.0).write_all(text.as_bytes()).unwrap();
    }

    /// Reads a reply's head, and none of its body.
    pub fn status(&self) -> u16 {
        let (mut head, mut byte) = (Vec::new(), [0]);
        while !head.ends_with(b"\r\n\r\n") {
            (&self.0).read_exact(&mut byte).expect("a reply");
            head.extend(byte);
        }
        String::from_utf8_lossy(&head[9..12]).parse().unwrap()
    }

    /// All that comes until the server hangs up.
    fn rest(&self) -> String {
        let mut rest = String::new();
        (&self.0).read_to_string(&mut rest).expect("the server hangs up");
        rest
    }
}
