//! Writes a suite's neutral statements in a language's own syntax.

use selloi_suite::{Call, CallKind, Declared, Expression, Statement, Value};

use super::language::Language;

/// How a name, which suites write in snake case, is spelt.
#[derive(Debug, Clone, Copy)]
pub enum Case {
    Unchanged,
    Camel,
    Pascal,
    Upper,
}

#[derive(Debug, Clone, Copy)]
pub struct Naming {
    pub namespace: Case,
    pub function: Case,
    pub variable: Case,
    pub property: Case,
    pub class: Case,
    pub global: Case,
}

impl Naming {
    pub const UNCHANGED: Naming = Naming {
        namespace: Case::Unchanged,
        function: Case::Unchanged,
        variable: Case::Unchanged,
        property: Case::Unchanged,
        class: Case::Unchanged,
        global: Case::Unchanged,
    };
}

impl Case {
    /// Capitals within a word stay, so a name that is already in the right case does not change.
    pub fn apply(self, name: &str) -> String {
        fn with_first<I: Iterator<Item = char>>(word: &str, change: fn(char) -> I) -> String {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(change).chain(letters).collect()
        }
        match self {
            Case::Unchanged => name.into(),
            Case::Upper => name.to_uppercase(),
            Case::Pascal => name.split('_').map(|word| with_first(word, char::to_uppercase)).collect(),
            Case::Camel => with_first(&Case::Pascal.apply(name), char::to_lowercase),
        }
    }
}

/// What differs between languages. The defaults suit those that write `owner.name(arguments)`.
pub trait Syntax: Sync {
    fn value(&self, writer: &Writer, value: &Value) -> String;

    fn comment(&self, text: &str) -> String {
        format!("// {text}")
    }

    /// The value of a variable, whose name is already in the language's case.
    fn variable(&self, name: String) -> String {
        name
    }

    fn call(&self, writer: &Writer, call: &Call) -> String {
        writer.dotted_call(call)
    }

    fn named_argument(&self, name: &str, value: &str) -> String {
        format!("{name}={value}")
    }

    /// `variable` is already in the language's case.
    fn assign(&self, writer: &Writer, variable: &str, _declared: &Declared, value: &Expression) -> String {
        self.reassign(writer, variable, value)
    }

    /// Assigns to a variable that is already declared.
    fn reassign(&self, writer: &Writer, variable: &str, value: &Expression) -> String {
        format!("{variable} = {}", writer.expression(value))
    }

    /// Whether each assignment makes a new variable, as in a language whose variables never change.
    fn rebinds(&self) -> bool {
        false
    }

    /// The type of an exception, from a suite or a harness, as it is compared and shown.
    fn exception_type(&self, name: &str) -> String {
        name.into()
    }

    /// Declares a variable ahead of its first assignment, so that it outlives a `try` around that.
    fn declaration(&self, _: &Writer, _variable: &str, _: &Declared, _value: &Expression) -> Option<String> {
        None
    }
}

pub struct Writer<'a> {
    pub language: &'static Language,
    /// The submission's module or class when writing code to run; none when writing for a student.
    pub namespace: Option<&'a str>,
}

impl Writer<'_> {
    pub fn for_student(language: &'static Language) -> Self {
        Writer { language, namespace: None }
    }

    pub fn statement(&self, statement: &Statement) -> String {
        match statement {
            Statement::Expression(expression) => self.expression(expression),
            Statement::Assign { variable, declared, value } => self.language.syntax.assign(
                self,
                &self.language.naming.variable.apply(variable),
                declared,
                value,
            ),
            Statement::SetProperty { property, value } => {
                format!("{} = {}", self.language.syntax.call(self, property), self.expression(value))
            }
        }
    }

    pub fn expression(&self, expression: &Expression) -> String {
        match expression {
            Expression::Value(value) => self.value(value),
            Expression::Variable(name) => {
                self.language.syntax.variable(self.language.naming.variable.apply(name))
            }
            Expression::Call(call) => self.language.syntax.call(self, call),
        }
    }

    pub fn value(&self, value: &Value) -> String {
        self.language.syntax.value(self, value)
    }

    /// Separated by commas.
    pub fn items(&self, items: &[Expression]) -> String {
        items.iter().map(|item| self.expression(item)).collect::<Vec<_>>().join(", ")
    }

    /// Each pair as `write` makes it from its key and value, separated by commas.
    pub fn pairs(
        &self,
        pairs: &[(Expression, Expression)],
        write: impl Fn(String, String) -> String,
    ) -> String {
        let pairs = pairs.iter().map(|(key, value)| write(self.expression(key), self.expression(value)));
        pairs.collect::<Vec<_>>().join(", ")
    }

    /// The name of what is called, in the language's case.
    pub fn name(&self, call: &Call) -> String {
        let naming = &self.language.naming;
        let case = match call.kind {
            CallKind::Function => naming.function,
            CallKind::Constructor => naming.class,
            CallKind::Property if call.owner.is_some() => naming.property,
            CallKind::Property => naming.global,
        };
        case.apply(&call.name)
    }

    pub fn arguments(&self, call: &Call) -> Vec<String> {
        let arguments = call.arguments.iter().map(|argument| {
            let value = self.expression(&argument.value);
            match &argument.name {
                Some(name) => self.language.syntax.named_argument(name, &value),
                None => value,
            }
        });
        arguments.collect()
    }

    /// `owner.name(arguments)`, where the namespace, if there is one, stands in for a missing owner.
    pub fn dotted_call(&self, call: &Call) -> String {
        let owner = call.owner.as_ref().map(|owner| self.expression(owner));
        // A suite gives an empty owner to call what its own `before` code defines.
        let owner = owner.as_deref().or(self.namespace).filter(|owner| !owner.is_empty());
        let owner = owner.map(|owner| format!("{owner}.")).unwrap_or_default();
        match call.kind {
            CallKind::Property => format!("{owner}{}", self.name(call)),
            _ => format!("{owner}{}({})", self.name(call), self.arguments(call).join(", ")),
        }
    }
}

/// A string literal with the escapes that C's descendants share. `escape` may spell any other
/// character differently, and must do so for control characters.
pub fn quoted(text: &str, quote: char, escape: impl Fn(char) -> Option<String>) -> String {
    let mut literal = String::from(quote);
    for character in text.chars() {
        match character {
            '\n' => literal += "\\n",
            '\r' => literal += "\\r",
            '\t' => literal += "\\t",
            _ if character == quote || character == '\\' => literal.extend(['\\', character]),
            _ => match escape(character) {
                Some(escaped) => literal += &escaped,
                None => literal.push(character),
            },
        }
    }
    literal.push(quote);
    literal
}
