//! JavaScript's syntax, which is TypeScript's too, and the code that runs the tests.

use selloi_suite::{Call, CallKind, Data, Declared, Expression, Kind, Value, python_float};

use crate::tested::driver::Driver;
use crate::tested::language::Job;
use crate::tested::syntax::{Syntax, Writer, quoted};

/// The methods of `__context` are in `harness/context.js`.
const DRIVER: Driver = Driver {
    context: "__tests.contexts[«index»] = async function (__context) {\n«before»\n;__context.begin(); {\n\
              «steps»__context.next();\n«after»\n}};\n",
    entry: "",
    step: "__context.next();\ntry { «action» } catch (error) { __context.caught(error); }\n\
           «thrown»__context.report();\n",
    // As under TESTed, a promise is assigned as it is.
    declaring_step: "«declaration»__context.next();\ntry { «code»\n} catch (error) { __context.caught(error); }\n\
                     «thrown»__context.report();\n",
    main: "__context.main();",
    run: "await («code»\n);",
    evaluate: "__context.value(await («code»\n));",
    check_value: "__context.checked(await __context.oracle(() => require('./«module»'), '«function»')\
                  .«function»((«code»\n)«arguments»));",
    thrown: "",
    check_thrown: "await __context.checkThrown((__error) => __context.oracle(() => require('./«module»'), \
                   '«function»').«function»(__error«arguments»));\n",
    argument: ", «code»",
};

pub fn tests(job: &Job) -> String {
    DRIVER.write(include_str!("tests.js.in"), job.contexts, &[("namespace", &job.script.namespace)])
}

pub struct JavaScriptSyntax;

impl Syntax for JavaScriptSyntax {
    fn value(&self, writer: &Writer, value: &Value) -> String {
        match (&value.data, value.kind) {
            (Data::Nothing, Kind::Undefined) => "undefined".into(),
            (Data::Nothing, _) => "null".into(),
            (Data::Boolean(flag), _) => flag.to_string(),
            (Data::Integer(digits), Kind::Int64 | Kind::Uint64 | Kind::BigInt) => format!("{digits}n"),
            (Data::Integer(digits) | Data::Decimal(digits), _) => digits.clone(),
            (Data::Real(number), _) if number.is_nan() => "NaN".into(),
            (Data::Real(number), _) => python_float(*number).replace("inf", "Infinity"),
            (Data::Text(text), Kind::Unknown) if writer.namespace.is_none() => text.clone(),
            (Data::Text(text), _) => {
                quoted(text, '"', |c| c.is_control().then(|| format!("\\x{:02x}", c as u32)))
            }
            (Data::Items(items), Kind::Set) => format!("new Set([{}])", writer.items(items)),
            (Data::Items(items), _) => format!("[{}]", writer.items(items)),
            (Data::Pairs(pairs), Kind::Object) => {
                // A bare `__proto__` would set the prototype, and a bare variable would be a name.
                let pair = |key: String, value| match key.starts_with('"') && key != "\"__proto__\"" {
                    true => format!("{key}: {value}"),
                    false => format!("[{key}]: {value}"),
                };
                format!("{{{}}}", writer.pairs(pairs, pair))
            }
            (Data::Pairs(pairs), _) => {
                format!("new Map([{}])", writer.pairs(pairs, |key, value| format!("[{key}, {value}]")))
            }
        }
    }

    fn call(&self, writer: &Writer, call: &Call) -> String {
        let new = if call.kind == CallKind::Constructor { "new " } else { "" };
        format!("{new}{}", writer.dotted_call(call))
    }

    /// The language has none, so it is passed by position.
    fn named_argument(&self, _name: &str, value: &str) -> String {
        value.into()
    }

    fn assign(&self, writer: &Writer, variable: &str, _: &Declared, value: &Expression) -> String {
        format!("let {}", self.reassign(writer, variable, value))
    }

    fn declaration(&self, _: &Writer, variable: &str, _: &Declared, _: &Expression) -> Option<String> {
        Some(format!("let {variable};"))
    }
}
