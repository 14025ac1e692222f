//! What an unquoted scalar means in YAML 1.1, as PyYAML reads it. A date stays text.

use num_bigint::BigInt;

use crate::{Data, Kind, Value};

/// Converting between bases costs the square of the length, so longer numbers in other bases stay text.
const MAX_CONVERTED: usize = 4096;

pub fn resolve(text: &str) -> Value {
    let boolean = |flag| Value { kind: Kind::Boolean, data: Data::Boolean(flag) };
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::NOTHING,
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => boolean(true),
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => boolean(false),
        _ => number(text).unwrap_or_else(|| Value::text(text)),
    }
}

fn number(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let sign = &text[..text.len() - unsigned.len()];
    if let Some(digits) = integer(unsigned) {
        return Value::scalar(Kind::Integer, &format!("{sign}{digits}")).ok();
    }
    let real = float(unsigned, !sign.is_empty())?;
    Some(Value { kind: Kind::Real, data: Data::Real(if sign == "-" { -real } else { real }) })
}

/// The digits without their underscores, if that is all there is.
fn digits(text: &str, radix: u32) -> Option<String> {
    text.chars().all(|c| c.is_digit(radix) || c == '_').then(|| text.replace('_', ""))
}

fn integer(text: &str) -> Option<String> {
    let convert = |text: &str, radix| {
        let digits = digits(text, radix).filter(|digits| digits.len() <= MAX_CONVERTED)?;
        Some(BigInt::parse_bytes(digits.as_bytes(), radix)?.to_string())
    };
    match text.as_bytes() {
        [b'0', b'b', ..] => convert(&text[2..], 2),
        [b'0', b'x', ..] => convert(&text[2..], 16),
        [b'0', ..] => convert(text, 8),
        [b'1'..=b'9', ..] => base_sixty(text),
        _ => None,
    }
}

/// A decimal number, or one such as `1:30`.
fn base_sixty(text: &str) -> Option<String> {
    let Some((first, rest)) = text.split_once(':') else { return digits(text, 10) };
    let mut total: BigInt = digits(first, 10).filter(|_| text.len() <= MAX_CONVERTED)?.parse().ok()?;
    for part in rest.split(':') {
        let plain = part.len() <= 2 && part.bytes().all(|byte| byte.is_ascii_digit());
        total = total * 60 + part.parse::<u8>().ok().filter(|part| plain && *part < 60)?;
    }
    Some(total.to_string())
}

fn float(text: &str, signed: bool) -> Option<f64> {
    match text {
        ".inf" | ".Inf" | ".INF" => return Some(f64::INFINITY),
        ".nan" | ".NaN" | ".NAN" if !signed => return Some(f64::NAN),
        _ => {}
    }
    let (whole, rest) = text.split_once('.')?;
    let (fraction, power) = rest.split_once(['e', 'E']).unwrap_or((rest, "+0"));
    let leading = if whole.is_empty() && !signed { fraction } else { whole };
    // The exponent needs its sign: `1.0e3` is text.
    let unsigned_power = power.strip_prefix(['-', '+'])?;
    if !leading.starts_with(|c: char| c.is_ascii_digit())
        || !unsigned_power.bytes().all(|byte| byte.is_ascii_digit())
        || (whole.contains(':') && fraction != rest)
    {
        return None;
    }
    format!("{}.{}e{power}", base_sixty(whole)?, digits(fraction, 10)?).parse().ok()
}
