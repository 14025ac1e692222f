use std::collections::HashSet;

use selloi_suite::{Call, CallKind, Data, Declared, Expression, Kind, Shape, Value};

use crate::tested::languages::jvm::literals::{scalar, widened};
use crate::tested::syntax::{Syntax, Writer};

/// A class file holds no text of more than 65,535 bytes, and a character takes up to six.
const MAX_CHARACTERS: usize = 10_000;

pub struct JavaSyntax;

impl Syntax for JavaSyntax {
    fn value(&self, writer: &Writer, value: &Value) -> String {
        literal(writer, &widened(value))
    }

    fn call(&self, writer: &Writer, call: &Call) -> String {
        match call.kind {
            CallKind::Constructor if call.owner.is_none() => {
                format!("new {}({})", writer.name(call), writer.arguments(call).join(", "))
            }
            CallKind::Constructor => format!("new {}", writer.dotted_call(call)),
            _ => writer.dotted_call(call),
        }
    }

    fn assign(&self, writer: &Writer, variable: &str, declared: &Declared, value: &Expression) -> String {
        let name = match (declared_type(writer, declared, value), declared) {
            (Some(name), _) => name,
            (None, Declared::Kind(kind)) if !is_collection(*kind) => type_name(&Shape::Scalar(*kind), false),
            (None, _) => "var".into(),
        };
        format!("{name} {}", self.reassign(writer, variable, value))
    }

    fn declaration(
        &self,
        writer: &Writer,
        variable: &str,
        declared: &Declared,
        value: &Expression,
    ) -> Option<String> {
        Some(match declared_type(writer, declared, value).as_deref() {
            Some("boolean") => format!("boolean {variable} = false;"),
            Some(name @ ("byte" | "short" | "int" | "long" | "float" | "double" | "char")) => {
                format!("{name} {variable} = 0;")
            }
            Some(name) => format!("{name} {variable} = null;"),
            // It gets the value's type, and nothing is evaluated.
            None => format!("var {variable} = true ? null : {};", writer.expression(value)),
        })
    }
}

/// A variable's type, unless only the submission knows it.
fn declared_type(writer: &Writer, declared: &Declared, value: &Expression) -> Option<String> {
    fn is_known(shape: &Shape) -> bool {
        match shape {
            Shape::Items(_, item) => is_known(item),
            Shape::Pairs(_, key, value) => is_known(key) && is_known(value),
            other => *other != Shape::Open,
        }
    }
    match (declared, value.as_value()) {
        (Declared::Class(name), _) => Some(writer.language.naming.class.apply(name)),
        (Declared::Kind(Kind::Any), _) => Some("Object".into()),
        (_, value) => {
            Some(Shape::of_value(&widened(value?))).filter(is_known).map(|shape| type_name(&shape, false))
        }
    }
}

fn is_collection(kind: Kind) -> bool {
    matches!(kind.basic(), Kind::Sequence | Kind::Set | Kind::Map)
}

fn type_name(shape: &Shape, boxed: bool) -> String {
    let (primitive, class) = match shape {
        Shape::Items(Kind::Array, item) => return format!("{}[]", raw_type_name(item)),
        Shape::Items(Kind::Set, item) => return format!("Set<{}>", type_name(item, true)),
        Shape::Items(_, item) => return format!("List<{}>", type_name(item, true)),
        Shape::Pairs(_, key, value) => {
            return format!("Map<{}, {}>", type_name(key, true), type_name(value, true));
        }
        Shape::Scalar(Kind::Boolean) => ("boolean", "Boolean"),
        Shape::Scalar(Kind::Char) => ("char", "Character"),
        Shape::Scalar(Kind::Int8) => ("byte", "Byte"),
        Shape::Scalar(Kind::Uint8 | Kind::Int16) => ("short", "Short"),
        Shape::Scalar(Kind::Integer | Kind::Uint16 | Kind::Int32) => ("int", "Integer"),
        Shape::Scalar(Kind::Uint32 | Kind::Int64) => ("long", "Long"),
        Shape::Scalar(Kind::SinglePrecision) => ("float", "Float"),
        Shape::Scalar(Kind::Real | Kind::DoublePrecision) => ("double", "Double"),
        Shape::Scalar(Kind::Uint64 | Kind::BigInt) => return "BigInteger".into(),
        Shape::Scalar(Kind::DoubleExtended | Kind::FixedPrecision) => return "BigDecimal".into(),
        Shape::Scalar(Kind::Text | Kind::String) => return "String".into(),
        _ => return "Object".into(),
    };
    if boxed { class } else { primitive }.into()
}

