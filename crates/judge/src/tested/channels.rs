//! Compares each output of a testcase with what the suite expects.

use std::path::Path;

use selloi_feedback::{Message, Status};
use selloi_sandbox::{Exit, Sandbox};
use selloi_suite::{
    Channel, CheckFunction, Data, ExpectedException, ExpectedFiles, ExpectedText, ExpectedValue, Expression,
    Kind, Testcase, TextOracle, TextRules, Value, output_text, python, same_value,
};

use super::check::Checker;
use super::language::Language;
use super::observe::Observed;
use super::syntax::Writer;
use crate::Result;
use crate::engine::Attempt;
use crate::runner::{Checked, End, Report, Thrown};
use crate::sheet::Compared;
use crate::site::WORKDIR;

pub struct Comparison<'a, 'b, 'c> {
    pub attempt: &'a mut Attempt<'b>,
    pub checker: &'a mut Checker<'c>,
    pub language: &'static Language,
    pub sandbox: &'a Sandbox,
}

impl Comparison<'_, '_, '_> {
    /// The comparisons worth showing: those that were asked for, and those that fail.
    pub fn all(&mut self, testcase: &Testcase, observed: Observed) -> Result<Vec<Compared>> {
        let Observed { stdout, stderr, report, end, started, .. } = observed;
        let Report { value, exception, value_check, exception_check, .. } = report;
        // What was cut short is shown as it is, and no teacher's function is asked about it.
        if !started || end.is_some_and(|end| !matches!(end, End::Exit(_))) {
            let expected = testcase.expects.stdout.expected().filter(|expected| !hides(&expected.oracle));
            let streams =
                [("stdout", expected.map_or("", |expected| &expected.text), stdout), ("stderr", "", stderr)];
            let written = streams.into_iter().filter(|(_, _, actual)| !actual.is_empty());
            let mut tests: Vec<_> =
                written.map(|(name, wanted, actual)| Compared::new(name, wanted, actual, false)).collect();
            tests.extend(
                exception.map(|thrown| Compared {
                    status: Status::Wrong,
                    ..self.attempt.sheet.unexpected(&thrown)
                }),
            );
            return Ok(tests);
        }
        let expects = &testcase.expects;
        let mut tests = expects.files.as_ref().map_or(Ok(Vec::new()), |files| self.files(files))?;
        tests.extend(self.stream("stderr", &expects.stderr, stderr)?);
        tests.extend(self.exception(&expects.exception, exception, exception_check));
        let printed = stdout.trim_end().to_owned();
        tests.extend(self.stream("stdout", &expects.stdout, stdout)?);
        tests.extend(self.result(&expects.result, value, value_check, &printed)?);
        if let Some(expected) = expects.exit_code {
            let actual = match end {
                Some(End::Exit(Exit::Code(code))) => code,
                Some(End::Exit(Exit::Signal(signal))) => -signal,
                _ => 0,
            };
            tests.push(Compared::new(
                "exit code",
                expected.to_string(),
                actual.to_string(),
                expected == actual,
            ));
        }
        Ok(tests)
    }

    fn stream(
        &mut self,
        name: &str,
        channel: &Channel<ExpectedText>,
        actual: String,
    ) -> Result<Option<Compared>> {
        Ok(match channel {
            Channel::Ignored => None,
            Channel::Empty => (!actual.is_empty()).then(|| Compared::new(name, "", actual, false)),
            Channel::Expects(ExpectedText { text, oracle: TextOracle::Rules(rules) }) => {
                Some(by_rules(name, rules, text, actual))
            }
            Channel::Expects(ExpectedText { text, oracle: TextOracle::Check(function) }) => {
                let values = (Value::text(text), Value::text(&actual));
                Some(self.check(function, &values.0, &values.1, Compared::new(name, text, actual, false))?)
            }
        })
    }

    fn files(&mut self, ExpectedFiles { files, oracle }: &ExpectedFiles) -> Result<Vec<Compared>> {
        let rules = match oracle {
            TextOracle::Rules(rules) => rules,
            TextOracle::Check(function) => {
                let (paths, texts): (Vec<_>, Vec<_>) =
                    files.iter().map(|(path, text)| (&path[..], &text[..])).unzip();
                let list = |items: &[&str]| {
                    let items = items.iter().map(|item| Expression::Value(Value::text(*item)));
                    Value { kind: Kind::Sequence, data: Data::Items(items.collect()) }
                };
                let shown = Compared::new("file", texts.join(", "), paths.join(", "), false);
                return Ok(vec![self.check(function, &list(&texts), &list(&paths), shown)?]);
            }
        };
        let compared = files.iter().map(|(path, text)| {
            let most = self.attempt.limits.output + text.len() as u64;
            Ok(match self.sandbox.read(&Path::new(WORKDIR).join(path), most)? {
                Some(content) => by_rules(path, rules, text, output_text(&content)),
                None => Compared {
                    status: Status::RuntimeError,
                    messages: vec![self.attempt.sheet.sentence("missing-file", &[("path", path)])],
                    ..by_rules(path, rules, text, String::new())
                },
            })
        });
        compared.collect()
    }

    fn exception(
        &self,
        channel: &Channel<ExpectedException>,
        thrown: Option<Thrown>,
        checked: Option<Checked>,
    ) -> Option<Compared> {
        let type_name = |name: &String| self.language.syntax.exception_type(name);
        let thrown = thrown.map(|thrown| Thrown { kind: type_name(&thrown.kind), ..thrown });
        let (message, kind) = match channel {
            Channel::Ignored => return None,
            Channel::Empty => return thrown.map(|thrown| self.attempt.sheet.unexpected(&thrown)),
            Channel::Expects(ExpectedException::Specific(_)) => {
                return Some(self.specific("exception", checked));
            }
            Channel::Expects(ExpectedException::Equal { message, types }) => {
                (message, types.get(self.language.name).map(type_name))
            }
        };
        let kind = kind.as_ref();
        // Both sides show only what the suite asks about.
        let shown = |thrown: &Thrown| {
            let kind = kind.map(|_| thrown.kind.clone()).unwrap_or_default();
            let message = message.as_ref().map(|_| thrown.message.clone()).unwrap_or_default();
            Thrown { kind, message, frames: Vec::new() }.to_string()
        };
        let (wanted_kind, wanted_message) =
            (kind.cloned().unwrap_or_default(), message.clone().unwrap_or_default());
        let expected = shown(&Thrown { kind: wanted_kind, message: wanted_message, frames: Vec::new() });
        let Some(thrown) = thrown else { return Some(Compared::new("exception", expected, "", false)) };
        let right = kind.is_none_or(|kind| *kind == thrown.kind)
            && message.as_ref().is_none_or(|m| *m == thrown.message);
        let messages = self.attempt.sheet.traceback(&thrown).filter(|_| !right).into_iter().collect();
        Some(Compared { messages, ..Compared::new("exception", expected, shown(&thrown), right) })
    }

    fn result(
        &mut self,
        channel: &Channel<ExpectedValue>,
        reported: Option<Vec<String>>,
        checked: Option<Checked>,
        printed: &str,
    ) -> Result<Option<Compared>> {
        let (expected, function) = match channel {
            Channel::Ignored => return Ok(None),
            Channel::Empty => (None, None),
            Channel::Expects(ExpectedValue::Equal(value)) => (Some(value), None),
            Channel::Expects(ExpectedValue::Check(value, function)) => (Some(value), Some(function)),
            Channel::Expects(ExpectedValue::Specific(_)) => {
                return Ok(Some(self.specific("return", checked)));
            }
        };
        let sheet = &self.attempt.sheet;
        // Text of several lines is easier to compare without quotes and escapes.
        let multiline = matches!(expected, Some(Value { data: Data::Text(text), .. }) if text.contains('\n'));
        let show = |value: &Value| match &value.data {
            Data::Text(text) if multiline => text.clone(),
            _ => Writer::for_student(self.language).value(value),
        };
        let mut test = Compared::new("return", expected.map(show).unwrap_or_default(), "", false);
        let actual = match reported.as_deref().map(Value::from_report) {
            None => return Ok(expected.map(|_| test)),
            Some(Ok(actual)) => actual,
            Some(Err(cause)) => {
                test.messages.push(sheet.sentence("unreadable-value", &[("cause", &cause)]));
                return Ok(Some(test));
            }
        };
        test.generated = show(&actual);
        let Some(expected) = expected else { return Ok((actual.data != Data::Nothing).then_some(test)) };
        if let Some(function) = function {
            return self.check(function, expected, &actual, test).map(Some);
        }
        if same_value(expected, &actual, &|a, b| self.language.same_kind(a, b), None) {
            test.status = Status::Correct;
        } else if test.expected == test.generated {
            let kinds = [("expected", expected.kind.name()), ("actual", actual.kind.name())];
            test.messages.push(sheet.sentence("wrong-type", &kinds));
        } else if actual.data == Data::Nothing
            && (printed == test.expected || expected.data == Data::Text(printed.into()))
        {
            test.messages.push(sheet.sentence("printed-not-returned", &[]));
        }
        Ok(Some(test))
    }

    /// The oracle gets the student's own objects, so if it crashes on them the answer is wrong, as under TESTed.
    fn specific(&self, channel: &str, checked: Option<Checked>) -> Compared {
        let mut checked = checked.unwrap_or_default();
        if let Some(trace) = checked.crash.take_if(|_| !checked.unusable) {
            let note = self.attempt.sheet.sentence("oracle-tripped", &[]);
            checked.messages.extend([note, Message::code(trace).for_staff()]);
        }
        self.as_checked(checked, Compared::new(channel, "", "", false))
    }

    fn check(
        &mut self,
        function: &CheckFunction,
        expected: &Value,
        actual: &Value,
        shown: Compared,
    ) -> Result<Compared> {
        let checked = self.checker.call(self.attempt, self.sandbox, function, expected, actual)?;
        Ok(self.as_checked(checked, shown))
    }

    /// A teacher's function's answer, with the values that it gives in the student's own syntax.
    fn as_checked(&self, mut checked: Checked, mut shown: Compared) -> Compared {
        let given = [
            (checked.dsl_expected.take(), &mut shown.expected),
            (checked.dsl_actual.take(), &mut shown.generated),
        ];
        for (dsl, text) in given {
            if let Some(dsl) = dsl.filter(|dsl| !dsl.is_empty()) {
                *text =
                    python::value(&dsl).map_or(dsl, |value| Writer::for_student(self.language).value(&value));
            }
        }
        self.attempt.sheet.checked(checked, shown)
    }
}

fn hides(oracle: &TextOracle) -> bool {
    !matches!(oracle, TextOracle::Rules(TextRules { hide_expected: false, .. }))
}

fn by_rules(channel: &str, rules: &TextRules, expected: &str, actual: String) -> Compared {
    let right = rules.accepts(expected, &actual);
    Compared::new(channel, if rules.hide_expected { "" } else { expected }, actual, right)
}
