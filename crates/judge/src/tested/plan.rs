//! A suite with its exercise's files and options, read once per exercise version.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::OnceLock;

use selloi_content::{Diagnostic, Exercise, read_text};
use selloi_sandbox::File;
use selloi_suite::{Context, Needs, Resources, Suite};

use super::Options;
use super::language::Language;
use super::languages::{self, LANGUAGES};
use super::script::Script;
use crate::prepared::files;
use crate::site::fits;
use crate::{Error, Result};

/// A little less than a sandbox's scratch space.
const MAX_WORKDIR_BYTES: u64 = 120 << 20;
const MAX_WORKDIR_FILES: usize = 16_000;

/// What an exercise gives any run of a submission, whatever the tests.
pub struct Setting {
    pub language: Option<String>,
    pub namespace: String,
    pub options: Options,
    pub workdir: Vec<File>,
    /// The `evaluation` folder. It never goes into the student's sandbox as a whole.
    pub evaluation: Vec<File>,
}

pub struct Plan {
    pub setting: Setting,
    pub suite: Suite,
    /// The working folder of each run of contexts that share one.
    pub folders: Vec<Vec<File>>,
    /// For each context, its place in `folders`.
    pub folder_of: Vec<usize>,
    needs: Needs,
    scripts: HashMap<&'static str, OnceLock<Result<Script, String>>>,
}

impl Setting {
    pub fn read(exercise: &Exercise) -> Result<Self, Diagnostic> {
        let options = exercise.config.evaluation.raw.get("options").filter(|options| !options.is_null());
        let options = options.map(|options| serde_json::from_value(options.clone())).transpose();
        let fault =
            |error| Diagnostic::new(exercise.folder.join("config.json"), format!("in `options`: {error}"));
        let workdir = files(exercise, "workdir")?;
        if !fits(&workdir, MAX_WORKDIR_BYTES, MAX_WORKDIR_FILES) {
            let most = format!("{} MiB or {MAX_WORKDIR_FILES} files and folders", MAX_WORKDIR_BYTES >> 20);
            let cause = format!("this folder holds more than {most}, which leaves a program no room");
            return Err(Diagnostic::new(exercise.folder.join("workdir"), cause));
        }
        Ok(Self {
            language: exercise.config.programming_language.clone(),
            namespace: "submission".into(),
            options: options.map_err(fault)?.unwrap_or_default(),
            workdir,
            evaluation: files(exercise, "evaluation")?,
        })
    }

    /// A file in the `evaluation` folder.
    pub fn resource(&self, path: impl AsRef<Path>) -> Option<&File> {
        self.evaluation.iter().find(|file| file.path == path.as_ref())
    }

    /// The language that the code's first line, the hand-in or the exercise names, in that order,
    /// and the code with such a first line blanked.
    pub fn language_of<'a>(
        &self,
        code: &'a str,
        chosen: Option<&str>,
    ) -> Result<(&'static Language, &'a str)> {
        let first = code.lines().next().unwrap_or_default();
        if let Some(language) = first.strip_prefix("#!tested").and_then(|name| languages::named(name.trim()))
        {
            return Ok((language, &code[first.len()..]));
        }
        let name = chosen.or(self.language.as_deref()).unwrap_or(languages::python::PYTHON.name);
        let unknown = || Error::Unsupported(format!("there is no language named `{name}`"));
        Ok((languages::named(name).ok_or_else(unknown)?, code))
    }
}

impl Plan {
    pub fn read(exercise: &Exercise, warnings: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let mut setting = Setting::read(exercise)?;
        let raw = &exercise.config.evaluation.raw;
        let named =
            ["test_suite", "plan_name", "testplan"].into_iter().find_map(|key| raw.get(key)?.as_str());
        let name = Path::new(named.unwrap_or("plan.json").trim_start_matches("./"));
        let path = exercise.folder.join("evaluation").join(name);
        if setting.resource(name).is_none() {
            return Err(Diagnostic::new(
                path,
                "the test suite is missing: check `test_suite` in config.json",
            ));
        }
        let is_yaml =
            name.extension().is_some_and(|end| ["yaml", "yml"].iter().any(|y| end.eq_ignore_ascii_case(y)));
        let parse = if is_yaml { Suite::from_yaml } else { Suite::from_json };
        let resources: HashMap<_, _> =
            setting.evaluation.iter().map(|file| (&*file.path, &file.content)).collect();
        let suite =
            parse(&read_text(&path)?, Resources(&|path| resources.get(path).map(|&content| content.clone())))
                .map_err(|fault| Diagnostic::new(&path, fault.message).at(fault.line))?;
        setting.namespace.clone_from(&suite.namespace);

        let (folders, folder_of) = folders(&suite, &setting.workdir);
        let scripts = LANGUAGES.iter().map(|language| (language.name, OnceLock::new())).collect();
        let plan = Self { needs: Needs::of(&suite), setting, suite, folders, folder_of, scripts };
        warnings
            .extend(plan.warnings().map(|cause| Diagnostic::new(exercise.folder.join("config.json"), cause)));
        Ok(plan)
    }

