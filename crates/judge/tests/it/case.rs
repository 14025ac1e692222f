//! An exercise with a submission and the verdict that it must get.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use selloi_content::Exercise;
use selloi_feedback::{Feedback, Locale, Permission, Status};
use selloi_judge::{Engine, Prepared, Settings, Submission, broken, prepare};
use serde::Deserialize;
use serde_json::{Map, Value, json};

pub static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::start(Settings { warm: 1, ..Settings::default() }).unwrap());

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    pub name: String,
    /// Where the verdict differs from TESTed's, why.
    pub note: String,
    pub language: String,
    pub locale: Locale,
    pub evaluation: Map<String, Value>,
    pub files: BTreeMap<String, String>,
    pub submission: String,
    /// Another submission, which must be accepted.
    pub right: Option<String>,
    /// A regular expression.
    pub status: String,
    /// A regular expression for a 1 or 0 per testcase.
    pub testcases: Option<String>,
    pub contexts: Option<usize>,
    /// Texts that a student must see in the feedback, and must not.
    pub shows: Vec<String>,
    pub hides: Vec<String>,
    /// Texts in the annotations, which waits for the linter.
    pub notes: Vec<String>,
}

impl Case {
    /// The cases in the files of `tests/cases` whose names start with `prefix`.
    pub fn load(prefix: &str) -> Vec<Case> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
        let files = folder.read_dir().unwrap().map(Result::unwrap);
        let chosen = files.filter(|file| file.file_name().to_string_lossy().starts_with(prefix));
        chosen.flat_map(|file| Self::parse(&std::fs::read_to_string(file.path()).unwrap())).collect()
    }

    pub fn parse(text: &str) -> Vec<Case> {
        toml::from_str::<BTreeMap<String, Vec<Case>>>(text).unwrap().remove("case").unwrap()
    }

    /// A case with a YAML suite.
    pub fn new(language: &str, suite: &str, submission: &str) -> Case {
        let files = [("evaluation/suite.yaml".into(), suite.into())].into();
        Case { language: language.into(), files, submission: submission.into(), ..Case::default() }
    }

    pub fn prepare(&self) -> Result<Prepared, selloi_content::Diagnostic> {
        let folder = tempfile::tempdir().unwrap();
        let mut evaluation = json!({"handler": "tested", "test_suite": "suite.yaml"});
        evaluation.as_object_mut().unwrap().extend(self.evaluation.clone());
        let config = json!({"programming_language": self.language, "evaluation": evaluation}).to_string();
        for (name, content) in self.files.iter().chain([(&"config.json".into(), &config)]) {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, content).unwrap();
        }
        prepare(&Exercise::open(folder.path())?)
    }

    pub fn judge(&self) -> Feedback {
        let prepared = match self.prepare() {
            Ok(prepared) => prepared,
            Err(diagnostic) => return broken(&diagnostic, self.locale),
        };
        let submission =
            Submission { code: self.submission.clone(), locale: self.locale, ..Submission::default() };
        let mut judged = ENGINE.judge(&prepared, &submission, &mut |_| {});
        if let Some(late) = judged.late_notes.filter(|_| !self.notes.is_empty()) {
            judged.feedback.annotations.extend(late.wait());
        }
        judged.feedback
    }

    /// How the verdict differs from the expected one, if it does.
    pub fn difference(&self) -> Option<String> {
        let feedback = self.judge();
        let matches =
            |pattern: &str, text: &str| Regex::new(&format!("^(?:{pattern})$")).unwrap().is_match(text);
        let marks: String =
            feedback.testcases().map(|testcase| if testcase.accepted { '1' } else { '0' }).collect();
        let seen = texts(&json!(feedback.clone().visible_to(Permission::Student)));
        let noted = texts(&json!(feedback.annotations));
        let right = matches(&self.status, feedback.status.as_str())
            && feedback.accepted == (feedback.status == Status::Correct)
            && self.testcases.as_ref().is_none_or(|pattern| matches(pattern, &marks))
            && self
                .contexts
                .is_none_or(|n| n == feedback.tabs.iter().map(|tab| tab.contexts.len()).sum::<usize>())
            && self.shows.iter().all(|text| seen.contains(text))
            && !self.hides.iter().any(|text| seen.contains(text))
            && self.notes.iter().all(|text| noted.contains(text));
        let whole = json!(feedback).to_string();
        let start = &whole[..whole.floor_char_boundary(2500)];
        (!right).then(|| {
            format!(
                "{} ({}): got {} {marks}\n{}\n{start}",
                self.name, self.language, feedback.status, self.note
            )
        })
    }
}

/// Fails with every case whose verdict differs.
pub fn assert_all(cases: impl IntoIterator<Item = Case>) {
    let with_right = |case: Case| {
        let Case { name, language, evaluation, files, right, .. } = case.clone();
        let status = "correct".into();
        let right = right.map(|submission| Case {
            name,
            language,
            evaluation,
            files,
            submission,
            status,
            ..Case::default()
        });
        right.into_iter().chain([case])
    };
    let cases: Vec<_> = cases.into_iter().flat_map(with_right).collect();
    assert!(!cases.is_empty(), "there are no such cases");
    let differences: Vec<_> = cases.iter().filter_map(Case::difference).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}

/// A property test that tries the same inputs in every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

fn texts(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(texts).collect(),
        Value::Object(fields) => fields.values().map(texts).collect(),
        _ => String::new(),
    }
}
