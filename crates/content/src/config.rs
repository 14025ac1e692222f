//! `config.json` and `dirconfig.json`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::diagnostic::line_after;
use crate::{Diagnostic, Handler, read_text};

pub(crate) type Object = Map<String, Value>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Exercise,
    /// Only a description; Dodona's type `content`.
    Reading,
}

/// An exercise's configuration, merged with that of the folders above it.
#[derive(Debug, Clone)]
pub struct Config {
    pub kind: Kind,
    /// By two-letter language code.
    pub names: BTreeMap<String, String>,
    /// In lower case.
    pub programming_language: Option<String>,
    pub labels: Vec<String>,
    /// Dodona's mark that follows an exercise when it moves. It may be missing or repeated.
    pub token: Option<String>,
    pub evaluation: Evaluation,
    pub(crate) merged: Object,
}

#[derive(Debug, Clone)]
pub struct Evaluation {
    pub handler: Handler,
    pub time_limit: Option<Duration>,
    /// In bytes.
    pub memory_limit: Option<u64>,
    pub network_enabled: bool,
    /// The whole `evaluation` object.
    pub raw: Map<String, Value>,
}

impl Config {
    /// The programming language in the teacher's own letter case.
    pub fn written_language(&self) -> Option<&str> {
        self.merged.get("programming_language")?.as_str()
    }

    pub(crate) fn new(merged: Object, infer: impl FnOnce(&Object, Option<&str>) -> Handler) -> Self {
        let text =
            |path: &[&str]| lookup(&merged, path)?.as_str().map(str::trim).filter(|text| !text.is_empty());
        let raw = merged.get("evaluation").and_then(Value::as_object).cloned().unwrap_or_default();
        let programming_language = text(&["programming_language"]).map(str::to_lowercase);
        let names = lookup(&merged, &["description", "names"]).and_then(Value::as_object);
        let mut labels = Vec::new();
        for label in merged.get("labels").and_then(Value::as_array).into_iter().flatten() {
            labels.push(label.as_str().map_or_else(|| label.to_string(), str::to_lowercase));
        }
        labels.sort();
        labels.dedup();
        Self {
            kind: match text(&["type"]).map(str::to_lowercase).as_deref() {
                Some("content" | "contentpage") => Kind::Reading,
                _ => Kind::Exercise,
            },
            names: (names.into_iter().flat_map(Object::keys))
                .filter_map(|code| Some((code.clone(), text(&["description", "names", code])?.into())))
                .collect(),
            labels,
            token: text(&["internals", "token"]).map(Into::into),
            evaluation: Evaluation {
                handler: text(&["evaluation", "handler"])
                    .map_or_else(|| infer(&raw, programming_language.as_deref()), Handler::named),
                time_limit: raw.get("time_limit").and_then(Value::as_f64).map(Duration::from_secs_f64),
                memory_limit: raw.get("memory_limit").and_then(Value::as_f64).map(|bytes| bytes as u64),
                network_enabled: raw.get("network_enabled").and_then(Value::as_bool).unwrap_or(false),
                raw,
            },
            programming_language,
            merged,
        }
    }
}

type Rule = (&'static [&'static str], fn(&Value) -> bool, &'static str);

/// Other keys belong to some judge, and are passed on unread.
const RULES: &[Rule] = &[
    (&["type"], Value::is_string, "text"),
    (&["programming_language"], Value::is_string, "text"),
    (&["labels"], Value::is_array, "a list"),
    (&["description"], Value::is_object, "an object"),
    (&["description", "names"], Value::is_object, "an object such as {\"en\": \"Name\"}"),
    (&["evaluation"], Value::is_object, "an object"),
    (&["evaluation", "handler"], Value::is_string, "text"),
    (&["evaluation", "image"], Value::is_string, "text"),
    (&["evaluation", "network_enabled"], Value::is_boolean, "true or false"),
    (&["evaluation", "time_limit"], |value| within(value, 86_400.0), "a number of seconds, at most a day"),
    (&["evaluation", "memory_limit"], |value| within(value, 1e12), "a number of bytes, at most 1 TB"),
];

fn within(value: &Value, most: f64) -> bool {
    value.as_f64().is_some_and(|number| number > 0.0 && number <= most)
}

fn lookup<'a>(object: &'a Object, path: &[&str]) -> Option<&'a Value> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(object.get(*first)?, |value, key| value.get(key))
}

fn parse(file: &Path, text: &str) -> Result<Object, Diagnostic> {
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_comments(text))).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Diagnostic::new(file, format!("invalid JSON: {cause}")).at(error.line().max(1))
    })
}

/// Ruby's JSON parser, and so Dodona, allows comments. The lines keep their numbers.
fn without_comments(text: &str) -> Cow<'_, str> {
    static STRING_OR_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)("(?:\\.|[^"\\])*"?)|//[^\n]*|/\*.*?(?:\*/|$)"#).expect("the pattern is fixed")
    });
    STRING_OR_COMMENT.replace_all(text, |found: &Captures| match found.get(1) {
        Some(string) => string.as_str().into(),
        None => format!(" {}", "\n".repeat(found[0].matches('\n').count())),
    })
}

/// Reads a judge's `config.json`, whose keys are those of an exercise's `evaluation`. It may be missing.
pub fn read_judge_config(folder: &Path) -> Result<Map<String, Value>, Diagnostic> {
    let file = folder.join("config.json");
    if file.exists() { read_within(&file, &["evaluation"]) } else { Ok(Object::new()) }
}

/// Checked file by file, because after merging nobody knows where a value came from.
pub(crate) fn read_checked(file: &Path) -> Result<Object, Diagnostic> {
    read_within(file, &[])
}

fn read_within(file: &Path, section: &[&str]) -> Result<Object, Diagnostic> {
    let text = read_text(file)?;
    let object = parse(file, &text)?;
    for (path, fits, expected) in RULES {
        let Some(path) = path.strip_prefix(section) else { continue };
        if let Some(value) = lookup(&object, path).filter(|value| !value.is_null() && !fits(value)) {
            let offset =
                (path.iter()).try_fold(0, |from, key| Some(from + text[from..].find(&format!("\"{key}\""))?));
            let message = format!("{} must be {expected}, not {value}", path.join("."));
            let line = offset.map(|offset| line_after(&text.as_bytes()[..offset]));
            return Err(Diagnostic { file: file.into(), line, message });
        }
    }
    Ok(object)
}

/// As Dodona merges: objects key by key, labels joined, anything else replaced.
pub fn merge(base: &mut Map<String, Value>, over: Map<String, Value>) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Object(base)), Value::Object(over)) => merge(base, over),
            (Some(Value::Array(base)), Value::Array(over)) if key == "labels" => base.extend(over),
            (_, value) => {
                base.insert(key, value);
            }
        }
    }
}
