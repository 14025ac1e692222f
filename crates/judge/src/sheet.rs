//! Where a judge writes its feedback.

use selloi_feedback::{
    Annotation, Builder, Command, Feedback, Level, Locale, Message, Misplaced, Permission, Severity, Status,
};
use selloi_sandbox::{Breach, Exit, Limits, Usage};

use crate::runner::{Checked, End, Problem, Thrown};
use crate::words;

/// Output is shown up to this much beyond the length of what was expected.
const SHOWN_EXCESS: usize = 64 << 10;
const SHOWN_FILE_BYTES: usize = 4096;
const SHOWN_FRAMES: usize = 12;
const SHOWN_PROBLEMS: usize = 20;

/// One comparison, ready to show.
#[derive(Debug, Default)]
pub struct Compared {
    pub channel: String,
    pub expected: String,
    pub generated: String,
    pub status: Status,
    pub messages: Vec<Message>,
}

impl Compared {
    pub fn new(
        channel: &str,
        expected: impl Into<String>,
        generated: impl Into<String>,
        right: bool,
    ) -> Self {
        let status = if right { Status::Correct } else { Status::Wrong };
        Self {
            channel: channel.into(),
            expected: expected.into(),
            generated: generated.into(),
            status,
            ..Self::default()
        }
    }
}

/// Pushes each command to the listener as it is written, and keeps the whole.
pub struct Sheet<'a> {
    pub locale: Locale,
    pub builder: Builder,
    code: &'a str,
    emit: &'a mut dyn FnMut(&Command),
}

impl<'a> Sheet<'a> {
    pub fn new(code: &'a str, locale: Locale, emit: &'a mut dyn FnMut(&Command)) -> Self {
        let mut sheet = Self { locale, builder: Builder::new(locale), code, emit };
        sheet.write(Command::StartJudgement);
        sheet
    }

    pub fn write(&mut self, command: Command) {
        (self.emit)(&command);
        self.builder.apply(command).expect("our own judges write well-formed feedback");
    }

    /// For an external judge's commands, which may not fit.
    pub fn try_write(&mut self, command: Command) -> Result<(), Misplaced> {
        self.builder.apply(command.clone()).map(|()| (self.emit)(&command))
    }

    /// Tells whoever is watching, without keeping it in the feedback.
    pub fn mention(&mut self, message: Message) {
        (self.emit)(&Command::AppendMessage { message });
    }

    pub fn sentence(&self, key: &str, arguments: &[(&str, &str)]) -> Message {
        Message::plain(words::say(self.locale, key, arguments))
    }

    pub fn say(&mut self, key: &str, arguments: &[(&str, &str)]) {
        self.message(self.sentence(key, arguments));
    }

    pub fn message(&mut self, message: Message) {
        self.write(Command::AppendMessage { message });
    }

    pub fn escalate(&mut self, status: Status) {
        if status > self.builder.status() {
            self.write(Command::EscalateStatus { status: status.into() });
        }
    }

    pub fn start_tab(&mut self, title: &str, hidden: bool) {
        self.write(Command::StartTab { title: title.into(), hidden, permission: Permission::Student });
    }

    /// Writes a whole testcase. `status` is what it has besides its comparisons.
    pub fn testcase(
        &mut self,
        description: Message,
        tests: Vec<Compared>,
        notes: Vec<Message>,
        status: Status,
    ) {
        self.write(Command::StartTestcase { description });
        for test in tests {
            self.test(test);
        }
        for note in notes {
            self.message(note);
        }
        self.escalate(status);
        self.write(Command::CloseTestcase { accepted: (status != Status::Correct).then_some(false) });
    }

    fn test(&mut self, Compared { channel, expected, mut generated, status, mut messages }: Compared) {
        let shown = generated.floor_char_boundary(expected.len() + SHOWN_EXCESS);
        if shown < generated.len() {
            generated.truncate(shown);
            messages.push(self.sentence("shortened", &[]));
        }
        self.write(Command::StartTest { expected, channel: Some(channel), format: None, description: None });
        for message in messages {
            self.message(message);
        }
        self.write(Command::CloseTest { generated, status: status.into(), accepted: None });
    }

    /// Shows a compiler's findings on the student's lines. Errors are also written out.
    pub fn problems(&mut self, problems: &[Problem], severity: Severity) {
        let mut text = String::new();
        for Problem { message, line, column } in problems.iter().take(SHOWN_PROBLEMS) {
            // A compiler puts the end of the file below its last line.
            if let Some(line) = line.map(|line| line.min(self.code.lines().count().max(1) as u32)) {
                text += &self.frame(line, "");
                let (row, column) = (line.saturating_sub(1), column.map(|column| column.saturating_sub(1)));
                let note =
                    Annotation { row, column, text: message.clone(), severity, ..Annotation::default() };
                self.write(Command::AnnotateCode(note));
            }
            text += &format!("{message}\n\n");
        }
        if severity == Severity::Error && !text.is_empty() {
            self.message(Message::new("traceback", text.trim_end()));
        }
    }

    /// An exception that no test asked for.
    pub fn unexpected(&self, thrown: &Thrown) -> Compared {
        Compared {
            status: Status::RuntimeError,
            messages: self.traceback(thrown).into_iter().collect(),
            ..Compared::new("exception", "", thrown.to_string(), false)
        }
    }

    /// A teacher's function's answer. `shown` supplies the texts that it leaves out.
    pub fn checked(&self, checked: Checked, shown: Compared) -> Compared {
        let expected = checked.readable_expected.filter(|text| !text.is_empty()).unwrap_or(shown.expected);
        let generated = checked.readable_actual.filter(|text| !text.is_empty()).unwrap_or(shown.generated);
        let mut test = Compared::new(&shown.channel, expected, generated, checked.result);
        test.messages = checked.messages;
        if let Some(crash) = checked.crash {
            test.status = Status::InternalError;
            test.messages.extend([self.sentence("check-failed", &[]), Message::code(crash).for_staff()]);
        }
        test
    }

