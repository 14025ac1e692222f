//! When the output judge takes an output for the expected one.

use std::sync::LazyLock;

use regex::Regex;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?").expect("a valid pattern")
});

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Whitespace {
    Exact,
    #[default]
    Collapsed,
    Ignored,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Comparison {
    pub whitespace: Whitespace,
    /// Numbers may differ by less than this.
    pub tolerance: Option<f64>,
    pub any_case: bool,
    pub any_field_order: bool,
    pub any_line_order: bool,
}

impl Comparison {
    pub fn accepts(&self, expected: &str, actual: &str) -> bool {
        let (expected, actual) = (self.lines(expected), self.lines(actual));
        // Lines stay apart until here, so that two numbers never run into one.
        match self.tolerance.filter(|_| self.whitespace != Whitespace::Exact) {
            Some(tolerance) => {
                let (expected, actual) = (expected.join("\n"), actual.join("\n"));
                let words = |text| NUMBER.split(text).map(|part| self.squeezed(part));
                let close = |(a, b): (regex::Match, regex::Match)| {
                    let (a, b) = (a.as_str(), b.as_str());
                    a == b
                        || a.parse::<f64>()
                            .is_ok_and(|a| b.parse::<f64>().is_ok_and(|b| (a - b).abs() < tolerance))
                };
                words(&expected).eq(words(&actual))
                    && NUMBER.find_iter(&expected).zip(NUMBER.find_iter(&actual)).all(close)
            }
            None => self.squeezed(&expected.join("\n")) == self.squeezed(&actual.join("\n")),
        }
    }

    fn squeezed(&self, text: &str) -> String {
        if self.whitespace == Whitespace::Ignored { text.split_whitespace().collect() } else { text.into() }
    }

    /// Newlines at the very end never count: a block's closing blank line is not part of its output.
    fn lines(&self, text: &str) -> Vec<String> {
        let text = if self.any_case { text.to_lowercase() } else { text.into() };
        let exact = self.whitespace == Whitespace::Exact;
        let lines = text.trim_end_matches('\n').split('\n').filter(|line| exact || !line.trim().is_empty());
        let line = |line: &str| {
            let mut fields: Vec<_> =
                if exact { line.split(' ').collect() } else { line.split_whitespace().collect() };
            if self.any_field_order {
                fields.sort_unstable();
            }
            fields.join(" ")
        };
        let mut lines: Vec<_> = lines.map(line).collect();
        if self.any_line_order {
            lines.sort_by_cached_key(|line| self.squeezed(line));
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_settings_accept_the_same_text_and_refuse_one_with_a_letter_more(
            text in "[a-c1-3 .\n-]{0,40}",
            flags: [bool; 4],
            whitespace in prop::sample::select(&[Whitespace::Exact, Whitespace::Collapsed, Whitespace::Ignored][..]),
        ) {
            let [any_case, any_field_order, any_line_order, rounds] = flags;
            let tolerance = rounds.then_some(0.01);
            let comparison = Comparison { whitespace, tolerance, any_case, any_field_order, any_line_order };
            prop_assert!(comparison.accepts(&text, &text));
            prop_assert!(!comparison.accepts(&text, &(text.clone() + "x")));
        }
    }
}
