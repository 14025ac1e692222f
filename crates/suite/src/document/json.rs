use jsonc_parser::ast::Value as Json;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::{Body, Node};
use crate::{Data, Fault, Kind, Result, Value};

/// Reads JSON. Numbers keep all their digits, and the parser limits the depth.
pub fn json(text: &str) -> Result<Node> {
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_hexadecimal_numbers: false,
        ..ParseOptions::default()
    };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| Fault {
        line: error.line_display(),
        message: format!("invalid JSON: {}", error.kind()),
    })?;
    let newlines: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    parsed.value.map_or(Ok(Node::scalar(1, "", Value::NOTHING)), |root| node(root, &newlines))
}

fn node(json: Json, newlines: &[usize]) -> Result<Node> {
    let line = 1 + newlines.partition_point(|at| *at < json.start());
    let body = match json {
        Json::NullKeyword(_) => return Ok(Node::scalar(line, "", Value::NOTHING)),
        Json::StringLit(text) => return Ok(Node::scalar(line, &*text.value, Value::text(&*text.value))),
        Json::BooleanLit(flag) => {
            let value = Value { kind: Kind::Boolean, data: Data::Boolean(flag.value) };
            return Ok(Node::scalar(line, flag.value.to_string(), value));
        }
        Json::NumberLit(number) => {
            let value = Value::scalar(Kind::Integer, number.value)
                .or_else(|_| Value::scalar(Kind::Real, number.value));
            return Ok(Node::scalar(line, number.value, value.map_err(|message| Fault { line, message })?));
        }
        Json::Array(array) => {
            Body::List(array.elements.into_iter().map(|item| node(item, newlines)).collect::<Result<_>>()?)
        }
        Json::Object(object) => {
            let pairs = object.properties.into_iter().map(|property| {
                let (name, value) = (property.name.into_string(), node(property.value, newlines)?);
                Ok((Node::scalar(value.line, name.clone(), Value::text(name)), value))
            });
            Body::Map(pairs.collect::<Result<_>>()?)
        }
    };
    Ok(Node { line, tag: None, body })
}
