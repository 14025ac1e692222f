//! A suite, whichever format it was written in.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Fault, Result, Statement, TextRules, Value};

/// Something given per programming language, by TESTed's name for it.
pub type ByLanguage<T> = BTreeMap<String, T>;

#[derive(Debug, Clone)]
pub struct Suite {
    /// The name of the submission's module or class.
    pub namespace: String,
    pub tabs: Vec<Tab>,
}

#[derive(Debug, Clone)]
pub struct Tab {
    pub name: String,
    pub hidden: bool,
    pub contexts: Vec<Context>,
}

/// Testcases that share one fresh run of the submission.
#[derive(Debug, Clone, Default)]
pub struct Context {
    pub description: Option<String>,
    pub before: ByLanguage<String>,
    pub after: ByLanguage<String>,
    /// Never empty. Only the first can be a main call, and only the last can expect an exit code.
    pub testcases: Vec<Testcase>,
}

#[derive(Debug, Clone)]
pub struct Testcase {
    pub line: usize,
    pub description: Option<Description>,
    /// The comment that followed the statement.
    pub comment: Option<String>,
    pub input: Input,
    pub stdin: Option<Stdin>,
    pub input_files: Vec<InputFile>,
    pub expects: Expectations,
}

#[derive(Debug, Clone)]
pub struct Description {
    pub text: String,
    pub format: String,
}

#[derive(Debug, Clone)]
pub enum Input {
    Main {
        arguments: Vec<String>,
    },
    Statement(Statement),
    /// Code in each language's own syntax.
    Literal(ByLanguage<String>),
}

#[derive(Debug, Clone)]
pub struct Stdin {
    pub text: String,
    /// The file to show it as.
    pub path: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct InputFile {
    pub path: String,
    /// Without it, the file comes from the exercise's `workdir`.
    pub content: Option<Arc<[u8]>>,
    /// Where the student can download it, relative to the description.
    pub link: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Expectations {
    pub stdout: Channel<ExpectedText>,
    pub stderr: Channel<ExpectedText>,
    pub result: Channel<ExpectedValue>,
    pub exception: Channel<ExpectedException>,
    pub files: Option<ExpectedFiles>,
    pub exit_code: Option<i32>,
}

#[derive(Debug, Clone, Default)]
pub enum Channel<T> {
    #[default]
    Empty,
    Ignored,
    Expects(T),
}

impl<T> Channel<T> {
    pub fn expected(&self) -> Option<&T> {
        match self {
            Channel::Expects(expected) => Some(expected),
            _ => None,
        }
    }
}

#[derive(Debug, Clone)]
pub struct ExpectedText {
    pub text: String,
    pub oracle: TextOracle,
}

#[derive(Debug, Clone)]
pub struct ExpectedFiles {
    /// Each path with its text.
    pub files: Vec<(String, String)>,
    pub oracle: TextOracle,
}

#[derive(Debug, Clone)]
pub enum TextOracle {
    Rules(TextRules),
    Check(CheckFunction),
}

#[derive(Debug, Clone)]
pub enum ExpectedValue {
    Equal(Value),
    Check(Value, CheckFunction),
    Specific(ByLanguage<SpecificOracle>),
}

#[derive(Debug, Clone)]
pub enum ExpectedException {
    Equal { message: Option<String>, types: ByLanguage<String> },
    Specific(ByLanguage<SpecificOracle>),
}

/// A teacher's Python function that decides on an output, whatever the submission's language.
#[derive(Debug, Clone)]
pub struct CheckFunction {
    pub file: String,
    pub name: String,
    pub arguments: Vec<Value>,
    /// The only languages that it can judge; empty for all.
    pub languages: Vec<String>,
}

/// A teacher's function in the submission's own language, which runs in the submission's process.
#[derive(Debug, Clone)]
pub struct SpecificOracle {
    pub file: String,
    pub name: String,
    /// Source code, passed after the actual value.
    pub arguments: Vec<String>,
}

impl Suite {
    pub fn contexts(&self) -> impl Iterator<Item = &Context> {
        self.tabs.iter().flat_map(|tab| &tab.contexts)
    }

    pub fn testcases(&self) -> impl Iterator<Item = &Testcase> {
        self.contexts().flat_map(|context| &context.testcases)
    }
}

impl Context {
    /// The context, if it keeps the rules that both formats share.
    pub(crate) fn checked(self, line: usize) -> Result<Self> {
        let fault = |line, message: &str| Err(Fault { line, message: message.into() });
        let Some(last) = self.testcases.len().checked_sub(1) else {
            return fault(line, "a context needs at least one testcase");
        };
        let mut files = BTreeMap::new();
        for (index, testcase) in self.testcases.iter().enumerate() {
            if index > 0 && testcase.is_main() {
                return fault(testcase.line, "only the first testcase of a context can run the main program");
            }
            if index < last && testcase.expects.exit_code.is_some() {
                return fault(testcase.line, "only the last testcase of a context can have an exit code");
            }
            for file in &testcase.input_files {
                if files.insert(&file.path, &file.content).is_some_and(|other| *other != file.content) {
                    return fault(testcase.line, &format!("`{}` has two contents in one context", file.path));
                }
            }
        }
        Ok(self)
    }
}

impl Testcase {
    pub fn is_main(&self) -> bool {
        matches!(self.input, Input::Main { .. })
    }

    pub fn check_functions(&self) -> impl Iterator<Item = &CheckFunction> {
        let Expectations { stdout, stderr, files, result, .. } = &self.expects;
        let streams = [stdout, stderr].into_iter().filter_map(|stream| Some(&stream.expected()?.oracle));
        let on_text =
            streams.chain(files.iter().map(|files| &files.oracle)).filter_map(|oracle| match oracle {
                TextOracle::Check(function) => Some(function),
                TextOracle::Rules(_) => None,
            });
        on_text.chain(match result.expected() {
            Some(ExpectedValue::Check(_, function)) => Some(function),
            _ => None,
        })
    }

    /// Whether the language-specific parts of this testcase, if any, are given for a language.
    pub fn is_written_for(&self, language: &str) -> bool {
        let input = match &self.input {
            Input::Literal(code) => code.contains_key(language),
            _ => true,
        };
        let result = match self.expects.result.expected() {
            Some(ExpectedValue::Specific(oracles)) => oracles.contains_key(language),
            _ => true,
        };
        let exception = match self.expects.exception.expected() {
            Some(ExpectedException::Specific(oracles)) => oracles.contains_key(language),
            Some(ExpectedException::Equal { types, .. }) => types.is_empty() || types.contains_key(language),
            None => true,
        };
        let allows = |f: &CheckFunction| f.languages.is_empty() || f.languages.iter().any(|l| l == language);
        input && result && exception && self.check_functions().all(allows)
    }
}
