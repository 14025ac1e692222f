use selloi_suite::{Call, CallKind, Data, Expression, Value};

use crate::tested::syntax::{Syntax, Writer, quoted};

pub struct BashSyntax;

impl Syntax for BashSyntax {
    /// In the tests a text always has quotes, by which the harness tells it from a command.
    fn value(&self, writer: &Writer, value: &Value) -> String {
        let Data::Text(text) = &value.data else { return String::new() };
        let is_word =
            !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "@%+=:,./-_".contains(c));
        if is_word && writer.namespace.is_none() {
            text.clone()
        } else if text.contains(|c: char| c.is_ascii_control()) {
            format!(
                "${}",
                quoted(text, '\'', |c| c.is_ascii_control().then(|| format!("\\x{:02x}", c as u32)))
            )
        } else {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
    }

    fn comment(&self, text: &str) -> String {
        format!("# {text}")
    }

    fn variable(&self, name: String) -> String {
        format!("\"${name}\"")
    }

    fn call(&self, writer: &Writer, call: &Call) -> String {
        if call.kind == CallKind::Property {
            return self.variable(writer.name(call));
        }
        let arguments = call.arguments.iter().map(|argument| word(writer, &argument.value));
        std::iter::once(writer.name(call)).chain(arguments).collect::<Vec<_>>().join(" ")
    }

    fn reassign(&self, writer: &Writer, variable: &str, value: &Expression) -> String {
        format!("{variable}={}", word(writer, value))
    }
}

fn word(writer: &Writer, expression: &Expression) -> String {
    match expression {
        Expression::Call(call) if call.kind != CallKind::Property => {
            format!("\"$({})\"", writer.expression(expression))
        }
        _ => writer.expression(expression),
    }
}
