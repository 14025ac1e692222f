//! YAML and JSON as one tree that remembers its lines.

mod json;
mod libyaml;
mod scalar;
mod yaml;

use std::rc::Rc;

pub use json::json;
pub use yaml::yaml;

use crate::{ByLanguage, Data, Fault, Result, Value};

const LANGUAGES: [&str; 11] = [
    "bash",
    "c",
    "cpp",
    "csharp",
    "haskell",
    "java",
    "javascript",
    "kotlin",
    "python",
    "runhaskell",
    "typescript",
];

/// Cheap to clone, which is all that an alias does.
#[derive(Debug, Clone)]
pub struct Node {
    pub line: usize,
    /// A local tag, without its `!`.
    pub tag: Option<Rc<str>>,
    pub body: Body,
}

#[derive(Debug, Clone)]
pub enum Body {
    Scalar(Rc<Scalar>),
    List(Rc<[Node]>),
    Map(Rc<[(Node, Node)]>),
}

#[derive(Debug)]
pub struct Scalar {
    pub written: String,
    pub value: Value,
}

impl Node {
    fn scalar(line: usize, written: impl Into<String>, value: Value) -> Node {
        Node { line, tag: None, body: Body::Scalar(Rc::new(Scalar { written: written.into(), value })) }
    }

    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { line: self.line, message: message.into() }
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tag.as_deref() == Some(tag)
    }

    pub fn data(&self) -> Option<&Data> {
        match &self.body {
            Body::Scalar(scalar) => Some(&scalar.value.data),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        self.tag.is_none() && self.data() == Some(&Data::Nothing)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.body, Body::Map(_))
    }

    /// A scalar as it was written, so that `007` stays `007`.
    pub fn text(&self) -> Result<&str> {
        match &self.body {
            Body::Scalar(scalar) => Ok(&scalar.written),
            _ => Err(self.fault("expected text")),
        }
    }

    pub fn string(&self) -> Result<String> {
        self.text().map(str::to_owned)
    }

    pub fn boolean(&self) -> Result<bool> {
        match self.data() {
            Some(Data::Boolean(flag)) => Ok(*flag),
            _ => Err(self.fault("expected true or false")),
        }
    }

    pub fn integer(&self) -> Result<i32> {
        match self.data() {
            Some(Data::Integer(digits)) => digits.parse().map_err(|_| self.fault("the number is too large")),
            _ => Err(self.fault("expected a whole number")),
        }
    }

    pub fn list(&self) -> Result<&[Node]> {
        match &self.body {
            Body::List(items) => Ok(items),
            _ => Err(self.fault("expected a list")),
        }
    }

    pub fn pairs(&self) -> Result<&[(Node, Node)]> {
        match &self.body {
            Body::Map(pairs) => Ok(pairs),
            _ => Err(self.fault("expected keys with values")),
        }
    }

    /// The value of a key, unless that is missing or null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let pairs = self.pairs().ok()?;
        let (_, value) = pairs.iter().rev().find(|(name, _)| name.text().is_ok_and(|name| name == key))?;
        (!value.is_null()).then_some(value)
    }

    /// The value under the first of several spellings.
    pub fn any(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().find_map(|key| self.get(key))
    }

    pub fn need(&self, key: &str) -> Result<&Node> {
        self.need_any(&[key])
    }

    pub fn need_any(&self, keys: &[&str]) -> Result<&Node> {
        self.pairs()?;
        self.any(keys).ok_or_else(|| self.fault(format!("`{}` is missing", keys.join("` or `"))))
    }

    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Reads each item of the list under a key, if there is one.
    pub fn each<T>(&self, key: &str, read: impl FnMut(&Node) -> Result<T>) -> Result<Vec<T>> {
        self.get(key).map_or(Ok(&[][..]), Node::list)?.iter().map(read).collect()
    }

    pub fn language(&self) -> Result<String> {
        let name = self.text()?.to_lowercase();
        if !LANGUAGES.contains(&name.as_str()) {
            return Err(self.fault(format!("unknown language `{name}`: use one of {}", LANGUAGES.join(", "))));
        }
        Ok(name)
    }

    pub fn by_language<T>(&self, mut read: impl FnMut(&Node) -> Result<T>) -> Result<ByLanguage<T>> {
        self.pairs()?.iter().map(|(language, node)| Ok((language.language()?, read(node)?))).collect()
    }
}
