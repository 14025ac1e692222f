//! The YAML form of a suite: its tabs, contexts and inputs.

mod channels;
mod values;

use std::rc::Rc;

pub use channels::exception;

use crate::document::Node;
use crate::resources::inner_path;
use crate::{
    Context, Description, Input, InputFile, Resources, Result, Stdin, Suite, Tab, Testcase, TextRules, python,
};

const TESTCASE_KEYS: [&str; 14] = [
    "description",
    "stdin",
    "arguments",
    "statement",
    "expression",
    "files",
    "input_files",
    "return",
    "exception",
    "stdout",
    "stderr",
    "file",
    "output_files",
    "exit_code",
];

/// What a level of the suite passes on to the levels within it.
#[derive(Clone)]
struct Scope<'a> {
    resources: Resources<'a>,
    /// The language of every statement, if they are not in the neutral syntax.
    language: Option<String>,
    files: Rc<Vec<InputFile>>,
    stdout: TextRules,
    stderr: TextRules,
    output_files: TextRules,
}

pub fn suite(root: &Node, resources: Resources) -> Result<Suite> {
    let named = root.get("language").filter(|language| language.text() != Ok("tested"));
    let rules = TextRules::default();
    let scope = Scope {
        resources,
        language: named.map(Node::language).transpose()?,
        files: Rc::default(),
        stdout: rules,
        stderr: rules,
        output_files: rules,
    }
    .within(root)?;
    let tabs = match root.pairs() {
        _ if root.is_null() => &[],
        Ok([]) => &[],
        Ok(_) => root.need_any(&["tabs", "units"])?.list()?,
        Err(_) => root.list()?,
    };
    Ok(Suite {
        namespace: root.optional("namespace", Node::string)?.unwrap_or_else(|| "submission".into()),
        tabs: tabs.iter().map(|node| scope.tab(node)).collect::<Result<_>>()?,
    })
}

