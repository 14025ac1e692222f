use selloi_suite::{Data, Kind, Value, python_float};

use crate::tested::syntax::{Syntax, Writer, quoted};

/// From this length, a list of numbers is read as JSON, which is many times as fast as compiling it.
const LONG_LIST: usize = 100;

pub struct PythonSyntax;

impl Syntax for PythonSyntax {
    fn value(&self, writer: &Writer, value: &Value) -> String {
        match (&value.data, value.kind) {
            (Data::Nothing, _) => "None".into(),
            (Data::Boolean(flag), _) => if *flag { "True" } else { "False" }.into(),
            (Data::Integer(digits), _) => digits.clone(),
            (Data::Decimal(digits), _) => format!("Decimal('{digits}')"),
            (Data::Real(number), Kind::FixedPrecision) => format!("Decimal('{}')", python_float(*number)),
            (Data::Real(number), _) if number.is_finite() => python_float(*number),
            (Data::Real(number), _) => format!("float('{}')", python_float(*number)),
            // As code it must stay text: the student chose how this value prints.
            (Data::Text(text), Kind::Unknown) if writer.namespace.is_none() => text.clone(),
            (Data::Text(text), _) => literal(text),
            (Data::Items(items), Kind::Tuple) if items.len() == 1 => format!("({},)", writer.items(items)),
            (Data::Items(items), Kind::Tuple) => format!("({})", writer.items(items)),
            (Data::Items(items), Kind::Set) if items.is_empty() => "set()".into(),
            (Data::Items(items), Kind::Set) => format!("{{{}}}", writer.items(items)),
            (Data::Items(_), _) if writer.namespace.is_some() && is_numbers(value) => {
                match Writer::for_student(writer.language).value(value) {
                    list if list.len() < LONG_LIST => list,
                    list => format!("__import__('_selloi').values.numbers('{list}')"),
                }
            }
            (Data::Items(items), _) => format!("[{}]", writer.items(items)),
            (Data::Pairs(pairs), _) => {
                format!("{{{}}}", writer.pairs(pairs, |key, value| format!("{key}: {value}")))
            }
        }
    }

    fn comment(&self, text: &str) -> String {
        format!("# {text}")
    }
}

/// Whether it is a number, or lists of them, that Python and JSON write alike.
fn is_numbers(value: &Value) -> bool {
    match (&value.data, value.kind) {
        (_, Kind::Tuple | Kind::Set | Kind::FixedPrecision) => false,
        (Data::Items(items), _) => items.iter().all(|item| item.as_value().is_some_and(is_numbers)),
        (Data::Real(number), _) => number.is_finite(),
        (data, _) => matches!(data, Data::Integer(_)),
    }
}

/// Text as a Python string literal.
pub fn literal(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    quoted(text, quote, |c| c.is_control().then(|| format!("\\x{:02x}", c as u32)))
}
