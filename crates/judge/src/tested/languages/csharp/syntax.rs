//! C#'s syntax, and the code that runs the tests.

use selloi_suite::{Call, CallKind, Data, Declared, Expression, Kind, Value, python_float};

use crate::tested::driver::Driver;
use crate::tested::script::ScriptedContext;
use crate::tested::syntax::{Syntax, Writer, quoted};

/// The methods of `__context` are in `harness/Context.cs`.
const DRIVER: Driver = Driver {
    context: "public static void Context«index»(global::Selloi.Context __context) {\n«before»\n\
              ;__context.Begin();\n«steps»__context.Next();\n«after»\n}\n",
    entry: "",
    step: "__context.Next(); «action» «thrown»__context.Report();\n",
    declaring_step: "«declaration»__context.Next(); __context.Do(() => { «code»\n;}); \
                     «thrown»__context.Report();\n",
    main: "__context.RunMain();",
    run: "__context.Do(() => «code»\n);",
    evaluate: "__context.Evaluate(() => «code»\n);",
    check_value: "__context.Check(() => «module».«function»(«code»\n«arguments»));",
    thrown: "",
    check_thrown: "__context.CheckThrown(__error => «module».«function»(__error«arguments»)); ",
    argument: ", «code»",
};

/// Stands in the tests' code for an empty list. No string literal has a raw tab.
const EMPTY_LIST: &str = "new List<object>(\t)";

pub fn tests(contexts: &[ScriptedContext]) -> String {
    DRIVER.write(include_str!("Tests.cs.in"), contexts, &[])
}

/// A suite does not say what an empty list holds. TESTed says `object`; this lets the parameter say.
pub fn with_open_lists(tests: &str) -> Option<String> {
    tests.contains(EMPTY_LIST).then(|| tests.replace(EMPTY_LIST, "[]"))
}

enum Type {
    Scalar(&'static str),
    /// Anything: each value has its own type.
    Object,
    Tuple(Vec<Type>),
    Items(Kind, Box<Type>),
    Pairs(Box<Type>, Box<Type>),
}

impl Type {
    /// The narrowest type that fits all of these.
    fn of<'a>(expressions: impl Iterator<Item = &'a Expression>) -> Type {
        let values: Option<Vec<_>> = expressions.map(Expression::as_value).collect();
        Type::of_values(&values.unwrap_or_default())
    }

    fn of_values(values: &[&Value]) -> Type {
        let Some(first) = values.first().filter(|first| values.iter().all(|value| value.kind == first.kind))
        else {
            return Type::Object;
        };
        let parts: Vec<_> = values.iter().map(|value| value.parts()).collect();
        let all = || parts.iter().flatten().copied();
        match &first.data {
            Data::Items(items) if first.kind == Kind::Tuple => {
                if items.len() < 2 || parts.iter().any(|other| other.len() != items.len()) {
                    return Type::Object;
                }
                Type::Tuple(
                    (0..items.len()).map(|at| Type::of(parts.iter().map(|tuple| tuple[at]))).collect(),
                )
            }
            Data::Items(_) => Type::Items(first.kind, Type::of(all()).into()),
            Data::Pairs(_) => {
                Type::Pairs(Type::of(all().step_by(2)).into(), Type::of(all().skip(1).step_by(2)).into())
            }
            Data::Nothing => Type::Object,
            _ => Type::Scalar(scalar_name(first.kind, values)),
        }
    }

    fn name(&self) -> String {
        match self {
            Type::Scalar(name) => (*name).into(),
            Type::Object => "object".into(),
            Type::Tuple(parts) => format!("({})", joined(parts.iter().map(Type::name))),
            Type::Items(Kind::Array, item) => format!("{}[]", item.name()),
            Type::Items(Kind::Set, item) => format!("HashSet<{}>", item.name()),
            Type::Items(_, item) => format!("List<{}>", item.name()),
            Type::Pairs(key, value) => format!("Dictionary<{}, {}>", key.name(), value.name()),
        }
    }

