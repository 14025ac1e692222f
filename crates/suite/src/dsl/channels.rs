//! The outputs that a testcase of the YAML form expects.

use super::values::value;
use super::{Scope, with_final_newline};
use crate::document::Node;
use crate::oracles::{check_function, specific_oracles};
use crate::resources::inner_path;
use crate::{
    Channel, CheckFunction, Data, Expectations, ExpectedException, ExpectedFiles, ExpectedText,
    ExpectedValue, Input, Result, Statement, TextOracle, TextRules, python_float,
};

impl Scope<'_> {
    pub(super) fn expectations(&self, node: &Node, input: &Input) -> Result<Expectations> {
        let gives_value = matches!(input, Input::Literal(_) | Input::Statement(Statement::Expression(_)));
        let result = match node.get("return") {
            Some(result) if gives_value => Channel::Expects(self.result(result)?),
            Some(result) if !matches!(input, Input::Main { .. }) => {
                return Err(result.fault("an assignment has no return value"));
            }
            None if gives_value && node.get("expression").is_some() => Channel::Empty,
            _ => Channel::Ignored,
        };
        let stream = |key, rules| -> Result<_> {
            Ok(node.optional(key, |node| self.stream(node, rules))?.map_or(Channel::Empty, Channel::Expects))
        };
        Ok(Expectations {
            stdout: stream("stdout", self.stdout)?,
            stderr: stream("stderr", self.stderr)?,
            result,
            exception: node.optional("exception", exception)?.map_or(Channel::Empty, Channel::Expects),
            files: node.any(&["output_files", "file"]).map(|files| self.files(files)).transpose()?,
            exit_code: node.optional("exit_code", Node::integer)?,
        })
    }

    fn stream(&self, node: &Node, inherited: TextRules) -> Result<ExpectedText> {
        let rules = inherited.with(node.get("config"))?;
        let data = if node.is_map() { node.need("data")? } else { node };
        let text = match data.data() {
            _ if data.has_tag("path") => self.resources.text(data)?,
            // TESTed prints these as Python does, and takes them only under `data`.
            Some(Data::Boolean(flag)) if node.is_map() => if *flag { "True" } else { "False" }.into(),
            Some(Data::Integer(digits)) if node.is_map() => digits.clone(),
            Some(Data::Real(number)) if node.is_map() => python_float(*number),
            _ => data.string()?,
        };
        let text = if rules.normalize_trailing_newlines { with_final_newline(text) } else { text };
        Ok(ExpectedText { text, oracle: self.text_oracle(node, rules)? })
    }

    fn files(&self, node: &Node) -> Result<ExpectedFiles> {
        let files = if let Some(content) = node.get("content") {
            vec![(inner_path(node.need("location")?)?, self.resources.text(content)?)]
        } else {
            let list = if node.is_map() { node.need("data")? } else { node }.list()?;
            let file = |file: &Node| Ok((inner_path(file.need("path")?)?, self.file_text(file)?));
            list.iter().map(file).collect::<Result<_>>()?
        };
        Ok(ExpectedFiles {
            files,
            oracle: self.text_oracle(node, self.output_files.with(node.get("config"))?)?,
        })
    }

    fn text_oracle(&self, node: &Node, rules: TextRules) -> Result<TextOracle> {
        match node.get("oracle").map_or(Ok("builtin"), Node::text)? {
            "builtin" => Ok(TextOracle::Rules(rules)),
            "custom_check" => self.check_function(node).map(TextOracle::Check),
            other => Err(node.fault(format!("unknown oracle `{other}`: use builtin or custom_check"))),
        }
    }

    fn result(&self, node: &Node) -> Result<ExpectedValue> {
        if !node.has_tag("oracle") {
            return value(node).map(ExpectedValue::Equal);
        }
        let expected = || value(node.need("value")?);
        match node.get("oracle").map_or(Ok("builtin"), Node::text)? {
            "builtin" => Ok(ExpectedValue::Equal(expected()?)),
            "custom_check" => Ok(ExpectedValue::Check(expected()?, self.check_function(node)?)),
            "specific_check" => specific_oracles(node).map(ExpectedValue::Specific),
            other => {
                Err(node
                    .fault(format!("unknown oracle `{other}`: use builtin, custom_check or specific_check")))
            }
        }
    }

    fn check_function(&self, node: &Node) -> Result<CheckFunction> {
        check_function(self.resources, node, node, value)
    }
}

pub fn exception(node: &Node) -> Result<ExpectedException> {
    if !node.is_map() {
        return Ok(ExpectedException::Equal { message: Some(node.string()?), types: Default::default() });
    }
    node.need_any(&["message", "types"])?;
    Ok(ExpectedException::Equal {
        message: node.optional("message", Node::string)?,
        types: node.optional("types", |types| types.by_language(Node::string))?.unwrap_or_default(),
    })
}
