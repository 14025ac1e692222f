use std::fmt;

use crate::{Command, Context, Feedback, Locale, Message, Outcome, Status, Tab, Test, Testcase};

/// The innermost part of a judgement that is open.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Level {
    #[default]
    NotStarted,
    Judgement,
    Tab,
    Context,
    Testcase,
    Test,
    Closed,
}

/// A command that does not fit where it came, such as a test outside a testcase.
#[derive(Debug, PartialEq, Eq)]
pub struct Misplaced {
    pub needs: Level,
    pub found: Level,
}

impl fmt::Display for Misplaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a command for the level {:?} came at the level {:?}", self.needs, self.found)
    }
}

impl std::error::Error for Misplaced {}

/// Builds the feedback tree from a stream of commands.
#[derive(Debug, Default)]
pub struct Builder {
    locale: Locale,
    level: Level,
    feedback: Feedback,
    tab: Tab,
    tab_is_hidden: bool,
    context: Context,
    testcase: Testcase,
    test: Test,
}

impl Builder {
    /// The locale words the statuses that come without a wording.
    pub fn new(locale: Locale) -> Self {
        Self { locale, ..Self::default() }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    /// The worst status so far.
    pub fn status(&self) -> Status {
        self.feedback.status
    }

    pub fn apply(&mut self, command: Command) -> Result<(), Misplaced> {
        match command {
            Command::StartJudgement => {
                self.step(Level::NotStarted, Level::Judgement)?;
                self.feedback.accepted = true;
                self.set(Status::Correct.into());
            }
            Command::StartTab { title, hidden, permission } => {
                self.step(Level::Judgement, Level::Tab)?;
                self.tab = Tab { title, permission, ..Tab::default() };
                self.tab_is_hidden = hidden;
            }
            Command::StartContext { description } => {
                self.step(Level::Tab, Level::Context)?;
                self.context = Context { accepted: true, description, ..Context::default() };
            }
            Command::StartTestcase { description } => {
                self.step(Level::Context, Level::Testcase)?;
                self.testcase =
                    Testcase { accepted: true, description: Some(description), ..Testcase::default() };
            }
            Command::StartTest { expected, channel, format, description } => {
                self.step(Level::Testcase, Level::Test)?;
                self.test = Test { expected, channel, format, description, ..Test::default() };
            }
            Command::AppendMessage { message } => self.messages()?.push(message),
            Command::AnnotateCode(annotation) => self.open_judgement()?.annotations.push(annotation),
            Command::EscalateStatus { status } => {
                self.open_judgement()?;
                self.escalate(status);
            }
            Command::CloseTest { generated, status, accepted } => {
                self.step(Level::Test, Level::Testcase)?;
                let accepted = accepted.unwrap_or(status.status == Status::Correct);
                self.escalate(status);
                self.testcase.accepted &= accepted;
                self.testcase.tests.push(Test { generated, accepted, ..std::mem::take(&mut self.test) });
            }
            Command::CloseTestcase { accepted } => {
                self.step(Level::Testcase, Level::Context)?;
                let accepted = accepted.unwrap_or(self.testcase.accepted);
                self.tab.badge_count += u32::from(!accepted);
                self.context.accepted &= accepted;
                self.context.testcases.push(Testcase { accepted, ..std::mem::take(&mut self.testcase) });
            }
            Command::CloseContext { accepted } => {
                self.step(Level::Context, Level::Tab)?;
                let accepted = accepted.unwrap_or(self.context.accepted);
                self.feedback.accepted &= accepted;
                self.tab_is_hidden &= accepted;
                self.tab.contexts.push(Context { accepted, ..std::mem::take(&mut self.context) });
            }
            Command::CloseTab { badge_count } => {
                self.step(Level::Tab, Level::Judgement)?;
                let badge_count = badge_count.unwrap_or(self.tab.badge_count);
                if !self.tab_is_hidden {
                    self.feedback.tabs.push(Tab { badge_count, ..std::mem::take(&mut self.tab) });
                }
            }
            Command::CloseJudgement { accepted, status } => {
                self.step(Level::Judgement, Level::Closed)?;
                self.feedback.accepted = accepted.unwrap_or(self.feedback.accepted);
                if let Some(status) = status {
                    self.set(status);
                }
            }
        }
        Ok(())
    }

    /// The command that closes the innermost open level as failed, for a run that `status` ended early.
    pub fn closing(&self, status: Status) -> Option<Command> {
        let accepted = Some(false);
        Some(match self.level {
            Level::NotStarted => Command::StartJudgement,
            Level::Test => Command::CloseTest { generated: String::new(), status: status.into(), accepted },
            Level::Testcase => Command::CloseTestcase { accepted },
            Level::Context => Command::CloseContext { accepted },
            Level::Tab => Command::CloseTab { badge_count: None },
            Level::Judgement => Command::CloseJudgement { accepted, status: Some(status.into()) },
            Level::Closed => return None,
        })
    }

    /// The feedback. A judgement that was never closed is an internal error that keeps its finished tests.
    pub fn finish(mut self) -> Feedback {
        while let Some(command) = self.closing(Status::InternalError) {
            self.apply(command).expect("a closing command fits the open level");
        }
        self.feedback
    }

    fn step(&mut self, needs: Level, next: Level) -> Result<(), Misplaced> {
        if self.level != needs {
            return Err(Misplaced { needs, found: self.level });
        }
        self.level = next;
        Ok(())
    }

    fn open_judgement(&mut self) -> Result<&mut Feedback, Misplaced> {
        match self.level {
            Level::NotStarted | Level::Closed => {
                Err(Misplaced { needs: Level::Judgement, found: self.level })
            }
            _ => Ok(&mut self.feedback),
        }
    }

    fn messages(&mut self) -> Result<&mut Vec<Message>, Misplaced> {
        Ok(match self.level {
            Level::Tab => &mut self.tab.messages,
            Level::Context => &mut self.context.messages,
            Level::Testcase => &mut self.testcase.messages,
            Level::Test => &mut self.test.messages,
            _ => &mut self.open_judgement()?.messages,
        })
    }

    fn escalate(&mut self, outcome: Outcome) {
        if outcome.status > self.feedback.status {
            self.set(outcome);
        }
    }

    fn set(&mut self, Outcome { status, human }: Outcome) {
        self.feedback.status = status;
        self.feedback.description = human.unwrap_or_else(|| status.human(self.locale).into());
    }
}