    /// A value that has this type.
    fn write(&self, writer: &Writer, value: &Value) -> String {
        let part = |of: &Type, part: &Expression| match (of, part) {
            (Type::Object, _) | (_, Expression::Variable(_) | Expression::Call(_)) => writer.expression(part),
            (_, Expression::Value(value)) => of.write(writer, value),
        };
        let new = |content: String| match self {
            Type::Items(Kind::Array, _) => format!("new {} {{{content}}}", self.name()),
            _ if content.is_empty() => format!("new {}()", self.name()),
            _ => format!("new {} {{{content}}}", self.name()),
        };
        match (self, &value.data) {
            (Type::Tuple(types), Data::Items(items)) => {
                format!("({})", joined(types.iter().zip(items).map(|(of, item)| part(of, item))))
            }
            (Type::Items(_, of), Data::Items(items)) => new(joined(items.iter().map(|item| part(of, item)))),
            (Type::Pairs(keys, values), Data::Pairs(pairs)) => new(joined(
                pairs.iter().map(|(key, value)| format!("[{}] = {}", part(keys, key), part(values, value))),
            )),
            (_, Data::Items(items)) => format!("ValueTuple.Create({})", writer.items(items)),
            _ => scalar(writer, value),
        }
    }
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

fn scalar_name(kind: Kind, values: &[&Value]) -> &'static str {
    let fit = |fits: fn(&str) -> bool| {
        values.iter().all(|value| matches!(&value.data, Data::Integer(digits) if fits(digits)))
    };
    match kind {
        Kind::Boolean => "bool",
        Kind::Int8 => "sbyte",
        Kind::Uint8 => "byte",
        Kind::Int16 => "short",
        Kind::Uint16 => "ushort",
        Kind::Int32 => "int",
        Kind::Uint32 => "uint",
        Kind::Int64 => "long",
        Kind::Uint64 => "ulong",
        Kind::Integer if fit(|digits| digits.parse::<i32>().is_ok()) => "int",
        Kind::Integer if fit(|digits| digits.parse::<i64>().is_ok()) => "long",
        Kind::Integer | Kind::BigInt => BIG_INTEGER,
        Kind::SinglePrecision => "float",
        Kind::FixedPrecision => "decimal",
        _ if kind.basic() == Kind::Real => "double",
        // As under TESTed, a suite's `char` is a string.
        _ => "string",
    }
}

const BIG_INTEGER: &str = "System.Numerics.BigInteger";

fn scalar(writer: &Writer, value: &Value) -> String {
    match (&value.data, scalar_name(value.kind, &[value])) {
        (Data::Boolean(flag), _) => flag.to_string(),
        (Data::Integer(digits), BIG_INTEGER) => format!("{BIG_INTEGER}.Parse(\"{digits}\")"),
        (Data::Integer(digits), name) if name == "int" || value.kind == Kind::Integer => digits.clone(),
        (Data::Integer(digits), name) => format!("({name}) {digits}"),
        (Data::Decimal(digits), _) => format!("{digits}m"),
        (Data::Real(number), name) if number.is_nan() => format!("{name}.NaN"),
        (Data::Real(f64::INFINITY), name) => format!("{name}.PositiveInfinity"),
        (Data::Real(f64::NEG_INFINITY), name) => format!("{name}.NegativeInfinity"),
        (Data::Real(number), name) => python_float(*number) + if name == "float" { "f" } else { "" },
        (Data::Text(text), _) if value.kind == Kind::Unknown && writer.namespace.is_none() => text.clone(),
        (Data::Text(text), _) => quoted(text, '"', |c| {
            (c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')).then(|| format!("\\u{:04x}", c as u32))
        }),
        _ => "null".into(),
    }
}

pub struct CSharpSyntax;

impl Syntax for CSharpSyntax {
    fn value(&self, writer: &Writer, value: &Value) -> String {
        let is_list = matches!(value.kind, Kind::Sequence | Kind::List);
        if is_list && writer.namespace.is_some() && value.data == Data::Items(Vec::new()) {
            return EMPTY_LIST.into();
        }
        Type::of_values(&[value]).write(writer, value)
    }

    fn call(&self, writer: &Writer, call: &Call) -> String {
        match (call.kind, &call.owner) {
            // The submission's classes stand beside the one that holds its functions.
            (CallKind::Constructor, None) => {
                format!("new {}({})", writer.name(call), writer.arguments(call).join(", "))
            }
            (CallKind::Constructor, Some(_)) => format!("new {}", writer.dotted_call(call)),
            _ => writer.dotted_call(call),
        }
    }

    fn named_argument(&self, name: &str, value: &str) -> String {
        format!("{name}: {value}")
    }

    fn assign(&self, writer: &Writer, variable: &str, declared: &Declared, value: &Expression) -> String {
        format!("{} {}", stated(declared, value).unwrap_or("var"), self.reassign(writer, variable, value))
    }

    fn declaration(
        &self,
        writer: &Writer,
        variable: &str,
        declared: &Declared,
        value: &Expression,
    ) -> Option<String> {
        Some(match (stated(declared, value), value) {
            (Some(name), _) => format!("{name} {variable} = default;"),
            (None, Expression::Value(value)) if value.kind != Kind::Tuple => {
                format!("{} {variable} = default;", Type::of_values(&[value]).name())
            }
            // Takes the value's type without evaluating it.
            (None, _) => format!("var {variable} = false ? {} : default;", writer.expression(value)),
        })
    }
}

/// A variable's type, where its value does not give it.
fn stated<'a>(declared: &'a Declared, value: &Expression) -> Option<&'a str> {
    match (declared, value) {
        (_, Expression::Call(call)) if call.kind == CallKind::Constructor => None,
        (Declared::Class(name), _) => Some(name),
        (_, Expression::Value(Value { data: Data::Nothing, .. })) => Some("object"),
        _ => None,
    }
}
