//! C's literals, which are those of C++ too.

use selloi_suite::{Call, CallKind, Data, Declared, Expression, Kind, Value, python_float};

use crate::tested::syntax::{Syntax, Writer, quoted};

pub struct CSyntax;

impl Syntax for CSyntax {
    fn value(&self, writer: &Writer, value: &Value) -> String {
        match (&value.data, value.kind) {
            (Data::Nothing, _) => "NULL".into(),
            (_, Kind::Integer | Kind::Text | Kind::String) => literal(writer, value),
            _ => typed_literal(writer, value),
        }
    }

    fn call(&self, writer: &Writer, call: &Call) -> String {
        match call.kind {
            CallKind::Property => writer.name(call),
            _ => format!("{}({})", writer.name(call), writer.arguments(call).join(", ")),
        }
    }

    fn assign(&self, writer: &Writer, variable: &str, declared: &Declared, value: &Expression) -> String {
        let name = match declared {
            Declared::Kind(Kind::Integer) => Some("long long"),
            Declared::Kind(Kind::Text | Kind::String) => Some("char*"),
            Declared::Kind(kind) => type_name(*kind),
            Declared::Class(name) => Some(name.as_str()),
            Declared::Inferred => None,
        };
        format!("{} {variable} = {}", name.unwrap_or("__auto_type"), writer.expression(value))
    }
}

/// The type of a number, truth value or character.
pub fn type_name(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::Boolean => "bool",
        Kind::Char => "char",
        Kind::Int8 => "int8_t",
        Kind::Uint8 => "uint8_t",
        Kind::Int16 => "int16_t",
        Kind::Uint16 => "uint16_t",
        Kind::Int32 => "int32_t",
        Kind::Uint32 => "uint32_t",
        Kind::Int64 | Kind::Integer => "int64_t",
        Kind::Uint64 => "uint64_t",
        Kind::SinglePrecision => "float",
        Kind::DoublePrecision | Kind::Real => "double",
        Kind::DoubleExtended => "long double",
        _ => return None,
    })
}

/// A scalar that has exactly its type in the tests, and no cast where a student reads it.
pub fn typed_literal(writer: &Writer, value: &Value) -> String {
    match type_name(value.kind).filter(|_| writer.namespace.is_some()) {
        Some(name) => format!("({name}){}", literal(writer, value)),
        None => literal(writer, value),
    }
}

pub fn literal(writer: &Writer, value: &Value) -> String {
    let is_code = writer.namespace.is_some();
    match &value.data {
        Data::Boolean(flag) => flag.to_string(),
        // The digits alone, before the minus applies, would not fit.
        Data::Integer(digits) if is_code && digits.parse() == Ok(i64::MIN) => {
            "(-9223372036854775807 - 1)".into()
        }
        Data::Integer(digits) if is_code && digits.parse::<u64>().is_ok_and(|n| n > i64::MAX as u64) => {
            format!("{digits}UL")
        }
        Data::Integer(digits) | Data::Decimal(digits) => digits.clone(),
        Data::Real(number) if number.is_nan() => "NAN".into(),
        Data::Real(number) if number.is_infinite() => {
            if *number < 0.0 { "-INFINITY" } else { "INFINITY" }.into()
        }
        Data::Real(number) => python_float(*number),
        Data::Text(text) if value.kind == Kind::Unknown && !is_code => text.clone(),
        Data::Text(text) => {
            // In standard C, `??/` and its like are trigraphs.
            let is_special = |c: char| c.is_ascii_control() || (c == '?' && is_code);
            let quote = if value.kind == Kind::Char { '\'' } else { '"' };
            quoted(text, quote, |c| is_special(c).then(|| format!("\\{:03o}", c as u32)))
        }
        Data::Nothing => "nullptr".into(),
        Data::Items(items) => format!("{{{}}}", writer.items(items)),
        Data::Pairs(pairs) => {
            format!("{{{}}}", writer.pairs(pairs, |key, value| format!("{{{key}, {value}}}")))
        }
    }
}
