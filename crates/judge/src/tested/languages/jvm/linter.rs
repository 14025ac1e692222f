//! Checkstyle and ktlint, which take a second or two to start and so stay running.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use selloi_feedback::Annotation;
use selloi_sandbox::{File, Mount};

use super::Dialect;
use super::tool::{Answer, Built, Found, Source, Tool};
use crate::lint::Lint;
use crate::site::{Site, file};
use crate::tested::compile_server::{CompileServers, Request};
use crate::tested::language::Job;
use crate::{Error, Result};

/// Nobody waits for notes, so a second server is rarely worth its memory.
const PATIENCE: Duration = Duration::from_secs(10);
/// Where a request has the files of the exercise's `evaluation` folder.
const TEACHERS: &str = "evaluation";

pub struct Linter {
    pub tool: Tool<'static>,
    pub configuration: Source,
    /// The option that names a teacher's configuration instead.
    pub configuration_option: &'static str,
    /// The option that names a jar with a teacher's own rules.
    pub rules_option: Option<&'static str>,
    /// The page on a rule.
    pub link: fn(&str) -> Option<String>,
}

/// It is built when it is first needed, beside the tests, so that no verdict waits for it or fails with it.
pub struct WarmLinter {
    site: Arc<Site>,
    dialect: &'static Dialect,
    toolchain: Mount,
    started: Mutex<Option<(Built, Arc<CompileServers>)>>,
}

impl WarmLinter {
    pub fn new(site: &Arc<Site>, dialect: &'static Dialect, toolchain: Mount) -> Arc<Self> {
        Arc::new(Self { site: site.clone(), dialect, toolchain, started: Mutex::default() })
    }

    pub fn lint(self: &Arc<Self>, job: &Job) -> Lint {
        let linter = &self.dialect.linter;
        let option = |key| {
            let path = job.setting.options.of(job.script.language.name, key)?.as_str()?;
            Some(format!("{TEACHERS}/{path}"))
        };
        let (configuration, rules) =
            (option(linter.configuration_option), linter.rules_option.and_then(option));
        let mut request = self.request(&job.script.file_name(), job.code);
        // A configuration may refer to further files, such as suppressions.
        let teachers = job.setting.evaluation.iter().filter_map(|file| {
            let path = Path::new(TEACHERS).join(&file.path);
            let is_named = configuration.iter().chain(&rules).any(|named| path == Path::new(named));
            let is_related = configuration.is_some() && path.extension().is_some_and(|end| end == "xml");
            (is_named || is_related).then(|| File { path, ..file.clone() })
        });
        request.files.extend(teachers);
        if let Some(configuration) = configuration {
            request.fields[1] = configuration;
        }
        let runs_teachers_code = rules.is_some();
        request.fields.extend(rules);
        let warm = self.clone();
        Lint { quick: false, work: Box::new(move || warm.notes(&request, runs_teachers_code)) }
    }

    fn request(&self, name: &str, code: &str) -> Request {
        let (configuration, text) = self.dialect.linter.configuration;
        let files = vec![file(name, code), file(configuration, text)];
        Request { fields: vec![name.into(), configuration.into()], files }
    }

    fn notes(&self, request: &Request, runs_teachers_code: bool) -> Result<Vec<Annotation>> {
        let (built, shared) = self.started()?;
        // A teacher's rules must not live on beside other courses' submissions.
        let servers = if runs_teachers_code { self.servers(&built) } else { shared };
        let answer = servers.ask::<Answer>(request)?;
        let answer = answer.map_err(|breach| Error::Runtime(format!("the linter ended with {breach:?}")))?;
        let note = |Found { file, line, column, severity, rule, message }| {
            if rule == "configuration" {
                return Err(Error::Runtime(format!("{file}: {message}")));
            }
            Ok(Annotation {
                row: line.map_or(0, |line| line - 1),
                column: column.map(|column| column - 1),
                text: message,
                severity,
                external_url: (self.dialect.linter.link)(&rule),
                ..Annotation::default()
            })
        };
        answer.report.findings.into_iter().map(note).collect()
    }

    fn started(&self) -> Result<(Built, Arc<CompileServers>)> {
        let mut started = self.started.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(started) = &*started {
            return Ok(started.clone());
        }
        let sample = self.request(self.dialect.sample.0, self.dialect.sample.1);
        let built = self.dialect.linter.tool.build_server(&self.site, &self.toolchain, &[], &sample)?;
        let servers = self.servers(&built);
        Ok(started.insert((built, servers)).clone())
    }

    fn servers(&self, built: &Built) -> Arc<CompileServers> {
        built.servers(&self.site, PATIENCE, true, Default::default())
    }
}
