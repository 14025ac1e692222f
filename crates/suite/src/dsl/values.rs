use crate::document::{Body, Node};
use crate::{Data, Expression, Kind, Result, Value, python};

/// A YAML node as a value, with its type tag or `!expression` applied.
pub fn value(node: &Node) -> Result<Value> {
    if node.has_tag("expression") {
        return python::value(node.text()?).map_err(|cause| node.fault(cause));
    }
    let part = |node| value(node).map(Expression::Value);
    let untyped = match &node.body {
        Body::Scalar(scalar) => scalar.value.clone(),
        Body::List(items) => {
            Value { kind: Kind::Sequence, data: Data::Items(items.iter().map(part).collect::<Result<_>>()?) }
        }
        Body::Map(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| Ok((part(key)?, part(value)?)));
            Value { kind: Kind::Map, data: Data::Pairs(pairs.collect::<Result<_>>()?) }
        }
    };
    let Some(tag) = &node.tag else { return Ok(untyped) };
    let kind = Kind::named(tag).ok_or_else(|| node.fault(format!("`!{tag}` is not a type")))?;
    untyped.cast(kind).map_err(|cause| node.fault(cause))
}
