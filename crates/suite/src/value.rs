//! Typed values, as suites write them and harnesses report them.

use std::fmt;

use crate::{Expression, MAX_DEPTH};

macro_rules! kinds {
    ($($kind:ident $name:literal $basic:ident,)*) => {
        /// One of TESTed's types. A basic kind, such as `Sequence`, covers its advanced ones, such as `Tuple`.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind { $($kind,)* }

        impl Kind {
            pub fn named(name: &str) -> Option<Kind> {
                match name { $($name => Some(Kind::$kind),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $(Kind::$kind => $name,)* }
            }

            pub fn basic(self) -> Kind {
                match self { $(Kind::$kind => Kind::$basic,)* }
            }
        }
    };
}

kinds! {
    Nothing "nothing" Nothing,
    Undefined "undefined" Nothing,
    Null "null" Nothing,
    Boolean "boolean" Boolean,
    Integer "integer" Integer,
    Int8 "int8" Integer,
    Uint8 "uint8" Integer,
    Int16 "int16" Integer,
    Uint16 "uint16" Integer,
    Int32 "int32" Integer,
    Uint32 "uint32" Integer,
    Int64 "int64" Integer,
    Uint64 "uint64" Integer,
    BigInt "bigint" Integer,
    Real "real" Real,
    SinglePrecision "single_precision" Real,
    DoublePrecision "double_precision" Real,
    DoubleExtended "double_extended" Real,
    FixedPrecision "fixed_precision" Real,
    Text "text" Text,
    Char "char" Text,
    String "string" Text,
    Sequence "sequence" Sequence,
    Array "array" Sequence,
    List "list" Sequence,
    Tuple "tuple" Sequence,
    Set "set" Set,
    Map "map" Map,
    Dictionary "dictionary" Map,
    Object "object" Map,
    Any "any" Any,
    Unknown "unknown" Unknown,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A value's content, which always fits the basic form of its kind.
#[derive(Debug, Clone, PartialEq)]
pub enum Data {
    Nothing,
    Boolean(bool),
    /// Decimal digits without leading zeros, after a `-` if negative.
    Integer(String),
    Real(f64),
    /// A finite `fixed_precision` number, as written.
    Decimal(String),
    /// Also how a value of an unknown kind prints.
    Text(String),
    Items(Vec<Expression>),
    Pairs(Vec<(Expression, Expression)>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Value {
    pub kind: Kind,
    pub data: Data,
}

impl Value {
    pub const NOTHING: Value = Value { kind: Kind::Nothing, data: Data::Nothing };

    pub fn text(text: impl Into<String>) -> Value {
        Value { kind: Kind::Text, data: Data::Text(text.into()) }
    }

    /// A value that is not a collection, from its written form.
    pub fn scalar(kind: Kind, text: &str) -> Result<Value, String> {
        let misfit = || format!("`{text}` is not a value of the type {kind}");
        let data = match kind.basic() {
            Kind::Nothing => Data::Nothing,
            Kind::Boolean => Data::Boolean(text.to_ascii_lowercase().parse().map_err(|_| misfit())?),
            Kind::Integer => Data::Integer(canonical_integer(text).ok_or_else(misfit)?),
            Kind::Real => {
                let number: f64 = text.parse().map_err(|_| misfit())?;
                if kind == Kind::FixedPrecision && text.contains(|c: char| c.is_ascii_digit()) {
                    Data::Decimal(text.into())
                } else {
                    Data::Real(number)
                }
            }
            Kind::Text | Kind::Any | Kind::Unknown => Data::Text(text.into()),
            _ => return Err(misfit()),
        };
        Ok(Value { kind, data })
    }

    /// The same content under another kind, where that makes sense.
    pub fn cast(self, kind: Kind) -> Result<Value, String> {
        match (self.data, kind.basic()) {
            (data @ Data::Items(_), Kind::Sequence | Kind::Set)
            | (data @ Data::Pairs(_), Kind::Map)
            | (data @ Data::Boolean(_), Kind::Boolean)
            | (data @ Data::Nothing, Kind::Nothing) => Ok(Value { kind, data }),
            (Data::Pairs(pairs), Kind::Set) if pairs.is_empty() => {
                Ok(Value { kind, data: Data::Items(vec![]) })
            }
            (Data::Real(number), Kind::Integer) => Value::scalar(kind, &number.to_string()),
            (Data::Real(number), _) => Value::scalar(kind, &python_float(number)),
            (Data::Integer(text) | Data::Decimal(text) | Data::Text(text), _) => Value::scalar(kind, &text),
            _ => Err(format!("a value of the type {} cannot have the type {kind}", self.kind)),
        }
    }

    /// Reads a harness's flat form: a kind, then the content of a scalar or the length of a
    /// collection, whose items (or keys and values in turn) follow.
    pub fn from_report(words: &[String]) -> Result<Value, String> {
        let mut words = words.iter();
        let value = Self::next_reported(&mut words, 0)?;
        words.next().map_or(Ok(value), |_| Err("the value is followed by more".into()))
    }

    fn next_reported(words: &mut std::slice::Iter<String>, depth: usize) -> Result<Value, String> {
        if depth > MAX_DEPTH {
            return Err(format!("the value is nested more than {MAX_DEPTH} levels deep"));
        }
        let (name, content) = words.next().zip(words.next()).ok_or("the value stops halfway")?;
        let kind = Kind::named(name).ok_or_else(|| format!("unknown type `{name}`"))?;
        if !matches!(kind.basic(), Kind::Sequence | Kind::Set | Kind::Map) {
            return Value::scalar(kind, content);
        }
        let length: usize = content.parse().map_err(|_| format!("`{content}` is not a length"))?;
        let mut next = || Self::next_reported(words, depth + 1).map(Expression::Value);
        let data = if kind.basic() == Kind::Map {
            Data::Pairs((0..length).map(|_| Ok((next()?, next()?))).collect::<Result<_, String>>()?)
        } else {
            Data::Items((0..length).map(|_| next()).collect::<Result<_, _>>()?)
        };
        Ok(Value { kind, data })
    }

    /// The expressions directly inside a collection.
    pub fn parts(&self) -> Vec<&Expression> {
        match &self.data {
            Data::Items(items) => items.iter().collect(),
            Data::Pairs(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
            _ => Vec::new(),
        }
    }
}

fn canonical_integer(text: &str) -> Option<String> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(match digits.trim_start_matches('0') {
        "" => "0".into(),
        digits if text.starts_with('-') => format!("-{digits}"),
        digits => digits.into(),
    })
}

/// A float as Python's `repr` writes it. The finite forms are literals in most other languages too.
pub fn python_float(number: f64) -> String {
    let text = format!("{number:?}").to_lowercase();
    match text.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => text,
    }
}
