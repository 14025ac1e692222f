//! Python's syntax, in which suites write statements and values. The only user of Ruff's parser.

use num_bigint::BigInt;
use ruff_python_ast::{self as ast, Expr, Number, Stmt, UnaryOp};
use ruff_text_size::Ranged;

use crate::{Argument, Call, CallKind, Data, Declared, Expression, Kind, MAX_DEPTH, Statement, Value};

type Result<T> = std::result::Result<T, String>;

/// One statement of a suite, and the comment after it.
pub fn statement(source: &str) -> Result<(Statement, Option<String>)> {
    let source = source.trim();
    refuse_deep_nesting(source)?;
    let parsed = ruff_python_parser::parse_module(source).map_err(|error| error.error.to_string())?;
    let [only] = &parsed.syntax().body[..] else { return Err("expected exactly one statement".into()) };
    let reader = Reader { source };
    let statement = match only {
        Stmt::Expr(node) => Statement::Expression(reader.expression(&node.value, 0)?),
        Stmt::Assign(ast::StmtAssign { targets, value, .. }) if targets.len() == 1 => {
            reader.assignment(&targets[0], None, value)?
        }
        Stmt::AnnAssign(ast::StmtAnnAssign { target, annotation, value: Some(value), .. }) => {
            reader.assignment(target, Some(annotation), value)?
        }
        _ => return Err("expected an expression or an assignment to one variable".into()),
    };
    let comment = source[only.end().to_usize()..].trim().strip_prefix('#');
    Ok((statement, comment.map(|comment| comment.trim_start_matches('#').trim().to_owned())))
}

/// A value written in a suite's expression syntax, such as `(1, "a")` or `int64(5)`.
pub fn value(source: &str) -> Result<Value> {
    match statement(source)?.0 {
        Statement::Expression(expression) => expression.into_constant(),
        _ => Err("expected a value, not an assignment".into()),
    }
}

/// The value of plain Python that consists of literals alone, so that it means the same in any namespace.
pub fn literal(source: &str) -> Option<Value> {
    fn is_literal(node: &Expr) -> bool {
        match node {
            Expr::List(ast::ExprList { elts, .. })
            | Expr::Tuple(ast::ExprTuple { elts, .. })
            | Expr::Set(ast::ExprSet { elts, .. }) => elts.iter().all(is_literal),
            Expr::Dict(dict) => dict
                .items
                .iter()
                .all(|item| item.key.as_ref().is_some_and(is_literal) && is_literal(&item.value)),
            Expr::UnaryOp(node) => node.operand.is_number_literal_expr(),
            Expr::Call(call) => {
                call.arguments.is_empty() && call.func.as_name_expr().is_some_and(|name| name.id == "set")
            }
            _ => node.is_literal_expr(),
        }
    }
    let source = source.trim();
    refuse_deep_nesting(source).ok()?;
    let parsed = ruff_python_parser::parse_expression(source).ok()?;
    let node = Some(parsed.expr()).filter(|node| is_literal(node))?;
    Reader { source }.expression(node, 0).ok()?.into_constant().ok()
}

/// Any Python source without its comments, whether it parses or not.
pub fn without_comments(mut source: &str) -> String {
    let mut code = String::new();
    while let Some(at) = source.find(['#', '"', '\'']) {
        let rest = &source[at..];
        let after = if rest.starts_with('#') { after_comment(rest) } else { after_string(rest) };
        code += &source[..if rest.starts_with('#') { at } else { source.len() - after.len() }];
        source = after;
    }
    code + source
}

fn after_comment(source: &str) -> &str {
    source.find(['\n', '\r']).map_or("", |end| &source[end..])
}

