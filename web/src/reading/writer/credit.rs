//! The element around text that one author wrote, or removed, in one sitting.

use annals_model::{Seq, activity::PAUSE, outline::Edit};
use html_escape::encode_double_quoted_attribute as attribute;

use super::{Cast, Ink};
use crate::words;

pub(super) struct Credit<'a> {
    first: &'a Edit,
    last: &'a Edit,
    is_removal: bool,
    /// It has nothing but line feeds, and so no width.
    is_blank: bool,
}

impl<'a> Credit<'a> {
    pub fn new(edit: &'a Edit, is_removal: bool, text: &str) -> Self {
        let is_blank = text.bytes().all(|byte| byte == b'\n');
        Self { first: edit, last: edit, is_removal, is_blank }
    }

    /// Takes in the text that follows, if it belongs here.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let first = std::cmp::min_by_key(self.first, next.first, |edit| edit.seq);
        let last = std::cmp::max_by_key(self.last, next.last, |edit| edit.seq);
        let belongs = self.first.user_id == next.first.user_id
            && self.is_removal == next.is_removal
            && last.at <= first.at.plus_millis(PAUSE);
        if belongs {
            *self = Self { first, last, is_blank: self.is_blank && next.is_blank, ..*self };
        }
        belongs
    }

    pub fn latest(&self) -> Seq {
        self.last.seq
    }

    pub fn tags(&self, cast: &Cast, ink: Ink<'_>) -> (String, &'static str) {
        let user = self.first.user_id.as_ref();
        let (hue, blank) = (cast.hue(user), if self.is_blank { " blank" } else { "" });
        let (name, verb, close) = match ink {
            Ink::Recent { .. } => {
                let seq = self.latest();
                return (format!(r#"<span class="by fresh {hue}" data-seq="{seq}">"#), "</span>");
            }
            Ink::Blame(_) if self.is_blank => return (String::new(), ""),
            Ink::Blame(_) => ("span", "", "</span>"),
            Ink::Changes if self.is_removal => ("del", "Removed by ", "</del>"),
            Ink::Changes => ("ins", "Added by ", "</ins>"),
        };
        let (who, when) =
            (attribute(words::author(user)), words::span(self.first.at, self.last.at));
        let versions = words::versions(self.first.seq, self.last.seq);
        let tip = format!("{verb}{who}\n{when}\n{versions}");
        (format!(r#"<{name} class="by {hue}{blank}" tabindex="0" data-tip="{tip}">"#), close)
    }
}
