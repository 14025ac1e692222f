//! The source files that take a submission through its contexts.

use std::collections::HashMap;

use crate::tested::driver::{Driver, fill};
use crate::tested::language::Job;
use crate::tested::script::{Action, Step};

/// A class is loaded anew for each context in it, so it is kept small.
const CLASS_BYTES: usize = 8 << 10;

pub const CLASS_PREFIX: &str = "SelloiTests";
/// Stands for the call of the program. No literal holds it, since those escape tabs.
pub const MAIN: &str = "selloi\tmain";

pub struct TestsCode {
    pub driver: Driver,
    /// A file of contexts: `«class»` and `«methods»`.
    pub file: &'static str,
    /// A context: `«method»` and `«body»`.
    pub method: &'static str,
    /// A context that is one expression, as most are: `«method»` and `«body»`. The harness does the
    /// rest, which leaves less to compile.
    pub expression: &'static str,
    /// What the compiler adds to a file's name to name its class.
    pub class_suffix: &'static str,
    /// Another way to write a line, given the compiler's error on it. Some choices depend on the
    /// submission's types, such as whether a call has a value, and only the compiler knows those.
    pub amend: fn(line: &str, error: &str) -> Option<String>,
    /// The expression that runs this submission as a program. It fills [`MAIN`].
    pub main: fn(&Job) -> String,
}

pub struct Written {
    /// Each file's name and lines.
    pub files: Vec<(String, Vec<String>)>,
    /// Each context's index, class and method.
    pub entries: Vec<[String; 3]>,
}

impl TestsCode {
    /// Contexts with the same code, as all that only run the program have, share one method.
    pub fn write(&self, job: &Job) -> Written {
        let mut classes = Vec::<String>::new();
        let mut places = HashMap::new();
        let mut entries = Vec::new();
        let main = (self.main)(job);
        for context in job.contexts {
            let method = format!("selloiContext{}", context.index);
            let form = match &context.steps[..] {
                [Step { action: Action::Evaluate(code), .. }] if !context.has_own_code => {
                    (self.expression, code.clone())
                }
                _ => (self.method, self.driver.context(context)),
            };
            let (class, method) = places.entry(form).or_insert_with_key(|(template, body)| {
                if classes.last().is_none_or(|methods| methods.len() > CLASS_BYTES) {
                    classes.push(String::new());
                }
                let class = classes.len() - 1;
                let body = body.replace(MAIN, &main);
                classes[class] += &fill(template, &[("method", &method), ("body", &body)]);
                (format!("{CLASS_PREFIX}{class}{}", self.class_suffix), method)
            });
            entries.push([context.index.to_string(), class.clone(), method.clone()]);
        }
        let files = classes.iter().enumerate().map(|(number, methods)| {
            let class = format!("{CLASS_PREFIX}{number}");
            let text = fill(self.file, &[("class", &class), ("methods", methods)]);
            (format!("{class}.{}", job.script.language.extensions[0]), text.lines().map(Into::into).collect())
        });
        Written { files: files.collect(), entries }
    }
}
