//! Writes the code that takes a compiled language through its contexts, from one table of templates.

use super::script::{Action, Oracle, ScriptedContext, Step};

/// A template names its holes in `«»`, which no language uses.
pub struct Driver {
    /// One context: `«index»`, `«before»`, `«steps»`, `«after»`.
    pub context: &'static str,
    /// How the harness finds a context, such as a `case` of a `switch`: `«index»`.
    pub entry: &'static str,
    /// One step: `«action»`, and `«thrown»` for what happens to an exception. `«declaration»` is
    /// what [`Syntax::declaration`](super::syntax::Syntax::declaration) gave, if anything.
    pub step: &'static str,
    /// Replaces `step` for a statement whose names later steps may use. It also has `«code»`.
    pub declaring_step: &'static str,
    /// The action that runs the program, with the arguments that came with the command.
    pub main: &'static str,
    /// The actions that run a statement, report a value and ask an oracle about it: `«code»`.
    pub run: &'static str,
    pub evaluate: &'static str,
    /// This and `check_thrown` also have `«module»`, `«function»` and `«arguments»`.
    pub check_value: &'static str,
    /// Reports an exception, and asks an oracle about it.
    pub thrown: &'static str,
    pub check_thrown: &'static str,
    /// Each further argument of an oracle, such as `, «code»`.
    pub argument: &'static str,
}

impl Driver {
    /// `file` with `«contexts»`, `«entries»` and its own `holes` filled.
    pub fn write<'a>(
        &self,
        file: &str,
        contexts: impl IntoIterator<Item = &'a ScriptedContext>,
        holes: &[(&str, &str)],
    ) -> String {
        let contexts: Vec<_> = contexts.into_iter().collect();
        let entry = |context: &&ScriptedContext| fill(self.entry, &[("index", &context.index.to_string())]);
        let entries: String = contexts.iter().map(entry).collect();
        let contexts: String = contexts.iter().map(|context| self.context(context)).collect();
        fill(file, &[&[("contexts", &*contexts), ("entries", &*entries)], holes].concat())
    }

    pub fn context(&self, context: &ScriptedContext) -> String {
        let ScriptedContext { index, before, after, .. } = context;
        let steps: String = context.steps.iter().map(|step| self.step(step)).collect();
        let index = index.to_string();
        fill(self.context, &[("index", &index), ("before", before), ("steps", &steps), ("after", after)])
    }

    pub fn step(&self, step: &Step) -> String {
        let (action, code) = match (&step.action, &step.value_oracle) {
            (Action::Main(_), _) => (self.main.into(), ""),
            (Action::Run(code), _) => (fill(self.run, &[("code", code)]), &code[..]),
            (Action::Evaluate(code), None) => (fill(self.evaluate, &[("code", code)]), &code[..]),
            (Action::Evaluate(code), Some(oracle)) => (self.ask(self.check_value, oracle, code), &code[..]),
        };
        let thrown = match &step.exception_oracle {
            Some(oracle) => self.ask(self.check_thrown, oracle, code),
            None => self.thrown.into(),
        };
        let declaration = step.declaration.as_deref().unwrap_or_default();
        let holes = [("action", &*action), ("thrown", &thrown), ("declaration", declaration), ("code", code)];
        fill(if step.declares { self.declaring_step } else { self.step }, &holes)
    }

    fn ask(&self, template: &str, Oracle { module, function, arguments }: &Oracle, code: &str) -> String {
        let arguments: String = arguments.iter().map(|code| fill(self.argument, &[("code", code)])).collect();
        fill(
            template,
            &[("code", code), ("module", module), ("function", function), ("arguments", &arguments)],
        )
    }
}

/// Fills a template's holes in one pass, so that what goes into a hole stays as it is.
pub fn fill(template: &str, holes: &[(&str, &str)]) -> String {
    let mut parts = template.split('«');
    let mut text = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let (name, rest) = part.split_once('»').expect("a template's holes are closed");
        let (_, content) =
            holes.iter().find(|(hole, _)| *hole == name).expect("a template's holes are known");
        text.extend([*content, rest]);
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_fills_a_hole_is_not_a_template() {
        assert_eq!(super::fill("f(«a», «b»)", &[("a", "\"«b»\""), ("b", "2")]), "f(\"«b»\", 2)");
    }
}
