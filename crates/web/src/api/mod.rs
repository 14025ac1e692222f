//! Dodona's API: its objects, and the ways of its clients.

mod document;
mod objects;

use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub use document::document;
pub use objects::*;

use crate::failure::{Failure, Outcome, Reply};
use crate::visit::Visit;

pub const PAGE_SIZE: i64 = 30;

/// Clients send an id as a number, as a string of digits, or as null.
#[derive(Clone, Copy, Default)]
pub struct Id(pub Option<i64>);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = match Value::deserialize(deserializer)? {
            Value::Null => return Ok(Self(None)),
            Value::String(digits) if digits.is_empty() => return Ok(Self(None)),
            Value::String(digits) => digits.parse().ok(),
            other => other.as_i64(),
        };
        id.map(|id| Self(Some(id))).ok_or_else(|| D::Error::custom("an id must be a whole number"))
    }
}

pub fn body<T: DeserializeOwned>(visit: &Visit) -> Outcome<T> {
    let json = visit.body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&visit.body);
    serde_json::from_slice(json).map_err(|error| {
        Failure::Refused(StatusCode::BAD_REQUEST, visit.t.about("malformed", &error.to_string()))
    })
}

/// Answers 304 to a client that has this very answer already.
pub fn json(visit: &Visit, value: &impl Serialize) -> Reply {
    tagged(visit, serde_json::to_string(value).map_err(Failure::internal)?)
}

fn tagged(visit: &Visit, json: String) -> Reply {
    let tag = format!("W/\"{}\"", &selloi_store::digest(&json)[..32]);
    if visit.header("if-none-match").split(',').any(|known| known.trim() == tag) {
        return Ok((StatusCode::NOT_MODIFIED, [("etag", tag)]).into_response());
    }
    Ok(([("content-type", "application/json"), ("etag", &tag)], json).into_response())
}

/// Selloi sends none, but the VS Code plugin asks every minute.
pub async fn notifications(visit: Visit) -> Reply {
    tagged(&visit, "[]".into())
}