    /// What a program wrote on a stream that is not compared.
    pub fn stderr(&self, mut text: String) -> Option<Message> {
        text.truncate(text.floor_char_boundary(SHOWN_EXCESS));
        (!text.is_empty()).then(|| Message::code(format!("stderr:\n{text}")))
    }

    /// An input file, if it is short enough to show.
    pub fn file_content(&self, name: &str, content: &[u8]) -> Option<Message> {
        let shown = || Message::new("console", format!("$ cat {name}\n{}", String::from_utf8_lossy(content)));
        (content.len() <= SHOWN_FILE_BYTES).then(shown)
    }

    /// Links to files, each given by its name and its address.
    pub fn links(&self, files: &[(&str, &str)]) -> Option<Message> {
        let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
        let link =
            |(name, target): &(&str, &str)| format!("<a href=\"{}\">{}</a>", escaped(target), escaped(name));
        let links = files.iter().map(link).reduce(|all, link| format!("{all}, {link}"))?;
        Some(Message::new("html", format!("{} {links}", words::say(self.locale, "files", &[]))))
    }

    /// The calls within the student's code that led to an exception.
    pub fn traceback(&self, thrown: &Thrown) -> Option<Message> {
        thrown.frames.first()?;
        let mut text = words::say(self.locale, "traceback", &[]) + "\n";
        let skipped = thrown.frames.len().saturating_sub(SHOWN_FRAMES);
        let (outer, inner) = thrown.frames.split_at(if skipped > 0 { SHOWN_FRAMES / 2 } else { 0 });
        text.extend(outer.iter().map(|(line, function)| self.frame(*line, function)));
        if skipped > 0 {
            text += &(words::say(self.locale, "frames-skipped", &[("count", &skipped.to_string())]) + "\n");
        }
        text.extend(inner[skipped..].iter().map(|(line, function)| self.frame(*line, function)));
        text += &thrown.to_string();
        text.truncate(text.floor_char_boundary(SHOWN_EXCESS));
        Some(Message::new("traceback", text))
    }

    fn frame(&self, line: u32, function: &str) -> String {
        let key = if function.is_empty() { "frame" } else { "frame-in" };
        let place = words::say(self.locale, key, &[("line", &line.to_string()), ("function", function)]);
        let source = self.code.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default();
        format!("{place}\n    {}\n", source.trim())
    }

    /// The status and the explanation for a run that ended before its test did.
    pub fn ending(&self, end: End, limits: &Limits, usage: Usage) -> (Status, Message) {
        let amounts = |key, limit: f64, used: f64| {
            let (limit, used) = (format!("{}", (limit * 10.0).round() / 10.0), format!("{used:.1}"));
            self.sentence(key, &[("limit", &limit), ("used", &used)])
        };
        let megabytes = |bytes: u64| bytes as f64 / 1e6;
        let message = match end {
            End::Exit(Exit::Code(code)) => self.sentence("stopped", &[("code", &code.to_string())]),
            End::Exit(Exit::Signal(signal)) => self.sentence("crashed", &[("signal", &signal_name(signal))]),
            End::Garbled => self.sentence("garbled", &[]),
            End::Breach(Breach::Time) => {
                amounts("time-limit", limits.time.as_secs_f64(), usage.time.as_secs_f64())
            }
            End::Breach(Breach::Memory) => {
                amounts("memory-limit", megabytes(limits.memory), megabytes(usage.memory))
            }
            End::Breach(Breach::Output) => amounts("output-limit", megabytes(limits.output), 0.0),
        };
        (end.status(), message)
    }

    /// Closes the open test, testcase, context and tab as failed.
    pub fn close_parts(&mut self, status: Status) {
        while self.builder.level() != Level::Judgement
            && let Some(command) = self.builder.closing(status)
        {
            self.write(command);
        }
    }

    /// Closes what is open as failed, and gives the cause to staff.
    pub fn fail(&mut self, cause: &str) {
        self.close_parts(Status::InternalError);
        for message in Feedback::internal_error(cause, self.locale).messages {
            self.message(message);
        }
        self.escalate(Status::InternalError);
    }

    pub fn finish(mut self) -> Feedback {
        let accepted = Some(self.builder.status() == Status::Correct);
        if self.builder.level() != Level::Closed {
            self.write(Command::CloseJudgement { accepted, status: None });
        }
        self.builder.finish()
    }
}

impl End {
    pub fn status(self) -> Status {
        match self {
            End::Exit(Exit::Code(_)) => Status::Wrong,
            End::Exit(Exit::Signal(_)) | End::Garbled => Status::RuntimeError,
            End::Breach(Breach::Time) => Status::TimeLimitExceeded,
            End::Breach(Breach::Memory) => Status::MemoryLimitExceeded,
            End::Breach(Breach::Output) => Status::OutputLimitExceeded,
        }
    }
}

impl std::fmt::Display for Thrown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let separator = if self.kind.is_empty() || self.message.is_empty() { "" } else { ": " };
        write!(f, "{}{separator}{}", self.kind, self.message)
    }
}

fn signal_name(signal: i32) -> String {
    match signal {
        4 => "illegal instruction (SIGILL)".into(),
        6 => "abort (SIGABRT)".into(),
        8 => "arithmetic error (SIGFPE)".into(),
        11 => "segmentation fault (SIGSEGV)".into(),
        _ => format!("signal {signal}"),
    }
}
