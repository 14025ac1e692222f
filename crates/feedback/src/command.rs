use serde::{Deserialize, Serialize};

use crate::{Annotation, Message, Permission, Status};

/// A status with its wording for people.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    #[serde(rename = "enum")]
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub human: Option<String>,
}

impl From<Status> for Outcome {
    fn from(status: Status) -> Self {
        Self { status, human: None }
    }
}

/// One step of a judgement, in Dodona's partial output format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub enum Command {
    StartJudgement,
    StartTab {
        title: String,
        /// Shown only if something in it fails.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        hidden: bool,
        #[serde(default, skip_serializing_if = "Permission::is_student")]
        permission: Permission,
    },
    StartContext {
        #[serde(skip_serializing_if = "Option::is_none")]
        description: Option<Message>,
    },
    StartTestcase {
        description: Message,
    },
    StartTest {
        expected: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        channel: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        format: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        description: Option<Message>,
    },
    AppendMessage {
        message: Message,
    },
    AnnotateCode(Annotation),
    EscalateStatus {
        status: Outcome,
    },
    CloseTest {
        generated: String,
        status: Outcome,
        #[serde(skip_serializing_if = "Option::is_none")]
        accepted: Option<bool>,
    },
    CloseTestcase {
        #[serde(skip_serializing_if = "Option::is_none")]
        accepted: Option<bool>,
    },
    CloseContext {
        #[serde(skip_serializing_if = "Option::is_none")]
        accepted: Option<bool>,
    },
    CloseTab {
        #[serde(rename = "badgeCount", skip_serializing_if = "Option::is_none")]
        badge_count: Option<u32>,
    },
    CloseJudgement {
        #[serde(skip_serializing_if = "Option::is_none")]
        accepted: Option<bool>,
        #[serde(skip_serializing_if = "Option::is_none")]
        status: Option<Outcome>,
    },
}
