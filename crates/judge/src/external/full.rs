//! Dodona's full output format, told as the commands that would have built it.

use selloi_feedback::{Command, Context, Feedback, Message, Outcome, Status, Test, Testcase};

pub(super) fn commands(feedback: Feedback) -> Vec<Command> {
    let mut commands = vec![Command::StartJudgement];
    commands.extend(messages(feedback.messages));
    commands.extend(feedback.annotations.into_iter().map(Command::AnnotateCode));
    for tab in feedback.tabs {
        let title = if tab.title.is_empty() { "Test".into() } else { tab.title };
        commands.push(Command::StartTab { title, hidden: false, permission: tab.permission });
        commands.extend(messages(tab.messages).chain(tab.contexts.into_iter().flat_map(context)));
        commands.push(Command::CloseTab { badge_count: Some(tab.badge_count) });
    }
    let status =
        Outcome { status: feedback.status, human: Some(feedback.description).filter(|it| !it.is_empty()) };
    commands.push(Command::CloseJudgement { accepted: Some(feedback.accepted), status: Some(status) });
    commands
}

fn context(context: Context) -> impl Iterator<Item = Command> {
    [Command::StartContext { description: context.description }]
        .into_iter()
        .chain(messages(context.messages))
        .chain(context.testcases.into_iter().flat_map(testcase))
        .chain([Command::CloseContext { accepted: Some(context.accepted) }])
}

fn testcase(testcase: Testcase) -> impl Iterator<Item = Command> {
    [Command::StartTestcase { description: testcase.description.unwrap_or_else(|| Message::plain("")) }]
        .into_iter()
        .chain(testcase.tests.into_iter().flat_map(test))
        .chain(messages(testcase.messages))
        .chain([Command::CloseTestcase { accepted: Some(testcase.accepted) }])
}

fn test(test: Test) -> impl Iterator<Item = Command> {
    let Test { accepted, description, expected, generated, channel, format, .. } = test;
    let status = if accepted { Status::Correct } else { Status::Wrong }.into();
    [Command::StartTest { expected, channel, format, description }]
        .into_iter()
        .chain(messages(test.messages))
        .chain([Command::CloseTest { generated, status, accepted: Some(accepted) }])
}

fn messages(messages: Vec<Message>) -> impl Iterator<Item = Command> {
    messages.into_iter().map(|message| Command::AppendMessage { message })
}
