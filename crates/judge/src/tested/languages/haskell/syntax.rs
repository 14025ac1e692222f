use selloi_suite::{Call, Data, Declared, Expression, Kind, Value, python_float};

use crate::tested::syntax::{Syntax, Writer, quoted};

pub struct HaskellSyntax;

impl Syntax for HaskellSyntax {
    /// A number without a precise type stays a literal, which fits whatever type the student chose.
    fn value(&self, writer: &Writer, value: &Value) -> String {
        let is_code = writer.namespace.is_some();
        let literal = match &value.data {
            Data::Nothing if value.kind == Kind::Undefined => "()".into(),
            Data::Nothing => "Nothing".into(),
            Data::Boolean(flag) => if *flag { "True" } else { "False" }.into(),
            Data::Integer(digits) | Data::Decimal(digits) => digits.clone(),
            Data::Real(number) if number.is_nan() => "0/0".into(),
            Data::Real(number) if number.is_infinite() => if *number < 0.0 { "-1/0" } else { "1/0" }.into(),
            Data::Real(number) => python_float(*number),
            Data::Text(text) if value.kind == Kind::Unknown && !is_code => text.clone(),
            Data::Text(text) if value.kind == Kind::Char => {
                quoted(text, '\'', |c| is_escaped(c, is_code).then(|| format!("\\{}", c as u32)))
            }
            // `\&` ends the number, in case a digit follows.
            Data::Text(text) => {
                quoted(text, '"', |c| is_escaped(c, is_code).then(|| format!("\\{}\\&", c as u32)))
            }
            Data::Items(items) if value.kind == Kind::Tuple => format!("({})", writer.items(items)),
            Data::Items(items) => format!("[{}]", writer.items(items)),
            Data::Pairs(pairs) => {
                format!("[{}]", writer.pairs(pairs, |key, value| format!("({key}, {value})")))
            }
        };
        match type_name(value.kind).filter(|_| is_code) {
            Some(name) => format!("({literal} :: {name})"),
            None => literal,
        }
    }

    fn comment(&self, text: &str) -> String {
        format!("-- {text}")
    }

    fn call(&self, writer: &Writer, call: &Call) -> String {
        let module = match &call.owner {
            Some(Expression::Variable(module)) if module.is_empty() => None,
            Some(Expression::Variable(module)) => Some(writer.language.naming.namespace.apply(module)),
            _ => writer.namespace.map(String::from),
        };
        let mut code = module.map(|module| module + ".").unwrap_or_default() + &writer.name(call);
        for argument in &call.arguments {
            let text = writer.expression(&argument.value);
            let is_compound = match &argument.value {
                Expression::Call(inner) => !inner.arguments.is_empty(),
                _ => text.starts_with('-') || text.ends_with("/0"),
            };
            code += &if is_compound { format!(" ({text})") } else { format!(" {text}") };
        }
        code
    }

    fn assign(&self, writer: &Writer, variable: &str, _: &Declared, value: &Expression) -> String {
        format!("let {variable} = {}", writer.expression(value))
    }

    /// `let` would make the new value refer to itself.
    fn reassign(&self, writer: &Writer, variable: &str, value: &Expression) -> String {
        format!("{variable} <- return ({})", writer.expression(value))
    }

    fn rebinds(&self) -> bool {
        true
    }
}

/// GHC refuses characters in a literal that it does not know to be printable.
fn is_escaped(character: char, is_code: bool) -> bool {
    character.is_control() || (is_code && !character.is_ascii())
}

pub fn type_name(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::Int8 => "Int8",
        Kind::Int16 => "Int16",
        Kind::Int32 => "Int32",
        Kind::Int64 => "Int64",
        Kind::Uint8 => "Word8",
        Kind::Uint16 => "Word16",
        Kind::Uint32 => "Word32",
        Kind::Uint64 => "Word64",
        Kind::BigInt => "Integer",
        Kind::SinglePrecision => "Float",
        Kind::DoublePrecision => "Double",
        _ => return None,
    })
}
