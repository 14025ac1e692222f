//! Every route, tried as every kind of visitor, on both databases.

use std::collections::BTreeSet;

use reqwest::Method;
use selloi_testbed::Postgres;
use serde_json::json;

use super::class::{Class, SECRETS};
use super::visitor::{Answer, PASSWORD, Visitor};

/// Who gets through, one letter each: **n**obody signed in, a student **o**utside the course, a
/// **c**lassmate, the **s**tudent whose work it is, **f**oreign teacher, the **t**eacher, an **a**dmin.
/// Then the method, the route, and its query or form. A last word names a stand-in for an id.
const TABLE: &str = "
    nocsfta GET  /
    nocsfta GET  /assets/{version}/{*file}
    nocsfta GET  /openapi
    -ocsfta GET  /notifications
    nocsfta GET  /health
    nocsfta GET  /ready
    ------a GET  /metrics
    ------a GET  /waits
    nocsfta GET  /sign-in
    nocsfta POST /sign-in username={own-name}&password={password}
    nocsfta GET  /links/{secret} - secret=link
    nocsfta POST /links/{secret} password=short secret=link
    ------- POST /openid/start
    ------- GET  /openid/callback
    nocsfta POST /preferences language=en
    -ocsfta GET  /account
    -ocsfta POST /account/password current={password}&password={password}
    -ocsfta POST /account/tokens name=%3Cscript%3Ealert(1)
    -ocsfta POST /account/tokens/{token}/revoke

    ------a GET  /users
    ------a POST /users username=new&role=student
    ---s-ta GET  /users/{user}
    ------a POST /users/{user} role=student
    -----ta POST /users/{user}/link
    ------a POST /users/{user}/link - user=teacher
    ---s--a GET  /users/{user}/submissions
    ---s-ta GET  /users/{user}/submissions course_id={course}

    ----fta GET  /repositories
    ----fta POST /repositories url=/etc
    ------a POST /repositories url=/etc&judge=on
    ----fta GET  /repositories/{repository}
    ------a POST /repositories/{repository}/sync
    ------a POST /repositories/{repository}/token token=x
    -----ta POST /repositories/{repository}/remove - repository=spare-repository
    ------- POST /repositories/{repository}/hook
    ------- POST /webhooks/{repository}

    -ocsfta GET  /courses
    ----fta POST /courses name=New
    --cs-ta GET  /courses/{course}
    -----ta GET  /courses/{course}/edit
    -----ta POST /courses/{course} name=Renamed course=spare-course
    -----ta POST /courses/{course}/remove - course=spare-course
    ------- GET  /courses/{course}/subscribe
    -ocsfta GET  /courses/{course}/join/{secret} - secret=join
    ------- GET  /courses/{course}/join/{secret}
    ------- POST /courses/{course}/join/{secret}
    -----ta POST /courses/{course}/join-link link=new course=spare-course
    -----ta GET  /courses/{course}/members
    -----ta POST /courses/{course}/members username=classmate&role=student
    -----ta POST /courses/{course}/class-list
    --cs-ta GET  /courses/{course}/series
    -----ta POST /courses/{course}/series name=New
    --cs-ta GET  /courses/{course}/submissions
    ---s-ta GET  /courses/{course}/submissions user_id={user}
    -----ta GET  /courses/{course}/scoresheet
    -----ta GET  /courses/{course}/rejudges

    --cs-ta GET  /series/{series}
    -----ta GET  /series/{series} token=guess series=hidden
    -----ta GET  /series/{series}/edit
    -----ta POST /series/{series} name=HIDDEN-SERIES&visibility=hidden series=hidden
    -----ta POST /series/{series}/arrange action=down
    --cs-ta GET  /series/{series}/activities
    -----ta GET  /series/{series}/activities - series=hidden
    -----ta POST /series/{series}/activities activity={activity}
    -----ta POST /series/{series}/activities/{activity}/arrange action=down
    -----ta GET  /series/{series}/grid
    -----ta GET  /series/{series}/grid/changes since=0
    -----ta GET  /series/{series}/scoresheet
    -----ta GET  /series/{series}/code all=true
    -----ta POST /series/{series}/mass_rejudge

    -ocsfta GET  /activities
    --csfta GET  /activities/{activity}
    ----fta GET  /activities/{activity} - activity=exam
    --cs-ta GET  /courses/{course}/activities/{activity}
    ---s-ta GET  /courses/{course}/activities/{activity} attempt={submission}
    -----ta GET  /courses/{course}/activities/{activity} - activity=exam
    --cs-ta GET  /courses/{course}/series/{series}/activities/{activity}
    -----ta GET  /courses/{course}/series/{series}/activities/{activity} - series=hidden
    -ocsfta GET  /activities/{activity}/submissions
    --cs-ta GET  /courses/{course}/activities/{activity}/submissions
    --cs-ta GET  /courses/{course}/series/{series}/activities/{activity}/submissions part=history
    -----ta GET  /courses/{course}/activities/{activity}/failures
    --csfta POST /activities/{activity}/read - activity=reading
    --cs-ta POST /courses/{course}/activities/{activity}/read - activity=reading
    --csfta POST /activity_read_states activity_id={reading}
    nocsfta GET  /activities/{activity}/description/{secret} - secret=description
    nocsfta GET  /activities/{activity}/description/{secret}/ - secret=description
    ------- GET  /activities/{activity}/description/{secret}/
    nocsfta GET  /activities/{activity}/description/{secret}/media/{*file} - secret=description *file=media
    ------- GET  /activities/{activity}/description/{secret}/media/{*file} - *file=media
    ------- GET  /activities/{activity}/description/{secret}/media/{*file} - secret=description *file=solution

    --csfta POST /submissions {work}
    ----fta POST /submissions {work} activity=exam
    --csfta POST /try-outs {work}
    ----fta POST /try-outs {work} activity=exam
    -ocsfta GET  /submissions
    ---s--a GET  /submissions user_id={user}
    ---s-ta GET  /submissions/{submission}
    ---s-ta GET  /submissions/{submission}/download
    ---s-ta GET  /submissions/{submission}/media/{*file} - *file=media
    ---s-ta GET  /submissions/{submission}/events
    ---s-ta GET  /submissions/{submission}/state
    ---s-ta GET  /submissions/{submission}/feedback/{tab}
    ---s-ta GET  /submissions/{submission}/feedback/{tab}/{context}
    ---s-ta GET  /submissions/{submission}/feedback/{tab}/{context}/{test}
    ---s--- POST /submissions/{submission}/cancel
    ---s--- POST /submissions/{submission}/shown milliseconds=40
    ------- GET  /submissions/{submission}/evaluate
    -----ta POST /submissions/{submission}/evaluate
    -----ta POST /submissions/mass_rejudge course_id={course}&activity_id={activity}
    ------a POST /submissions/mass_rejudge activity_id={reading}
    -----ta GET  /rejudges/{rejudge}

    nocsfta POST /sign-out
