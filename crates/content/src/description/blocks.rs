//! Rewrites kramdown's blocks as CommonMark, line by line.

use std::sync::LazyLock;

use regex::Regex;

use super::attributes::{Attributes, LIST};
use super::html::{Content, Tag, escape, pattern};
use super::parts::{Part, Parts};
use super::spans;
use super::table::Table;

/// Quotes and HTML that nest deeper are left as they are.
const MAX_DEPTH: usize = 24;

static ATTRIBUTE_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"^{LIST}\s*$")));
static LIST_ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[-+*]|\d{1,9}\.)[ \t]{1,4}"));
static FENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:(`{3,})[^`]*|(~{3,}).*)$"));
static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(#{1,6}\s.*?)(?:\s\{(#[\w:-]+)\})?\s*$"));
static SILENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?i:(?:<!doctype[^>\n]*>|\{::options [^}\n]*\}|\{::comment\}(?s:.*?)(?:\{:/\w*\}|$)) *)+")
});

pub fn rewrite(source: &str, parts: &mut Parts) -> String {
    Blocks::new(parts, 0).read(source)
}

struct Blocks<'p> {
    parts: &'p mut Parts,
    depth: usize,
    out: String,
    /// Lines of running text whose spans are still to be set aside.
    text: String,
    /// Of the line being read.
    indent: String,
    /// The open list items, outermost first.
    items: Vec<Item>,
    /// Whether a block ended on the line before, so that an attribute list belongs to it.
    after_block: bool,
}

struct Item {
    /// Where the author put its marker.
    column: usize,
    /// Where its content starts for comrak.
    content: usize,
    numbered: bool,
}

impl<'p> Blocks<'p> {
    fn new(parts: &'p mut Parts, depth: usize) -> Self {
        let (out, text, indent) = Default::default();
        Self { parts, depth, out, text, indent, items: Vec::new(), after_block: false }
    }

    fn read(mut self, source: &str) -> String {
        let mut rest = source;
        while !rest.is_empty() {
            rest = self.read_block(rest);
        }
        self.end_text();
        self.out
    }

