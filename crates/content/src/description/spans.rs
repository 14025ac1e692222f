//! Sets aside the formulas, tags and attribute lists in running text.

use std::sync::LazyLock;

use regex::Regex;

use super::attributes::{Attributes, LIST};
use super::html::{TAG, Tag, escape, pattern};
use super::parts::{Part, Parts};

static SPECIAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r#"\\\\\n|\\.|`+|\$\$|<!--(?s:.*?)(?:-->|$)|{TAG}|{LIST}|\]\([^()\n]*\)"#))
});
static DESTINATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\]\(\s*([^<\s].*?)(\s+["'].*["'])?\s*\)$"#));

pub fn set_aside(text: &str, parts: &mut Parts) -> String {
    let mut out = String::new();
    let mut rest = text;
    while let Some(found) = SPECIAL.find(rest) {
        out.push_str(&rest[..found.start()]);
        let (token, after) = (found.as_str(), &rest[found.end()..]);
        let (replacement, also_taken) = replace(token, after, &out, parts);
        out.push_str(&replacement);
        rest = &after[also_taken..];
    }
    out + rest
}

/// What stands for a token, and how much of the text after it that covers too.
fn replace(token: &str, after: &str, before: &str, parts: &mut Parts) -> (String, usize) {
    if token == "\\\\\n" {
        return ("\\\n".into(), 0);
    }
    if token.starts_with('`') {
        let code = code_span_end(token.len(), after).unwrap_or(0);
        return (format!("{token}{}", &after[..code]), code);
    }
    if let Some((formula, _)) = (token == "$$").then(|| after.split_once("$$")).flatten() {
        return (parts.in_text(format!("\\({}\\)", escape(formula.trim()))), formula.len() + 2);
    }
    if token.starts_with("<!--") && token.ends_with("-->") {
        return (parts.in_text(token), 0);
    }
    if let Some(tag) = Tag::leading(token) {
        let rest = if tag.is_literal() { tag.split_at_end(after).2 } else { after };
        let inside = &after[..after.len() - rest.len()];
        return (parts.in_text(tag.without_markdown() + inside), inside.len());
    }
    if token.starts_with("{:") && before.ends_with([')', ']', '`', '*', '_', '~', '>']) {
        return (parts.as_node(Part::ForSpan(Attributes::parse(token), escape(token))), 0);
    }
    // kramdown allows spaces in a link's address, and teachers' file names are full of them.
    if let Some(link) = DESTINATION.captures(token).filter(|link| link[1].contains(' ')) {
        return (format!("](<{}>{})", &link[1], link.get(2).map_or("", |title| title.as_str())), 0);
    }
    (token.into(), 0)
}

/// The offset just after the run of backticks that closes a code span.
pub fn code_span_end(ticks: usize, after: &str) -> Option<usize> {
    let mut end = 0;
    after.as_bytes().chunk_by(|a, b| *a == b'`' && *b == b'`').find_map(|run| {
        end += run.len();
        (run[0] == b'`' && run.len() == ticks).then_some(end)
    })
}
