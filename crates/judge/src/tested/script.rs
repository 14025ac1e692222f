//! A suite's inputs in one language. It holds no expected output, so it may go into the sandbox.

use std::collections::HashSet;
use std::path::Path;

use selloi_sandbox::File;
use selloi_suite::{
    ByLanguage, Channel, ExpectedException, ExpectedValue, Input, SpecificOracle, Statement, Suite, Testcase,
};

use super::language::Language;
use super::plan::Setting;
use super::syntax::Writer;

pub struct Script {
    pub language: &'static Language,
    /// The submission's module or class, in the language's case.
    pub namespace: String,
    pub contexts: Vec<ScriptedContext>,
    /// The source files of the language-specific oracles, each named after its module.
    pub oracle_files: Vec<File>,
}

#[derive(Debug, Default)]
pub struct ScriptedContext {
    /// Its place among all contexts of the suite.
    pub index: usize,
    pub tab: usize,
    pub before: String,
    pub after: String,
    pub steps: Vec<Step>,
    /// Whether it holds code of the teacher's, which may do anything, rather than calls alone.
    pub has_own_code: bool,
}

#[derive(Debug)]
pub struct Step {
    pub action: Action,
    /// Whether it may introduce a name: a variable's first assignment, or a teacher's own statement.
    pub declares: bool,
    /// A variable's declaration, where the language wants that apart from its first assignment.
    pub declaration: Option<String>,
    pub stdin: Option<String>,
    pub value_oracle: Option<Oracle>,
    pub exception_oracle: Option<Oracle>,
}

#[derive(Debug)]
pub enum Action {
    /// Runs the program with these arguments.
    Main(Vec<String>),
    /// Runs a statement, or an expression whose value does not matter.
    Run(String),
    /// Reports the value of an expression.
    Evaluate(String),
}

/// A call of `module.function(actual, arguments…)`.
#[derive(Debug)]
pub struct Oracle {
    pub module: String,
    pub function: String,
    pub arguments: Vec<String>,
}

impl ScriptedContext {
    /// A context that only runs the program.
    pub fn main(stdin: &str) -> Self {
        let action = Action::Main(Vec::new());
        let (value_oracle, exception_oracle, stdin) = (None, None, Some(stdin.into()));
        let step = Step { action, declares: false, declaration: None, stdin, value_oracle, exception_oracle };
        Self { steps: vec![step], ..Self::default() }
    }

    /// Such contexts differ only in what comes with the commands, so they can share their code.
    pub fn only_runs_main(&self) -> bool {
        self.runs_main() && self.steps.len() == 1 && !self.has_own_code
    }

    pub fn runs_main(&self) -> bool {
        matches!(self.steps.first(), Some(Step { action: Action::Main(_), .. }))
    }
}

impl Script {
    pub fn new(language: &'static Language, setting: &Setting, contexts: Vec<ScriptedContext>) -> Self {
        let namespace = language.naming.namespace.apply(&setting.namespace);
        Self { language, namespace, contexts, oracle_files: Vec::new() }
    }

    /// The suite must be one that the language can express.
    pub fn write(suite: &Suite, language: &'static Language, setting: &Setting) -> Result<Self, String> {
        let mut script = Self::new(language, setting, Vec::new());
        let own = |code: &ByLanguage<String>| code.get(language.name).cloned().unwrap_or_default();
        for (tab, context) in
            suite.tabs.iter().enumerate().flat_map(|(n, tab)| tab.contexts.iter().map(move |c| (n, c)))
        {
            let mut variables = HashSet::new();
            let steps =
                context.testcases.iter().map(|testcase| script.step(testcase, setting, &mut variables));
            let steps: Vec<Step> = steps.collect::<Result<_, _>>()?;
            let (before, after) = (own(&context.before), own(&context.after));
            let has_own_code = !(before.is_empty() && after.is_empty())
                || context.testcases.iter().any(|testcase| matches!(testcase.input, Input::Literal(_)))
                || steps.iter().any(|step| step.value_oracle.is_some() || step.exception_oracle.is_some());
            let index = script.contexts.len();
            script.contexts.push(ScriptedContext { index, tab, before, after, steps, has_own_code });
        }
        Ok(script)
    }

    /// The name of the submission's file.
    pub fn file_name(&self) -> String {
        format!("{}.{}", self.namespace, self.language.extensions[0])
    }

    /// `variables` are those that the context has declared so far.
    fn step(
        &mut self,
        testcase: &Testcase,
        setting: &Setting,
        variables: &mut HashSet<String>,
    ) -> Result<Step, String> {
        let code =
            if matches!(testcase.expects.result, Channel::Ignored) { Action::Run } else { Action::Evaluate };
        let writer = Writer { language: self.language, namespace: Some(&self.namespace) };
        let (mut declares, mut declaration) = (false, None);
        let action = match &testcase.input {
            Input::Statement(Statement::Assign { variable, declared, value }) => {
                let (syntax, variable) =
                    (self.language.syntax, self.language.naming.variable.apply(variable));
                declares = variables.insert(variable.clone());
                declaration = syntax.declaration(&writer, &variable, declared, value).filter(|_| declares);
                let source = if declares && declaration.is_none() {
                    syntax.assign(&writer, &variable, declared, value)
                } else {
                    syntax.reassign(&writer, &variable, value)
                };
                declares |= syntax.rebinds();
                code(source)
            }
            Input::Main { arguments } => Action::Main(arguments.clone()),
            Input::Statement(statement) => code(writer.statement(statement)),
            Input::Literal(literals) => {
                declares = matches!(testcase.expects.result, Channel::Ignored);
                code(literals[self.language.name].clone())
            }
        };
        let value_oracle = match testcase.expects.result.expected() {
            Some(ExpectedValue::Specific(oracles)) => Some(self.oracle(oracles, setting)?),
            _ => None,
        };
        let exception_oracle = match testcase.expects.exception.expected() {
            Some(ExpectedException::Specific(oracles)) => Some(self.oracle(oracles, setting)?),
            _ => None,
        };
        Ok(Step {
            action,
            declares,
            declaration,
            stdin: testcase.stdin.as_ref().map(|stdin| stdin.text.clone()),
            value_oracle,
            exception_oracle,
        })
    }

    fn oracle(&mut self, oracles: &ByLanguage<SpecificOracle>, setting: &Setting) -> Result<Oracle, String> {
        let Language { name: language, naming, extensions, .. } = self.language;
        let SpecificOracle { file, name, arguments } = &oracles[*language];
        let source = setting.resource(file).ok_or_else(|| format!("there is no file `evaluation/{file}`"))?;
        let module =
            naming.namespace.apply(&Path::new(file).file_stem().unwrap_or_default().to_string_lossy());
        let path = Path::new(&module).with_extension(extensions[0]);
        if self.oracle_files.iter().all(|file| file.path != path) {
            self.oracle_files.push(File { path, ..source.clone() });
        }
        Ok(Oracle { module, function: naming.function.apply(name), arguments: arguments.clone() })
    }
}
