//! Statements and values as the JSON form writes them.

use crate::document::{Body, Node};
use crate::{Argument, Call, CallKind, Data, Declared, Expression, Kind, Result, Statement, Value};

pub fn statement(node: &Node) -> Result<Statement> {
    let assigned = || expression(node.need("expression")?);
    if let Some(variable) = node.get("variable") {
        let declared = match node.get("type") {
            None => Declared::Inferred,
            Some(class) if class.is_map() => Declared::Class(class.need("data")?.string()?),
            Some(name) => Declared::Kind(kind(name)?),
        };
        return Ok(Statement::Assign { variable: variable.string()?, declared, value: assigned()? });
    }
    match node.get("property") {
        Some(property) => {
            Ok(Statement::SetProperty { property: call(property, CallKind::Property)?, value: assigned()? })
        }
        None => expression(node).map(Statement::Expression),
    }
}

pub fn value(node: &Node) -> Result<Value> {
    expression(node)?.into_constant().map_err(|cause| node.fault(cause))
}

fn kind(name: &Node) -> Result<Kind> {
    let text = name.text()?;
    Kind::named(text).ok_or_else(|| name.fault(format!("`{text}` is not a type")))
}

fn expression(node: &Node) -> Result<Expression> {
    if !node.is_map() {
        return node.string().map(Expression::Variable);
    }
    let name = node.need("type")?;
    Ok(match name.text()? {
        "function" => call(node, CallKind::Function)?.into(),
        "constructor" => call(node, CallKind::Constructor)?.into(),
        "property" => call(node, CallKind::Property)?.into(),
        _ => Expression::Value(literal(node, kind(name)?)?),
    })
}

fn literal(node: &Node, kind: Kind) -> Result<Value> {
    let pair = |pair: &Node| Ok((expression(pair.need("key")?)?, expression(pair.need("value")?)?));
    let data = match kind.basic() {
        Kind::Nothing => Data::Nothing,
        Kind::Sequence | Kind::Set => Data::Items(node.each("data", expression)?),
        Kind::Map => Data::Pairs(node.each("data", pair)?),
        basic => {
            let data = node.need("data")?;
            let value = match &data.body {
                // `5.0` is a fine integer.
                Body::Scalar(scalar) if basic == Kind::Integer => scalar.value.clone().cast(kind),
                _ => Value::scalar(kind, data.text()?),
            };
            return value.map_err(|cause| data.fault(cause));
        }
    };
    Ok(Value { kind, data })
}

fn call(node: &Node, kind: CallKind) -> Result<Call> {
    let argument = |node: &Node| match (node.get("name"), node.get("value")) {
        (Some(name), Some(value)) => Ok(Argument { name: Some(name.string()?), value: expression(value)? }),
        _ => Ok(Argument { name: None, value: expression(node)? }),
    };
    Ok(Call {
        kind,
        owner: node.optional("namespace", expression)?,
        name: node.need("name")?.string()?,
        arguments: node.each("arguments", argument)?,
    })
}
