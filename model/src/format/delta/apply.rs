//! Composing a change onto a document.

use std::collections::VecDeque;

use super::{Change, Delta, Insert, Inserted, change::Op};
use crate::{
    InputError, Limit,
    content::NODE_IDS,
    format::{BYTES_PER_VISIT, runs::Runs, text::escaped_len},
    value::Value,
};

/// What changing one insert counts for, against passing over one.
const CHANGE_WORK: usize = 32;

/// A line takes as much memory as an empty paragraph of another format, which has so many values.
const LINE_NODES: usize = 4;

pub fn apply(delta: &mut Delta, change: Change) -> Result<(), InputError> {
    let (width, rest) = (delta.width, std::mem::take(&mut delta.inserts).into());
    delta.applied += change.ops.len();
    let mut pass =
        Pass { first_work: delta.work, delta, rest, passed: 0, width, low: None, high: None };
    for op in change.ops {
        match op {
            Op::Text(units, attributes) => pass.write(units, without_nulls(&attributes))?,
            Op::Embed(embed, attributes) => {
                let content = Inserted::Embed(embed, pass.ids(NODE_IDS));
                pass.push(Insert { content, attributes: without_nulls(&attributes) })?;
            }
            Op::Retain(count, attributes) => pass.advance("retain", count, Some(&attributes))?,
            Op::Delete(count) => pass.advance("delete", count, None)?,
        }
    }
    pass.advance("retain", width - pass.passed, Some(&Value::Null))?;
    pass.check_whole()
}

fn without_nulls(attributes: &Value) -> Value {
    Value::object(attributes.members().filter(|(_, value)| *value != Value::Null))
}

/// Moves the document's inserts from `rest` back into it, as the ops say.
struct Pass<'a> {
    delta: &'a mut Delta,
    rest: VecDeque<Insert>,
    /// Of the `width` that the document had.
    passed: usize,
    width: usize,
    first_work: usize,
    /// The second half of a surrogate pair that an op ended in. It comes before `rest`.
    low: Option<(u16, Value)>,
    /// A first half that the document ends with so far.
    high: Option<(u16, Value)>,
}

