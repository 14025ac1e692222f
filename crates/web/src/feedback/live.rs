//! Turns the commands of a running judgement into finished contexts for one reader.

use selloi_feedback::{Audience, Builder, Command, Permission};
use serde::Serialize;

use super::Renderer;
use crate::text::Text;

/// A context that has just ended.
#[derive(Debug, Serialize)]
pub struct Ended {
    id: String,
    tab: usize,
    title: String,
    accepted: bool,
    html: String,
}

pub struct Live {
    audience: Audience,
    renderer: Renderer,
    /// Holds the open context alone, so that a stream's memory does not grow with the suite.
    builder: Option<Builder>,
    title: String,
    tabs: usize,
    contexts: usize,
}

impl Live {
    pub fn new(submission: i64, reader: Permission, t: Text) -> Self {
        let (audience, renderer) = (Audience::new(reader), Renderer::new(submission, t));
        Self { audience, renderer, builder: None, title: String::new(), tabs: 0, contexts: 0 }
    }

    pub fn apply(&mut self, command: &Command) -> Vec<Ended> {
        self.audience.filter(command).into_iter().filter_map(|command| self.step(command)).collect()
    }

    fn step(&mut self, command: Command) -> Option<Ended> {
        match &command {
            Command::StartTab { title, .. } => {
                (self.title, self.tabs, self.contexts) = (title.clone(), self.tabs + 1, 0)
            }
            Command::StartContext { .. } => {
                let builder = self.builder.insert(Builder::new(self.renderer.t.0));
                let tab = Command::StartTab {
                    title: String::new(),
                    hidden: false,
                    permission: Permission::Student,
                };
                builder.apply(Command::StartJudgement).and_then(|()| builder.apply(tab)).ok()?;
            }
            _ => {}
        }
        let ends = matches!(command, Command::CloseContext { .. });
        // A misplaced command is the judge's fault, which the verdict will report.
        self.builder.as_mut()?.apply(command).ok()?;
        let context = self.builder.take_if(|_| ends)?.finish().tabs.pop()?.contexts.pop()?;
        let (tab, number) = (self.tabs.checked_sub(1)?, self.contexts);
        self.contexts += 1;
        let html = self.renderer.context(tab, number, &context);
        let title = if self.title.is_empty() { self.renderer.t.say("tests") } else { self.title.clone() };
        Some(Ended { id: format!("context-{tab}-{number}"), tab, title, accepted: context.accepted, html })
    }
}
