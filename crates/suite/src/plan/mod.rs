//! The JSON form of a suite, in its current and its older spellings.

mod channels;
mod code;

use crate::document::Node;
use crate::dsl::{description, linked_file};
use crate::resources::inner_path;
use crate::{Channel, Context, Input, InputFile, Resources, Result, Statement, Stdin, Suite, Tab, Testcase};

struct Reader<'a>(Resources<'a>);

pub fn suite(root: &Node, resources: Resources) -> Result<Suite> {
    if !root.is_null() {
        root.pairs()?;
    }
    Ok(Suite {
        namespace: root.optional("namespace", Node::string)?.unwrap_or_else(|| "submission".into()),
        tabs: root.each("tabs", |tab| Reader(resources).tab(tab))?,
    })
}

/// The file in `evaluation` that holds an object's text, if the text is not in the suite itself.
fn source_file(node: &Node) -> Option<&Node> {
    match node.get("content") {
        Some(content) => content.get("path"),
        None => node.get("data").filter(|_| node.get("type").is_some_and(|kind| kind.text() == Ok("file"))),
    }
}

impl Reader<'_> {
    fn tab(&self, node: &Node) -> Result<Tab> {
        let mut contexts = node.each("contexts", |context| self.context(context))?;
        for run in node.each("runs", |run| Ok(run.clone()))? {
            let main_call =
                run.get("run").and_then(|main| Some((main, main.get("input")?.get("main_call")?)));
            if let Some((main, flag)) = main_call
                && flag.boolean()?
            {
                contexts.push(Context { testcases: vec![self.testcase(main)?], ..Context::default() });
            }
            contexts.extend(run.each("contexts", |context| self.context(context))?);
        }
        if contexts.is_empty() {
            return Err(node.fault("a tab needs at least one context"));
        }
        let hidden = node.optional("hidden", Node::boolean)?.unwrap_or(false);
        Ok(Tab { name: node.need("name")?.string()?, hidden, contexts })
    }

    fn context(&self, node: &Node) -> Result<Context> {
        let code = |key| node.optional(key, |code| code.by_language(|text| self.text(text)));
        Context {
            description: node.optional("description", Node::string)?,
            before: code("before")?.unwrap_or_default(),
            after: code("after")?.unwrap_or_default(),
            testcases: node.each("testcases", |testcase| self.testcase(testcase))?,
        }
        .checked(node.line)
    }

    fn testcase(&self, node: &Node) -> Result<Testcase> {
        let given = node.need("input")?;
        let is_code = !given.is_map() || given.any(&["type", "variable", "property"]).is_some();
        let input = match given.get("literals") {
            Some(literals) => Input::Literal(literals.by_language(Node::string)?),
            None if is_code => Input::Statement(code::statement(given)?),
            None => Input::Main { arguments: given.each("arguments", Node::string)? },
        };
        let mut expects = node.optional("output", |output| self.expectations(output))?.unwrap_or_default();
        match &input {
            Input::Statement(Statement::Expression(_)) => {}
            Input::Literal(_) if given.get("type").is_none_or(|kind| kind.text() != Ok("statement")) => {}
            Input::Statement(_) if expects.result.expected().is_some() => {
                return Err(node.fault("an assignment has no return value"));
            }
            _ => expects.result = Channel::Ignored,
        }
        let stdin = given.get("stdin").filter(|stdin| stdin.is_map());
        let mut input_files = node.each("input_files", |file| self.input_file(file))?;
        input_files.extend(node.each("link_files", linked_file)?);
        if let Some(stdin) = stdin.filter(|stdin| stdin.get("path").is_some()) {
            input_files.push(self.input_file(stdin)?);
        }
        let stdin = stdin
            .map(|stdin| Ok(Stdin { text: self.text(stdin)?, path: stdin.optional("path", inner_path)? }));
        Ok(Testcase {
            line: node.line,
            description: node.optional("description", description)?,
            comment: node.optional("line_comment", Node::string)?.filter(|comment| !comment.is_empty()),
            input,
            stdin: stdin.transpose()?,
            input_files,
            expects,
        })
    }

    fn text(&self, node: &Node) -> Result<String> {
        match source_file(node) {
            Some(name) => self.0.text(name),
            None => node.need_any(&["content", "data"])?.string(),
        }
    }

    fn input_file(&self, node: &Node) -> Result<InputFile> {
        let path = inner_path(node.need("path")?)?;
        let Some(name) = source_file(node) else {
            return Ok(InputFile { path, content: Some(self.text(node)?.into_bytes().into()), link: None });
        };
        let source = inner_path(name)?;
        // A file that names itself may lie in `workdir` alone.
        let content = if source == path { self.0.bytes(name).ok() } else { Some(self.0.bytes(name)?) };
        let shown = node.get("content").and_then(|content| content.get("display_override"));
        Ok(InputFile {
            path,
            content,
            link: Some(shown.map_or(Ok(format!("media/{source}")), Node::string)?),
        })
    }
}
