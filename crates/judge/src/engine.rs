//! The warm state that submissions share, and the way in for each of them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use selloi_content::Diagnostic;
use selloi_feedback::{Command, Feedback, Locale, Message, Status};
use selloi_sandbox::{Host, Limits, Sandbox};
use selloi_toolchain::Toolchains;

use crate::lint::{LateNotes, Lint};
use crate::prepared::{Prepared, Tests};
use crate::sheet::Sheet;
use crate::site::Site;
use crate::tested::language::{Job, Language, Runtime};
use crate::tested::languages::LANGUAGES;
use crate::{Error, MAX_CODE_BYTES, Result, external, tested};

#[derive(Debug, Clone)]
pub struct Settings {
    /// How many sandboxes wait ready per language in use. 0 suits a single submission.
    pub warm: usize,
    pub lint: bool,
    /// Whether an exercise's `network_enabled` takes effect.
    pub allow_network: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { warm: 0, lint: true, allow_network: false }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Submission {
    pub code: String,
    /// Without it, the exercise's language.
    pub language: Option<String>,
    pub locale: Locale,
    /// Whether it yields the processor to submissions that somebody is waiting for.
    pub background: bool,
}

pub struct Judged {
    pub feedback: Feedback,
    /// Until the code was about to run: getting a sandbox, and compiling.
    pub preparing: Duration,
    pub running: Duration,
    pub late_notes: Option<LateNotes>,
}

/// A run on the student's own input.
#[derive(Debug, Clone, Default)]
pub struct TryOut {
    pub stdout: String,
    pub stderr: String,
    /// Missing if the program did not compile, crashed or was stopped.
    pub exit_code: Option<i32>,
    pub limit: Option<Status>,
}

pub struct Engine {
    pub(crate) site: Arc<Site>,
    lint: bool,
    allow_network: bool,
    runtimes: HashMap<&'static str, Mutex<Option<Arc<dyn Runtime>>>>,
}

/// One submission on its way through a judge.
pub(crate) struct Attempt<'a> {
    pub engine: &'a Engine,
    pub sheet: Sheet<'a>,
    /// Without a byte order mark, and with LF for CRLF.
    pub code: &'a str,
    pub language: Option<&'a str>,
    pub limits: Limits,
    notes: Option<LateNotes>,
    background: bool,
    online: bool,
    running_since: Option<Instant>,
    used: Vec<Arc<dyn Runtime>>,
}

impl Engine {
    pub fn start(settings: Settings) -> Result<Self> {
        let site = Site { host: Host::start()?, toolchains: Toolchains::open()?, warm: settings.warm };
        let runtimes = LANGUAGES.iter().map(|language| (language.name, Mutex::default())).collect();
        Ok(Self {
            site: Arc::new(site),
            lint: settings.lint,
            allow_network: settings.allow_network,
            runtimes,
        })
    }

    /// Installs what an exercise's own language needs, and starts its runtime ahead.
    pub fn warm(&self, prepared: &Prepared) -> Result<()> {
        if let Tests::External(plan) = &prepared.tests {
            external::warm(&self.site, plan)?;
        }
        if let Some(language) = prepared.languages().first().and_then(|name| tested::languages::named(name)) {
            self.runtime(language)?.refill();
        }
        Ok(())
    }

