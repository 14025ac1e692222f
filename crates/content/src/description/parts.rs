//! The parts that comrak must not see, and the marks that stand for them.

use super::attributes::Attributes;

/// Unicode's noncharacters: no text needs them, and Markdown takes them for letters.
pub const MARKS: [char; 2] = ['\u{fdd0}', '\u{fdd1}'];

pub enum Part {
    Html(String),
    /// A start tag whose content is the next paragraph, without that paragraph's own tags.
    AroundText(String),
    /// A start tag that takes the place of the quote that it opens.
    Group(String),
    ForPrevious(Attributes),
    ForNext(Attributes),
    /// For the span before it. The text is shown if there is none.
    ForSpan(Attributes, String),
}

#[derive(Default)]
pub struct Parts(Vec<Part>);

impl Parts {
    /// A mark that is part of the text around it.
    pub fn in_text(&mut self, html: impl Into<String>) -> String {
        self.0.push(Part::Html(html.into()));
        format!("{}{}{}", MARKS[0], self.0.len() - 1, MARKS[1])
    }

    /// A mark that becomes a node of its own: a block if it starts a line, else a span.
    pub fn as_node(&mut self, part: Part) -> String {
        self.0.push(part);
        format!("<!--{}{}-->", MARKS[1], self.0.len() - 1)
    }

    pub fn of_node(&self, literal: &str) -> Option<&Part> {
        let number = literal.trim().strip_prefix("<!--")?.strip_prefix(MARKS[1])?.strip_suffix("-->")?;
        self.0.get(number.parse::<usize>().ok()?)
    }

    /// Replaces the marks that [`Self::in_text`] made.
    pub fn restore(&self, html: &str) -> String {
        let mut pieces = html.split(MARKS[0]);
        let mut restored = String::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            let (number, rest) = piece.split_once(MARKS[1]).unwrap_or(("", piece));
            if let Some(Part::Html(part)) = number.parse().ok().and_then(|number: usize| self.0.get(number)) {
                restored.push_str(part);
            }
            restored.push_str(rest);
        }
        restored
    }
}
