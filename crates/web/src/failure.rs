//! Why a request gets no ordinary answer, and how a page or a client hears of it.

use askama::Template;
use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use serde_json::json;

use crate::text::Text;
use crate::visit::Visit;

pub type Outcome<T> = Result<T, Failure>;
pub type Reply = Outcome<Response>;

#[derive(Debug)]
pub enum Failure {
    SignedOut,
    UnknownToken,
    Forbidden,
    NotFound,
    /// With the cause, in the visitor's language.
    Refused(StatusCode, String),
    /// Ours. The cause goes to the log.
    Internal(String),
}

impl From<selloi_store::Error> for Failure {
    fn from(error: selloi_store::Error) -> Self {
        Self::internal(error)
    }
}

#[derive(Template)]
#[template(path = "failure.html")]
struct Page<'a> {
    t: Text,
    title: &'a str,
    cause: &'a str,
    was_form: bool,
}

impl Failure {
    pub fn internal(cause: impl ToString) -> Self {
        Self::Internal(cause.to_string())
    }

    pub fn invalid(cause: String) -> Self {
        Self::Refused(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }

    pub fn respond(self, visit: &Visit) -> Response {
        let t = visit.t;
        let (status, cause) = match self {
            Self::UnknownToken => return StatusCode::UNAUTHORIZED.into_response(),
            Self::SignedOut if visit.wants_page() => {
                let next = if visit.is_get() { visit.address() } else { "/" };
                let next: String = url::form_urlencoded::byte_serialize(next.as_bytes()).collect();
                return Redirect::to(&format!("/sign-in?next={next}")).into_response();
            }
            Self::SignedOut => return (StatusCode::UNAUTHORIZED, t.say("sign-in-first")).into_response(),
            Self::Forbidden => (StatusCode::FORBIDDEN, t.say("forbidden")),
            Self::NotFound => (StatusCode::NOT_FOUND, t.say("not-found")),
            Self::Refused(status, cause) => (status, cause),
            Self::Internal(cause) => {
                tracing::error!(route = visit.route, cause, "a request failed");
                (StatusCode::INTERNAL_SERVER_ERROR, t.say("our-fault"))
            }
        };
        if visit.wants_page() {
            let title = t.say("cannot-do");
            let page = Page { t, title: &title, cause: &cause, was_form: !visit.is_get() };
            return (status, visit.layout(&title).narrow().show(&page)).into_response();
        }
        match status {
            StatusCode::BAD_REQUEST => (status, cause).into_response(),
            _ => (status, Json(json!({ "error": cause }))).into_response(),
        }
    }
}