    /// For the teacher, if the exercise asks for a network that it will not get.
    pub fn network_warning<'a>(&self, prepared: &'a Prepared) -> Option<&'a Diagnostic> {
        prepared.if_offline.as_ref().filter(|_| !self.allow_network)
    }

    /// Judges a submission, and passes each step of the feedback to `emit` as it is known.
    /// An error of ours becomes the status `internal error`, with the cause for staff.
    pub fn judge(
        &self,
        prepared: &Prepared,
        submission: &Submission,
        emit: &mut dyn FnMut(&Command),
    ) -> Judged {
        let start = Instant::now();
        let code = plain_code(&submission.code);
        let mut attempt = Attempt::new(self, prepared, submission, &code, emit);
        if submission.code.len() >= MAX_CODE_BYTES {
            let (size, limit) = (submission.code.len().to_string(), MAX_CODE_BYTES.to_string());
            attempt.sheet.say("code-too-large", &[("size", &size), ("limit", &limit)]);
            attempt.sheet.escalate(Status::CompilationError);
        } else if let Err(error) = attempt.run(prepared) {
            attempt.give_up(&error);
        }
        let late_notes = attempt.notes.and_then(|notes| notes.deliver(&mut attempt.sheet));
        let feedback = attempt.sheet.finish();
        attempt.used.iter().for_each(|runtime| runtime.refill());
        let running = attempt.running_since.map_or(Duration::ZERO, |since| since.elapsed());
        Judged { feedback, preparing: start.elapsed().saturating_sub(running), running, late_notes }
    }

    /// Runs the code as a program on `input`, with the exercise's files and limits.
    pub fn try_out(&self, prepared: &Prepared, submission: &Submission, input: &str) -> Result<TryOut> {
        let (code, mut emit) = (plain_code(&submission.code), |_: &Command| {});
        let mut attempt = Attempt::new(self, prepared, submission, &code, &mut emit);
        let outcome = match &prepared.tests {
            Tests::Tested(plan) => tested::try_out(&mut attempt, &plan.setting, input),
            Tests::Python(plan) => tested::try_out(&mut attempt, &plan.setting, input),
            Tests::External(_) => Err(Error::Unsupported("an external judge only runs its own tests".into())),
        };
        attempt.used.iter().for_each(|runtime| runtime.refill());
        outcome
    }

    fn runtime(&self, language: &'static Language) -> Result<Arc<dyn Runtime>> {
        let mut slot = self.runtimes[language.name].lock().unwrap_or_else(PoisonError::into_inner);
        match &*slot {
            Some(runtime) => Ok(runtime.clone()),
            None => Ok(slot.insert((language.start)(&self.site)?).clone()),
        }
    }
}

impl<'a> Attempt<'a> {
    fn new(
        engine: &'a Engine,
        prepared: &Prepared,
        submission: &'a Submission,
        code: &'a str,
        emit: &'a mut dyn FnMut(&Command),
    ) -> Self {
        Self {
            engine,
            sheet: Sheet::new(code, submission.locale, emit),
            code,
            language: submission.language.as_deref(),
            limits: prepared.limits,
            notes: None,
            background: submission.background,
            online: engine.allow_network && prepared.if_offline.is_some(),
            running_since: None,
            used: Vec::new(),
        }
    }

    fn run(&mut self, prepared: &Prepared) -> Result<()> {
        if let Some(warning) = self.engine.network_warning(prepared) {
            self.sheet.message(Message::plain(&warning.message).for_staff());
        }
        match &prepared.tests {
            Tests::Tested(plan) => tested::judge(self, plan)?,
            Tests::Python(plan) => crate::python::judge(self, plan)?,
            Tests::External(plan) => external::judge(self, plan)?,
        }
        if prepared.is_empty() {
            self.sheet.say("nothing-tested", &[]);
        }
        Ok(())
    }

    fn give_up(&mut self, error: &Error) {
        // Files in /tmp outlast a context, and can leave no room for those of the next.
        if self.running_since.is_some() && matches!(error, Error::Sandbox(selloi_sandbox::Error::ScratchFull))
        {
            self.sheet.close_parts(Status::MemoryLimitExceeded);
            self.sheet.say("scratch-full", &[]);
            self.sheet.escalate(Status::MemoryLimitExceeded);
        } else {
            self.sheet.fail(&error.to_string());
        }
    }

    /// A language's runtime. If it must be installed first, the student is told.
    pub fn runtime(&mut self, language: &'static Language) -> Result<Arc<dyn Runtime>> {
        if language.toolchains.iter().any(|toolchain| self.engine.site.toolchains.find(toolchain).is_none()) {
            self.sheet.mention(self.sheet.sentence("installing", &[("language", language.title)]));
        }
        let runtime = self.engine.runtime(language)?;
        self.used.push(runtime.clone());
        Ok(runtime)
    }

    /// Starts the language's linter beside the tests, if it is wanted.
    pub fn lint(&mut self, runtime: &dyn Runtime, job: &Job) {
        if self.engine.lint && job.setting.options.lints(job.script.language.name) {
            self.notes = runtime.lint(job).and_then(Lint::start);
        }
    }

    /// From here on, what happens in the sandbox counts against these limits.
    pub fn start_clock(&mut self, sandbox: &Sandbox, limits: &Limits) -> Result<()> {
        self.running_since.get_or_insert_with(Instant::now);
        if self.online {
            sandbox.enable_network()?;
        }
        sandbox.limit(limits)?;
        if self.background {
            sandbox.background();
        }
        Ok(())
    }
}

fn plain_code(code: &str) -> String {
    code.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}