";

fn rows() -> impl Iterator<Item = Vec<&'static str>> {
    TABLE.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()).filter(|words| !words.is_empty())
}

#[test]
fn every_route_is_in_the_table() {
    let listed: BTreeSet<_> = rows().map(|row| (row[1].to_owned(), row[2])).collect();
    let served: BTreeSet<_> = selloi_web::route_list().into_iter().collect();
    assert_eq!(listed.symmetric_difference(&served).collect::<Vec<_>>(), Vec::<&(String, &str)>::new());
}

#[test]
fn each_role_gets_only_its_routes_on_sqlite() {
    try_every_route(&Class::new(&[]));
}

#[test]
fn each_role_gets_only_its_routes_on_postgres() {
    let postgres = Postgres::start();
    try_every_route(&Class::new(&[("SELLOI_DATABASE", &postgres.url())]));
}

fn stand_ins(class: &Class) -> Vec<(&'static str, String)> {
    let Class { admin, teacher, course, exercise, .. } = class;
    let description = teacher.get(&format!("/activities/{exercise}.json")).after("/description/");
    let numbers = [
        ("course", *course),
        ("series", class.series),
        ("hidden", class.hidden_series),
        ("activity", *exercise),
        ("reading", class.reading),
        ("exam", class.exam),
        ("submission", class.submission),
        ("rejudge", teacher.post(&format!("/series/{}/mass_rejudge", class.series), &[]).new_id()),
        ("user", class.author.me()["id"].as_i64().unwrap()),
        ("teacher", teacher.me()["id"].as_i64().unwrap()),
        ("token", 1),
        ("repository", 1),
        ("tab", 0),
        ("context", 1),
        ("test", 0),
    ];
    let words = [
        ("link", admin.post("/users", &[("username", "invited"), ("role", "student")]).after("/links/")),
        ("join", teacher.get(&format!("/courses/{course}/members")).after("/join/")),
        ("description", description),
        ("secret", "guess".into()),
        ("password", PASSWORD.into()),
        ("version", "old".into()),
        ("*file", "js/page.js".into()),
        ("media", "data.json".into()),
        ("solution", "..%2F..%2Fsolution%2Fsolution.py".into()),
    ];
    numbers.map(|(name, number)| (name, number.to_string())).into_iter().chain(words).collect()
}

/// A request that was let in may still be invalid: a 422 counts as through, unless it says otherwise.
fn got_through(answer: &Answer) -> bool {
    assert!(answer.status < 500 && answer.status != 400, "{answer:?}");
    let sent_to_sign_in = answer.header("location").starts_with("/sign-in?");
    !(matches!(answer.status, 401 | 403 | 404) || sent_to_sign_in || answer.text.contains("not permitted"))
}