    pub fn is_empty(&self) -> bool {
        self.suite.tabs.is_empty()
    }

    /// Any language that can express the suite, unless the exercise names one.
    pub fn languages(&self) -> Vec<&'static str> {
        match self.setting.language.as_deref().and_then(languages::named) {
            Some(language) => vec![language.name],
            None => {
                let fitting =
                    LANGUAGES.iter().filter(|language| language.obstacle(&self.suite, &self.needs).is_none());
                let mut fitting: Vec<_> = fitting.collect();
                // A language with two names is offered once.
                fitting.dedup_by_key(|language| language.extensions);
                fitting.iter().map(|language| language.name).collect()
            }
        }
    }

    /// The suite in a language's syntax, written when it is first needed.
    pub fn script(&self, language: &'static Language) -> Result<&Script> {
        let script =
            self.scripts[language.name].get_or_init(|| match language.obstacle(&self.suite, &self.needs) {
                Some(obstacle) => Err(obstacle),
                None => Script::write(&self.suite, language, &self.setting),
            });
        script.as_ref().map_err(|cause| Error::Unsupported(cause.clone()))
    }

    fn warnings(&self) -> impl Iterator<Item = String> {
        let own = self.setting.language.as_deref().and_then(languages::named);
        let ignored = LANGUAGES.iter().flat_map(|language| {
            let set = language
                .ignored_options
                .iter()
                .filter(|key| self.setting.options.of(language.name, key).is_some());
            set.map(|key| format!("`{key}` has no equivalent in Selloi's linter for {}", language.title))
        });
        own.and_then(|language| language.obstacle(&self.suite, &self.needs)).into_iter().chain(ignored)
    }
}

/// Contexts share a working folder as they do under TESTed: until one has stdin, needs other
/// content in an input file or writes an output file again, or one has checked an exit code.
fn folders(suite: &Suite, workdir: &[File]) -> (Vec<Vec<File>>, Vec<usize>) {
    let (mut folders, mut folder_of) = (Vec::<Vec<File>>::new(), Vec::new());
    let (mut inputs, mut outputs) = (BTreeMap::new(), BTreeSet::new());
    let mut previous: Option<&Context> = None;
    for context in suite.contexts() {
        let reads = || context.testcases.iter().flat_map(|testcase| &testcase.input_files);
        let expected = context.testcases.iter().filter_map(|testcase| testcase.expects.files.as_ref());
        let writes: Vec<_> = expected.flat_map(|expected| &expected.files).map(|(path, _)| path).collect();
        let first = &context.testcases[0];
        if previous
            .is_none_or(|previous| previous.testcases.iter().any(|case| case.expects.exit_code.is_some()))
            || (first.is_main() && first.stdin.is_some())
            || reads().any(|file| inputs.get(&file.path).is_some_and(|content| *content != &file.content))
            || writes.iter().any(|path| outputs.contains(path))
        {
            folders.push(workdir.to_vec());
            (inputs, outputs) = Default::default();
        }
        let place = folders.len() - 1;
        for file in reads() {
            if let (None, Some(content)) = (inputs.insert(&file.path, &file.content), &file.content) {
                folders[place].retain(|other| other.path != Path::new(&file.path));
                folders[place].push(File {
                    path: (&file.path).into(),
                    content: content.clone(),
                    executable: false,
                });
            }
        }
        outputs.extend(writes);
        folder_of.push(place);
        previous = Some(context);
    }
    (folders, folder_of)
}
