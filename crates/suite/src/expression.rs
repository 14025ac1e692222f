//! The language-neutral code that a suite runs against a submission.

use crate::{Kind, Value};

#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Value(Value),
    Variable(String),
    Call(Box<Call>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum CallKind {
    Function,
    Constructor,
    /// A property of `owner`, or without one a global variable of the submission.
    Property,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    pub kind: CallKind,
    /// What stands before the dot. Without it, the name is the submission's.
    pub owner: Option<Expression>,
    pub name: String,
    pub arguments: Vec<Argument>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Expression,
}

/// The type of a variable.
#[derive(Debug, Clone, PartialEq)]
pub enum Declared {
    Kind(Kind),
    Class(String),
    /// The suite does not say, and the value is not a literal.
    Inferred,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Statement {
    Expression(Expression),
    Assign { variable: String, declared: Declared, value: Expression },
    SetProperty { property: Call, value: Expression },
}

impl Expression {
    pub fn as_value(&self) -> Option<&Value> {
        match self {
            Expression::Value(value) => Some(value),
            _ => None,
        }
    }

    /// Visits this expression and every one inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expression)) {
        visit(self);
        match self {
            Expression::Value(value) => value.parts().into_iter().for_each(|part| part.walk(visit)),
            Expression::Variable(_) => {}
            Expression::Call(call) => {
                let arguments = call.arguments.iter().map(|argument| &argument.value);
                call.owner.iter().chain(arguments).for_each(|part| part.walk(visit));
            }
        }
    }

    /// The value, if no call or variable is in it.
    pub fn into_constant(self) -> Result<Value, String> {
        let mut constant = true;
        self.walk(&mut |part| constant &= part.as_value().is_some());
        match self {
            Expression::Value(value) if constant => Ok(value),
            _ => Err("this must be a plain value, without calls or variables".into()),
        }
    }
}

impl From<Call> for Expression {
    fn from(call: Call) -> Self {
        Expression::Call(Box::new(call))
    }
}
