//! Numbers, sizes and times, written for people. Times are in UTC, so that a shared page reads the
//! same for everyone.

use annals_model::{
    AgentId, Seq, Timestamp, UserId,
    governance::{ErasureCounts, MAX_COUNTED, Rule},
    millis,
};

/// `137,154`
pub fn number(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", self::number(number / 1000), number % 1000),
    }
}

/// `1 entry`, `2 entries`
pub fn count(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", number(count), if count == 1 { one } else { many })
}

/// A count that stopped at [`MAX_COUNTED`]: `999`, `1,000+`
pub fn counted(count: u64) -> String {
    number(count) + if count < MAX_COUNTED { "" } else { "+" }
}

/// `1.5 MiB`
pub fn bytes(bytes: u64) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match bytes.checked_ilog(1024).unwrap_or(0) {
        0 => format!("{bytes} B"),
        power => {
            format!("{:.1} {}", bytes as f64 / 1024_f64.powi(power as i32), UNITS[power as usize])
        }
    }
}

/// `22 Nov 2023`
pub fn date(time: Timestamp) -> String {
    time.to_datetime().format("%-d %b %Y").to_string()
}

/// `22 Nov 2023, 04:49 UTC`
pub fn minute(time: Timestamp) -> String {
    time.to_datetime().format("%-d %b %Y, %H:%M UTC").to_string()
}

/// `22 Nov 2023, 04:49:07 UTC`
pub fn second(time: Timestamp) -> String {
    time.to_datetime().format("%-d %b %Y, %H:%M:%S UTC").to_string()
}

/// `22 Nov 2023, 04:12 to 04:49 UTC`
pub fn span(first: Timestamp, last: Timestamp) -> String {
    let (start, end) = (first.to_datetime(), last.to_datetime());
    if first.millis().div_euclid(millis::MINUTE) == last.millis().div_euclid(millis::MINUTE) {
        minute(first)
    } else if start.date_naive() == end.date_naive() {
        format!("{}, {} to {} UTC", date(first), start.format("%H:%M"), end.format("%H:%M"))
    } else {
        format!("{}, {} to {}", date(first), start.format("%H:%M"), minute(last))
    }
}

/// `Version 7`, `Versions 7 to 1,204`
pub fn versions(first: Seq, last: Seq) -> String {
    match first == last {
        true => format!("Version {}", number(first.get())),
        false => format!("Versions {} to {}", number(first.get()), number(last.get())),
    }
}

/// Enough of a random id or a hash to recognize it by.
pub fn short(id: impl ToString) -> String {
    id.to_string().chars().take(8).collect()
}

/// What a retention rule does, one phrase for each limit.
pub fn rule(rule: &Rule) -> Vec<String> {
    let days = |days| count(days, "day", "days");
    let newest = |n| if n == 1 { "snapshot".into() } else { count(n, "snapshot", "snapshots") };
    let phrases = [
        (!rule.has_cap()).then(|| "drop nothing".to_owned()),
        rule.max_age_days.map(|n| format!("drop edits older than {}", days(n))),
        rule.keep_snapshots.map(|n| format!("drop the history before the newest {}", newest(n))),
        rule.erase_idle_after_days
            .map(|n| format!("erase a document after {} without an edit", days(n))),
        rule.keep_at_least_days.map(|n| format!("keep every edit for at least {}", days(n))),
    ];
    phrases.into_iter().flatten().collect()
}

/// `2 documents, 1,204 edits, 1 comment`
pub fn erased(counts: ErasureCounts) -> String {
    let parts = [
        (counts.entries, "edit", "edits"),
        (counts.versions, "named version", "named versions"),
        match counts.messages {
            0 => (counts.comments, "comment thread", "comment threads"),
            messages => (messages, "comment", "comments"),
        },
        (counts.held, "held document left out", "held documents left out"),
        (counts.remaining, "thread left with the id", "threads left with the id"),
    ];
    let parts = parts.into_iter().filter(|(n, ..)| *n > 0);
    let documents = count(counts.documents, "document", "documents");
    parts.fold(documents, |text, (n, one, many)| format!("{text}, {}", count(n, one, many)))
}

/// An error's message as a sentence.
pub fn sentence(message: &str) -> String {
    let mut rest = message.trim_end_matches('.').chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).chain(['.']).collect()
}

/// The name of an author.
pub fn author(user: Option<&UserId>) -> &str {
    user.map_or("Anonymous or erased", UserId::as_str)
}

/// `ann`, or `summariser (agent for ann)`
pub fn author_or_agent(user: Option<&UserId>, agent: Option<&AgentId>) -> String {
    match (user, agent) {
        (_, None) => author(user).to_owned(),
        (None, Some(agent)) => format!("{agent} (agent)"),
        (Some(user), Some(agent)) => format!("{agent} (agent for {user})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_read_as_people_write_them() {
        assert_eq!([0, 999, 1000, 12_000_045].map(number), ["0", "999", "1,000", "12,000,045"]);
        assert_eq!([0, 1023, 1536, u64::MAX].map(bytes), ["0 B", "1023 B", "1.5 KiB", "16.0 EiB"]);
    }
}