/// The parser recurses without a limit, so this bounds the depth of the tree that it could build:
/// each level needs a sign or a space, and only a comma or a closing bracket ends a chain of them.
fn refuse_deep_nesting(source: &str) -> Result<()> {
    let (mut open, mut depth, mut word) = (Vec::new(), 0, String::new());
    let mut rest = source;
    while let Some(next) = rest.chars().next() {
        let quoted = matches!(next, '"' | '\'');
        if next.is_alphanumeric() || next == '_' {
            word.push(next);
        } else if word == "lambda" || (quoted && word.len() <= 2 && word.contains(['f', 'F', 't', 'T'])) {
            return Err("lambdas and formatted strings are not supported here".into());
        } else {
            match next {
                '(' | '[' | '{' => {
                    depth += 1;
                    open.push(depth);
                }
                ')' | ']' | '}' => depth = open.pop().unwrap_or(depth),
                ',' => depth = open.last().copied().unwrap_or(0),
                _ if quoted || (next.is_whitespace() && word.is_empty()) => {}
                _ => depth += 1,
            }
            word.clear();
        }
        if open.len() > MAX_DEPTH || depth > 4 * MAX_DEPTH {
            return Err(too_deep());
        }
        rest = match next {
            '#' => after_comment(rest),
            _ if quoted => after_string(rest),
            _ => &rest[next.len_utf8()..],
        };
    }
    Ok(())
}

/// What follows the string literal that `source` starts with.
fn after_string(source: &str) -> &str {
    let triple = source.starts_with("'''") || source.starts_with("\"\"\"");
    let (quote, body) = source.split_at(if triple { 3 } else { 1 });
    let mut characters = body.char_indices();
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if let Some(rest) = body[at..].strip_prefix(quote) {
            return rest;
        } else if !triple && matches!(character, '\n' | '\r') {
            return &body[at..];
        }
    }
    ""
}

fn too_deep() -> String {
    format!("nested more than {MAX_DEPTH} levels deep")
}

struct Reader<'a> {
    source: &'a str,
}