impl Pass<'_> {
    fn ids(&mut self, count: u64) -> u64 {
        self.delta.next_id += count;
        self.delta.next_id - count
    }

    /// Retains with these attributes, or else deletes.
    fn advance(
        &mut self,
        op: &str,
        mut count: usize,
        retained: Option<&Value>,
    ) -> Result<(), InputError> {
        if count > self.width - self.passed {
            return Err(InputError::Invalid(format!(
                "a {op} of {count} at {} is past the end of the document, which is {} long",
                self.passed, self.width
            )));
        }
        self.passed += count;
        let is_plain = retained.is_some_and(|attributes| attributes.members().next().is_none());
        let changed = |attributes: &Value| match retained {
            Some(_) if is_plain => Some(attributes.clone()),
            _ => {
                Some(without_nulls(&Value::object(attributes.members().chain(retained?.members()))))
            }
        };
        if let Some((low, attributes)) = self.low.take_if(|_| count > 0) {
            count -= 1;
            changed(&attributes).map_or(Ok(()), |attributes| self.write(vec![low], attributes))?;
        }
        let mut is_first = true;
        while count > 0
            && let Some(mut insert) = self.rest.pop_front()
        {
            if is_plain && !std::mem::take(&mut is_first) && insert.width() <= count {
                count -= insert.width();
                self.delta.work += 1;
                self.delta.inserts.push(insert);
                continue;
            }
            self.work_on(retained.unwrap_or(&Value::Null))?;
            self.count(&insert, false);
            let pair = self.cut(&mut insert, count)?;
            count -= insert.width() + usize::from(pair.is_some());
            self.delta.width -= insert.width();
            let Some(attributes) = changed(&insert.attributes) else {
                if let Inserted::Text(runs) = &insert.content {
                    self.delta.bytes -= runs.escaped_len();
                    self.delta.lines -=
                        runs.pieces().map(|(text, _)| line_feeds(text)).sum::<usize>();
                }
                continue;
            };
            self.push(Insert { attributes: attributes.clone(), ..insert })?;
            pair.map_or(Ok(()), |high| self.write(vec![high], attributes))?;
        }
        Ok(())
    }

    /// Gives what lies past `count` back to `rest`. Returns the first half of a pair that lay across.
    fn cut(&mut self, insert: &mut Insert, count: usize) -> Result<Option<u16>, InputError> {
        let Inserted::Text(runs) = &mut insert.content else { return Ok(None) };
        if runs.width() <= count {
            return Ok(None);
        }
        let (start, mut pieces) = runs.pieces_from(count - 1);
        let mut units =
            pieces.next().map_or("", |(text, _)| text).encode_utf16().skip(count - 1 - start);
        let pair = units.next().filter(|unit| (0xd800..0xdc00).contains(unit)).zip(units.next());
        drop(pieces);
        let after = runs.split_off(count + usize::from(pair.is_some()))?;
        if let Some((_, low)) = pair {
            self.delta.bytes -= runs.split_off(count - 1)?.escaped_len();
            self.delta.width -= 2;
            self.low = Some((low, insert.attributes.clone()));
        }
        if after.width() > 0 {
            let after =
                Insert { content: Inserted::Text(after), attributes: insert.attributes.clone() };
            self.count(&after, true);
            self.rest.push_front(after);
        }
        Ok(pair.map(|(high, _)| high))
    }

    fn write(&mut self, mut units: Vec<u16>, attributes: Value) -> Result<(), InputError> {
        if units.is_empty() {
            return Ok(());
        }
        // Halves with different formats would lie in two inserts.
        let first = self.high.take_if(|(_, own)| *own == attributes).map(|(high, _)| high);
        self.check_whole()?;
        units.splice(..0, first);
        let high = units.pop_if(|unit| (0xd800..0xdc00).contains(unit));
        let text = String::from_utf16(&units).map_err(|_| half_a_pair())?;
        drop(units);
        self.delta.bytes += escaped_len(&text);
        self.delta.lines += line_feeds(&text);
        let content = Inserted::Text(Runs::new(&text, self.ids(text.len() as u64)));
        self.push(Insert { content, attributes: attributes.clone() })?;
        self.high = high.map(|high| (high, attributes));
        Ok(())
    }

    fn push(&mut self, insert: Insert) -> Result<(), InputError> {
        if insert.width() == 0 {
            return Ok(());
        }
        self.check_whole()?;
        self.delta.width += insert.width();
        self.work_on(&insert.attributes)?;
        match (self.delta.inserts.last_mut(), insert) {
            (
                Some(Insert { content: Inserted::Text(last), attributes: own }),
                Insert { content: Inserted::Text(next), attributes },
            ) if *own == attributes => last.append(next),
            (_, insert) => {
                self.count(&insert, true);
                self.delta.inserts.push(insert);
            }
        }
        Limit::StateNodes.check(self.delta.values + LINE_NODES * self.delta.lines)?;
        Ok(Limit::StateBytes.check(self.delta.bytes)?)
    }

    fn work_on(&mut self, attributes: &Value) -> Result<(), Limit> {
        self.delta.work += CHANGE_WORK * attributes.nodes() + attributes.size() / BYTES_PER_VISIT;
        Limit::EntryWork.check(self.delta.work - self.first_work)
    }

    /// Adds or subtracts what an insert takes besides its text.
    fn count(&mut self, insert: &Insert, is_added: bool) {
        let (mut bytes, mut values) = match &insert.content {
            Inserted::Text(_) => (r#"{"insert":""},"#.len(), 2),
            Inserted::Embed(embed, _) => {
                (r#"{"insert":},"#.len() + embed.size(), 1 + embed.nodes())
            }
        };
        if insert.attributes.nodes() > 1 {
            bytes += r#","attributes":"#.len() + insert.attributes.size();
            values += insert.attributes.nodes();
        }
        let Delta { bytes: all_bytes, values: all_values, .. } = self.delta;
        (*all_bytes, *all_values) = match is_added {
            true => (*all_bytes + bytes, *all_values + values),
            false => (*all_bytes - bytes, *all_values - values),
        };
    }

    fn check_whole(&self) -> Result<(), InputError> {
        self.high.as_ref().map_or(Ok(()), |_| Err(half_a_pair()))
    }
}

fn line_feeds(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

fn half_a_pair() -> InputError {
    InputError::invalid("the change would leave half of a surrogate pair")
}
