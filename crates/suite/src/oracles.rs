//! Teachers' functions, which both forms of a suite name in nearly the same way.

use crate::document::Node;
use crate::resources::inner_path;
use crate::{ByLanguage, CheckFunction, Resources, Result, SpecificOracle, Value};

fn file_and_name(function: &Node) -> Result<(String, String)> {
    let name = function.optional("name", Node::string)?.unwrap_or_else(|| "evaluate".into());
    Ok((inner_path(function.need("file")?)?, name))
}

pub fn check_function(
    resources: Resources,
    oracle: &Node,
    function: &Node,
    argument: fn(&Node) -> Result<Value>,
) -> Result<CheckFunction> {
    resources.bytes(function.need("file")?)?;
    let (file, name) = file_and_name(function)?;
    let (arguments, languages) =
        (oracle.each("arguments", argument)?, oracle.each("languages", Node::language)?);
    Ok(CheckFunction { file, name, arguments, languages })
}

/// Their files are not looked up here: one that is missing concerns its own language only.
pub fn specific_oracles(oracle: &Node) -> Result<ByLanguage<SpecificOracle>> {
    let mut oracles = oracle.need_any(&["functions", "evaluators"])?.by_language(|function| {
        file_and_name(function).map(|(file, name)| SpecificOracle { file, name, arguments: Vec::new() })
    })?;
    for (language, arguments) in oracle.get("arguments").map_or(Ok(&[][..]), Node::pairs)? {
        let oracle = oracles.get_mut(&language.language()?);
        oracle.ok_or_else(|| language.fault("this language has arguments but no function"))?.arguments =
            arguments.list()?.iter().map(Node::string).collect::<Result<_>>()?;
    }
    Ok(oracles)
}
