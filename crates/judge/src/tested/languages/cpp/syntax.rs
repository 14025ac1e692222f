//! Arguments have the types that TESTed gives them, since those decide which overloads and templates fit.

use selloi_suite::{Call, CallKind, Data, Declared, Expression, Kind, Value};

use super::mangling;
use crate::tested::languages::c::syntax::{literal, type_name, typed_literal};
use crate::tested::syntax::{Syntax, Writer};

pub struct CppSyntax;

impl Syntax for CppSyntax {
    fn value(&self, writer: &Writer, value: &Value) -> String {
        match writer.namespace {
            None => literal(writer, value),
            Some(_) if value.kind != Kind::Tuple && is_empty(value) => {
                format!("selloi::Empty<{}>()", Type::of_value(value).name())
            }
            Some(_) => typed(writer, value, &Type::of_value(value)),
        }
    }

    fn call(&self, writer: &Writer, call: &Call) -> String {
        let owner = match &call.owner {
            _ if call.kind == CallKind::Constructor => String::new(),
            None => String::new(),
            Some(Expression::Variable(name)) if name.is_empty() => String::new(),
            Some(Expression::Variable(name)) if name.starts_with(char::is_uppercase) => format!("{name}::"),
            Some(owner) => format!("{}.", writer.expression(owner)),
        };
        match call.kind {
            CallKind::Property => format!("{owner}{}", writer.name(call)),
            _ => format!("{owner}{}({})", writer.name(call), writer.arguments(call).join(", ")),
        }
    }

    fn assign(&self, writer: &Writer, variable: &str, declared: &Declared, value: &Expression) -> String {
        let name = match (declared, value.as_value()) {
            (Declared::Class(name), _) => writer.language.naming.class.apply(name),
            (_, Some(value)) if writer.namespace.is_none() => Type::of_value(value).name(),
            (Declared::Kind(kind), None) => scalar_name(*kind).unwrap_or("auto").into(),
            _ => "auto".into(),
        };
        format!("{name} {variable} = {}", writer.expression(value))
    }

    fn exception_type(&self, name: &str) -> String {
        mangling::readable(name)
    }
}

#[derive(Debug, Clone, PartialEq)]
enum Type {
    /// The items of an empty collection.
    Open,
    /// A name, with its parameters if it is a template.
    Named(&'static str, Vec<Type>),
}

const VARIANT: &str = "std::variant";

impl Type {
    fn of(expression: &Expression) -> Type {
        expression.as_value().map_or(Type::Named("std::any", Vec::new()), Type::of_value)
    }

    fn of_value(value: &Value) -> Type {
        match (&value.data, value.kind) {
            (Data::Items(items), Kind::Tuple) => {
                Type::Named("std::tuple", items.iter().map(Type::of).collect())
            }
            (Data::Items(items), Kind::List) => Type::Named("std::list", vec![Type::of_all(items.iter())]),
            (Data::Items(items), Kind::Set) => Type::Named("std::set", vec![Type::of_all(items.iter())]),
            (Data::Items(items), _) => Type::Named("std::vector", vec![Type::of_all(items.iter())]),
            (Data::Pairs(pairs), _) => {
                let (keys, values) = (pairs.iter().map(|pair| &pair.0), pairs.iter().map(|pair| &pair.1));
                Type::Named("std::map", vec![Type::of_all(keys), Type::of_all(values)])
            }
            (_, kind) => Type::Named(scalar_name(kind).unwrap_or("std::nullptr_t"), Vec::new()),
        }
    }

    fn of_all<'a>(items: impl Iterator<Item = &'a Expression>) -> Type {
        let mut choices = Vec::<Type>::new();
        for item in items.map(Type::of) {
            match choices.iter().enumerate().find_map(|(place, choice)| Some((place, choice.join(&item)?))) {
                Some((place, joined)) => choices[place] = joined,
                None => choices.push(item),
            }
        }
        if choices.len() > 1 { Type::Named(VARIANT, choices) } else { choices.pop().unwrap_or(Type::Open) }
    }

    /// The one type that fits both, if they differ only in what empty collections leave open.
    fn join(&self, other: &Type) -> Option<Type> {
        match (self, other) {
            (Type::Open, known) | (known, Type::Open) => Some(known.clone()),
            (Type::Named(a, these), Type::Named(b, those)) if a == b && these.len() == those.len() => {
                let parts = these.iter().zip(those).map(|(this, that)| this.join(that));
                Some(Type::Named(a, parts.collect::<Option<_>>()?))
            }
            _ => None,
        }
    }

    fn name(&self) -> String {
        match self {
            Type::Open => "std::any".into(),
            Type::Named(name, parts) if parts.is_empty() && *name != "std::tuple" => (*name).into(),
            Type::Named(name, parts) => {
                format!("{name}<{}>", parts.iter().map(Type::name).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

fn scalar_name(kind: Kind) -> Option<&'static str> {
    type_name(kind).or((kind.basic() == Kind::Text).then_some("std::string"))
}

fn is_empty(value: &Value) -> bool {
    matches!(value.data, Data::Items(_) | Data::Pairs(_)) && value.parts().is_empty()
}

/// A value as code of the type `wanted`, which its own type joins.
fn typed(writer: &Writer, value: &Value, wanted: &Type) -> String {
    let parts = match wanted {
        Type::Named(VARIANT, choices) => {
            let own = Type::of_value(value);
            let choice = choices.iter().find(|choice| choice.join(&own).as_ref() == Some(choice));
            return typed(writer, value, choice.unwrap_or(&own));
        }
        Type::Named(_, parts) => &parts[..],
        Type::Open => &[],
    };
    let part = |(expression, wanted): (&Expression, &Type)| match expression {
        Expression::Value(value) => typed(writer, value, wanted),
        _ => writer.expression(expression),
    };
    let items: Vec<_> = match &value.data {
        Data::Items(items) => items.iter().zip(parts.iter().cycle()).map(part).collect(),
        Data::Pairs(pairs) => {
            let pair = |(key, value): &(Expression, Expression)| {
                let both: Vec<_> = [key, value].into_iter().zip(parts).map(part).collect();
                format!("{{{}}}", both.join(", "))
            };
            pairs.iter().map(pair).collect()
        }
        Data::Text(text) if value.kind != Kind::Char => {
            return format!("selloi::text({}, {})", literal(writer, value), text.len());
        }
        _ => return typed_literal(writer, value),
    };
    format!("{}{{{}}}", wanted.name(), items.join(", "))
}
