//! Feedback for a terminal.

use console::{Style, style};
use selloi_feedback::{Feedback, Message, Test, Testcase};
use similar::{ChangeTag, TextDiff};

/// Failed testcases after this many are only named.
const DETAILED_FAILURES: usize = 5;
const SHOWN_LINES: usize = 40;
const DIFF_DEADLINE: std::time::Duration = std::time::Duration::from_millis(200);

pub fn feedback(feedback: &Feedback) -> String {
    let mut page = Page::default();
    let mut failures = 0;
    page.messages(0, &feedback.messages);
    for tab in &feedback.tabs {
        page.text(0, &tab.title, &Style::new().bold());
        page.messages(2, &tab.messages);
        for context in &tab.contexts {
            page.messages(2, context.description.as_slice());
            for testcase in &context.testcases {
                failures += usize::from(!testcase.accepted);
                page.testcase(testcase, !testcase.accepted && failures <= DETAILED_FAILURES);
            }
            if !context.accepted && failures <= DETAILED_FAILURES {
                page.messages(4, &context.messages);
            }
        }
    }
    for note in &feedback.annotations {
        page.text(0, &format!("line {}: {}", note.row + 1, note.text), &Style::new().yellow());
    }
    let total = feedback.testcases().count();
    let colour = if feedback.accepted { Style::new().green() } else { Style::new().red() };
    page.text(0, &format!("{} ({}/{total})", feedback.description, total - failures), &colour.bold());
    page.0
}

/// The judgement's own messages, and its first failed testcase.
pub fn first_failure(feedback: &Feedback) -> String {
    let mut page = Page::default();
    page.messages(2, &feedback.messages);
    if let Some(testcase) = feedback.testcases().find(|testcase| !testcase.accepted) {
        page.testcase(testcase, true);
    }
    page.0
}

#[derive(Default)]
struct Page(String);

impl Page {
    fn testcase(&mut self, testcase: &Testcase, detailed: bool) {
        let mark = if testcase.accepted { style("✓").green() } else { style("✗").red() };
        let description = testcase.description.as_ref().map_or("", |message| &message.description);
        let title = visible(&description.trim_end().replace('\n', " ⏎ "));
        self.0 += &format!("  {mark} {}\n", console::truncate_str(&title, 100, "…"));
        if detailed {
            for test in testcase.tests.iter().filter(|test| !test.accepted) {
                self.test(test);
            }
            self.messages(4, &testcase.messages);
        }
    }

    fn test(&mut self, test: &Test) {
        let channel = test.channel.as_deref().unwrap_or("output");
        self.text(4, &format!("{channel} (- expected, + yours)"), &Style::new().dim());
        let diff = TextDiff::configure().timeout(DIFF_DEADLINE).diff_lines(&test.expected, &test.generated);
        let groups = diff.grouped_ops(2);
        let changes = groups.iter().flatten().flat_map(|operation| diff.iter_changes(operation));
        let newline_differs = test.expected.ends_with('\n') != test.generated.ends_with('\n')
            && !(test.expected.is_empty() || test.generated.is_empty());
        for change in changes.take(SHOWN_LINES) {
            let colour = match change.tag() {
                ChangeTag::Delete => Style::new().green(),
                ChangeTag::Insert => Style::new().red(),
                ChangeTag::Equal => Style::new(),
            };
            let line = change.value().trim_end_matches('\n');
            let kept = line.trim_end_matches(' ');
            let ending = if newline_differs && change.missing_newline() { "  (no newline)" } else { "" };
            self.text(
                4,
                &format!("{} {kept}{}{ending}", change.tag(), "·".repeat(line.len() - kept.len())),
                &colour,
            );
        }
        self.messages(4, &test.messages);
    }

    fn messages(&mut self, indent: usize, messages: &[Message]) {
        for message in messages {
            self.text(indent, &message.description, &Style::new());
        }
    }

    fn text(&mut self, indent: usize, text: &str, colour: &Style) {
        for line in text.lines() {
            self.0 += &format!("{:indent$}{}\n", "", colour.apply_to(visible(line)));
        }
    }
}

/// A program's control characters must not reach the terminal as commands.
fn visible(text: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().collect() } else { String::from(c) };
    text.chars().map(shown).collect()
}
