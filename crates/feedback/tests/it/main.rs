use selloi_feedback::{Audience, Builder, Command, Feedback, Level, Locale, Permission, Status};
use serde_json::{Value, json};

fn tab(start: Value, status: &str) -> Vec<Value> {
    let secret = json!({"format": "code", "description": "secret", "permission": "staff"});
    vec![
        start,
        json!({"command": "start-context", "description": secret}),
        json!({"command": "start-testcase", "description": "f(1)"}),
        json!({"command": "start-test", "expected": "1"}),
        json!({"command": "append-message", "message": secret}),
        json!({"command": "close-test", "generated": "2", "status": {"enum": status}}),
        json!({"command": "close-testcase"}),
        json!({"command": "close-context"}),
        json!({"command": "close-tab"}),
    ]
}

fn judgement() -> Vec<Command> {
    let start = |title, hidden| json!({"command": "start-tab", "title": title, "hidden": hidden});
    let commands = [
        vec![json!({"command": "start-judgement"})],
        tab(start("open", false), "wrong answer"),
        tab(start("hidden and right", true), "correct answer"),
        tab(start("hidden and failing", true), "runtime error"),
        tab(json!({"command": "start-tab", "title": "secret", "permission": "staff"}), "wrong"),
        vec![json!({"command": "close-judgement"})],
    ];
    serde_json::from_value(Value::Array(commands.concat())).unwrap()
}

fn build(commands: impl IntoIterator<Item = Command>) -> Feedback {
    let mut builder = Builder::new(Locale::En);
    for command in commands {
        builder.apply(command).unwrap();
    }
    builder.finish()
}

#[test]
fn the_worst_status_wins_and_a_hidden_tab_shows_only_when_it_fails() {
    let feedback = build(judgement());
    assert_eq!((feedback.status, feedback.accepted), (Status::RuntimeError, false));
    let titles: Vec<_> = feedback.tabs.iter().map(|tab| tab.title.as_str()).collect();
    assert_eq!(titles, ["open", "hidden and failing", "secret"]);
}

#[test]
fn a_student_sees_the_same_live_as_afterwards_and_nothing_for_staff() {
    let mut audience = Audience::new(Permission::Student);
    let live: Vec<_> = judgement().iter().flat_map(|command| audience.filter(command)).collect();
    let text = serde_json::to_string(&live).unwrap();
    assert!(!text.contains("secret") && !text.contains("hidden and right"), "{text}");
    assert_eq!(build(live), build(judgement()).visible_to(Permission::Student));
}

#[test]
fn a_stream_cut_anywhere_is_never_accepted() {
    let commands = judgement();
    for length in 0..commands.len() {
        let feedback = build(commands[..length].to_vec());
        assert_eq!((feedback.status, feedback.accepted), (Status::InternalError, false));
    }
}

#[test]
fn a_misplaced_command_is_refused() {
    let error = Builder::new(Locale::En).apply(Command::CloseTestcase { accepted: None }).unwrap_err();
    assert_eq!((error.needs, error.found), (Level::Testcase, Level::NotStarted));
}

#[test]
fn the_full_format_survives_a_round_trip() {
    let feedback = build(judgement());
    let text = serde_json::to_string(&feedback).unwrap();
    assert_eq!(serde_json::from_str::<Feedback>(&text).unwrap(), feedback);
}
