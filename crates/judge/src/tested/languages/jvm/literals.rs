//! The literals that Java and Kotlin write alike.

use selloi_suite::{Data, Expression, Kind, Value, python_float};

use crate::tested::syntax::{Writer, quoted};

/// A value whose plain integers have a type that holds them. In a collection, neighbours share one.
pub fn widened(value: &Value) -> Value {
    let mut value = value.clone();
    widen(vec![&mut value]);
    value
}

fn widen(mut neighbours: Vec<&mut Value>) {
    let needed = |value: &Value| match &value.data {
        Data::Integer(digits) if value.kind == Kind::Integer && digits.parse::<i32>().is_err() => {
            Some(if digits.parse::<i64>().is_ok() { Kind::Int64 } else { Kind::BigInt })
        }
        _ => None,
    };
    if let Some(widest) = neighbours.iter().filter_map(|value| needed(value)).max() {
        neighbours
            .iter_mut()
            .filter(|value| value.kind == Kind::Integer)
            .for_each(|value| value.kind = widest);
    }
    let (mut items, mut keys) = (Vec::new(), Vec::new());
    for value in neighbours {
        match &mut value.data {
            Data::Items(parts) => items.extend(parts.iter_mut().filter_map(literal)),
            Data::Pairs(pairs) => {
                for (key, value) in pairs {
                    keys.extend(literal(key));
                    items.extend(literal(value));
                }
            }
            _ => {}
        }
    }
    [items, keys].into_iter().filter(|group| !group.is_empty()).for_each(widen);
}

fn literal(expression: &mut Expression) -> Option<&mut Value> {
    match expression {
        Expression::Value(value) => Some(value),
        _ => None,
    }
}

/// A value that is neither an integer nor a collection. `new` starts a constructor's call, and `marks`
/// are the further characters that need a backslash in a string.
pub fn scalar(writer: &Writer, value: &Value, new: &str, marks: &str) -> String {
    let escape = |character: char| match character {
        _ if marks.contains(character) => Some(format!("\\{character}")),
        _ => character.is_control().then(|| format!("\\u{:04x}", character as u32)),
    };
    match (&value.data, value.kind) {
        (Data::Boolean(flag), _) => flag.to_string(),
        (Data::Decimal(digits), _) => format!("{new}BigDecimal(\"{digits}\")"),
        (Data::Real(number), Kind::FixedPrecision | Kind::DoubleExtended) if number.is_finite() => {
            format!("{new}BigDecimal(\"{}\")", python_float(*number))
        }
        (Data::Real(number), Kind::SinglePrecision) => {
            real("Float", f64::from(*number as f32)).unwrap_or_else(|| format!("{:?}f", *number as f32))
        }
        (Data::Real(number), _) => real("Double", *number).unwrap_or_else(|| format!("{number:?}")),
        // As code it must stay text: the student chose how this value prints.
        (Data::Text(text), Kind::Unknown) if writer.namespace.is_none() => text.clone(),
        (Data::Text(text), Kind::Char) if text.encode_utf16().count() == 1 => quoted(text, '\'', escape),
        (Data::Text(text), _) => quoted(text, '"', escape),
        _ => "null".into(),
    }
}

/// The name of a number that has no digits.
fn real(class: &str, number: f64) -> Option<String> {
    let name = match number {
        f64::INFINITY => "POSITIVE_INFINITY",
        f64::NEG_INFINITY => "NEGATIVE_INFINITY",
        _ if number.is_nan() => "NaN",
        _ => return None,
    };
    Some(format!("{class}.{name}"))
}
