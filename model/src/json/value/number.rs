//! Numbers of any size, kept as they were spelt and compared exactly.

use std::sync::Arc;

/// The text of a JSON number. `1`, `1.0` and `10e-1` are equal.
#[derive(Clone, Debug)]
pub struct Number(pub(super) Arc<str>);

impl Number {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The sign, the significant digits and their power of ten, unless that power overflows.
    fn normalized(&self) -> Option<(bool, String, i128)> {
        let unsigned = self.0.trim_start_matches('-');
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        let significant = digits.trim_end_matches('0');
        if significant.is_empty() {
            return Some((false, String::new(), 0));
        }
        let shift = whole.len() as i128 - significant.len() as i128;
        let power = exponent.parse::<i128>().ok()?.checked_add(shift)?;
        Some((self.0.starts_with('-'), significant.trim_start_matches('0').to_owned(), power))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.normalized().is_some_and(|own| other.normalized() == Some(own))
    }
}

impl Eq for Number {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_equal_by_exact_value() {
        let classes: [&[&str]; 8] = [
            &["0", "-0", "0.000", "0e99999999999999999999999999999999999999999"],
            &["1", "1.0", "10e-1", "0.01E+2"],
            &["-1", "-1.00"],
            &["120", "1.2e2"],
            &["1e400", "10e399"],
            &["1e401"],
            &["18446744073709551616"],
            &["18446744073709551617"],
        ];
        let all = || (0..).zip(classes).flat_map(|(n, class)| class.iter().map(move |&t| (n, t)));
        for (class, text) in all() {
            for (other_class, other) in all() {
                let equal = Number(text.into()) == Number(other.into());
                assert_eq!(equal, class == other_class, "{text} and {other}");
            }
        }
    }
}
