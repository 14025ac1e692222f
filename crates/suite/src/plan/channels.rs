//! The outputs that a testcase of the JSON form expects.

use super::{Reader, code};
use crate::document::Node;
use crate::dsl::exception;
use crate::oracles::{check_function, specific_oracles};
use crate::resources::inner_path;
use crate::{
    Channel, CheckFunction, Expectations, ExpectedException, ExpectedFiles, ExpectedText, ExpectedValue,
    Result, TextOracle, TextRules,
};

enum Oracle<'a> {
    Builtin { options: Option<&'a Node> },
    Check(&'a Node),
    Specific(&'a Node),
}

fn oracle(channel: &Node) -> Oracle<'_> {
    match channel.any(&["oracle", "evaluator"]) {
        Some(node) if node.get("function").is_some() => Oracle::Check(node),
        Some(node) if node.any(&["functions", "evaluators"]).is_some() => Oracle::Specific(node),
        node => Oracle::Builtin { options: node.and_then(|node| node.get("options")) },
    }
}

fn channel<T>(output: &Node, key: &str, read: impl FnOnce(&Node) -> Result<T>) -> Result<Channel<T>> {
    match output.get(key) {
        None => Ok(Channel::Empty),
        Some(node) if node.is_map() => read(node).map(Channel::Expects),
        Some(node) => match node.text()? {
            "none" => Ok(Channel::Empty),
            "ignored" => Ok(Channel::Ignored),
            _ => Err(node.fault(format!("`{key}` is an object, \"none\" or \"ignored\""))),
        },
    }
}

impl Reader<'_> {
    pub(super) fn expectations(&self, output: &Node) -> Result<Expectations> {
        let stream =
            |node: &Node| Ok(ExpectedText { text: self.text(node)?, oracle: self.text_oracle(node)? });
        let exit_code = |node: &Node| node.get("value").map_or(Ok(0), Node::integer);
        Ok(Expectations {
            stdout: channel(output, "stdout", stream)?,
            stderr: channel(output, "stderr", stream)?,
            result: channel(output, "result", |node| self.result(node))?,
            exception: channel(output, "exception", |node| match oracle(node) {
                Oracle::Specific(oracle) => specific_oracles(oracle).map(ExpectedException::Specific),
                _ => exception(node.need("exception")?),
            })?,
            files: channel(output, "file", |node| self.files(node))?.expected().cloned(),
            exit_code: channel(output, "exit_code", exit_code)?.expected().copied(),
        })
    }

    fn text_oracle(&self, node: &Node) -> Result<TextOracle> {
        match oracle(node) {
            Oracle::Builtin { options } => TextRules::default().with(options).map(TextOracle::Rules),
            Oracle::Check(oracle) => self.check_function(oracle).map(TextOracle::Check),
            Oracle::Specific(oracle) => Err(oracle.fault("text cannot have a language-specific oracle")),
        }
    }

    fn files(&self, node: &Node) -> Result<ExpectedFiles> {
        let files = match node.get("expected_path") {
            Some(expected) => vec![(inner_path(node.need("actual_path")?)?, self.0.text(expected)?)],
            None => node.each("files", |file| Ok((inner_path(file.need("path")?)?, self.text(file)?)))?,
        };
        if files.is_empty() {
            return Err(node.fault("`files` is missing"));
        }
        Ok(ExpectedFiles { files, oracle: self.text_oracle(node)? })
    }

    fn result(&self, node: &Node) -> Result<ExpectedValue> {
        let expected = || code::value(node.need("value")?);
        Ok(match oracle(node) {
            Oracle::Builtin { .. } => ExpectedValue::Equal(expected()?),
            Oracle::Check(oracle) => ExpectedValue::Check(expected()?, self.check_function(oracle)?),
            Oracle::Specific(oracle) => ExpectedValue::Specific(specific_oracles(oracle)?),
        })
    }

    fn check_function(&self, oracle: &Node) -> Result<CheckFunction> {
        check_function(self.0, oracle, oracle.need("function")?, code::value)
    }
}
