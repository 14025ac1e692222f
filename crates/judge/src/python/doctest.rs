//! The doctest judge: runs a file's statements in one namespace and compares what each gives.

use std::path::Path;

use selloi_feedback::{Command, Message, Status};
use selloi_suite::{Data, Kind, Value, same_value};

use super::examples::{Channels, Test};
use super::settings::Settings;
use super::translate::Translation;
use super::{Finding, Halt, Run};
use crate::Result;
use crate::runner::{End, Reply, Report, Thrown};
use crate::sheet::Compared;
use crate::site::{WORKDIR, file};
use crate::tested::languages::python::{PYTHON, literal};
use crate::tested::syntax::Writer;

/// Floats are equal to two decimals, unless a processor sets another precision.
const TOLERANCE: f64 = 0.01;

pub fn judge(
    run: &mut Run,
    settings: &Settings,
    tests: &[Test],
    translation: &Translation,
    last: bool,
) -> Result<()> {
    let mut session = Session { run, translation, open: false };
    let mut failed_load = if session.run.halt == Halt::No { session.begin(last)? } else { None };
    for context in tests.chunk_by(|_, next| !next.example.starts_context) {
        let mut started = false;
        for test in context {
            let finding = match failed_load.take() {
                Some(finding) => finding,
                None if !test.example.runs => Finding::default(),
                None if session.open && session.run.halt == Halt::No => session.example(test)?,
                None => session.run.not_run(),
            };
            if test.example.shown || finding.worst() != Status::Correct {
                if !std::mem::replace(&mut started, true) {
                    session.run.attempt.sheet.write(Command::StartContext { description: None });
                }
                session.show(settings, test, finding);
            }
        }
        if started {
            session.run.attempt.sheet.write(Command::CloseContext { accepted: None });
        }
    }
    if session.open && !last {
        session.end()?;
    }
    Ok(())
}

struct Session<'a, 'b, 'c> {
    run: &'a mut Run<'b, 'c>,
    translation: &'a Translation,
    /// Whether the namespace is there.
    open: bool,
}

