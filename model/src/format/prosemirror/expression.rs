//! Content expressions, such as `paragraph block*`: which children a node may have, in which order.
//!
//! Each name in an expression is a place, and a counted repetition has a place for each time. A
//! state is the set of places that the next child may take.

use std::collections::{HashSet, VecDeque};

use super::Outcome;

/// A longer expression allows the types that it names in any order, as does one with more places
/// than a state has bits.
const MOST_TOKENS: usize = 256;
const SIGNS: [char; 9] = ['(', ')', '|', '+', '*', '?', '{', '}', ','];
/// How many states the search for missing children may visit.
const MOST_SEARCHED: usize = 256;

/// A bit for each place, and [`END`]. It is 0 once a child did not fit.
pub type State = u64;
/// The children may end here.
const END: State = 1 << 63;

pub struct Expression {
    pub start: State,
    /// By the number of a type, the places that name it. Empty for a leaf.
    places: Vec<State>,
    /// By place, the state after it.
    next: Vec<State>,
}

impl Expression {
    /// `named` gives the numbers of the types that a word stands for, which are below `types`.
    pub fn read<'a>(
        text: &str,
        types: usize,
        named: impl Fn(&str) -> Outcome<&'a [usize]>,
    ) -> Outcome<Self> {
        let is_name = |token: &&str| !token.contains(SIGNS) && token.parse::<usize>().is_err();
        let names = HashSet::<&str>::from_iter(tokens(text).filter(is_name));
        let places = vec![0; if names.is_empty() { 0 } else { types }];
        let mut expression = Self { start: END, places, next: Vec::new() };
        let mut words = Vec::new();
        match parse(text).and_then(|term| expression.add(&term, END, &mut words)) {
            Some(start) => expression.start = start,
            None if names.is_empty() => return Ok(expression),
            None => {
                (expression.start, expression.next) = (1 | END, vec![1 | END]);
                words = names.into_iter().map(|name| (name, 1)).collect();
            }
        }
        for (word, place) in words {
            named(word)?.iter().for_each(|kind| expression.places[*kind] |= place);
        }
        Ok(expression)
    }

    /// Adds the places of a term that the state `after` follows, and gives the state before it.
    fn add<'a>(
        &mut self,
        term: &Term<'a>,
        after: State,
        words: &mut Vec<(&'a str, State)>,
    ) -> Option<State> {
        match term {
            Term::Name(name) => {
                let place = Some(1 << self.next.len()).filter(|place| *place != END)?;
                self.next.push(after);
                words.push((name, place));
                Some(place)
            }
            Term::Choice(terms) => {
                terms.iter().try_fold(0, |all, term| Some(all | self.add(term, after, words)?))
            }
            Term::Sequence(terms) => {
                terms.iter().rev().try_fold(after, |after, term| self.add(term, after, words))
            }
            &Term::Repeat(ref term, least, Some(most)) => {
                (0..most).rev().try_fold(after, |later, time| {
                    Some(self.add(term, later, words)? | if time < least { 0 } else { after })
                })
            }
            &Term::Repeat(ref term, least, None) => {
                let first = self.next.len();
                let once = self.add(term, END, words)?;
                let again = once & !END | after;
                let may_end =
                    |state: State| if state & END == 0 { state } else { state & !END | again };
                self.next[first..].iter_mut().for_each(|next| *next = may_end(*next));
                let last = if least == 0 { again } else { may_end(once) };
                (1..least).try_fold(last, |later, _| self.add(term, later, words))
            }
        }
    }

    /// Whether a child may be of this type anywhere.
    pub fn names(&self, kind: usize) -> bool {
        self.places.get(kind).is_some_and(|places| *places != 0)
    }

    /// The state after a child of this type.
    pub fn after(&self, state: State, kind: usize) -> State {
        let (mut places, mut next) = (self.places.get(kind).map_or(0, |it| it & state), 0);
        while places != 0 {
            next |= self.next[places.trailing_zeros() as usize];
            places &= places - 1;
        }
        next
    }

    pub fn may_end(state: State) -> bool {
        state & END != 0
    }

    /// Whether the types that it names may come in any order and number.
    pub fn is_free(&self) -> bool {
        Self::may_end(self.start) && self.next.iter().all(|next| *next == self.start)
    }

    /// Whether some child may come first in both. Only then does ProseMirror join two nodes.
    pub fn begins_like(&self, other: &Self) -> bool {
        let mut both = self.places.iter().zip(&other.places);
        both.any(|(own, others)| own & self.start != 0 && others & other.start != 0)
    }

    /// The fewest children of the types `usable` that lead from `state` to one that `is_goal`.
    pub fn missing(
        &self,
        state: State,
        usable: &[usize],
        is_goal: impl Fn(State) -> bool,
    ) -> Option<Vec<usize>> {
        let (mut queue, mut seen) = (VecDeque::from([(state, Vec::new())]), vec![0, state]);
        while let Some((state, kinds)) = queue.pop_front() {
            if is_goal(state) {
                return Some(kinds);
            }
            for &kind in usable {
                let next = self.after(state, kind);
                if seen.len() < MOST_SEARCHED && !seen.contains(&next) {
                    seen.push(next);
                    queue.push_back((next, [&kinds[..], &[kind]].concat()));
                }
            }
        }
        None
    }
}

