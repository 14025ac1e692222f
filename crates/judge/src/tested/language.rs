//! What a language supplies to the core. `docs/languages.md` walks through it.

use std::any::Any;
use std::sync::Arc;

use selloi_sandbox::{Breach, File};
use selloi_suite::{Construct, Kind, Needs, Suite};

use super::plan::Setting;
use super::script::{Script, ScriptedContext};
use super::syntax::{Naming, Syntax};
use crate::Result;
use crate::lint::Lint;
use crate::runner::{Problem, Runner};
use crate::site::Site;

pub struct Language {
    /// TESTed's name for it.
    pub name: &'static str,
    pub title: &'static str,
    /// The first is that of the submission's file.
    pub extensions: &'static [&'static str],
    pub toolchains: &'static [selloi_toolchain::Spec],
    pub naming: Naming,
    pub syntax: &'static dyn Syntax,
    pub lacks: &'static [Construct],
    pub support: fn(Kind) -> Support,
    /// Whether a member of a set or a key of a map (the first kind) may be or hold the second kind.
    pub allows_key: fn(Kind, Kind) -> bool,
    /// Linter options of TESTed's that have no equivalent here. The teacher is warned of them.
    pub ignored_options: &'static [&'static str],
    /// Installs and builds what is missing. Called once, when the language is first used.
    pub start: fn(&Arc<Site>) -> Result<Arc<dyn Runtime>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Support {
    /// A result must have exactly this kind.
    Exact,
    /// A result may have any kind with the same basic kind.
    Reduced,
    /// As `Reduced`, and an integer will do too: the language has one type for both.
    WithIntegers,
    Missing,
}

/// A language's warm state: its pools, compile servers and linter.
pub trait Runtime: Any + Send + Sync {
    /// Compiles the submission with the job's contexts, and gives a harness that can run them.
    fn load(&self, job: &Job) -> Result<Loaded>;

    fn lint(&self, job: &Job) -> Option<Lint>;

    /// Starts, in the background, what the next submission will need.
    fn refill(&self);
}

pub struct Job<'a> {
    pub code: &'a str,
    pub setting: &'a Setting,
    pub script: &'a Script,
    /// All of the script's, or one tab's when they did not compile together.
    pub contexts: &'a [ScriptedContext],
}

impl Job<'_> {
    /// The file in `evaluation` that one of the language's options names, under the name `path`.
    pub fn option_file(&self, option: &str, path: &str) -> Option<File> {
        let name = self.setting.options.of(self.script.language.name, option)?.as_str()?;
        Some(File { path: path.into(), ..self.setting.resource(name.trim_start_matches("./"))?.clone() })
    }
}

pub enum Loaded {
    Ready {
        runner: Box<Runner>,
        warnings: Vec<Problem>,
    },
    /// The submission does not compile.
    Rejected(Vec<Problem>),
    /// The submission compiles, but not with the code of these contexts.
    Mismatch(Vec<Problem>),
    /// The compiler ran into one of its own limits.
    Exhausted(Breach),
}

impl Language {
    pub fn same_kind(&self, expected: Kind, actual: Kind) -> bool {
        let reduced = expected == expected.basic() || (self.support)(expected) != Support::Exact;
        let whole = actual == Kind::Integer && (self.support)(expected) == Support::WithIntegers;
        expected == actual || whole || (reduced && expected.basic() == actual.basic())
    }

    /// Why a suite cannot be run in this language, if it cannot.
    pub fn obstacle(&self, suite: &Suite, needs: &Needs) -> Option<String> {
        let cause = if let Some(construct) = self.lacks.iter().find(|lack| needs.constructs.contains(lack)) {
            format!("it uses {}", construct_name(*construct))
        } else if let Some(kind) = needs.kinds.iter().find(|kind| (self.support)(**kind) == Support::Missing)
        {
            format!("it uses the type `{kind}`")
        } else if let Some((outer, key)) =
            needs.keys.iter().find(|(outer, key)| !(self.allows_key)(*outer, *key))
        {
            format!("it uses a `{key}` as a member or key of a `{outer}`")
        } else {
            let testcase = suite.testcases().find(|testcase| !testcase.is_written_for(self.name))?;
            format!("the testcase on line {} is written for other languages", testcase.line)
        };
        Some(format!("the suite cannot be expressed in {}: {cause}", self.title))
    }
}

fn construct_name(construct: Construct) -> &'static str {
    match construct {
        Construct::Objects => "objects",
        Construct::Exceptions => "exceptions",
        Construct::Assignments => "assignments",
        Construct::GlobalVariables => "global variables",
        Construct::NamedArguments => "named arguments",
        Construct::DefaultParameters => "one function with different numbers of arguments",
        Construct::MixedArguments => "different types for one parameter",
        Construct::MixedCollections => "different types in one collection",
    }
}
