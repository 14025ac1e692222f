use std::borrow::Cow;

use super::close;
use crate::Result;
use crate::document::Node;

/// A program's output as text, with CRLF and CR as LF.
pub fn output_text(bytes: &[u8]) -> String {
    unify_newlines(&String::from_utf8_lossy(bytes)).into_owned()
}

fn unify_newlines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// The options of TESTed's text and file oracles.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TextRules {
    /// Ignores whitespace at the end only.
    pub ignore_whitespace: bool,
    pub case_insensitive: bool,
    pub try_floating_point: bool,
    pub apply_rounding: bool,
    pub round_to: i32,
    /// Whether the YAML form ends expected text with a newline if it lacks one.
    pub normalize_trailing_newlines: bool,
    pub line_by_line: bool,
    pub strip_newlines: bool,
    pub hide_expected: bool,
}

impl Default for TextRules {
    fn default() -> Self {
        Self {
            ignore_whitespace: false,
            case_insensitive: false,
            try_floating_point: false,
            apply_rounding: false,
            round_to: 3,
            normalize_trailing_newlines: true,
            line_by_line: false,
            strip_newlines: false,
            hide_expected: false,
        }
    }
}

impl TextRules {
    /// These rules, changed by the options that a suite gives.
    pub(crate) fn with(mut self, options: Option<&Node>) -> Result<Self> {
        for (key, value) in options.map_or(Ok(&[][..]), Node::pairs)? {
            match key.text()? {
                "ignoreWhitespace" => self.ignore_whitespace = value.boolean()?,
                "caseInsensitive" => self.case_insensitive = value.boolean()?,
                "tryFloatingPoint" => self.try_floating_point = value.boolean()?,
                "applyRounding" => self.apply_rounding = value.boolean()?,
                "roundTo" => self.round_to = value.integer()?,
                "normalizeTrailingNewlines" => self.normalize_trailing_newlines = value.boolean()?,
                "stripNewlines" => self.strip_newlines = value.boolean()?,
                "hideExpected" => self.hide_expected = value.boolean()?,
                "mode" => match value.text()? {
                    mode @ ("line" | "full") => self.line_by_line = mode == "line",
                    _ => return Err(value.fault("`mode` is `full` or `line`")),
                },
                // TESTed passes over other options, and suites rely on that.
                _ => {}
            }
        }
        Ok(self)
    }

    pub fn accepts(&self, expected: &str, actual: &str) -> bool {
        let expected = unify_newlines(expected);
        if !self.line_by_line {
            return self.accepts_whole(&expected, actual);
        }
        let (expected, actual) = (self.lines(&expected), self.lines(actual));
        expected.len() == actual.len() && expected.iter().zip(actual).all(|(a, b)| self.accepts_whole(a, b))
    }

    fn lines<'a>(&self, text: &'a str) -> Vec<&'a str> {
        if self.strip_newlines { text.lines().collect() } else { text.split_inclusive('\n').collect() }
    }

    fn accepts_whole(&self, mut expected: &str, mut actual: &str) -> bool {
        if self.try_floating_point
            && let (Ok(expected), Ok(actual)) = (expected.trim().parse(), actual.trim().parse())
        {
            return close(self.rounded(expected), self.rounded(actual));
        }
        if self.ignore_whitespace {
            (expected, actual) = (expected.trim_end(), actual.trim_end());
        }
        expected == actual || (self.case_insensitive && expected.to_lowercase() == actual.to_lowercase())
    }

    /// As Python's `round`: to the nearest, by the float's exact value, and ties to even.
    fn rounded(&self, number: f64) -> f64 {
        match usize::try_from(self.round_to) {
            _ if !self.apply_rounding => number,
            Ok(decimals) => format!("{number:.*}", decimals.min(330)).parse().unwrap_or(number),
            Err(_) => {
                let unit = 10f64.powi(self.round_to.saturating_neg().min(308));
                (number / unit).round_ties_even() * unit
            }
        }
    }
}
