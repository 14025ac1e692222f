//! Attribute lists: `{: .callout #id width="40%"}`.

use std::sync::LazyLock;

use regex::Regex;

use super::html::{Tag, escape, pattern};

/// A whole list. Its one group is what stands between the braces. It cannot hold the start of another,
/// or each of many lists that never end would be searched to the end of the text.
pub const LIST: &str = r"\{:((?:\\\}|[^:/{}])(?:\\\}|[^{}]|\{[^:{}])*)\}";

static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"([\w-]+)=(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)')|([.#])([A-Za-z_-][\w:-]*)"#)
});
static ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"&amp;(#?\w+;)"));

#[derive(Clone, Default)]
pub struct Attributes {
    classes: Vec<String>,
    others: Vec<(String, String)>,
}

impl Attributes {
    pub fn parse(list: &str) -> Self {
        let mut attributes = Self::default();
        for item in ITEM.captures_iter(list) {
            let group = |number| item.get(number).map(|group| group.as_str());
            let name = group(1).unwrap_or(if group(4) == Some("#") { "id" } else { "class" });
            let value = group(2).or(group(3)).or(group(5)).unwrap_or_default();
            attributes.set(name, &value.replace("\\}", "}").replace("\\\"", "\"").replace("\\'", "'"));
        }
        attributes
    }

    pub fn set(&mut self, name: &str, value: &str) {
        let value = ENTITY.replace_all(&escape(value), "&$1").into_owned();
        if name == "class" {
            self.classes.push(value);
        } else {
            self.others.push((name.into(), value));
        }
    }

    pub fn extend(&mut self, more: &Self) {
        self.classes.extend_from_slice(&more.classes);
        self.others.extend_from_slice(&more.others);
    }

    /// Adds them to the first tag of some HTML.
    pub fn add_to(&self, html: &str) -> String {
        let html = html.trim_start();
        let Some(tag) = Tag::leading(html) else { return html.into() };
        let name_ends = tag.text.find([' ', '\t', '\n', '/', '>']).unwrap_or_default();
        let (name, mut own) = (&html[..name_ends], tag.text[name_ends..].to_owned());
        // Of two equal attributes, a browser takes the first.
        let mut added: String =
            self.others.iter().rev().map(|(name, value)| format!(" {name}=\"{value}\"")).collect();
        if !self.classes.is_empty() {
            let classes = self.classes.join(" ");
            if own.contains(" class=\"") {
                own = own.replacen(" class=\"", &format!(" class=\"{classes} "), 1);
            } else {
                added.push_str(&format!(" class=\"{classes}\""));
            }
        }
        format!("{name}{added}{own}{}", &html[tag.text.len()..])
    }
}
