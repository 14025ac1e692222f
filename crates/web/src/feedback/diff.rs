//! Two outputs side by side. The rows are sent in parts, so size is no obstacle.

use std::fmt::Write;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::marks;
use crate::text::Text;

/// Equal lines that stay visible on each side of a difference.
const AROUND: usize = 2;
/// Rows in a diff's first part, and in each later one.
const FIRST_PART: usize = 60;
const LATER_PART: usize = 500;
/// After this the alignment gets coarser; it stays true.
const PATIENCE: Duration = Duration::from_millis(40);

#[derive(Debug, Clone, Copy)]
struct Row {
    generated: Option<usize>,
    expected: Option<usize>,
    equal: bool,
}

pub struct Diff<'a> {
    generated: Vec<&'a str>,
    expected: Vec<&'a str>,
    rows: Vec<Row>,
}

impl<'a> Diff<'a> {
    pub fn new(generated: &'a str, expected: &'a str) -> Self {
        // A final line end is worth pointing at only if nothing else differs.
        let lines = |text: &'a str| text.split_inclusive('\n').collect::<Vec<_>>();
        let bare = |text: &'a str| text.strip_suffix('\n').unwrap_or(text);
        let (generated, expected) = match bare(generated) == bare(expected) {
            true => (lines(generated), lines(expected)),
            false => (generated.split_terminator('\n').collect(), expected.split_terminator('\n').collect()),
        };
        let deadline = Some(Instant::now() + PATIENCE);
        let mut rows = Vec::new();
        for step in capture_diff_slices_deadline(Algorithm::Myers, &generated, &expected, deadline) {
            let (tag, mut left, mut right) = step.as_tag_tuple();
            for _ in 0..left.len().max(right.len()) {
                rows.push(Row {
                    generated: left.next(),
                    expected: right.next(),
                    equal: tag == DiffTag::Equal,
                });
            }
        }
        Self { generated, expected, rows }
    }

