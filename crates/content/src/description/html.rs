//! Just enough of HTML's syntax to find where an element ends.

use std::sync::LazyLock;

use regex::Regex;

/// A start or end tag. The groups are the slash of an end tag, the name and the attributes.
pub const TAG: &str =
    r#"<(/?)([A-Za-z][\w:.-]*)((?:\s+[\w:.-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?)*)\s*/?>"#;

static TAG_OR_COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("{TAG}|<!--(?s:.*?)(?:-->|$)")));
static LEADING_TAG: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{TAG}")));
static MARKDOWN: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\s+markdown\s*=\s*["']?(1|block|span)["']?"#));

const EMPTY: &str = "area base br col embed hr img input link meta param source track wbr";
const SPANS: &str = "a abbr acronym b big bdo br button cite code del dfn em i img input ins kbd label mark \
                     option q rb rbc rp rt rtc ruby s samp select small span strong sub sup tt u var";
const HOLD_TEXT: &str = "caption dt h1 h2 h3 h4 h5 h6 legend p th";
const LITERAL: &str = "code kbd math pre samp script style svg textarea var";

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns are fixed")
}

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub struct Tag<'a> {
    pub text: &'a str,
    name: &'a str,
    pub is_end: bool,
}

/// How a start tag's `markdown` attribute has its content read.
pub enum Content {
    Blocks,
    Text,
}

impl<'a> Tag<'a> {
    pub fn leading(text: &'a str) -> Option<Self> {
        let found = text.starts_with('<').then(|| LEADING_TAG.captures(text))??;
        Some(Self {
            text: found.get(0)?.as_str(),
            name: found.get(2)?.as_str(),
            is_end: !found[1].is_empty(),
        })
    }

    /// The tags of a text with their offsets, but for those in comments, scripts and styles.
    pub fn all(text: &'a str) -> impl Iterator<Item = (usize, Self)> {
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                let found = TAG_OR_COMMENT.find_at(text, from)?;
                from = found.end();
                let Some(tag) = Self::leading(found.as_str()) else { continue };
                if !tag.is_end && tag.is_one_of("script style") {
                    from += tag.split_at_end(&text[from..]).0.len();
                }
                return Some((found.start(), tag));
            }
        })
    }

    pub fn is_span(&self) -> bool {
        self.is_one_of(SPANS)
    }

    /// Whether Markdown's characters mean nothing inside it.
    pub fn is_literal(&self) -> bool {
        self.is_one_of(LITERAL)
    }

    pub fn markdown(&self) -> Option<Content> {
        match &MARKDOWN.captures(self.text)?[1] {
            "span" => Some(Content::Text),
            "1" if self.is_one_of(HOLD_TEXT) || self.is_span() => Some(Content::Text),
            _ => Some(Content::Blocks),
        }
    }

    pub fn without_markdown(&self) -> String {
        MARKDOWN.replace(self.text, "").into()
    }

    /// Splits what follows this tag into its content, its end tag and the rest.
    pub fn split_at_end<'t>(&self, after: &'t str) -> (&'t str, &'t str, &'t str) {
        if self.is_end || self.text.ends_with("/>") || self.is_one_of(EMPTY) {
            return ("", "", after);
        }
        let end = if self.is_one_of("script style") {
            after.match_indices("</").find_map(|(at, _)| {
                let tag = Tag::leading(&after[at..]).filter(|tag| tag.is_one_of(self.name))?;
                Some((at, tag))
            })
        } else {
            let mut open = 1;
            Tag::all(after).filter(|(_, tag)| tag.is_one_of(self.name)).find(|(_, tag)| {
                open += if tag.is_end { -1 } else { i32::from(!tag.text.ends_with("/>")) };
                open == 0
            })
        };
        end.map_or((after, "", ""), |(at, tag)| (&after[..at], tag.text, &after[at + tag.text.len()..]))
    }

    fn is_one_of(&self, names: &str) -> bool {
        names.split(' ').any(|name| name.eq_ignore_ascii_case(self.name))
    }
}