/// Java has no arrays of generic types.
fn raw_type_name(shape: &Shape) -> String {
    type_name(shape, false).split('<').next().unwrap_or_default().into()
}

fn literal(writer: &Writer, value: &Value) -> String {
    let part =
        |part: &Expression| part.as_value().map_or_else(|| writer.expression(part), |v| literal(writer, v));
    let is_null = |part: &Expression| part.as_value().is_some_and(|value| value.data == Data::Nothing);
    // The factories of `List`, `Set` and `Map` refuse null, which a student need not be bothered with.
    let runs = writer.namespace.is_some();
    let holds_null = runs && value.parts().into_iter().any(is_null);
    match (&value.data, value.kind) {
        (Data::Integer(digits), Kind::Int8) => format!("(byte) {digits}"),
        (Data::Integer(digits), Kind::Uint8 | Kind::Int16) => format!("(short) {digits}"),
        (Data::Integer(digits), Kind::Uint32 | Kind::Int64) => format!("{digits}L"),
        (Data::Integer(digits), Kind::Uint64 | Kind::BigInt) => format!("new BigInteger(\"{digits}\")"),
        (Data::Integer(digits), _) => digits.clone(),
        (Data::Text(text), _) if runs && text.chars().nth(MAX_CHARACTERS).is_some() => {
            let characters: Vec<_> = text.chars().collect();
            let pieces = characters.chunks(MAX_CHARACTERS).map(|piece| Value::text(String::from_iter(piece)));
            let pieces: Vec<_> = pieces.map(|piece| literal(writer, &piece)).collect();
            format!("String.join(\"\", {})", pieces.join(", "))
        }
        (Data::Items(items), Kind::Array) => array(writer, items, &Shape::of_all(items)),
        (Data::Items(items), kind) => {
            let mut written: Vec<_> = items.iter().map(part).collect();
            if kind == Kind::Set && runs && items.iter().all(|item| item.as_value().is_some()) {
                let mut seen = HashSet::new();
                written.retain(|item| seen.insert(item.clone()));
            }
            // A lone null or array would be taken for all the arguments.
            let is_lone = runs && written.len() == 1 && (holds_null || is_array(&items[0]));
            let written = written.join(", ");
            match kind {
                Kind::Set if is_lone => format!("Collections.singleton({written})"),
                Kind::Set if holds_null => format!("new HashSet<>(Arrays.asList({written}))"),
                Kind::Set => format!("Set.of({written})"),
                _ if is_lone => format!("Collections.singletonList({written})"),
                _ if holds_null => format!("Arrays.asList({written})"),
                _ => format!("List.of({written})"),
            }
        }
        (Data::Pairs(pairs), _) => {
            let (map, entry) = match holds_null {
                true => ("selloi.Steps.map", "new AbstractMap.SimpleEntry<>"),
                false => ("Map.ofEntries", "Map.entry"),
            };
            let entries = pairs.iter().map(|(key, value)| format!("{entry}({}, {})", part(key), part(value)));
            format!("{map}({})", entries.collect::<Vec<_>>().join(", "))
        }
        _ => scalar(writer, value, "new ", ""),
    }
}

fn is_array(expression: &Expression) -> bool {
    expression.as_value().is_some_and(|value| value.kind == Kind::Array)
}

/// The arrays inside it take their type from it, so that an empty one fits among the others.
fn array(writer: &Writer, items: &[Expression], shape: &Shape) -> String {
    let items = items.iter().map(|item| match (item.as_value(), shape) {
        (Some(Value { data: Data::Items(items), .. }), Shape::Items(Kind::Array, shape)) => {
            array(writer, items, shape)
        }
        (Some(value), _) => literal(writer, value),
        (None, _) => writer.expression(item),
    });
    format!("new {}[]{{{}}}", raw_type_name(shape), items.collect::<Vec<_>>().join(", "))
}