enum Term<'a> {
    Name(&'a str),
    Choice(Vec<Self>),
    Sequence(Vec<Self>),
    /// At least and at most so many times. The most is never 0.
    Repeat(Box<Self>, usize, Option<usize>),
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split_whitespace().flat_map(|word| word.split_inclusive(SIGNS));
    let apart = parts.map(|part| part.split_at(part.trim_end_matches(SIGNS).len()));
    apart.flat_map(<[&str; 2]>::from).filter(|token| !token.is_empty())
}

fn parse(text: &str) -> Option<Term<'_>> {
    let mut parser = Parser(tokens(text).take(MOST_TOKENS + 1).collect());
    if parser.0.len() > MOST_TOKENS {
        return None;
    }
    parser.choice().filter(|_| parser.0.is_empty())
}

/// The tokens that are left.
struct Parser<'a>(VecDeque<&'a str>);

impl<'a> Parser<'a> {
    fn take(&mut self, sign: &str) -> bool {
        self.0.front() == Some(&sign) && self.0.pop_front().is_some()
    }

    fn number(&mut self) -> Option<usize> {
        self.0.pop_front()?.parse().ok()
    }

    fn choice(&mut self) -> Option<Term<'a>> {
        let mut choices = Vec::new();
        while choices.is_empty() || self.take("|") {
            let mut terms = vec![self.repeated()?];
            while self.0.front().is_some_and(|next| !matches!(*next, ")" | "|")) {
                terms.push(self.repeated()?);
            }
            choices.push(Term::Sequence(terms));
        }
        Some(Term::Choice(choices))
    }

    fn repeated(&mut self) -> Option<Term<'a>> {
        let mut term = match self.0.pop_front()? {
            "(" => self.choice().filter(|_| self.take(")"))?,
            name if name.contains(SIGNS) || name.parse::<usize>().is_ok() => return None,
            name => Term::Name(name),
        };
        loop {
            let (least, most) = match () {
                () if self.take("+") => (1, None),
                () if self.take("*") => (0, None),
                () if self.take("?") => (0, Some(1)),
                () if self.take("{") => self.range()?,
                () => return Some(term),
            };
            term = Term::Repeat(Box::new(term), least, most);
        }
    }

    /// `2}`, `2,}` or `2,5}`.
    fn range(&mut self) -> Option<(usize, Option<usize>)> {
        let least = self.number()?;
        let most = match self.take(",") {
            true if self.take("}") => return Some((least, None)),
            true => self.number()?,
            false => least,
        };
        (self.take("}") && most >= least.max(1)).then_some((least, Some(most)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The types are `a`, `b` and `c`, and `x` is the group of the first two.
    fn check(text: &str, allowed: &[&str], refused: &[&str]) {
        let named = |word: &str| {
            Ok(match word {
                "a" => &[0][..],
                "b" => &[1],
                "c" => &[2],
                _ => &[0, 1],
            })
        };
        let expression = Expression::read(text, 3, named).unwrap();
        let allows = |children: &&str| {
            let after = |state, kind: u8| expression.after(state, usize::from(kind - b'a'));
            Expression::may_end(children.bytes().fold(expression.start, after))
        };
        assert!(allowed.iter().all(allows) && !refused.iter().any(allows), "{text}");
    }

    #[test]
    fn children_must_come_in_the_order_and_number_given() {
        check("", &[""], &["a"]);
        check("x+", &["a", "bab"], &["", "ac"]);
        check("a x*", &["a", "aba"], &["", "ba"]);
        check("a? (b | c)+ a", &["ba", "abcba"], &["aa", "ab", "baa"]);
        check("(a b)* c", &["c", "ababc"], &["ac", "ab"]);
        check("(a? b?)+ c", &["c", "bbaac"], &["", "ca"]);
        check("a{2} b{1,2} c{2,}", &["aabcc", "aabbcccc"], &["abcc", "aabbbcc", "aabc"]);
        check("(a+ b){2}", &["aabab"], &["ab", "ababab"]);
    }

    #[test]
    fn an_expression_that_is_too_long_only_names_types() {
        check("a{1,99999999999} b", &["", "ba"], &["c"]);
        check(&format!("{}a{}", "(".repeat(100_000), ")".repeat(100_000)), &["aa"], &["b"]);
    }
}
