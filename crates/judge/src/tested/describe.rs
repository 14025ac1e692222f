//! How a testcase's input is shown to a student.

use std::collections::BTreeMap;

use selloi_feedback::Message;
use selloi_suite::{Context, Input, Stdin, Testcase};

use super::script::Script;
use super::syntax::Writer;
use crate::sheet::Sheet;

pub fn testcase(testcase: &Testcase, script: &Script) -> Message {
    if let Some(description) = &testcase.description {
        return Message::new(&description.format, &description.text);
    }
    let language = script.language;
    let mut code = match &testcase.input {
        Input::Main { arguments } => {
            return Message::new("console", command(&script.namespace, arguments, testcase.stdin.as_ref()));
        }
        Input::Statement(statement) => Writer::for_student(language).statement(statement),
        Input::Literal(literals) => literals[language.name].clone(),
    };
    let stdin = testcase.stdin.as_ref().map(|stdin| format!("stdin: {:?}", stdin.text));
    for comment in testcase.comment.iter().chain(&stdin) {
        code = format!("{code} {}", language.syntax.comment(comment));
    }
    Message::new(language.name, code)
}

fn command(program: &str, arguments: &[String], stdin: Option<&Stdin>) -> String {
    let mut command = format!("$ {program}");
    for argument in arguments {
        let bare =
            !argument.is_empty() && argument.chars().all(|c| c.is_alphanumeric() || "@%+=:,./-_".contains(c));
        command +=
            &if bare { format!(" {argument}") } else { format!(" '{}'", argument.replace('\'', r"'\''")) };
    }
    match stdin {
        Some(Stdin { path: Some(path), .. }) => format!("{command} < {path}"),
        Some(Stdin { text, .. }) if text.is_empty() => command,
        Some(Stdin { text, .. }) if arguments.is_empty() => text.clone(),
        Some(Stdin { text, .. }) => format!("{command} << 'STDIN'\n{}\nSTDIN", text.trim_end_matches('\n')),
        None => command,
    }
}

/// Links to a context's input files, and the content of those that the suite itself holds.
pub fn files(context: &Context, sheet: &Sheet) -> Vec<Message> {
    let files = context.testcases.iter().flat_map(|testcase| &testcase.input_files);
    let files: BTreeMap<_, _> = files.map(|file| (&file.path, file)).collect();
    let (mut links, mut messages) = (Vec::new(), Vec::new());
    for (path, file) in files {
        match (&file.link, &file.content) {
            (Some(target), _) => links.push((path.as_str(), target.as_str())),
            (None, Some(content)) => messages.extend(sheet.file_content(path, content)),
            _ => {}
        }
    }
    messages.extend(sheet.links(&links));
    messages
}
