//! A course with a teacher, two students and one of each thing, all made through the pages.
//! Every name holds markup and starts a formula.

use std::fs;

use reqwest::Method;
use selloi_testbed::{Installation, Node, write_exercise};
use serde_json::json;
use tempfile::TempDir;

use super::visitor::Visitor;
use crate::server::{DOUBLE_SUITE, SELLOI};

pub const MARKUP: &str = "=\"'><script>alert(1)</script>";
/// Each is in something that no student may see, but for the last, which only its author may.
pub const SECRETS: [&str; 5] =
    ["SAMPLE-SOLUTION", "HIDDEN-SERIES", "EXAM-QUESTION", "STAFF-MESSAGE", "OWN-CODE"];

const CHECK: &str = r#"
from evaluation_utils import EvaluationResult, Message

def check(context):
    drawing = '<svg viewBox="0 0 9 9"><circle r="4"/></svg><script>alert(1)</script>'
    messages = [Message(drawing, "html"), Message(context.actual, "markdown"), Message("STAFF-MESSAGE", permission="staff")]
    return EvaluationResult(False, "4", context.actual, messages)
"#;
const CHECKED: &str = "    - expression: double(3)\n      return: !oracle {oracle: custom_check, value: 6, file: check.py, name: check}\n";

pub struct Class {
    pub node: Node,
    pub admin: Visitor,
    pub teacher: Visitor,
    pub author: Visitor,
    pub classmate: Visitor,
    pub course: i64,
    pub series: i64,
    pub hidden_series: i64,
    pub exercise: i64,
    pub reading: i64,
    /// Only in the hidden series.
    pub exam: i64,
    /// The author's, and wrong.
    pub submission: i64,
    _folder: TempDir,
}

impl Class {
    pub fn new(settings: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let served = folder.path().join("served");
        write_exercise(&served.join("a"), &format!("{DOUBLE_SUITE}{CHECKED}"));
        write_exercise(&served.join("c EXAM-QUESTION"), DOUBLE_SUITE);
        let named = json!({ "programming_language": "python", "description": { "names": { "en": MARKUP } },
                            "evaluation": { "handler": "tested", "test_suite": "suite.yaml" } });
        for (name, content) in [
            ("a/config.json", named.to_string().as_str()),
            ("a/evaluation/check.py", CHECK),
            ("a/solution/solution.py", "# SAMPLE-SOLUTION"),
            ("a/description/description.en.md", "![](media/data.json)"),
            ("a/description/media/data.json", "[1]"),
            ("a/description/boilerplate/boilerplate", "def double(n):\n"),
            (
                "b/config.json",
                r#"{"type": "content", "description": {"names": {"en": "Read", "nl": "Lees"}}}"#,
            ),
            ("b/description/description.en.md", "Words."),
        ] {
            fs::create_dir_all(served.join(name).parent().unwrap()).unwrap();
            fs::write(served.join(name), content).unwrap();
        }
        let installation = settings
            .iter()
            .fold(Installation::new(SELLOI, folder.path()), |all, (name, value)| all.with(name, value));
        let node = installation.serve(&[served.to_str().unwrap()]);
        let admin = first_admin(&node);
        let [exercise, reading, exam] =
            [0, 1, 2].map(|at| admin.get("/activities.json").json()[at]["id"].as_i64().unwrap());
        // The served folder is a course for everybody, which would put every exercise within reach.
        assert_eq!(admin.post("/series/1", &[("name", "Served"), ("visibility", "closed")]).status, 303);

        let teacher = admin.invite("teacher", MARKUP, "teacher");
        let course = teacher.post("/courses", &[("name", MARKUP)]).new_id();
        let add_series = |name: &str, visibility: &str, activities: &[i64]| {
            let id = teacher.post(&format!("/courses/{course}/series"), &[("name", name)]).new_id();
            let deadline = [("deadline", "2200-07-01T12:00"), ("time_zone", "Europe/Brussels")];
            let form = [[("name", name), ("visibility", visibility)], deadline, [("description", MARKUP); 2]]
                .concat();
            assert_eq!(teacher.post(&format!("/series/{id}"), &form).status, 303);
            for activity in activities {
                teacher.post(&format!("/series/{id}/activities"), &[("activity", &activity.to_string())]);
            }
            id
        };
        let series = add_series(MARKUP, "open", &[exercise, reading]);
        let hidden_series = add_series("HIDDEN-SERIES", "hidden", &[exam]);
        let [author, classmate] = ["author", "classmate"].map(|name| {
            let list = format!("username\tname\n{name}\t{MARKUP}");
            Visitor::by_link(
                &node.url(),
                &teacher.upload(&format!("/courses/{course}/class-list"), list.as_bytes()).after("/links/"),
            )
        });
        let code = format!("def double(n):\n    return '''{MARKUP}'''  # OWN-CODE\n");
        let body = json!({ "submission": { "code": code, "exercise_id": exercise, "course_id": course } });
        let submission = author.send(author.request(Method::POST, "/submissions").json(&body)).json()["id"]
            .as_i64()
            .unwrap();
        assert!(
            author.get(&format!("/submissions/{submission}/events")).text.contains(r#""status":"wrong""#)
        );
        Self {
            node,
            admin,
            teacher,
            author,
            classmate,
            course,
            series,
            hidden_series,
            exercise,
            reading,
            exam,
            submission,
            _folder: folder,
        }
    }
}

pub fn first_admin(node: &Node) -> Visitor {
    let secret = || Some(node.process.log().split_once("/links/")?.1.split_once('\n')?.0.to_owned());
    Visitor::by_link(&node.url(), &selloi_testbed::eventually("the first admin's link", secret))
}
