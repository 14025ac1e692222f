//! Dodona's API, asked in the ways in which its clients ask.

use selloi_testbed::{Client, block_on, eventually, http};
use serde_json::{Value, json};

use super::class::Class;
use super::visitor::Answer;
use crate::server::{RIGHT, Server, WRONG};

fn get(client: &Client, address: &str) -> Value {
    let answer = Answer::to(
        client.get(address.strip_prefix(&client.url).unwrap_or(address)).header("accept", "application/json"),
    );
    assert_eq!(answer.status, 200, "{address}: {}", answer.text);
    answer.json()
}

fn follow(client: &Client, link: &Value) -> Value {
    let url = link.as_str().unwrap();
    assert!(url.starts_with(&client.url) && url.ends_with(".json"), "{url}");
    get(client, url)
}

#[test]
fn a_client_finds_its_way_from_the_root_to_a_verdict() {
    let class = Class::new(&[]);
    let client = class.node.client(&class.classmate.make_token());
    let root = get(&client, "/");
    assert_eq!(root["deadline_series"][0]["deadline"], "2200-07-01T10:00:00.000+00:00");
    let course = follow(&client, &root["user"]["subscribed_courses"][0]["url"]);
    let series = follow(&client, &course["series"]);
    assert_eq!((series.as_array().unwrap().len(), &series[0]["visibility"]), (1, &json!("open")));
    let activities = follow(&client, &series[0]["exercises"]);
    assert_eq!((&activities[0]["type"], &activities[1]["type"]), (&json!("Exercise"), &json!("ContentPage")));
    let exercise = follow(&client, &activities[0]["url"]);
    let path = format!("/courses/{}/series/{}/activities/{}", class.course, class.series, class.exercise);
    assert_eq!(exercise["url"], format!("{}{path}.json", client.url));
    assert_eq!(
        (&exercise["boilerplate"], &exercise["programming_language"]["extension"]),
        (&json!("def double(n):\n"), &json!("py"))
    );
    let description = exercise["description_url"].as_str().unwrap();
    assert!(Answer::to(http().get(description)).text.contains(r#"<div class="card-supporting-text">"#));
    assert_eq!(Answer::to(http().get(format!("{description}media/data.json"))).text, "[1]");

    let work = json!({ "code": "def double(n):\r\n    return '4'\r", "exercise_id": class.exercise.to_string(),
                       "course_id": class.course.to_string(), "series_id": null });
    let receipt = Answer::to(client.post("/nl/submissions").json(&json!({ "submission": work }))).json();
    assert_eq!((&receipt["status"], &receipt["course_id"]), (&json!("ok"), &json!(class.course)));
    block_on(client.verdict(receipt["id"].as_i64().unwrap()));
    let submission = follow(&client, &receipt["url"]);
    assert_eq!(
        (&submission["status"], &submission["code"]),
        (&json!("wrong"), &json!("def double(n):\n    return '4'\n"))
    );
    let result: Value = serde_json::from_str(submission["result"].as_str().unwrap()).unwrap();
    assert_eq!(result["groups"][0]["groups"][0]["groups"][0]["tests"][0]["expected"], "4");
    assert_eq!(follow(&client, &submission["exercise"])["has_solution"], true);
    assert_eq!(follow(&client, &submission["user"])["submission_count"], 1);

    let own = format!(
        "{}?course_id={}&exercise_id={}",
        root["user"]["submissions"].as_str().unwrap(),
        class.course,
        class.exercise
    );
    for list in
        [own, format!("/en{}/submissions/", path.replace("activities", "exercises")), "/submissions".into()]
    {
        assert_eq!(
            get(&client, &list).as_array().unwrap().iter().map(|one| &one["id"]).collect::<Vec<_>>(),
            [&receipt["id"]]
        );
    }
    let tag = Answer::to(client.get("/submissions.json")).header("etag").to_owned();
    assert_eq!(Answer::to(client.get("/submissions.json").header("if-none-match", tag)).status, 304);

    let read = json!({ "activity_read_state": { "activity_id": class.reading } });
    assert_eq!(Answer::to(client.post("/activity_read_states").json(&read)).status, 200);
    let found = get(&client, "/nl/exercises/?filter=LEES&tab=all&page=1");
    assert_eq!(
        (&found[0]["name"], &found[0]["has_read"], &found[1]),
        (&json!("Lees"), &json!(true), &Value::Null)
    );
    assert_eq!(get(&client, "/activities?filter=%25"), json!([]));

    assert_eq!(get(&client, "/courses/1/subscribe")["id"], 1);
    assert_eq!(
        Answer::to(client.get("/courses/1/subscribe")).json(),
        json!({ "errors": ["already subscribed"] })
    );
    let schemas = &get(&client, "/openapi.json")["components"]["schemas"];
    for (name, object) in [
        ("Root", &root),
        ("Course", &course),
        ("Series", &series[0]),
        ("Activity", &exercise),
        ("Submission", &submission),
    ] {
        assert!(
            object.as_object().unwrap().keys().all(|key| schemas[name]["properties"].get(key).is_some()),
            "{name}"
        );
    }
}

#[test]
fn refusals_are_those_that_clients_know() {
    let class = Class::new(&[]);
    let token = class.author.make_token();
    let status = |token: &str, path: &str| Answer::to(class.node.client(token).get(path)).status;
    assert_eq!([status("", "/"), status("", "/courses.json"), status("unknown", "/")], [200, 401, 401]);
    assert_eq!(status(&format!("Token token=\"{token}\""), "/courses.json"), 200);
    assert_eq!(
        ["/submissions/999.json", "/courses/x.json", "/courses.json?page=x"].map(|path| status(&token, path)),
        [404, 404, 400]
    );

    let client = class.node.client(&token);
    let send = |body: String| Answer::to(client.post("/submissions.json").body(body));
    for (work, errors) in [
        (
            json!({ "exercise_id": class.exercise, "code": "#".repeat(65_536) }),
            json!({ "code": ["too long"] }),
        ),
        (json!({ "exercise_id": class.exam, "code": "" }), json!({ "exercise": ["not permitted"] })),
        (json!({ "exercise_id": class.reading, "code": "" }), json!({ "exercise": ["not permitted"] })),
        (json!({ "exercise_id": 999, "code": "" }), json!({ "exercise": ["must exist"] })),
        (
            json!({ "exercise_id": class.exercise, "code": "", "language": "cobol" }),
            json!({ "language": ["not permitted"] }),
        ),
    ] {
        let answer = send(json!({ "submission": work }).to_string());
        assert_eq!((answer.status, &answer.json()["errors"]), (422, &errors));
    }
    for malformed in ["{", "{}", r#"{"submission": {"exercise_id": "one", "code": ""}}"#] {
        assert_eq!(send(malformed.into()).status, 400);
    }
    assert_eq!(send(" ".repeat(1024 * 1024 + 1)).status, 413);

    let elsewhere = class.teacher.post("/courses", &[("name", "Another class")]).new_id();
    let longest =
        json!({ "exercise_id": class.exercise, "course_id": elsewhere, "code": "\r\n".repeat(65_535) });
    let receipt = send(json!({ "submission": longest }).to_string()).json();
    assert_eq!((&receipt["status"], &receipt["course_id"]), (&json!("ok"), &Value::Null));
}

#[test]
fn progress_follows_verdicts_and_rejudges() {
    let server = Server::with_one_exercise();
    let (student, admin) = (server.user("ann", "student"), server.user("root", "admin"));
    let progress = || {
        let activity = get(&student, "/activities/1");
        ["has_solution", "has_correct_solution", "last_solution_is_best"].map(|field| activity[field] == true)
    };
    assert_eq!(progress(), [false, false, true]);
    for (code, expected) in
        [(WRONG, [true, false, true]), (RIGHT, [true, true, true]), ("", [true, true, false])]
    {
        block_on(student.judge(1, code));
        assert_eq!(progress(), expected);
    }

    let suite = server.course().join("week/double/evaluation/suite.yaml");
    std::fs::write(&suite, std::fs::read_to_string(&suite).unwrap().replace("4", "5")).unwrap();
    eventually("the new suite", || (block_on(admin.judge(1, RIGHT)) == "wrong").then_some(()));
    assert_eq!(get(&admin, "/submissions/2/evaluate")["status"], "ok");
    eventually("the rejudge", || (progress() == [true, false, true]).then_some(()));
}
