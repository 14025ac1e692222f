//! Which judge an exercise is for.

use std::fmt;
use std::path::Path;

use crate::config::Object;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Handler {
    Tested,
    /// Dodona's Python judge, with its `N.in` and `N.out` files.
    Python,
    /// A judge from a repository of its own, by its name in lower case.
    External(String),
}

impl Handler {
    pub fn named(name: &str) -> Self {
        match name.trim().to_lowercase().as_str() {
            "tested" => Self::Tested,
            "python" | "pythia" => Self::Python,
            "java12" | "java21" => Self::External("java".into()),
            other => Self::External(other.into()),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Tested => "tested",
            Self::Python => "python",
            Self::External(name) => name,
        }
    }

    /// Dodona keeps a default judge per repository in its database, so many exercises name none.
    ///
    /// Files count for more than keys, since keys for another judge are often inherited.
    pub(crate) fn infer(folder: &Path, evaluation: &Object, language: Option<&str>) -> Self {
        let tests = folder.join("evaluation");
        let named_suite =
            ["test_suite", "plan_name", "testplan"].iter().find_map(|key| evaluation.get(*key)?.as_str());
        let suite = Path::new(named_suite.unwrap_or("plan.json"));
        if suite.is_relative() && !suite.iter().any(|part| part == "..") && tests.join(suite).is_file() {
            return Self::Tested;
        }
        let extensions: Vec<_> = (tests.read_dir().into_iter().flatten().flatten())
            .filter_map(|entry| Some(entry.path().extension()?.to_str()?.to_lowercase()))
            .collect();
        let by_extension = [
            ("in", "python"),
            ("yaml", "tested"),
            ("yml", "tested"),
            ("tson", "tested"),
            ("r", "r"),
            ("sql", "sql"),
            ("java", "java"),
            ("html", "html"),
        ];
        if let Some((_, name)) =
            by_extension.iter().find(|(known, _)| extensions.iter().any(|it| it == known))
        {
            return Self::named(name);
        }
        match language {
            _ if named_suite.is_some() => Self::Tested,
            _ if evaluation.contains_key("pythia_judge") => Self::Python,
            Some(name @ ("python" | "r" | "sql" | "html")) => Self::named(name),
            _ => Self::Tested,
        }
    }
}

impl fmt::Display for Handler {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}
