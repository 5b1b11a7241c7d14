//! Cutting a body into server-sent events, as Annals writes them: lines end with LF.

use bytes::BytesMut;

#[derive(Default)]
pub(super) struct Frame {
    pub name: Vec<u8>,
    pub data: Vec<u8>,
}

/// An event that the connection cuts short is never returned.
#[derive(Default)]
pub(super) struct Frames {
    unread: BytesMut,
    /// How much of `unread` is known to hold no line end, so that a long line is searched once.
    searched: usize,
    partial: Frame,
}

impl Frames {
    pub fn push(&mut self, bytes: &[u8]) {
        self.unread.extend_from_slice(bytes);
    }

    pub fn pop(&mut self) -> Option<Frame> {
        while let Some(line) = self.line() {
            let line = line.trim_ascii_end();
            if let Some(name) = line.strip_prefix(b"event:") {
                self.partial.name = name.trim_ascii_start().to_vec();
            } else if let Some(data) = line.strip_prefix(b"data:") {
                self.partial.data.extend_from_slice(data);
            } else if line.is_empty() {
                return Some(std::mem::take(&mut self.partial));
            }
        }
        None
    }

    fn line(&mut self) -> Option<BytesMut> {
        let found = self.unread[self.searched..].iter().position(|byte| *byte == b'\n');
        let line = found.map(|at| self.unread.split_to(self.searched + at + 1));
        self.searched = if line.is_some() { 0 } else { self.unread.len() };
        line
    }
}