impl Scope<'_> {
    fn within(&self, level: &Node) -> Result<Self> {
        let mut scope = self.clone();
        for file in level.each("files", linked_file)? {
            let files = Rc::make_mut(&mut scope.files);
            files.retain(|other| other.path != file.path);
            files.push(file);
        }
        if let Some(config) = level.get("config") {
            scope.stdout = scope.stdout.with(config.get("stdout"))?;
            scope.stderr = scope.stderr.with(config.get("stderr"))?;
            scope.output_files = scope.output_files.with(config.any(&["output_files", "file"]))?;
        }
        Ok(scope)
    }

    fn tab(&self, node: &Node) -> Result<Tab> {
        let scope = self.within(node)?;
        let name = node.need_any(&["tab", "unit"])?.string()?;
        let alone = |node: &Node| {
            Context { testcases: vec![scope.testcase(node)?], ..Context::default() }.checked(node.line)
        };
        let contexts: Vec<_> = match (node.any(&["contexts", "cases"]), node.any(&["testcases", "scripts"])) {
            (Some(list), None) => {
                list.list()?.iter().map(|node| scope.context(node)).collect::<Result<_>>()?
            }
            (None, Some(list)) => list.list()?.iter().map(alone).collect::<Result<_>>()?,
            _ => return Err(node.fault("a tab needs either `contexts` or `testcases`")),
        };
        if contexts.is_empty() {
            return Err(node.fault("a tab needs at least one test"));
        }
        Ok(Tab { name, hidden: node.optional("hidden", Node::boolean)?.unwrap_or(false), contexts })
    }

    fn context(&self, node: &Node) -> Result<Context> {
        let scope = self.within(node)?;
        let testcases = node.need_any(&["testcases", "script"])?.list()?;
        Context {
            description: node.optional("context", Node::string)?,
            testcases: testcases.iter().map(|node| scope.testcase(node)).collect::<Result<_>>()?,
            ..Context::default()
        }
        .checked(node.line)
    }

    fn testcase(&self, node: &Node) -> Result<Testcase> {
        for (key, _) in node.pairs()? {
            let name = key.text()?;
            if !TESTCASE_KEYS.contains(&name) {
                return Err(
                    key.fault(format!("a testcase has no key `{name}`: use {}", TESTCASE_KEYS.join(", ")))
                );
            }
        }
        let scope = self.within(node)?;
        let (input, comment) = scope.input(node)?;
        let mut input_files = match node.get("input_files") {
            Some(_) => node.each("input_files", |file| scope.input_file(file))?,
            None => scope.files.to_vec(),
        };
        if let Some(stdin) = node.get("stdin").filter(|stdin| stdin.get("path").is_some()) {
            input_files.push(scope.input_file(stdin)?);
        }
        Ok(Testcase {
            line: node.line,
            description: node.optional("description", description)?,
            comment,
            stdin: node.optional("stdin", |stdin| scope.stdin(stdin))?,
            input_files,
            expects: scope.expectations(node, &input)?,
            input,
        })
    }

    fn input(&self, node: &Node) -> Result<(Input, Option<String>)> {
        let code = match (node.get("statement"), node.get("expression")) {
            (None, None) => {
                return Ok((Input::Main { arguments: node.each("arguments", Node::string)? }, None));
            }
            (Some(_), Some(_)) => {
                return Err(node.fault("a testcase has a statement or an expression, not both"));
            }
            _ if node.get("arguments").is_some() => {
                return Err(
                    node.fault("`arguments` go to the main program, not to a statement or an expression")
                );
            }
            (Some(code), None) | (None, Some(code)) => code,
        };
        if code.is_map() {
            return Ok((Input::Literal(code.by_language(Node::string)?), None));
        }
        if let Some(language) = &self.language {
            return Ok((Input::Literal([(language.clone(), code.string()?)].into()), None));
        }
        let (statement, comment) = python::statement(code.text()?).map_err(|cause| code.fault(cause))?;
        Ok((Input::Statement(statement), comment))
    }

    fn stdin(&self, node: &Node) -> Result<Stdin> {
        if !node.is_map() {
            return Ok(Stdin { text: with_final_newline(node.string()?), path: None });
        }
        Ok(Stdin { text: self.file_text(node)?, path: node.optional("path", inner_path)? })
    }

    /// The text of an object with a `content`, a `path` or both.
    fn file_text(&self, node: &Node) -> Result<String> {
        match node.get("content") {
            Some(content) if content.has_tag("path") => self.resources.text(content),
            Some(content) => content.string().map(with_final_newline),
            None => self.resources.text(node.need("path")?),
        }
    }

    fn input_file(&self, node: &Node) -> Result<InputFile> {
        let path = inner_path(node.need("path")?)?;
        let (content, source) = match node.get("content") {
            None => (None, Some(path.clone())),
            // A file that names itself may lie in `workdir` alone.
            Some(name) if name.has_tag("path") && inner_path(name)? == path => {
                (self.resources.bytes(name).ok(), Some(path.clone()))
            }
            Some(name) if name.has_tag("path") => {
                (Some(self.resources.bytes(name)?), Some(inner_path(name)?))
            }
            Some(text) => (Some(with_final_newline(text.string()?).into_bytes().into()), None),
        };
        Ok(InputFile { path, content, link: source.map(|source| format!("media/{source}")) })
    }
}

pub fn linked_file(node: &Node) -> Result<InputFile> {
    Ok(InputFile {
        path: node.need("name")?.string()?,
        content: None,
        link: Some(node.need("url")?.string()?),
    })
}

pub fn description(node: &Node) -> Result<Description> {
    let text = if node.is_map() { node.need("description")? } else { node }.string()?;
    Ok(Description { text, format: node.optional("format", Node::string)?.unwrap_or_else(|| "plain".into()) })
}

fn with_final_newline(mut text: String) -> String {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}