    /// Reads one line or more, and returns the rest.
    fn read_block<'s>(&mut self, source: &'s str) -> &'s str {
        let start = source.trim_start_matches([' ', '\t']);
        let (line, rest) = split_line(start);
        if line.trim().is_empty() {
            self.end_text();
            self.out.push('\n');
            self.after_block = false;
            return rest;
        }
        let column = source[..source.len() - start.len()].replace('\t', "    ").len();
        let is_code = column >= self.items.last().map_or(0, |item| item.content) + 4;
        if is_code && self.text.is_empty() {
            self.indent = " ".repeat(column);
            self.write(line);
            return rest;
        }
        self.enter(line, column);

        let rest = if let Some(list) = ATTRIBUTE_LINE.captures(line) {
            let attributes = Attributes::parse(&list[1]);
            self.mark(if self.after_block {
                Part::ForPrevious(attributes)
            } else {
                Part::ForNext(attributes)
            });
            return rest;
        } else if let Some(silent) = SILENT.find(start) {
            return &start[silent.end()..];
        } else if let Some(rest) = self.read_fenced(rest, line, column) {
            rest
        } else if let Some(rest) = self.read_html(start) {
            rest
        } else if line.starts_with('>') && self.depth < MAX_DEPTH {
            self.read_quote(start)
        } else if let Some(rest) = self.read_formula(start).or_else(|| self.read_table(start)) {
            rest
        } else {
            self.read_text(line);
            rest
        };
        self.after_block = true;
        rest
    }

    /// Finds the list item that a line belongs to. kramdown nests on less indentation than CommonMark
    /// asks for, and also takes bullets right under a numbered item as its sublist.
    fn enter(&mut self, line: &str, column: usize) {
        let marker = LIST_ITEM.find(line);
        let numbered = line.starts_with(|c: char| c.is_ascii_digit());
        let sibling = self.items.iter().position(|item| item.column >= column && item.numbered == numbered);
        let kept = match (marker, sibling) {
            (Some(_), Some(sibling)) => sibling,
            (Some(_), None) if self.after_block => self.items.len(),
            (None, _) if !self.text.is_empty() && !ATTRIBUTE_LINE.is_match(line) => self.items.len(),
            _ => self.items.iter().take_while(|item| item.column < column).count(),
        };
        self.items.truncate(kept.min(MAX_DEPTH));
        let start = self.items.last().map_or(0, |item| item.content);
        self.indent = " ".repeat(start);
        if let Some(marker) = marker {
            self.end_text();
            self.items.push(Item { column, content: start + marker.len(), numbered });
        }
    }

    fn read_text(&mut self, line: &str) {
        if let Some(heading) = HEADING.captures(line) {
            self.end_text();
            let text = spans::set_aside(&heading[1], self.parts);
            self.write(&text);
            if let Some(id) = heading.get(2) {
                self.mark(Part::ForPrevious(Attributes::parse(id.as_str())));
            }
            return;
        }
        self.text.extend([&self.indent, line, "\n"]);
    }

    fn read_fenced<'s>(&mut self, mut rest: &'s str, line: &str, column: usize) -> Option<&'s str> {
        let opening = FENCE.captures(line)?;
        let fence = opening.get(1).or(opening.get(2))?.as_str();
        let closes =
            |line: &str| line.trim().starts_with(fence) && line.trim().chars().all(|c| fence.contains(c));
        self.end_text();
        self.write(line);
        while !rest.is_empty() {
            let (code, after) = split_line(rest);
            rest = after;
            if closes(code) {
                break;
            }
            // Inside a list item, kramdown lets code stand further left than its fence.
            let own = code.len() - code.trim_start_matches(' ').len();
            self.write(&code[own.min(column)..]);
        }
        self.write(fence);
        Some(rest)
    }

    fn read_quote<'s>(&mut self, source: &'s str) -> &'s str {
        let (mut quoted, mut rest) = (String::new(), source);
        while !self.ends_block(rest) {
            let (line, after) = split_line(rest);
            let inner =
                line.trim_start().strip_prefix('>').map(|inner| inner.strip_prefix(' ').unwrap_or(inner));
            quoted.extend([inner.unwrap_or(line), "\n"]);
            rest = after;
        }
        self.end_text();
        for line in Blocks::new(self.parts, self.depth + 1).read(&quoted).lines() {
            self.write(&format!("> {line}"));
        }
        rest
    }

    fn ends_block(&self, source: &str) -> bool {
        let start = source.trim_start_matches([' ', '\t']);
        let line = split_line(start).0;
        line.trim().is_empty()
            || ATTRIBUTE_LINE.is_match(line)
            || Tag::leading(start).is_some_and(|tag| !tag.is_span())
            || (!self.items.is_empty() && LIST_ITEM.is_match(line))
    }

    /// A formula stands out only if it is a paragraph by itself.
    fn read_formula<'s>(&mut self, source: &'s str) -> Option<&'s str> {
        let (formula, after) = source.strip_prefix("$$")?.split_once("$$")?;
        let (beside, rest) = split_line(after);
        (self.text.is_empty() && beside.trim().is_empty() && self.ends_block(rest)).then(|| {
            self.mark(Part::Html(format!("<div>\\[{}\\]</div>", escape(formula.trim()))));
            rest
        })
    }

    fn read_table<'s>(&mut self, source: &'s str) -> Option<&'s str> {
        if !self.text.is_empty() || !Table::starts(source) {
            return None;
        }
        let (mut lines, mut rest) = (Vec::new(), source);
        while !self.ends_block(rest) && split_line(rest).0.contains('|') {
            let (line, after) = split_line(rest);
            lines.push(line);
            rest = after;
        }
        let table = Table::parse(&lines)?;
        let mut inner = Blocks::new(self.parts, self.depth + 1);
        for (section, rows) in &table.sections {
            let tag = if *section == "thead" { "th" } else { "td" };
            inner.mark(Part::Html(format!("<{section}>")));
            for row in rows {
                inner.mark(Part::Html("<tr>".into()));
                for (column, cell) in row.iter().enumerate() {
                    inner.around_text(format!("<{tag}{}>", table.cell_attributes(column)), cell);
                    inner.mark(Part::Html(format!("</{tag}>")));
                }
                inner.mark(Part::Html("</tr>".into()));
            }
            inner.mark(Part::Html(format!("</{section}>")));
        }
        let inner = inner.out;
        self.group("<table>".into(), &inner, "</table>");
        Some(rest)
    }

    /// Unlike CommonMark's, an HTML block lasts up to its end tag, blank lines or not.
    fn read_html<'s>(&mut self, source: &'s str) -> Option<&'s str> {
        let mut rest = source;
        loop {
            let next = rest.trim_start_matches([' ', '\t']);
            rest = match Tag::leading(next).filter(|tag| !tag.is_span()) {
                Some(tag) => self.read_element(&tag, next),
                None if next.starts_with("<!--") => next.split_once("-->").map_or("", |(_, rest)| rest),
                None => return (rest.len() < source.len()).then(|| next.strip_prefix('\n').unwrap_or(next)),
            };
        }
    }

    fn read_element<'s>(&mut self, tag: &Tag, source: &'s str) -> &'s str {
        let (content, end, rest) = tag.split_at_end(&source[tag.text.len()..]);
        let mut inner = Blocks::new(self.parts, self.depth + 1);
        let inner = match tag.markdown().filter(|_| self.depth < MAX_DEPTH) {
            Some(Content::Blocks) => inner.read(&outdent(content, self.indent.len())),
            Some(Content::Text) => {
                inner.around_text(String::new(), content);
                inner.out
            }
            None if tag.is_literal() || self.depth >= MAX_DEPTH => {
                inner.parts.as_node(Part::Html(content.into()))
            }
            None => inner.read_raw(content),
        };
        self.group(tag.without_markdown(), &inner, end);
        rest
    }

    /// HTML in which only elements with a `markdown` attribute hold Markdown.
    fn read_raw(mut self, html: &str) -> String {
        let mut rest = html;
        while let Some((at, tag)) = Tag::all(rest).find(|(_, tag)| tag.markdown().is_some()) {
            self.mark(Part::Html(rest[..at].into()));
            rest = self.read_element(&tag, &rest[at..]);
        }
        self.mark(Part::Html(rest.into()));
        self.out
    }

    /// One block for comrak, so that an attribute list reaches its start tag: a quote that opens with a mark.
    fn group(&mut self, start: String, inner: &str, end: &str) {
        self.end_text();
        self.out.push('\n');
        let (start, end) =
            (self.parts.as_node(Part::Group(start)), self.parts.as_node(Part::Html(end.into())));
        for line in [&*start].into_iter().chain(inner.lines()).chain([&*end]) {
            self.write(&format!("> {line}"));
        }
        self.out.push('\n');
    }

    fn around_text(&mut self, start: String, text: &str) {
        self.mark(Part::AroundText(start));
        // The empty mark keeps a leading dash or hash from starting a block.
        let line = self.parts.in_text("") + &spans::set_aside(text.trim(), self.parts).replace('\n', " ");
        self.write(&line);
    }

    fn mark(&mut self, part: Part) {
        self.end_text();
        let mark = self.parts.as_node(part);
        self.write(&mark);
    }

    fn write(&mut self, line: &str) {
        self.out.extend([&self.indent, line, "\n"]);
    }

    fn end_text(&mut self) {
        if let Some(text) = std::mem::take(&mut self.text).strip_suffix('\n') {
            self.out.extend([&spans::set_aside(text, self.parts), "\n"]);
        }
    }
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// Takes off the element's own indentation, or that of a first child tag, which would make it code.
fn outdent(content: &str, own: usize) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let first = content.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let width = if first.trim_start().starts_with('<') { indentation(first).max(own) } else { own };
    content.lines().flat_map(|line| [&line[indentation(line).min(width)..], "\n"]).collect()
}
