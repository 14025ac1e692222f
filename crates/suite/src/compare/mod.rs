//! When an output counts as the expected one.

mod text;
mod value;

pub use text::{TextRules, output_text};
pub use value::same_value;

/// Equal within a relative tolerance of 1e-9. NaN equals NaN.
fn close(a: f64, b: f64) -> bool {
    let finite = a.is_finite() && b.is_finite();
    a == b || (a.is_nan() && b.is_nan()) || (finite && (a - b).abs() <= 1e-9 * a.abs().max(b.abs()))
}
