//! The OpenAPI document. Its schemas come from the types that the handlers send.

use serde_json::{Map, Value, json};
use utoipa::PartialSchema;

use super::{Activity, Course, Receipt, Root, Series, Submission, User};
use crate::failure::Reply;
use crate::hand_in::HandInRequest;
use crate::visit::Visit;

/// A method, a path with the names of its query's fields, the answer's schema or media type, and a summary.
#[rustfmt::skip]
const OPERATIONS: &[(&str, &str, &str, &str)] = &[
    ("get", "/", "Root", "The token's user and the coming deadlines"),
    ("get", "/notifications", "[]", "Always empty"),
    ("get", "/users/{user}", "User", "Yourself, or a student of yours"),
    ("get", "/users/{user}/submissions?course_id&activity_id&page", "[Submission]", "A user's submissions"),
    ("get", "/courses?tab&filter&page", "[Course]", "The courses that you may enter"),
    ("get", "/courses/{course}", "Course", "A course"),
    ("get", "/courses/{course}/subscribe?secret", "Course", "Join an open course, or one whose link's secret you have"),
    ("get", "/courses/{course}/series", "[Series]", "The series that you may see"),
    ("get", "/courses/{course}/submissions?user_id&activity_id&page", "[Submission]", "Your submissions; for a teacher, everybody's"),
    ("get", "/courses/{course}/scoresheet", "text/csv", "The scores of a course"),
    ("get", "/series/{series}?token", "Series", "A series"),
    ("get", "/series/{series}/activities?token", "[Activity]", "All activities of a series"),
    ("get", "/series/{series}/scoresheet", "text/csv", "The scores of a series"),
    ("get", "/series/{series}/code?all", "application/zip", "The students' code"),
    ("post", "/series/{series}/mass_rejudge", "{}", "Rejudge a series"),
    ("get", "/activities?filter&page", "[Activity]", "The activities within your reach"),
    ("get", "/activities/{activity}", "Activity", "An activity"),
    ("get", "/courses/{course}/activities/{activity}", "Activity", "An activity in a course"),
    ("get", "/courses/{course}/series/{series}/activities/{activity}", "Activity", "An activity in a series"),
    ("get", "/activities/{activity}/submissions?page", "[Submission]", "Your submissions to an exercise"),
    ("get", "/courses/{course}/activities/{activity}/submissions?page", "[Submission]", "The same, in a course"),
    ("get", "/courses/{course}/series/{series}/activities/{activity}/submissions?page", "[Submission]", "The same, by way of a series"),
    ("post", "/activities/{activity}/read", "{}", "Mark a reading as read"),
    ("post", "/courses/{course}/activities/{activity}/read", "{}", "The same, in a course"),
    ("post", "/activity_read_states?activity_id", "{}", "The same, by Dodona's newer route"),
    ("post", "/submissions", "Receipt", "Hand in; a refusal is a 422 with `errors`"),
    ("get", "/submissions?course_id&activity_id&page", "[Submission]", "Your submissions, newest first"),
    ("get", "/submissions/{submission}", "Submission", "A submission; waits up to 3 s for its verdict"),
    ("get", "/submissions/{submission}/events", "text/event-stream", "Its way to the verdict"),
    ("get", "/submissions/{submission}/download", "text/plain", "Its code"),
    ("post", "/submissions/{submission}/cancel", "{}", "Withdraw it, if it has not started"),
    ("get", "/submissions/{submission}/evaluate", "{}", "Rejudge it"),
    ("post", "/submissions/mass_rejudge?course_id&activity_id", "{}", "Rejudge an exercise"),
];

fn content(answer: &str) -> Value {
    let named = |name: &str| json!({ "$ref": format!("#/components/schemas/{name}") });
    let schema = match answer {
        "{}" => json!({ "type": "object" }),
        "[]" => json!({ "type": "array", "items": {} }),
        _ if answer.contains('/') => return json!({ answer: {} }),
        _ if answer.starts_with('[') => {
            json!({ "type": "array", "items": named(answer.trim_matches(['[', ']'])) })
        }
        _ => named(answer),
    };
    json!({ "application/json": { "schema": schema } })
}

fn operation(path: &str, query: &str, answer: &str, summary: &str) -> Value {
    let ids = path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'));
    let ids = ids
        .map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "integer" } }));
    let fields = query.split_terminator('&').map(|name| {
        let kind = if name == "page" || name.ends_with("_id") { "integer" } else { "string" };
        json!({ "name": name, "in": "query", "schema": { "type": kind } })
    });
    let mut operation = json!({
        "summary": summary,
        "parameters": ids.chain(fields).collect::<Value>(),
        "responses": {
            "200": { "description": "Done", "content": content(answer) },
            "400": { "description": "A malformed request" },
            "401": { "description": "No token, or an unknown one" },
            "403": { "description": "Not allowed" },
            "404": { "description": "An unknown id" },
            "422": { "description": "Refused; `error` says why" },
        },
    });
    if answer == "Receipt" {
        operation["requestBody"] = json!({ "required": true, "content": content("HandIn") });
    }
    operation
}

pub async fn document(visit: Visit) -> Reply {
    let mut paths = Map::new();
    for &(method, address, answer, summary) in OPERATIONS {
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let suffix = if answer.contains('/') { "" } else { ".json" };
        paths.entry(format!("{path}{suffix}")).or_insert(json!({}))[method] =
            operation(path, query, answer, summary);
    }
    let document = json!({
        "openapi": "3.1.0",
        "info": { "title": "Selloi", "version": env!("CARGO_PKG_VERSION"), "description": "Compatible with Dodona's API." },
        "servers": [{ "url": visit.base() }],
        "security": [{ "token": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "token": { "type": "apiKey", "in": "header", "name": "Authorization" } },
            "schemas": {
                "Root": Root::schema(), "User": User::schema(), "Course": Course::schema(), "Series": Series::schema(),
                "Activity": Activity::schema(), "Submission": Submission::schema(), "Receipt": Receipt::schema(),
                "HandIn": HandInRequest::schema(),
            },
        },
    });
    super::json(&visit, &document)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_documented_operation_is_a_route() {
        let routes = crate::route_list();
        for (method, address, ..) in super::OPERATIONS {
            let path = address.split('?').next().unwrap();
            assert!(routes.contains(&(method.to_uppercase(), path)), "{method} {path}");
        }
    }
}