impl Reader<'_> {
    fn assignment(&self, target: &Expr, annotation: Option<&Expr>, value: &Expr) -> Result<Statement> {
        let value = self.expression(value, 0)?;
        let Expr::Name(variable) = target else {
            return match self.expression(target, 0)? {
                Expression::Call(call) if call.kind == CallKind::Property => {
                    Ok(Statement::SetProperty { property: *call, value })
                }
                _ => Err("only a variable or a property can be assigned to".into()),
            };
        };
        let named = |name: &str| Kind::named(name).map_or(Declared::Class(name.into()), Declared::Kind);
        let declared = match (annotation, &value) {
            (Some(Expr::Name(name)), _) => named(&name.id),
            (Some(Expr::StringLiteral(name)), _) => named(name.value.to_str()),
            (Some(_), _) => return Err("a type must be a single name".into()),
            (None, Expression::Value(value)) => Declared::Kind(value.kind),
            (None, Expression::Call(call)) if call.kind == CallKind::Constructor => {
                Declared::Class(call.name.clone())
            }
            (None, _) => Declared::Inferred,
        };
        Ok(Statement::Assign { variable: variable.id.to_string(), declared, value })
    }

    fn expression(&self, node: &Expr, depth: usize) -> Result<Expression> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let inner = |node| self.expression(node, depth + 1);
        let items = |kind, nodes: &[Expr]| -> Result<Value> {
            let items = nodes.iter().map(|node| self.expression(node, depth + 1));
            Ok(Value { kind, data: Data::Items(items.collect::<Result<_>>()?) })
        };
        let property = |owner, name| Call { kind: CallKind::Property, owner, name, arguments: Vec::new() };
        Ok(Expression::Value(match node {
            Expr::Call(call) => return self.call(call, depth),
            Expr::Attribute(node) => {
                return Ok(property(Some(inner(&node.value)?), node.attr.to_string()).into());
            }
            Expr::Name(name) => match name.id.as_str() {
                "Null" => Value::NOTHING,
                "Undefined" => Value { kind: Kind::Undefined, data: Data::Nothing },
                name if name.contains(char::is_uppercase) && !name.contains(char::is_lowercase) => {
                    return Ok(property(None, name.to_lowercase()).into());
                }
                name => return Ok(Expression::Variable(name.into())),
            },
            Expr::List(list) => items(Kind::Sequence, &list.elts)?,
            Expr::Tuple(tuple) => items(Kind::Tuple, &tuple.elts)?,
            Expr::Set(set) => items(Kind::Set, &set.elts)?,
            Expr::Dict(dict) => {
                let pairs = dict.items.iter().map(|item| {
                    Ok((inner(item.key.as_ref().ok_or("`**` is not supported")?)?, inner(&item.value)?))
                });
                Value { kind: Kind::Map, data: Data::Pairs(pairs.collect::<Result<_>>()?) }
            }
            Expr::NoneLiteral(_) => Value::NOTHING,
            Expr::BooleanLiteral(node) => Value { kind: Kind::Boolean, data: Data::Boolean(node.value) },
            Expr::StringLiteral(node) => Value::text(node.value.to_str()),
            Expr::NumberLiteral(node) => number(&node.value, false)?,
            Expr::UnaryOp(ast::ExprUnaryOp { op: op @ (UnaryOp::USub | UnaryOp::UAdd), operand, .. }) => {
                let operand =
                    operand.as_number_literal_expr().ok_or("a sign can only stand before a number")?;
                number(&operand.value, *op == UnaryOp::USub)?
            }
            _ => {
                let code = &self.source[node.range()];
                return Err(format!("`{code}` needs a language-specific expression: set `language`"));
            }
        }))
    }

    fn call(&self, call: &ast::ExprCall, depth: usize) -> Result<Expression> {
        let mut arguments = Vec::new();
        for node in &call.arguments.args {
            arguments.push(Argument { name: None, value: self.expression(node, depth + 1)? });
        }
        for keyword in &call.arguments.keywords {
            let name = keyword.arg.as_ref().ok_or("`**` is not supported")?.to_string();
            arguments.push(Argument { name: Some(name), value: self.expression(&keyword.value, depth + 1)? });
        }
        let (kind, owner, name) = match &*call.func {
            Expr::Name(name) => match Kind::named(&name.id) {
                Some(kind) => return cast(kind, arguments).map(Expression::Value),
                None if name.id.starts_with(char::is_uppercase) => {
                    (CallKind::Constructor, None, &name.id[..])
                }
                None => (CallKind::Function, None, &name.id[..]),
            },
            Expr::Attribute(node) => {
                (CallKind::Function, Some(self.expression(&node.value, depth + 1)?), node.attr.as_str())
            }
            _ => return Err("only a function, a method or a constructor can be called".into()),
        };
        Ok(Call { kind, owner, name: name.into(), arguments }.into())
    }
}

fn cast(kind: Kind, mut arguments: Vec<Argument>) -> Result<Value> {
    match (arguments.pop().map(|argument| argument.value), kind.basic()) {
        (None, Kind::Sequence | Kind::Set) => Ok(Value { kind, data: Data::Items(Vec::new()) }),
        (None, Kind::Map) => Ok(Value { kind, data: Data::Pairs(Vec::new()) }),
        (Some(Expression::Value(value)), _) if arguments.is_empty() => value.cast(kind),
        _ => Err(format!("`{kind}` is a type, and takes one plain value")),
    }
}

fn number(number: &Number, negative: bool) -> Result<Value> {
    match number {
        Number::Float(real) => {
            Ok(Value { kind: Kind::Real, data: Data::Real(if negative { -real } else { *real }) })
        }
        Number::Int(integer) => {
            // An integer beyond 64 bits prints as it was written.
            let written = integer.to_string().replace('_', "").to_lowercase();
            let radix = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(|(prefix, radix)| {
                BigInt::parse_bytes(written.strip_prefix(prefix)?.as_bytes(), radix)
            });
            let digits = radix.map_or(written, |integer| integer.to_string());
            Value::scalar(Kind::Integer, &format!("{}{digits}", if negative { "-" } else { "" }))
        }
        Number::Complex { .. } => Err("complex numbers are not supported".into()),
    }
}
