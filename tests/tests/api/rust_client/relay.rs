//! A proxy on loopback that follows a node across restarts, and can lose a reply.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
};

use annals_tests::Tenant;

pub struct Relay {
    pub url: String,
    loses_next: Arc<AtomicBool>,
    target: Arc<Mutex<String>>,
}

impl Relay {
    pub fn to(t: &Tenant) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let relay = Self { url, loses_next: Arc::default(), target: Arc::default() };
        relay.follow(t);
        let (loses_next, target) = (relay.loses_next.clone(), relay.target.clone());
        thread::spawn(move || {
            for caller in listener.incoming().map(Result::unwrap) {
                let Ok(server) = TcpStream::connect(&*target.lock().unwrap()) else { continue };
                let (mut from, mut to) = (caller.try_clone().unwrap(), server.try_clone().unwrap());
                thread::spawn(move || io::copy(&mut from, &mut to));
                let loses_next = loses_next.clone();
                thread::spawn(move || pass_replies(server, caller, &loses_next));
            }
        });
        relay
    }

    pub fn follow(&self, t: &Tenant) {
        *self.target.lock().unwrap() = t.url().replace("http://", "");
    }

    /// Hangs up on the next caller that the server has appended for.
    pub fn lose_an_appends_reply(&self) {
        self.loses_next.store(true, SeqCst);
    }

    pub fn has_lost_it(&self) -> bool {
        !self.loses_next.load(SeqCst)
    }

    /// Hangs up on every caller until the next [`Relay::follow`].
    pub fn cut(&self) {
        self.target.lock().unwrap().clear();
    }
}

fn pass_replies(mut server: TcpStream, mut caller: TcpStream, loses_next: &AtomicBool) {
    let mut buffer = [0; 1 << 16];
    while let Ok(count @ 1..) = server.read(&mut buffer) {
        let is_append = String::from_utf8_lossy(&buffer[..count]).contains(r#"{"headSeq":"#);
        let is_lost = is_append && loses_next.swap(false, SeqCst);
        if is_lost || caller.write_all(&buffer[..count]).is_err() {
            break;
        }
    }
    caller.shutdown(Shutdown::Both).ok();
}