    /// The table with its first rows. `url` serves the others.
    pub fn table(&self, url: &str, t: Text) -> String {
        let digits = self.rows.len().max(1).ilog10() + 1;
        let longest = self.generated.iter().chain(&self.expected).map(|line| line.len()).max();
        let large = self.rows.len() > FIRST_PART || longest > Some(marks::LONGEST);
        let head = |title: &str, side: &str, lines: &[&str]| match (t.say(title), lines.is_empty()) {
            (title, true) => format!(r#"<th scope="col">{title}: {}"#, t.say("nothing")),
            (title, _) if large => {
                format!(r#"<th scope="col">{title} <a href="{url}?side={side}">{}</a>"#, t.say("download"))
            }
            (title, _) => format!(r#"<th scope="col">{title}"#),
        };
        let left = head("your-output", "generated", &self.generated);
        let right = head("expected-output", "expected", &self.expected);
        let rows = self.part(0..self.rows.len(), true, FIRST_PART, url, t);
        format!(
            r#"<table class="diff" style="--digits:{digits}"><thead><tr>{left}{right}<tbody>{rows}</table>"#
        )
    }

    /// The rows that a button in the table stands for.
    pub fn rows(&self, wanted: Range<usize>, fold: bool, url: &str, t: Text) -> String {
        self.part(wanted.start..wanted.end.min(self.rows.len()), fold, LATER_PART, url, t)
    }

    fn part(
        &self,
        Range { start, end }: Range<usize>,
        fold: bool,
        most: usize,
        url: &str,
        t: Text,
    ) -> String {
        let button = |rows: Range<usize>, fold: bool, more: &str, label: &str| {
            let (address, label) = (
                format!("{url}?from={}&amp;to={}&amp;fold={fold}", rows.start, rows.end),
                t.count(label, rows.len()),
            );
            format!(
                r#"<tr><td colspan="2"><button type="button" data-rows="{address}"{more}>{label}</button>"#
            )
        };
        let deadline = Instant::now() + PATIENCE;
        let mut html = String::new();
        let mut at = start;
        for _ in 0..most {
            let hidden = if fold { self.foldable(at) } else { 0 };
            if hidden > 0 && at < end {
                html += &button(at..at + hidden, false, "", "equal-lines");
                at += hidden;
            }
            if at >= end {
                return html;
            }
            self.write_row(self.rows[at], deadline, &mut html);
            at += 1;
        }
        if at < end {
            // Once the reader has asked for more, the rest follows as it scrolls into view.
            html += &button(at..end, fold, if most == FIRST_PART { "" } else { " data-more" }, "more-lines");
        }
        html
    }

    /// How many rows from here lie far from every difference, if enough to be worth folding.
    fn foldable(&self, at: usize) -> usize {
        let Some(before) = self.rows.get(at.saturating_sub(AROUND)..at) else { return 0 };
        if before.iter().any(|row| !row.equal) {
            return 0;
        }
        let run = self.rows[at..].iter().take_while(|row| row.equal).count();
        let far = if at + run == self.rows.len() { run } else { run.saturating_sub(AROUND) };
        if far > 3 { far } else { 0 }
    }

    fn write_row(&self, row: Row, deadline: Instant, html: &mut String) {
        let (left, right) =
            (row.generated.map(|n| self.generated[n]), row.expected.map(|n| self.expected[n]));
        let [yours, wanted] = marks::compare(left, right, deadline);
        html.push_str("<tr>");
        for (number, class, content) in [(row.generated, "yours", yours), (row.expected, "wanted", wanted)] {
            let _ = match number {
                Some(number) if row.equal => write!(html, r#"<td data-n="{}">{content}</td>"#, number + 1),
                Some(number) => write!(html, r#"<td data-n="{}" class="{class}">{content}</td>"#, number + 1),
                None => write!(html, "<td></td>"),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use selloi_feedback::Locale;

    use super::*;

    const T: Text = Text(Locale::En);

    fn numbers(wrong: impl Fn(usize) -> bool) -> String {
        (0..5000).map(|n| if wrong(n) { format!("{n}!\n") } else { format!("{n}\n") }).collect()
    }

    #[test]
    fn equal_lines_fold_around_the_first_difference() {
        let html = Diff::new(&numbers(|n| n == 3000), &numbers(|_| false)).table("/d", T);
        assert_eq!(html.matches("<tr>").count(), 1 + 1 + 5 + 1, "{html}");
        assert!(
            html.contains("from=0&amp;to=2998&amp;fold=false") && html.contains("3000<del>!</del>"),
            "{html}"
        );
    }

    #[test]
    fn a_long_difference_comes_in_parts() {
        let (generated, expected) = (numbers(|_| true), numbers(|_| false));
        let diff = Diff::new(&generated, &expected);
        assert!(diff.table("/d", T).contains("from=60&amp;to=5000&amp;fold=true"));
        assert_eq!(diff.rows(4900..usize::MAX, true, "/d", T).matches("<tr>").count(), 100);
        assert_eq!(diff.rows(9000..9999, true, "/d", T), "");
    }

    #[test]
    fn a_missing_final_line_end_is_drawn_only_if_it_is_the_difference() {
        assert!(Diff::new("a", "a\n").table("/d", T).contains('⏎'));
        assert!(!Diff::new("b", "a\n").table("/d", T).contains('⏎'));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]
        #[test]
        fn every_line_is_in_one_row_and_stays_text(generated in "[ab<é \n\r]{0,40}", expected in "[ab<é \n\r]{0,40}") {
            let diff = Diff::new(&generated, &expected);
            prop_assert!(diff.rows.iter().filter_map(|row| row.generated).eq(0..diff.generated.len()));
            prop_assert!(diff.rows.iter().filter_map(|row| row.expected).eq(0..diff.expected.len()));
            prop_assert_eq!(diff.rows.iter().all(|row| row.equal), generated == expected);
            let html = diff.table("/d", T);
            prop_assert!(!html.contains("<a") && !html.contains("<é") && !html.contains("<<"));
        }
    }
}