impl Session<'_, '_, '_> {
    /// Loads the submission, and says why if that fails. What it prints meanwhile belongs to no test.
    fn begin(&mut self, last: bool) -> Result<Option<Finding>> {
        let runner = &mut self.run.runner;
        runner.revive()?;
        runner.set_input("")?;
        runner.send(&["begin", "0", if last { "calls doctest last" } else { "calls doctest" }, ""])?;
        let reply = runner.reply()?;
        runner.take_output();
        let mut finding = Finding::default();
        match reply {
            Ok(Report { exception: None, .. }) => {
                self.open = true;
                return Ok(None);
            }
            Ok(Report { exception: Some(thrown), .. }) => {
                finding.tests.push(self.run.attempt.sheet.unexpected(&thrown));
                self.await_end()?;
            }
            Err(end) => self.ended(end, &mut finding)?,
        }
        finding.notes.push(self.run.attempt.sheet.sentence("did-not-load", &[]));
        Ok(Some(finding))
    }

    fn end(&mut self) -> Result<()> {
        self.run.runner.send(&["end", ""])?;
        self.await_end()
    }

    fn await_end(&mut self) -> Result<()> {
        if !matches!(self.run.runner.reply()?, Err(End::Exit(_))) {
            self.run.runner.abandon()?;
        }
        self.run.runner.take_output();
        Ok(())
    }

    fn ended(&mut self, end: End, finding: &mut Finding) -> Result<()> {
        self.open = false;
        self.run.ended(end, finding);
        self.run.runner.abandon()
    }

    fn show(&mut self, settings: &Settings, test: &Test, mut finding: Finding) {
        let sheet = &self.run.attempt.sheet;
        if !test.example.shown {
            let hidden = Finding { status: finding.worst(), ..Finding::default() };
            return self.run.record(settings, sheet.sentence("hidden-test", &[]), hidden);
        }
        for tag in test.example.files.iter().filter(|tag| !tag.is_expectation()) {
            finding.notes.extend(match (&tag.href, &tag.content) {
                (Some(href), _) => sheet.links(&[(&tag.name, href)]),
                (None, content) => {
                    content.as_ref().and_then(|text| sheet.file_content(&tag.name, text.as_bytes()))
                }
            });
        }
        self.run.record(settings, Message::new("python", &test.example.source), finding);
    }

    fn example(&mut self, test: &Test) -> Result<Finding> {
        let example = &test.example;
        let mut source = example.source.clone();
        for tag in example.files.iter().filter(|tag| !tag.is_expectation()) {
            match (&tag.content, &tag.src) {
                (Some(content), _) => {
                    self.run.runner.sandbox.write(Path::new(WORKDIR), &[file(&tag.name, &**content)])?
                }
                (None, Some(src)) => source = source.replace(&tag.name, src),
                (None, None) => {}
            }
        }
        let mode = if example.channels == Channels::Repr { "repr" } else { "value" };
        self.run.runner.send(&["step", "0", "example", mode, &example.definitions, &source])?;
        let reply = self.run.runner.reply()?;
        let (stdout, stderr) = self.run.runner.take_output();
        let mut finding = Finding {
            notes: self.run.attempt.sheet.stderr(stderr).into_iter().collect(),
            ..Finding::default()
        };
        let report = match reply {
            Ok(report) => report,
            Err(end) => {
                finding.tests.extend(
                    (!stdout.is_empty()).then(|| Compared::new("stdout", &test.stdout, stdout, false)),
                );
                self.ended(end, &mut finding)?;
                return Ok(finding);
            }
        };
        // Only a broken definition is answered with a check.
        if let Some(checked) = report.value_check {
            finding
                .tests
                .push(self.run.attempt.sheet.checked(checked, Compared::new("return", "", "", false)));
            return Ok(finding);
        }
        if test.exception.is_some() || report.exception.is_some() {
            finding.tests.push(self.exception(test.exception.as_deref(), report.exception));
        } else {
            let same = test.stdout.trim_end_matches('\n') == stdout.trim_end_matches('\n');
            let printed =
                Compared::new("stdout", &test.stdout, stdout, same || example.channels == Channels::Repr);
            finding.tests = vec![printed, returned(test, &report.value.unwrap_or_default())];
        }
        let decided = finding.tests.last().is_some_and(|last| last.status == Status::Correct)
            || test.literal.is_some()
            || example.channels == Channels::Repr
            || finding.tests.len() == 1;
        if !(decided && example.processors.is_empty()) {
            self.process(test, &mut finding)?;
        }
        let says_nothing =
            |test: &Compared| ["", "None"].contains(&test.expected.as_str()) && test.messages.is_empty();
        finding.tests.retain(|test| test.status != Status::Correct || !says_nothing(test));
        Ok(finding)
    }

    fn exception(&self, expected: Option<&str>, thrown: Option<Thrown>) -> Compared {
        let sheet = &self.run.attempt.sheet;
        match (expected, thrown) {
            (Some(expected), Some(thrown)) => {
                // A traceback may name the module of the exception's class.
                let class = expected.split(':').next().unwrap_or_default();
                let bare = &expected[class.rfind('.').map_or(0, |dot| dot + 1)..];
                let right = bare.trim_end() == thrown.to_string().trim_end();
                let messages = sheet.traceback(&thrown).filter(|_| !right).into_iter().collect();
                Compared { messages, ..Compared::new("exception", bare, thrown.to_string(), right) }
            }
            (None, Some(thrown)) => sheet.unexpected(&thrown),
            (expected, None) => Compared::new("exception", expected.unwrap_or_default(), "", false),
        }
    }

    /// Lets the processors decide, in the student's process: they and the expected value need its objects.
    fn process(&mut self, test: &Test, finding: &mut Finding) -> Result<()> {
        let example = &test.example;
        let right = |test: &Compared| if test.status == Status::Correct { "True" } else { "False" };
        let verdicts: Vec<_> =
            finding.tests.iter().map(|test| format!("{}: {}", literal(&test.channel), right(test))).collect();
        let files = example.files.iter().filter(|tag| tag.is_expectation());
        let files: Vec<_> = files
            .filter_map(|tag| Some(format!("{}: {}", literal(&tag.name), literal(tag.content.as_ref()?))))
            .collect();
        let texts =
            [&test.returned, &test.stdout, &finding.tests[0].generated].map(|text| literal(text)).join(", ");
        let facts = format!("[{texts}, {{{}}}, {{{}}}]", verdicts.join(", "), files.join(", "));
        let mut command = vec!["step", "0", "process", &facts];
        command.extend(example.processors.iter().map(String::as_str));
        self.run.runner.send(&command)?;
        let reply = self.answer_translations()?;
        self.run.runner.take_output();
        let mut checks = match reply {
            Ok(report) => report.checks,
            Err(end) => return self.ended(end, finding),
        };
        checks.values_mut().flat_map(|checked| &mut checked.messages).for_each(|message| {
            message.description = self.translation.text(&message.description);
        });
        let sheet = &self.run.attempt.sheet;
        for test in &mut finding.tests {
            match checks.remove(&test.channel) {
                Some(checked) if test.channel == "exception" => test.messages.extend(checked.messages),
                Some(checked) => *test = sheet.checked(checked, std::mem::take(test)),
                None => {}
            }
        }
        let others = checks
            .into_iter()
            .map(|(name, checked)| sheet.checked(checked, Compared::new(&name, "", "", false)));
        finding.tests.extend(others);
        Ok(())
    }

    /// The next reply that is not a processor's request for a translation.
    fn answer_translations(&mut self) -> Result<Reply> {
        loop {
            match self.run.runner.reply()? {
                Ok(Report { translate: Some(text), .. }) => {
                    self.run.runner.send(&["translated", &literal(&self.translation.text(&text))])?;
                }
                reply => return Ok(reply),
            }
        }
    }
}

/// Compares by type and value. An expected value that is not a literal is never right here.
fn returned(test: &Test, reported: &[String]) -> Compared {
    let actual = Value::from_report(reported)
        .unwrap_or_else(|cause| Value { kind: Kind::Unknown, data: Data::Text(cause) });
    let as_text = match test.example.channels {
        Channels::Repr => true,
        Channels::ReturnedText => {
            actual.kind.basic() == Kind::Text && (test.literal.is_none() || test.returned.contains('\n'))
        }
        _ => false,
    };
    // The syntax of a literal says `sequence` for a list and `real` for a float.
    let same_kind = |expected: Kind, actual: Kind| match expected {
        Kind::Sequence => actual == Kind::List,
        Kind::Tuple => actual == Kind::Tuple,
        _ => actual.basic() == expected && actual != Kind::FixedPrecision,
    };
    let same_real = |a: f64, b: f64| a == b || (a - b).abs() < TOLERANCE;
    let right = test
        .literal
        .as_ref()
        .is_some_and(|expected| same_value(expected, &actual, &same_kind, Some(&same_real)));
    let writer = Writer::for_student(&PYTHON);
    match &actual.data {
        Data::Text(text) if as_text && !right => {
            Compared::new("return", &test.returned, text, text.trim_end_matches('\n') == test.returned)
        }
        _ => {
            let expected =
                test.literal.as_ref().map_or_else(|| test.returned.clone(), |value| writer.value(value));
            Compared::new("return", expected, writer.value(&actual), right)
        }
    }
}
