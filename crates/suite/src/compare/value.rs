use std::cmp::Ordering;

use crate::{Data, Expression, Kind, Value};

/// Members that sorting leaves unpaired are tried against each other, up to this many.
const MAX_UNPAIRED: usize = 64;

/// Whether a result is the expected value. Sets and maps have no order.
///
/// `same_kind` decides on each pair of kinds and `same_real` on each pair of floats, expected first.
/// Without `same_real`, floats have a relative tolerance of 1e-9 and NaN equals NaN.
pub fn same_value(
    expected: &Value,
    actual: &Value,
    same_kind: &dyn Fn(Kind, Kind) -> bool,
    same_real: Option<&dyn Fn(f64, f64) -> bool>,
) -> bool {
    Rules { same_kind, same_real: same_real.unwrap_or(&super::close) }
        .same(&Sorted::of(expected), &Sorted::of(actual))
}

/// A value whose sets and maps are in one canonical order. A pair of a map is a member with two parts.
struct Sorted<'a> {
    value: &'a Value,
    members: Vec<Vec<Sorted<'a>>>,
}

impl<'a> Sorted<'a> {
    fn of(value: &'a Value) -> Self {
        let part = |part: &'a Expression| Sorted::of(part.as_value().unwrap_or(&Value::NOTHING));
        let mut members: Vec<_> = match &value.data {
            Data::Items(items) => items.iter().map(|item| vec![part(item)]).collect(),
            Data::Pairs(pairs) => {
                pairs.iter().rev().map(|(key, value)| vec![part(key), part(value)]).collect()
            }
            _ => Vec::new(),
        };
        if is_unordered(value) {
            // The pairs were reversed and the sort is stable, so the last of equal keys stays.
            members.sort_by(|a, b| a[0].order(&b[0]));
            members.dedup_by(|a, b| a[0].order(&b[0]).is_eq());
        }
        Self { value, members }
    }

    fn order(&self, other: &Self) -> Ordering {
        let (a, b) = (self.value, other.value);
        a.kind.basic().cmp(&b.kind.basic()).then_with(|| match (&a.data, &b.data) {
            (Data::Boolean(a), Data::Boolean(b)) => a.cmp(b),
            (Data::Integer(a), Data::Integer(b)) | (Data::Text(a), Data::Text(b)) => a.cmp(b),
            (a, b) if let Some((a, b)) = real(a).zip(real(b)) => a.total_cmp(&b),
            _ => self.members.len().cmp(&other.members.len()).then_with(|| {
                let parts = self.members.iter().flatten().zip(other.members.iter().flatten());
                parts.map(|(a, b)| a.order(b)).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
            }),
        })
    }
}

fn is_unordered(value: &Value) -> bool {
    matches!(value.kind.basic(), Kind::Set | Kind::Map)
}

fn real(data: &Data) -> Option<f64> {
    match data {
        Data::Real(number) => Some(*number),
        Data::Decimal(text) => text.parse().ok(),
        _ => None,
    }
}

struct Rules<'a> {
    same_kind: &'a dyn Fn(Kind, Kind) -> bool,
    same_real: &'a dyn Fn(f64, f64) -> bool,
}

impl Rules<'_> {
    fn same(&self, expected: &Sorted, actual: &Sorted) -> bool {
        let (a, b) = (expected.value, actual.value);
        if let (Data::Real(number), Data::Integer(digits)) = (&a.data, &b.data) {
            let close = digits.parse().is_ok_and(|whole| (self.same_real)(*number, whole));
            return close && (self.same_kind)(a.kind, b.kind);
        }
        if a.kind.basic() != b.kind.basic() || !(self.same_kind)(a.kind, b.kind) {
            return false;
        }
        match (&a.data, &b.data) {
            (Data::Decimal(a), Data::Decimal(b)) => significant(a) == significant(b),
            (a, b) if let Some((a, b)) = real(a).zip(real(b)) => (self.same_real)(a, b),
            (Data::Items(_) | Data::Pairs(_), _) => self.same_members(expected, actual),
            (a, b) => a == b,
        }
    }

    fn same_members(&self, expected: &Sorted, actual: &Sorted) -> bool {
        if expected.members.len() != actual.members.len() {
            return false;
        }
        let same = |a: &[Sorted], b: &[Sorted]| a.iter().zip(b).all(|(a, b)| self.same(a, b));
        let mut unpaired = expected.members.iter().zip(&actual.members).filter(|(a, b)| !same(a, b));
        if !is_unordered(expected.value) {
            return unpaired.next().is_none();
        }
        // Floats that are close but not equal can sort differently on the two sides.
        let (wanted, mut left): (Vec<_>, Vec<_>) = unpaired.take(MAX_UNPAIRED + 1).unzip();
        let tried = left.clone();
        wanted.len() <= MAX_UNPAIRED
            && wanted.iter().zip(tried).all(|(member, tried)| {
                let found = left.iter().position(|other| !std::ptr::eq(*other, tried) && same(member, other));
                found.map(|at| left.swap_remove(at)).is_some()
            })
    }
}

/// The sign, digits and power of ten of a decimal number, the same for every way of writing it.
fn significant(text: &str) -> Option<(bool, String, i64)> {
    let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{}{fraction}", whole.trim_start_matches(['-', '+']));
    let kept = digits.trim_end_matches('0');
    let shift = (digits.len() - kept.len()) as i64 - fraction.len() as i64;
    let power = power.parse().unwrap_or(i64::MAX).saturating_add(shift);
    (!kept.is_empty()).then(|| (text.starts_with('-'), kept.trim_start_matches('0').to_owned(), power))
}
