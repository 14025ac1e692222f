//! Reads the judge's files line by line, and the XML-like tags in them.

use selloi_suite::Fault;

pub type Parsed<T> = Result<T, Fault>;

#[derive(Debug, Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a str,
    /// The number of the line that comes next.
    pub line: usize,
}

/// `<NAME key="value">body</NAME>` or `<NAME key="value" />`. The body is not unescaped.
pub struct Tag<'a> {
    pub name: &'a str,
    pub line: usize,
    attributes: Vec<(&'a str, String)>,
    pub body: Option<Cursor<'a>>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { line: self.line, message: message.into() }
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.rest.lines().next()
    }

    pub fn next_line(&mut self) -> Option<&'a str> {
        let line = self.peek()?;
        self.skip(self.rest.find('\n').map_or(self.rest.len(), |end| end + 1));
        Some(line)
    }

    fn skip(&mut self, bytes: usize) -> &'a str {
        let (skipped, rest) = self.rest.split_at(bytes);
        (self.rest, self.line) = (rest, self.line + skipped.matches('\n').count());
        skipped
    }

    fn skip_spaces(&mut self) {
        self.skip(self.rest.len() - self.rest.trim_start().len());
    }

    fn skip_blank_rest_of_line(&mut self) {
        let after = self.rest.trim_start_matches([' ', '\t']);
        if after.is_empty() || after.starts_with('\n') {
            self.next_line();
        }
    }

    fn eat(&mut self, expected: &str) -> bool {
        self.rest.starts_with(expected) && !self.skip(expected.len()).is_empty()
    }

    fn word(&mut self) -> &'a str {
        self.skip(self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len()))
    }

    /// The tag that the next line starts with, if it has one of these names.
    pub fn tag(&mut self, names: &[&str]) -> Parsed<Option<Tag<'a>>> {
        let mut ahead = Self { rest: self.rest.trim_start_matches([' ', '\t']), ..*self };
        let name = if ahead.eat("<") { ahead.word() } else { "" };
        if !names.contains(&name) {
            return Ok(None);
        }
        let mut tag = Tag { name, line: self.line, attributes: Vec::new(), body: None };
        loop {
            ahead.skip_spaces();
            if ahead.eat("/>") {
                break;
            }
            if ahead.eat(">") {
                tag.body =
                    Some(ahead.body(name).ok_or_else(|| self.fault(format!("`<{name}>` is never closed")))?);
                break;
            }
            let attribute = ahead.attribute();
            tag.attributes
                .push(attribute.ok_or_else(|| ahead.fault(format!("expected key=\"value\" in `<{name}>`")))?);
        }
        ahead.skip_blank_rest_of_line();
        *self = ahead;
        Ok(Some(tag))
    }

    fn attribute(&mut self) -> Option<(&'a str, String)> {
        let key = self.word();
        self.skip_spaces();
        self.eat("=").then_some(())?;
        self.skip_spaces();
        let quote = ["\"", "'"].into_iter().find(|quote| self.eat(quote))?;
        let value = self.skip(self.rest.find(quote)?);
        self.eat(quote).then(|| (key, unescape(value)))
    }

    fn body(&mut self, name: &str) -> Option<Self> {
        self.skip_blank_rest_of_line();
        let (closing, line) = (format!("</{name}>"), self.line);
        let rest = self.skip(self.rest.find(&closing)?).trim_end_matches([' ', '\t']);
        self.eat(&closing).then_some(Self { rest, line })
    }
}

impl Tag<'_> {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| *name == key).map(|(_, value)| value.as_str())
    }

    pub fn need(&self, key: &str) -> Parsed<&str> {
        self.get(key)
            .ok_or_else(|| Fault { line: self.line, message: format!("`<{}>` needs `{key}`", self.name) })
    }

    /// The body as Python source, without the indentation of its first line.
    pub fn code(&self) -> String {
        let lines = self.body.map_or("", |body| body.rest).lines().skip_while(|line| line.trim().is_empty());
        let lines: Vec<_> = lines.collect();
        let indent = lines.first().map_or("", |line| &line[..line.len() - line.trim_start().len()]);
        lines.iter().map(|line| format!("{}\n", line.strip_prefix(indent).unwrap_or(line))).collect()
    }
}

fn unescape(text: &str) -> String {
    let entity = |name: &str| match name {
        "quot" => Some('"'),
        "apos" => Some('\''),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "amp" => Some('&'),
        _ => char::from_u32(match name.strip_prefix("#x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        }),
    };
    let mut parts = text.split('&');
    let mut unescaped = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let known = part.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest)));
        let (first, rest) = known.unwrap_or(('&', part));
        unescaped.push(first);
        unescaped += rest;
    }
    unescaped
}