fn try_every_route(class: &Class) {
    let (nobody, outsider) = (Visitor::new(&class.node.url()), class.admin.invite("outsider", "", "student"));
    let foreign = class.admin.invite("foreign", "", "teacher");
    let visitors =
        [&nobody, &outsider, &class.classmate, &class.author, &foreign, &class.teacher, &class.admin];
    let names = ["nobody", "outsider", "classmate", "author", "foreign", "teacher", "admin"];
    let known = stand_ins(class);
    let mut faults = Vec::new();
    for row in rows() {
        for ((visitor, name), letter) in visitors.into_iter().zip(names).zip(row[0].chars()) {
            let value = |key: &str| match key {
                // Nothing connects to it: an ssh address waits for its deploy key.
                "spare-repository" => class
                    .teacher
                    .post("/repositories", &[("url", &format!("ssh://127.0.0.1/{name}"))])
                    .new_id()
                    .to_string(),
                "own-name" => name.to_owned(),
                "spare-course" => class.teacher.post("/courses", &[("name", "Spare")]).new_id().to_string(),
                _ => {
                    known.iter().find(|(known, _)| *known == key).unwrap_or_else(|| panic!("{key}")).1.clone()
                }
            };
            let chosen = |key: &str| {
                value(
                    row.iter()
                        .skip(4)
                        .find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
                        .unwrap_or(key),
                )
            };
            let fill = |text: &str| {
                text.split(['{', '}'])
                    .zip([false, true].into_iter().cycle())
                    .map(|(part, is_key)| if is_key { chosen(part) } else { part.into() })
                    .collect::<String>()
            };
            let (path, fields) =
                (fill(row[2]), row.get(3).copied().filter(|fields| *fields != "-").unwrap_or(""));
            let post = || visitor.request(Method::POST, &path);
            let requests = match (row[1], fields) {
                ("GET", _) => {
                    let get = |suffix: &str| {
                        visitor.request(Method::GET, &format!("{path}{suffix}?{}", fill(fields)))
                    };
                    let has_json = !path.contains("/description/")
                        && !path.starts_with("/assets")
                        && !fields.starts_with("attempt");
                    [get("")].into_iter().chain(has_json.then(|| get(".json"))).collect()
                }
                (_, "{work}") => vec![
                    post().json(&json!({ "submission": { "code": "", "exercise_id": chosen("activity") } })),
                ],
                _ => vec![
                    post().header("content-type", "application/x-www-form-urlencoded").body(fill(fields)),
                ],
            };
            for request in requests {
                let mut fault = |what: &str| faults.push(format!("{name}: {}: {what}", row[1..].join(" ")));
                let from_elsewhere = request.try_clone().unwrap().header("sec-fetch-site", "cross-site");
                if row[1] == "POST" && visitor.send(from_elsewhere).status != 403 {
                    fault("another site can send it");
                }
                let answer = visitor.send(request);
                if got_through(&answer) != (letter != '-') {
                    fault(&format!("answered {}", answer.status));
                }
                let withheld = match name {
                    "nobody" | "outsider" | "classmate" => &SECRETS[..],
                    "author" => &SECRETS[..4],
                    _ => &[],
                };
                withheld
                    .iter()
                    .filter(|secret| answer.text.contains(*secret))
                    .for_each(|secret| fault(&format!("shows {secret}")));
                let is_html = answer.header("content-type").starts_with("text/html")
                    || answer.text.contains("\"html\":");
                if is_html && answer.text.contains("<script>alert") {
                    fault("markup did not stay text");
                }
                if answer.header("content-security-policy").is_empty() {
                    fault("no content security policy");
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn staff_see_what_students_do_not_and_exports_hold_no_formula() {
    let Class { teacher, author, classmate, submission, series, hidden_series, exam, .. } = &Class::new(&[]);
    let (own, staff) = (
        author.get(&format!("/submissions/{submission}")),
        teacher.get(&format!("/submissions/{submission}")),
    );
    assert!(
        own.text.contains("<circle r=\"4\">")
            && own.text.contains("OWN-CODE")
            && staff.text.contains("STAFF-MESSAGE")
    );

    let scores = teacher.get(&format!("/series/{series}/scoresheet")).text;
    assert!(scores.contains(r#""author","'=""'><script>alert(1)</script>","","",0,0,0"#), "{scores}");
    assert!(!scores.contains(",\"="), "{scores}");

    let token = teacher.get(&format!("/series/{hidden_series}/edit")).after("?token=");
    assert_eq!(author.get(&format!("/series/{hidden_series}?token={token}")).status, 200);
    let reaches = |student: &Visitor| student.get(&format!("/activities/{exam}.json")).status == 200;
    assert!(reaches(author) && !reaches(classmate));
    teacher.post(&format!("/series/{hidden_series}"), &[("name", "Over"), ("visibility", "closed")]);
    assert!(!reaches(author));
    assert_eq!(author.get(&format!("/series/{hidden_series}?token={token}")).status, 403);
}
