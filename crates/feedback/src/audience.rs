use crate::{Command, Message, Permission};

/// Filters a live command stream for one reader, as [`crate::Feedback::visible_to`] does the finished tree.
///
/// A hidden tab is held back until something in it fails.
#[derive(Debug)]
pub struct Audience {
    reader: Permission,
    tab: TabState,
}

#[derive(Debug)]
enum TabState {
    Shown,
    Forbidden,
    Held { commands: Vec<Command>, accepted: Accepted },
}

/// Whether the open context and its open testcase pass so far.
#[derive(Debug, Clone, Copy)]
struct Accepted {
    context: bool,
    testcase: bool,
}

impl Audience {
    pub fn new(reader: Permission) -> Self {
        Self { reader, tab: TabState::Shown }
    }

    /// The commands that the reader gets now that this one has come.
    pub fn filter(&mut self, command: &Command) -> Vec<Command> {
        let Some(command) = self.redact(command.clone()) else { return Vec::new() };
        match command {
            Command::StartTab { permission, .. } if permission > self.reader => {
                self.tab = TabState::Forbidden
            }
            Command::StartTab { hidden: true, .. } => {
                let accepted = Accepted { context: true, testcase: true };
                self.tab = TabState::Held { commands: Vec::new(), accepted };
            }
            // These belong to the whole judgement, whichever tab is open.
            Command::AnnotateCode(_) | Command::EscalateStatus { .. } => return vec![command],
            _ => {}
        }
        match (&mut self.tab, command) {
            (TabState::Shown, command) => return vec![command],
            (_, Command::CloseTab { .. }) => self.tab = TabState::Shown,
            (TabState::Forbidden, _) => {}
            (TabState::Held { commands, accepted }, command) => {
                let failed = accepted.fails_context(&command);
                commands.push(command);
                if failed {
                    let commands = std::mem::take(commands);
                    self.tab = TabState::Shown;
                    return commands;
                }
            }
        }
        Vec::new()
    }

    fn redact(&self, mut command: Command) -> Option<Command> {
        match &mut command {
            Command::AppendMessage { message } if message.permission > self.reader => return None,
            Command::StartContext { description } | Command::StartTest { description, .. } => {
                description.take_if(|message| message.permission > self.reader);
            }
            Command::StartTestcase { description } if description.permission > self.reader => {
                *description = Message::plain("");
            }
            _ => {}
        }
        Some(command)
    }
}

impl Accepted {
    fn fails_context(&mut self, command: &Command) -> bool {
        match command {
            Command::StartContext { .. } => self.context = true,
            Command::StartTestcase { .. } => self.testcase = true,
            Command::CloseTest { status, accepted, .. } => {
                self.testcase &= accepted.unwrap_or(status.status == crate::Status::Correct);
            }
            Command::CloseTestcase { accepted } => self.context &= accepted.unwrap_or(self.testcase),
            Command::CloseContext { accepted } => return !accepted.unwrap_or(self.context),
            _ => {}
        }
        false
    }
}
