//! The numbers, strings and buffers that an update is made of.

use crate::{InputError, Limit};

pub fn malformed(why: &str) -> InputError {
    InputError::Invalid(format!("not a Yjs v1 update: {why}"))
}

/// Never allocates, so a length that the input only claims costs nothing.
pub struct Reader<'a> {
    pub rest: &'a [u8],
    /// How many blocks, deletions and nested values were read.
    pub nodes: usize,
}

impl<'a> Reader<'a> {
    pub fn new(rest: &'a [u8]) -> Self {
        Self { rest, nodes: 0 }
    }

    pub fn count_node(&mut self) -> Result<(), Limit> {
        self.nodes += 1;
        Limit::StateNodes.check(self.nodes)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], InputError> {
        let (taken, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(*taken)
    }

    pub fn byte(&mut self) -> Result<u8, InputError> {
        Ok(self.array::<1>()?[0])
    }

    /// At most 2^53 − 1, as in JavaScript.
    pub fn number(&mut self) -> Result<u64, InputError> {
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 && number < 1 << 53 {
                return Ok(number);
            }
        }
        Err(malformed("a number is too large"))
    }

    pub fn buffer(&mut self) -> Result<&'a [u8], InputError> {
        let length = usize::try_from(self.number()?).map_err(|_| cut_short())?;
        self.rest.split_off(..length).ok_or_else(cut_short)
    }

    pub fn string(&mut self) -> Result<&'a str, InputError> {
        str::from_utf8(self.buffer()?)
            .map_err(|_| malformed("a string is not UTF-8, or has a lone surrogate"))
    }

    /// What was read since `rest` was `mark`.
    pub fn since(&self, mark: &'a [u8]) -> &'a [u8] {
        &mark[..mark.len() - self.rest.len()]
    }
}

fn cut_short() -> InputError {
    malformed("it ends too early")
}
