use selloi_suite::{Call, CallKind, Data, Declared, Expression, Kind, Value};

use crate::tested::languages::jvm::literals::{scalar, widened};
use crate::tested::syntax::{Syntax, Writer};

/// The arguments of an empty collection in code that runs. No string holds it, since those escape tabs.
const EMPTY: &str = "(\t)";

pub struct KotlinSyntax;

impl Syntax for KotlinSyntax {
    fn value(&self, writer: &Writer, value: &Value) -> String {
        literal(writer, &widened(value))
    }

    /// The submission's names need no owner, and an owner may have a nullable type.
    fn call(&self, writer: &Writer, call: &Call) -> String {
        let dot = if writer.namespace.is_some() { "!!." } else { "." };
        let owner = call.owner.as_ref().map(|owner| writer.expression(owner) + dot).unwrap_or_default();
        match call.kind {
            CallKind::Property => format!("{owner}{}", writer.name(call)),
            _ => format!("{owner}{}({})", writer.name(call), writer.arguments(call).join(", ")),
        }
    }

    fn named_argument(&self, name: &str, value: &str) -> String {
        format!("{name} = {value}")
    }

    fn assign(&self, writer: &Writer, variable: &str, _: &Declared, value: &Expression) -> String {
        format!("var {}", self.reassign(writer, variable, value))
    }

    /// The variable starts as null, yet fits a parameter that is not nullable.
    fn declaration(
        &self,
        writer: &Writer,
        variable: &str,
        declared: &Declared,
        value: &Expression,
    ) -> Option<String> {
        let constructs = |class: &str| matches!(value, Expression::Call(call) if call.name == class);
        let name = match (declared, value.as_value()) {
            (Declared::Class(name), _) if !constructs(name) => writer.language.naming.class.apply(name),
            (Declared::Kind(Kind::Any), _) | (_, Some(Value { data: Data::Nothing, .. })) => "Any?".into(),
            _ => {
                let value = writer.expression(value);
                return Some(format!(
                    "var {variable} = if (false) selloi.Steps.loose({value}) else selloi.Steps.unset()"
                ));
            }
        };
        Some(format!("var {variable} = selloi.Steps.unset<{name}>()"))
    }
}

/// The line with types for its empty collections, for where nothing around them implies one.
pub fn with_empty_types(line: &str) -> Option<String> {
    let maps = line.replace(&format!("mapOf{EMPTY}"), "mapOf<Any?, Any?>()");
    let arrays = maps.replace(&format!("arrayOf{EMPTY}"), "arrayOf<Any?>()");
    line.contains(EMPTY).then(|| arrays.replace(EMPTY, "<Nothing>()"))
}

fn literal(writer: &Writer, value: &Value) -> String {
    let part =
        |part: &Expression| part.as_value().map_or_else(|| writer.expression(part), |v| literal(writer, v));
    let collection = |factory: &str, parts: Vec<String>| match writer.namespace {
        Some(_) if parts.is_empty() => format!("{factory}{EMPTY}"),
        _ => format!("{factory}({})", parts.join(", ")),
    };
    match (&value.data, value.kind) {
        (Data::Integer(digits), Kind::Int8) => format!("({digits}).toByte()"),
        (Data::Integer(digits), Kind::Uint8) => format!("({digits}).toUByte()"),
        (Data::Integer(digits), Kind::Int16) => format!("({digits}).toShort()"),
        (Data::Integer(digits), Kind::Uint16) => format!("({digits}).toUShort()"),
        (Data::Integer(digits), Kind::Uint32) => format!("{digits}U"),
        // The digits of the lowest number do not fit without their sign.
        (Data::Integer(digits), Kind::Int64) if digits.parse() == Ok(i64::MIN) => "Long.MIN_VALUE".into(),
        (Data::Integer(digits), Kind::Int64) => format!("{digits}L"),
        (Data::Integer(digits), Kind::Uint64) => format!("{digits}UL"),
        (Data::Integer(digits), Kind::BigInt) => format!("BigInteger(\"{digits}\")"),
        (Data::Integer(digits), _) if digits.parse() == Ok(i32::MIN) => "Int.MIN_VALUE".into(),
        (Data::Integer(digits), _) => digits.clone(),
        (Data::Items(items), Kind::Array) => collection("arrayOf", items.iter().map(part).collect()),
        (Data::Items(items), Kind::Set) => collection("setOf", items.iter().map(part).collect()),
        (Data::Items(items), _) => collection("listOf", items.iter().map(part).collect()),
        (Data::Pairs(pairs), _) => {
            let pairs = pairs.iter().map(|(key, value)| format!("Pair({}, {})", part(key), part(value)));
            collection("mapOf", pairs.collect())
        }
        (Data::Nothing, Kind::Undefined) if writer.namespace.is_none() => "Unit".into(),
        _ => scalar(writer, value, "", "$"),
    }
}
