//! oxlint's notes come with the verdict. ESLint's, for an exercise with its own config, follow it.

use std::path::Path;
use std::sync::Arc;

use selloi_feedback::{Annotation, Severity};
use selloi_sandbox::Mount;
use selloi_toolchain::Spec;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::lint::{Filter, LINT_LIMITS, Lint};
use crate::site::{Site, WORKDIR, file, program};
use crate::tested::language::Job;
use crate::{Error, Result};

/// Version 8 is the last to read the `.eslintrc` files that exercises have. Few exercises need it, so
/// it is installed when one does, and no verdict waits for that.
pub const ESLINT: Spec = Spec {
    name: "eslint",
    packages: &[
        "nodejs=22",
        "npm:eslint@8.57.1",
        "npm:typescript@5.6.3",
        "npm:@typescript-eslint/parser@8",
        "npm:@typescript-eslint/eslint-plugin@8",
    ],
};

pub struct Linter {
    site: Arc<Site>,
    oxlint: Arc<Filter>,
}

impl Linter {
    pub fn new(site: &Arc<Site>, node: &Mount, harness: &Mount, extension: &str) -> Self {
        // oxlint reads no stdin.
        let script = r#"cat > "$1" && exec oxlint --threads=1 --format=json --config="$2" "$1""#;
        let (name, config) =
            (format!("code.{extension}"), format!("{}/lint/oxlint.json", harness.inside.display()));
        let mounts = vec![node.clone(), harness.clone()];
        let oxlint = program(&mounts[..1], &["/bin/sh", "-c", script, "sh", &name, &config], &[]);
        Self { site: site.clone(), oxlint: Filter::new(site, mounts, oxlint) }
    }

    pub fn lint(&self, job: &Job) -> Lint {
        let code = job.code.to_owned();
        let config = job.setting.options.of(job.script.language.name, "eslint_config");
        let Some(config) = config.and_then(|config| config.as_str()) else {
            let oxlint = self.oxlint.clone();
            return Lint { quick: true, work: Box::new(move || oxlint_notes(&oxlint.run(&code)?)) };
        };
        // A config may extend its neighbours. It is also code, so its sandbox is not used again.
        let (site, resources) = (self.site.clone(), job.setting.evaluation.clone());
        let (config, name) = (format!("{WORKDIR}/{config}"), job.script.file_name());
        let work = move || {
            let toolchain = [site.mount(&ESLINT)?];
            let modules = super::modules(&toolchain[0]);
            let sandbox = site.sandbox(&toolchain)?;
            sandbox.background();
            sandbox.limit(&LINT_LIMITS)?;
            sandbox.write(Path::new(WORKDIR), &[resources, vec![file(&name, code)]].concat())?;
            let eslint = format!("{modules}/eslint/bin/eslint.js");
            let arguments = [
                ["node", &eslint, "--format=json", "--no-inline-config", "--no-eslintrc"],
                ["--resolve-plugins-relative-to", &modules, "--config", &config, &name],
            ];
            let eslint = program(&toolchain, arguments.as_flattened(), &[("NODE_PATH", &modules)]);
            let finished = sandbox.run(&eslint, b"")?;
            eslint_notes(&finished.stdout).map_err(|error| {
                Error::Runtime(format!("{error}\n{}", String::from_utf8_lossy(&finished.stderr)))
            })
        };
        Lint { quick: false, work: Box::new(work) }
    }
}

fn parse<T: DeserializeOwned>(linter: &str, output: &[u8]) -> Result<T> {
    serde_json::from_slice(output).map_err(|error| Error::Runtime(format!("{linter}'s output: {error}")))
}

fn oxlint_notes(output: &[u8]) -> Result<Vec<Annotation>> {
    #[derive(Deserialize)]
    struct Output {
        diagnostics: Vec<Finding>,
    }
    #[derive(Deserialize)]
    struct Finding {
        message: String,
        url: Option<String>,
        labels: Vec<Label>,
    }
    #[derive(Deserialize)]
    struct Label {
        span: Place,
    }
    #[derive(Deserialize)]
    struct Place {
        line: u32,
    }
    let notes = parse::<Output>("oxlint", output)?.diagnostics.into_iter().filter_map(|finding| {
        Some(Annotation {
            // Its columns count bytes, so a note marks the whole line.
            row: finding.labels.first()?.span.line.saturating_sub(1),
            text: finding.message,
            severity: Severity::Warning,
            // The compiler reports syntax errors, which have no rule's page.
            external_url: Some(finding.url?),
            ..Annotation::default()
        })
    });
    Ok(notes.collect())
}

fn eslint_notes(output: &[u8]) -> Result<Vec<Annotation>> {
    #[derive(Deserialize)]
    struct Output {
        messages: Vec<Finding>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Finding {
        rule_id: Option<String>,
        message: String,
        severity: u8,
        line: Option<u32>,
        column: Option<u32>,
        end_line: Option<u32>,
        end_column: Option<u32>,
    }
    let findings = parse::<Vec<Output>>("ESLint", output)?.into_iter().flat_map(|file| file.messages);
    let notes =
        findings.filter_map(|Finding { rule_id, message, severity, line, column, end_line, end_column }| {
            let (rule, line) = (rule_id?, line?);
            let width = end_column.zip(column).map(|(end, start)| end.saturating_sub(start));
            Some(Annotation {
                row: line.saturating_sub(1),
                rows: end_line.map(|end| end.saturating_sub(line) + 1),
                column: column.map(|column| column.saturating_sub(1)),
                columns: width.filter(|_| end_line == Some(line)),
                text: message,
                severity: if severity > 1 { Severity::Error } else { Severity::Warning },
                external_url: Some(match rule.strip_prefix("@typescript-eslint/") {
                    Some(rule) => format!("https://typescript-eslint.io/rules/{rule}"),
                    None => format!("https://eslint.org/docs/latest/rules/{rule}"),
                }),
            })
        });
    Ok(notes.collect())
}
