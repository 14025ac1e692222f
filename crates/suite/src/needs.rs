//! What a suite asks of a programming language.

use std::collections::{BTreeSet, HashMap};

use crate::{
    Call, CallKind, Data, ExpectedException, ExpectedValue, Expression, Input, Kind, Statement, Suite, Value,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Construct {
    Objects,
    Exceptions,
    Assignments,
    GlobalVariables,
    NamedArguments,
    /// One function is called with different numbers of arguments.
    DefaultParameters,
    /// One parameter gets values of different types.
    MixedArguments,
    /// One collection holds values of different types.
    MixedCollections,
}

/// The type of an expression with the types inside it, as a typed language would declare it.
#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    /// The content of an empty collection, or the result of a call or variable.
    Open,
    Mixed,
    Scalar(Kind),
    Items(Kind, Box<Shape>),
    Pairs(Kind, Box<Shape>, Box<Shape>),
}

impl Shape {
    pub fn of(expression: &Expression) -> Shape {
        expression.as_value().map_or(Shape::Open, Shape::of_value)
    }

    pub fn of_value(value: &Value) -> Shape {
        match &value.data {
            Data::Items(items) => Shape::Items(value.kind, Shape::of_all(items).into()),
            Data::Pairs(pairs) => Shape::Pairs(
                value.kind,
                Shape::of_all(pairs.iter().map(|pair| &pair.0)).into(),
                Shape::of_all(pairs.iter().map(|pair| &pair.1)).into(),
            ),
            _ => Shape::Scalar(value.kind),
        }
    }

    /// The narrowest shape that fits all of these.
    pub fn of_all<'a>(expressions: impl IntoIterator<Item = &'a Expression>) -> Shape {
        expressions.into_iter().map(Shape::of).fold(Shape::Open, Shape::join)
    }

    pub fn join(self, other: Shape) -> Shape {
        match (self, other) {
            (Shape::Open, shape) | (shape, Shape::Open) => shape,
            (Shape::Scalar(a), Shape::Scalar(b)) if a == b => Shape::Scalar(a),
            (Shape::Items(a, x), Shape::Items(b, y)) if a == b => Shape::Items(a, x.join(*y).into()),
            (Shape::Pairs(a, k, v), Shape::Pairs(b, l, w)) if a == b => {
                Shape::Pairs(a, k.join(*l).into(), v.join(*w).into())
            }
            _ => Shape::Mixed,
        }
    }
}

#[derive(Debug, Default)]
pub struct Needs {
    pub constructs: BTreeSet<Construct>,
    pub kinds: BTreeSet<Kind>,
    /// Each kind of set or map, with each kind that occurs within its members or keys.
    pub keys: BTreeSet<(Kind, Kind)>,
}

impl Needs {
    pub fn of(suite: &Suite) -> Needs {
        let mut needs = Needs::default();
        let mut calls = Vec::new();
        for testcase in suite.testcases() {
            if let Input::Statement(statement) = &testcase.input {
                needs.statement(statement).walk(&mut |part| match part {
                    Expression::Value(value) => needs.value(value),
                    Expression::Call(call) => calls.push(&**call),
                    Expression::Variable(_) => {}
                });
            }
            if let Some(ExpectedValue::Equal(value) | ExpectedValue::Check(value, _)) =
                testcase.expects.result.expected()
            {
                needs.value(value);
                for part in value.parts() {
                    part.walk(&mut |part| part.as_value().into_iter().for_each(|value| needs.value(value)));
                }
            }
            let exception = testcase.expects.exception.expected();
            needs.add(Construct::Exceptions, matches!(exception, Some(ExpectedException::Equal { .. })));
        }
        needs.calls(&calls);
        needs
    }

    fn add(&mut self, construct: Construct, used: bool) {
        self.constructs.extend(used.then_some(construct));
    }

    fn statement<'a>(&mut self, statement: &'a Statement) -> &'a Expression {
        self.add(Construct::Assignments, !matches!(statement, Statement::Expression(_)));
        self.add(Construct::Objects, matches!(statement, Statement::SetProperty { .. }));
        let (Statement::Expression(value)
        | Statement::Assign { value, .. }
        | Statement::SetProperty { value, .. }) = statement;
        value
    }

    fn value(&mut self, value: &Value) {
        self.kinds.insert(value.kind);
        let keys = match &value.data {
            Data::Items(items) => {
                let mixed = value.kind != Kind::Tuple && Shape::of_all(items) == Shape::Mixed;
                self.add(Construct::MixedCollections, mixed);
                items.iter().filter(|_| value.kind == Kind::Set).collect()
            }
            Data::Pairs(pairs) => pairs.iter().map(|pair| &pair.0).collect(),
            _ => Vec::new(),
        };
        for key in keys {
            key.walk(&mut |part| self.keys.extend(part.as_value().map(|part| (value.kind, part.kind))));
        }
    }

    fn calls(&mut self, calls: &[&Call]) {
        let mut parameters: HashMap<_, Vec<Shape>> = HashMap::new();
        for call in calls {
            let owner = match &call.owner {
                Some(Expression::Variable(name)) => Some(name),
                Some(Expression::Call(call)) => Some(&call.name),
                _ => None,
            };
            let global = call.kind == CallKind::Property && call.owner.is_none();
            let on_result = !matches!(call.owner, None | Some(Expression::Variable(_)));
            self.add(Construct::GlobalVariables, global);
            self.add(Construct::Objects, !global && (call.kind != CallKind::Function || on_result));
            self.add(
                Construct::NamedArguments,
                call.arguments.iter().any(|argument| argument.name.is_some()),
            );
            let shapes = parameters
                .entry((call.kind, owner, &call.name))
                .or_insert_with(|| vec![Shape::Open; call.arguments.len()]);
            self.add(Construct::DefaultParameters, shapes.len() != call.arguments.len());
            for (shape, argument) in shapes.iter_mut().zip(&call.arguments) {
                *shape = std::mem::replace(shape, Shape::Open).join(Shape::of(&argument.value));
                self.add(Construct::MixedArguments, *shape == Shape::Mixed);
            }
        }
    }
}
