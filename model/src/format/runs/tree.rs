//! An AVL tree of pieces, which is cut and joined at a UTF-16 offset in logarithmic time.

/// Text with consecutive ids, never empty.
#[derive(Clone, Debug)]
pub struct Piece {
    pub text: Box<str>,
    /// Of its first byte.
    pub id: u64,
    /// In UTF-16 units.
    pub width: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Tree(Option<Box<Node>>);

#[derive(Clone, Debug)]
pub struct Node {
    left: Tree,
    pub piece: Piece,
    right: Tree,
    width: usize,
    height: u8,
}

impl Node {
    pub fn new(text: &str, id: u64) -> Box<Self> {
        let width = if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
        let piece = Piece { text: text.into(), id, width };
        Box::new(Self { left: Tree(None), piece, right: Tree(None), width, height: 1 })
    }

    fn with(mut self: Box<Self>, left: Tree, right: Tree) -> Tree {
        self.width = left.width() + self.piece.width + right.width();
        self.height = left.height().max(right.height()) + 1;
        (self.left, self.right) = (left, right);
        Tree(Some(self))
    }

    /// As `with`, for sides whose heights differ by up to two.
    fn balanced(self: Box<Self>, left: Tree, right: Tree) -> Tree {
        if left.height() > right.height() + 1 {
            let (outer, top, inner) = left.open();
            if outer.height() >= inner.height() {
                return top.with(outer, self.with(inner, right));
            }
            let (before, middle, after) = inner.open();
            middle.with(top.with(outer, before), self.with(after, right))
        } else if right.height() > left.height() + 1 {
            let (inner, top, outer) = right.open();
            if outer.height() >= inner.height() {
                return top.with(self.with(left, inner), outer);
            }
            let (before, middle, after) = inner.open();
            middle.with(self.with(left, before), top.with(after, outer))
        } else {
            self.with(left, right)
        }
    }

    /// `left`, this piece and `right`, whatever their heights.
    pub fn between(self: Box<Self>, left: Tree, right: Tree) -> Tree {
        if left.height() > right.height() + 1 {
            let (outer, top, inner) = left.open();
            top.balanced(outer, self.between(inner, right))
        } else if right.height() > left.height() + 1 {
            let (inner, top, outer) = right.open();
            top.balanced(self.between(left, inner), outer)
        } else {
            self.with(left, right)
        }
    }
}

impl Tree {
    pub fn width(&self) -> usize {
        self.0.as_ref().map_or(0, |node| node.width)
    }

    pub fn height(&self) -> u8 {
        self.0.as_ref().map_or(0, |node| node.height)
    }

    fn open(self) -> (Self, Box<Node>, Self) {
        let mut node = self.0.expect("only a tree with a height is opened");
        let (left, right) = (Self(node.left.0.take()), Self(node.right.0.take()));
        (left, node, right)
    }

    pub fn concat(self, other: Self) -> Self {
        if other.0.is_none() {
            return self;
        }
        let (first, rest) = other.pop_first();
        first.between(self, rest)
    }

    fn pop_first(self) -> (Box<Node>, Self) {
        let (left, node, right) = self.open();
        if left.0.is_none() {
            return (node, right);
        }
        let (first, left) = left.pop_first();
        (first, node.balanced(left, right))
    }

    /// `None` if the cut would split a surrogate pair.
    pub fn split(self, at: usize) -> Option<(Self, Self)> {
        if at >= self.width() {
            return Some((self, Self(None)));
        }
        let (left, node, right) = self.open();
        let (start, end) = (left.width(), left.width() + node.piece.width);
        if at < start {
            let (before, after) = left.split(at)?;
            Some((before, node.between(after, right)))
        } else if at >= end {
            let (before, after) = right.split(at - end)?;
            Some((node.between(left, before), after))
        } else if at == start {
            Some((left, node.between(Self(None), right)))
        } else {
            let Piece { text, id, .. } = node.piece;
            let (head, tail) = text.split_at(byte_offset(&text, at - start)?);
            let before = Node::new(head, id).between(left, Self(None));
            Some((before, Node::new(tail, id + head.len() as u64).between(Self(None), right)))
        }
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.pieces_from(0).1
    }

    pub fn pieces_from(&self, at: usize) -> (usize, impl Iterator<Item = &Piece>) {
        let (mut ancestors, mut next, mut start) = (Vec::new(), self, 0);
        while let Some(node) = &next.0 {
            let end = start + node.left.width() + node.piece.width;
            if at < end {
                ancestors.push(node);
                next = &node.left;
            } else {
                (start, next) = (end, &node.right);
            }
        }
        let pieces = std::iter::from_fn(move || {
            while let Some(node) = &next.0 {
                ancestors.push(node);
                next = &node.left;
            }
            let node = ancestors.pop()?;
            next = &node.right;
            Some(&node.piece)
        });
        (start, pieces)
    }
}

fn byte_offset(text: &str, units: usize) -> Option<usize> {
    let mut passed = 0;
    let found = text.char_indices().find(|(_, char)| {
        let here = passed == units;
        passed += char.len_utf16();
        here
    });
    found.map(|(offset, _)| offset)
}
