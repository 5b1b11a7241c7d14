//! Writing an update.

use yrs::encoding::write::Write;

use super::{Anchor, Block, Content, Dialect, Id, Parent, Shape, Update, tag, value};

impl Update {
    /// Blocks and deletions must be in the order of their ids, and must not overlap.
    pub fn encode(&self, dialect: Dialect) -> Vec<u8> {
        let mut out = Vec::new();
        let clients = || self.blocks.chunk_by(|a, b| a.id.client == b.id.client);
        out.write_var(clients().count());
        for blocks in clients().rev() {
            let gaps = blocks.windows(2).filter(|pair| pair[0].end() < pair[1].id.clock);
            out.write_var(blocks.len() + gaps.count());
            write_id(blocks[0].id, &mut out);
            let mut clock = blocks[0].id.clock;
            for block in blocks {
                if clock < block.id.clock {
                    out.push(tag::SKIP);
                    out.write_var(block.id.clock - clock);
                }
                write_block(block, dialect, &mut out);
                clock = block.end();
            }
        }
        let clients = || self.deletes.chunk_by(|a, b| a.start.client == b.start.client);
        out.write_var(clients().count());
        for deletes in clients().rev() {
            out.write_var(deletes[0].start.client);
            out.write_var(deletes.len());
            for id_range in deletes {
                out.write_var(id_range.start.clock);
                out.write_var(id_range.end - id_range.start.clock);
            }
        }
        out
    }
}

fn write_id(id: Id, out: &mut Vec<u8>) {
    out.write_var(id.client);
    out.write_var(id.clock);
}

fn write_block(block: &Block, dialect: Dialect, out: &mut Vec<u8>) {
    let info = out.len();
    out.push(tag::COLLECTED);
    match &block.anchor {
        Anchor::Nowhere => return out.write_var(block.units()),
        Anchor::Between(left, right) => {
            for (neighbour, flag) in [(left, tag::LEFT), (right, tag::RIGHT)] {
                if let Some(id) = neighbour {
                    out[info] |= flag;
                    write_id(*id, out);
                }
            }
        }
        Anchor::Into(address) => {
            out.push(matches!(address.parent, Parent::Root(_)).into());
            match &address.parent {
                Parent::Root(name) => out.write_string(name),
                Parent::Type(id) => write_id(*id, out),
            }
            if let Some(key) = &address.key {
                out[info] |= tag::KEYED;
                out.write_string(key);
            }
        }
    }
    let kind = write_content(&block.content, dialect == Dialect::Wrapped, out);
    out[info] |= kind;
}

/// Returns its tag.
fn write_content(content: &Content, wrapped: bool, out: &mut Vec<u8>) -> u8 {
    match content {
        Content::Deleted(units) => {
            out.write_var(*units);
            tag::DELETED
        }
        Content::Text(text) => {
            out.write_string(&String::from_utf16_lossy(text));
            tag::TEXT
        }
        Content::Values(values) => {
            out.write_var(values.len());
            for value in values {
                if wrapped {
                    out.push(value::BUFFER);
                    out.write_var(value.len());
                }
                out.extend_from_slice(value);
            }
            tag::VALUES
        }
        Content::Type(shape, name) if wrapped => {
            out.push(Shape::XmlElement as u8);
            out.write_string(&format!("{}{name}", char::from(*shape as u8)));
            tag::TYPE
        }
        Content::Type(shape, name) => {
            out.push(*shape as u8);
            if matches!(shape, Shape::XmlElement | Shape::XmlHook) {
                out.write_string(name);
            }
            tag::TYPE
        }
        Content::Atom(kind, body) => {
            if wrapped {
                out.write_var(1 + body.len());
                out.push(*kind);
            }
            out.extend_from_slice(body);
            if wrapped { tag::BINARY } else { *kind }
        }
    }
}
