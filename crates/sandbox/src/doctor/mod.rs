//! Tries each mechanism for real, and says how to fix what is missing.

pub(crate) mod machine;
mod trials;

use std::path::Path;

use crate::error::{Error, Result, Step};
use crate::host::Host;
use crate::spec::Spec;

#[derive(Debug, Clone)]
pub struct Check {
    pub name: &'static str,
    pub outcome: Outcome,
}

#[derive(Debug, Clone)]
pub enum Outcome {
    Passed(String),
    /// Every limit holds, but something works less well.
    Warning {
        problem: String,
        fix: String,
    },
    /// Selloi must not judge here.
    Failed {
        problem: String,
        fix: String,
    },
}

impl Check {
    fn required(name: &'static str, result: Result<String>) -> Self {
        Self { name, outcome: outcome(result, |problem, fix| Outcome::Failed { problem, fix }) }
    }

    fn advised(name: &'static str, result: Result<String>) -> Self {
        Self { name, outcome: outcome(result, |problem, fix| Outcome::Warning { problem, fix }) }
    }
}

fn outcome(result: Result<String>, otherwise: fn(String, String) -> Outcome) -> Outcome {
    match result {
        Ok(finding) => Outcome::Passed(finding),
        Err(Error::Unsupported { problem, fix }) => otherwise(problem, fix),
        Err(error) => otherwise(error.to_string(), machine::STOCK_KERNEL.into()),
    }
}

/// Stops early only where no sandbox can be made at all.
pub fn examine() -> Vec<Check> {
    let mut checks = Vec::new();
    let mut required = |name, result: Result<String>| {
        let passed = result.is_ok();
        checks.push(Check::required(name, result));
        passed
    };
    if !required("Kernel", machine::kernel()) {
        return checks;
    }
    let host = Host::start();
    required("Cgroups", host.as_ref().map(Host::describe_cgroups).map_err(Error::clone));
    let Ok(host) = host else { return checks };
    if required("Namespaces", host.create(&Spec::default()).map(|_| host.describe_user().into())) {
        checks.extend(trials::REQUIRED.map(|(name, trial)| Check::required(name, trial(&host))));
        checks.extend(trials::ADVISED.map(|(name, trial)| Check::advised(name, trial(&host))));
    }
    checks
}

/// For a server that starts: fails on the first failed check, or if sandboxes would see `data`. Logs the
/// warnings.
pub fn verify(data: &Path) -> Result<()> {
    for Check { outcome, .. } in examine() {
        match outcome {
            Outcome::Passed(_) => {}
            Outcome::Warning { problem, fix } => tracing::warn!("{problem}. {fix}"),
            Outcome::Failed { problem, fix } => return Err(Error::Unsupported { problem, fix }),
        }
    }
    verify_hidden(data)
}

/// Fails for a folder, made yet or not, in the part of the host that every sandbox sees.
pub fn verify_hidden(folder: &Path) -> Result<()> {
    let absolute = std::path::absolute(folder).step_on("find", folder)?;
    let real = absolute.ancestors().find_map(|path| path.canonicalize().ok()).unwrap_or(absolute);
    match crate::inside::SYSTEM.iter().find(|shown| real.starts_with(shown)) {
        Some(shown) => Err(Error::Unsupported {
            problem: format!("{} is in {shown}, which every sandbox can see", folder.display()),
            fix: "Move it elsewhere, such as /var/lib/selloi.".into(),
        }),
        None => Ok(()),
    }
}
