use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

/// `evaluation.options` in an exercise's configuration.
#[derive(Debug, Clone, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Whether tabs are compiled one by one when they do not compile together.
    pub allow_fallback: bool,
    pub compiler_optimizations: bool,
    /// Whether time is counted as if the contexts ran side by side.
    pub parallel: bool,
    linter: bool,
    language: BTreeMap<String, Map<String, Value>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            allow_fallback: true,
            compiler_optimizations: false,
            parallel: false,
            linter: true,
            language: BTreeMap::new(),
        }
    }
}

impl Options {
    /// An option that the exercise sets for one language.
    pub fn of(&self, language: &str, key: &str) -> Option<&Value> {
        self.language.get(language)?.get(key)
    }

    pub fn lints(&self, language: &str) -> bool {
        self.of(language, "linter").and_then(Value::as_bool).unwrap_or(self.linter)
    }
}
