use serde::{Deserialize, Serialize};

use crate::{Annotation, Locale, Message, Permission, Status};

/// A whole judgement, in Dodona's full output format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Feedback {
    pub accepted: bool,
    pub status: Status,
    /// A summary of a few words.
    #[serde(default)]
    pub description: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    #[serde(default, rename = "groups")]
    pub tabs: Vec<Tab>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub annotations: Vec<Annotation>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tab {
    #[serde(rename = "description")]
    pub title: String,
    /// How many testcases failed, unless the judge says otherwise.
    #[serde(rename = "badgeCount")]
    pub badge_count: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    #[serde(rename = "groups")]
    pub contexts: Vec<Context>,
    #[serde(skip_serializing_if = "Permission::is_student")]
    pub permission: Permission,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Context {
    pub accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Message>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    #[serde(default, rename = "groups")]
    pub testcases: Vec<Testcase>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Testcase {
    pub accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Message>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<Test>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<Message>,
    #[serde(default)]
    pub expected: String,
    #[serde(default)]
    pub generated: String,
    /// What was compared: `stdout`, `return`, a file's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// `text` or `csv`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
}

impl Feedback {
    /// A judgement that failed on our side or the teacher's. Only staff see the cause.
    pub fn internal_error(cause: impl Into<String>, locale: Locale) -> Self {
        let apology = match locale {
            Locale::En => "Your code could not be judged. This is not your fault: tell your teacher.",
            Locale::Nl => {
                "Je code kon niet beoordeeld worden. Dit ligt niet aan jou: meld het je leerkracht."
            }
        };
        Self {
            accepted: false,
            status: Status::InternalError,
            description: Status::InternalError.human(locale).into(),
            messages: vec![Message::plain(apology), Message::code(cause).for_staff()],
            ..Self::default()
        }
    }

    pub fn testcases(&self) -> impl Iterator<Item = &Testcase> {
        self.tabs.iter().flat_map(|tab| &tab.contexts).flat_map(|context| &context.testcases)
    }

    /// The feedback without what this reader may not see.
    pub fn visible_to(mut self, reader: Permission) -> Self {
        let filter = |description: &mut Option<Message>, messages: &mut Vec<Message>| {
            description.take_if(|message| message.permission > reader);
            messages.retain(|message| message.permission <= reader);
        };
        filter(&mut None, &mut self.messages);
        self.tabs.retain(|tab| tab.permission <= reader);
        for tab in &mut self.tabs {
            filter(&mut None, &mut tab.messages);
            for context in &mut tab.contexts {
                filter(&mut context.description, &mut context.messages);
                for testcase in &mut context.testcases {
                    filter(&mut testcase.description, &mut testcase.messages);
                    for test in &mut testcase.tests {
                        filter(&mut test.description, &mut test.messages);
                    }
                }
            }
        }
        self
    }
}
