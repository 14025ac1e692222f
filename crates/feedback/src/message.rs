use serde::{Deserialize, Serialize};

/// Who may see something. Each level sees all that the ones before it see.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    #[default]
    Student,
    Staff,
    /// Dodona's name for an administrator.
    Zeus,
}

impl Permission {
    pub(crate) fn is_student(&self) -> bool {
        *self == Permission::Student
    }
}

/// Text for a reader. `format` is `plain`, `html`, `markdown`, `callout`, `code` or a language.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Written")]
pub struct Message {
    pub format: String,
    pub description: String,
    #[serde(skip_serializing_if = "Permission::is_student")]
    pub permission: Permission,
}

impl Message {
    pub fn new(format: impl Into<String>, description: impl Into<String>) -> Self {
        Self { format: format.into(), description: description.into(), permission: Permission::Student }
    }

    pub fn plain(description: impl Into<String>) -> Self {
        Self::new("plain", description)
    }

    pub fn code(description: impl Into<String>) -> Self {
        Self::new("code", description)
    }

    pub fn for_staff(self) -> Self {
        Self { permission: Permission::Staff, ..self }
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a message: a string, or an object with a description")]
enum Written {
    Plain(String),
    Formatted { description: String, format: Option<String>, permission: Option<Permission> },
}

impl From<Written> for Message {
    fn from(written: Written) -> Self {
        match written {
            Written::Plain(text) => Message::plain(text),
            Written::Formatted { description, format, permission } => Message {
                description,
                format: format.unwrap_or_else(|| "plain".into()),
                permission: permission.unwrap_or_default(),
            },
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[default]
    Info,
    Warning,
    Error,
}

/// A note on the submitted code. Rows and columns count from 0.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annotation {
    pub row: u32,
    pub text: String,
    #[serde(rename = "type", default)]
    pub severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<u32>,
    #[serde(rename = "externalUrl", skip_serializing_if = "Option::is_none")]
    pub external_url: Option<String>,
}
