//! An exercise's `.in` and `.out` files, read once per exercise version.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use selloi_content::{Diagnostic, Exercise, read_text};
use selloi_sandbox::File;
use selloi_suite::{Fault, output_text};

use super::blocks::{self, Block};
use super::examples::{Example, Examples, FileTag};
use super::settings::{self, Settings};
use super::text::Cursor;
use super::translate::{Translation, UNTRANSLATED};
use crate::tested::plan::Setting;

/// Of unknown settings, in one file.
const MAX_WARNINGS: usize = 3;

pub struct Plan {
    pub setting: Setting,
    pub(super) files: Vec<TestFile>,
}

/// One pair of files, and one tab of the feedback.
pub(super) struct TestFile {
    pub title: String,
    pub settings: Settings,
    pub tests: Tests,
}

pub(super) enum Tests {
    Output(Vec<Block>),
    Doctest(Examples),
}

/// One file of a pair. A missing one is empty.
#[derive(Default)]
struct Source {
    path: Option<PathBuf>,
    text: String,
}

impl Source {
    fn diagnostic(&self, fault: Fault) -> Diagnostic {
        Diagnostic::new(self.path.clone().unwrap_or_default(), fault.message).at(fault.line)
    }
}

impl Plan {
    pub fn read(exercise: &Exercise, warnings: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let setting = Setting { language: Some("python".into()), ..Setting::read(exercise)? };
        let mut pairs: BTreeMap<_, [Source; 2]> = BTreeMap::new();
        for file in setting.evaluation.iter().filter(|file| file.path.parent() == Some(Path::new(""))) {
            let name = file.path.to_string_lossy().to_lowercase();
            let Some((stem, side @ ("in" | "out"))) = name.rsplit_once('.') else { continue };
            let path = exercise.folder.join("evaluation").join(&file.path);
            let pair = pairs.entry((stem.parse().unwrap_or(u64::MAX), stem.to_owned())).or_default();
            pair[usize::from(side == "out")] = Source { text: read_text(&path)?, path: Some(path) };
        }
        let mode = exercise.config.evaluation.raw.get("pythia_judge").and_then(|mode| mode.as_str());
        let is_doctest = match mode.map(str::to_lowercase).as_deref() {
            Some("doctest") => true,
            Some("output") => false,
            None => pairs.values().any(|[input, _]| input.text.lines().any(|line| line.starts_with(">>>"))),
            Some(other) => {
                let cause = format!("`pythia_judge` must be `output` or `doctest`, not `{other}`");
                return Err(Diagnostic::new(exercise.folder.join("config.json"), cause));
            }
        };
        let mut files = Vec::new();
        for ((_, stem), [input, output]) in pairs {
            let read = if is_doctest {
                doctest(&input, &output, &setting, warnings)
            } else {
                blocks(&input, &output)
            };
            let (mut settings, tests) = read?;
            warnings.extend(first_few(&mut settings.unknown).map(|fault| output.diagnostic(fault)));
            match tests {
                Some(tests) => {
                    let title = settings.tab_name.take().unwrap_or_else(|| format!("Test {stem}"));
                    files.push(TestFile { title, settings, tests });
                }
                None => {
                    let cause = format!("`{stem}.in` and `{stem}.out` do not make a test together");
                    warnings.push(Diagnostic::new(input.path.or(output.path).unwrap_or_default(), cause));
                }
            }
        }
        Ok(Self { setting, files })
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }
}

impl TestFile {
    pub fn translator(&self, place: Option<usize>) -> &Translation {
        place.map_or(&UNTRANSLATED, |place| &self.settings.translations[place])
    }
}

/// Output that was left in a doctest's `.out` file would otherwise give a warning for each line.
fn first_few(faults: &mut Vec<Fault>) -> impl Iterator<Item = Fault> {
    let count = faults.len();
    faults.truncate(MAX_WARNINGS);
    if let Some(last) = faults.last_mut().filter(|_| count > MAX_WARNINGS) {
        last.message += &format!(", and {} more below", count - MAX_WARNINGS);
    }
    faults.drain(..)
}

type Read = Result<(Settings, Option<Tests>), Diagnostic>;

fn blocks(input: &Source, output: &Source) -> Read {
    let (expected, settings) = settings::split(&output.text).map_err(|fault| output.diagnostic(fault))?;
    let blocks = blocks::cut(&input.text, expected, &settings)
        .map_err(|(fault, in_output)| if in_output { output } else { input }.diagnostic(fault))?;
    let is_test = output.path.is_some() && !blocks.is_empty();
    Ok((settings, is_test.then_some(Tests::Output(blocks))))
}

fn doctest(input: &Source, output: &Source, setting: &Setting, warnings: &mut Vec<Diagnostic>) -> Read {
    let mut settings = settings::read(Cursor::new(&output.text)).map_err(|fault| output.diagnostic(fault))?;
    let mut faults = Vec::new();
    let mut examples =
        Examples::read(&input.text, &mut settings, &mut faults).map_err(|fault| input.diagnostic(fault))?;
    warnings.extend(faults.into_iter().map(|fault| input.diagnostic(fault)));
    let mut texts = HashMap::new();
    examples.iter_mut().for_each(|example| add_resources(example, setting, &mut texts));
    Ok((settings, (!examples.is_empty()).then_some(Tests::Doctest(examples))))
}

/// Gives an example the files in `evaluation` that it names, since the sandbox cannot see that folder.
/// `texts` has those that were read before, which all examples share.
fn add_resources<'a>(example: &mut Example, setting: &'a Setting, texts: &mut HashMap<&'a Path, Arc<str>>) {
    let mut text =
        |file: &'a File| texts.entry(&file.path).or_insert_with(|| output_text(&file.content).into()).clone();
    for tag in example.files.iter_mut().filter(|tag| tag.content.is_none()) {
        let source = Path::new(tag.src.as_deref().unwrap_or(&tag.name));
        let found = setting.evaluation.iter().find(|file| source.ends_with(&file.path));
        let in_workdir = setting.workdir.iter().any(|file| file.path == source);
        tag.content = found.filter(|_| !in_workdir).map(&mut text);
    }
    for processor in example.processors.iter().filter(|source| source.contains("FileContentChecker")) {
        for file in setting.evaluation.iter().filter(|file| processor.contains(&*file.path.to_string_lossy()))
        {
            let (name, content) = (file.path.to_string_lossy().into(), Some(text(file)));
            example.files.insert(0, FileTag { name, src: Some("memory".into()), href: None, content });
        }
    }
}
