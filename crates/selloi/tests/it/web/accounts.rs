//! Passwords, links, tokens and class lists.

use reqwest::Method;

use super::class::{Class, first_admin};
use super::visitor::{Answer, PASSWORD, Visitor};
use crate::server::Server;

fn sign_in(url: &str, username: &str, password: &str) -> Answer {
    Visitor::new(url)
        .post("/sign-in", &[("username", username), ("password", password), ("next", "//elsewhere.example")])
}

#[test]
fn passwords_are_throttled_by_account_and_reset_by_a_link() {
    let Class { node, teacher, author, .. } = &Class::new(&[]);
    let url = node.url();
    let welcome = sign_in(&url, " AUTHOR ", PASSWORD);
    assert_eq!((welcome.status, welcome.header("location")), (303, "/"));
    assert!(welcome.header("set-cookie").contains("HttpOnly; SameSite=Lax"));

    for name in ["author", "nobody"] {
        assert!((0..10).all(|_| sign_in(&url, name, "a guess").status == 422));
        assert_eq!(sign_in(&url, name, PASSWORD).status, 429);
    }
    assert_eq!(sign_in(&url, "classmate", PASSWORD).status, 303);

    let link = format!(
        "/links/{}",
        teacher.post(&format!("/users/{}/link", author.me()["id"]), &[]).after("/links/")
    );
    let again = Visitor::new(&url);
    assert_eq!(again.get(&link).status, 200);
    assert_eq!(again.post(&link, &[("password", "short")]).status, 422);
    assert_eq!(again.post(&link, &[("password", "a new password")]).status, 303);
    assert_eq!(Visitor::new(&url).post(&link, &[("password", "someone else's")]).status, 404);
    assert!(author.me().is_null(), "a reset ends the other sessions");
    assert_eq!(
        [PASSWORD, "a new password"].map(|password| sign_in(&url, "author", password).status),
        [422, 303]
    );
}

#[test]
fn enrolling_another_teachers_student_does_not_open_that_account() {
    let Class { admin, author, classmate, .. } = &Class::new(&[]);
    let other = admin.invite("other", "", "teacher");
    let course = other.post("/courses", &[("name", "Other")]).new_id();
    other.upload(&format!("/courses/{course}/class-list"), b"username\nauthor\nclassmate");
    let link = |student: &Visitor| other.post(&format!("/users/{}/link", student.me()["id"]), &[]).status;
    assert_eq!([link(author), link(classmate)], [403, 200], "only the author has handed in");
}

#[test]
fn signing_out_revoking_and_disabling_take_effect_at_once() {
    let server = Server::with_one_exercise();
    let admin = first_admin(&server.node);
    let student = admin.invite("ann", "", "student");
    let status = |token: &str| Answer::to(server.node.client(token).get("/")).status;
    let [first, second] = [student.make_token(), student.make_token()];
    assert_eq!(Answer::to(server.node.client(&first).post("/account/tokens?name=more")).status, 403);

    admin.post("/account/tokens/1/revoke", &[]);
    assert_eq!(status(&first), 200, "only its owner revokes a token");
    student.post("/account/tokens/1/revoke", &[]);
    assert_eq!([status(&first), status(&second)], [401, 200]);

    admin.post(&format!("/users/{}", student.me()["id"]), &[("role", "student"), ("disabled", "on")]);
    assert!(status(&second) == 401 && student.me().is_null());
    assert_eq!(sign_in(&server.node.url(), "ann", PASSWORD).status, 422);

    assert_eq!(admin.post(&format!("/users/{}", admin.me()["id"]), &[("role", "student")]).status, 422);
    let stolen = Visitor { url: admin.url.clone(), cookies: admin.cookies.clone() };
    assert_eq!(stolen.send(stolen.request(Method::POST, "/sign-out").header("origin", "null")).status, 403);
    admin.post("/sign-out", &[]);
    assert!(stolen.me().is_null());
}

#[test]
fn the_operator_can_always_get_a_link() {
    let server = Server::with_one_exercise();
    first_admin(&server.node);
    let link = server.installation.run(&["link", "Admin"]).unwrap();
    assert_eq!(
        Visitor::by_link(&server.node.url(), link.rsplit('/').next().unwrap()).me()["permission"],
        "zeus"
    );
    assert!(server.installation.run(&["link", "nobody"]).unwrap_err().contains("no user"));
}

#[test]
fn a_class_list_is_imported_whole_or_not_at_all_and_opens_no_existing_account() {
    let Class { teacher, course, .. } = &Class::new(&[]);
    let import = |file: &[u8]| teacher.upload(&format!("/courses/{course}/class-list"), file);
    let members = || teacher.get(&format!("/courses/{course}/members")).text;

    let refused = import(b"username\nzoe\nZoe");
    assert!(refused.status == 422 && refused.text.contains("Rows 2 and 3") && !members().contains("zoe"));
    assert!(import(b"username\nzo\xeb").text.contains("not in UTF-8"));

    let imported = import("\u{feff}Voornaam;Gebruikersnaam\r\nZoë;zoe\r\nMallory;admin\r\n".as_bytes());
    assert_eq!(imported.text.matches("/links/").count(), 1);
    assert!(members().contains("Zoë") && !members().contains("Mallory"));
    assert_eq!(teacher.post("/users/1/link", &[]).status, 403);
}

#[test]
fn descriptions_can_have_a_host_of_their_own() {
    let hosts = [
        ("SELLOI_PUBLIC_URL", "https://judge.example"),
        ("SELLOI_DESCRIPTIONS_URL", "https://texts.example"),
    ];
    let Class { author, exercise, .. } = &Class::new(&hosts);
    assert!(author.cookies.borrow().contains_key("__Host-selloi-session"));
    let activity = author.get(&format!("/activities/{exercise}.json")).json();
    let path = activity["description_url"].as_str().unwrap().strip_prefix("https://texts.example").unwrap();
    let on = |host: &str, path: &str| author.send(author.request(Method::GET, path).header("host", host));
    let has_origin =
        |host: &str| on(host, path).header("content-security-policy").contains("allow-same-origin");
    assert!(has_origin("texts.example") && !has_origin("judge.example"));
    assert_eq!(["texts.example", "judge.example"].map(|host| on(host, "/account").status), [404, 200]);
}
