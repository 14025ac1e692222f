//! One submission through an external judge.

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use selloi_feedback::{Command, Level};
use selloi_sandbox::{Breach, Exit, Finished, Mount, Spec, WORKDIR};
use serde_json::Value;

use super::environment::{Environment, toolchain_for};
use super::output::{Reader, quote};
use super::{Plan, bytecode};
use crate::engine::Attempt;
use crate::runner::End;
use crate::sheet::Sheet;
use crate::site::{Site, file};
use crate::{Error, Result};

const SCRATCH: u64 = 512 << 20;

/// Installs and builds all that does not depend on a submission. Returns the judge's folder too.
fn set_up(site: &Site, plan: &Plan) -> Result<(Environment, PathBuf)> {
    let judge = plan.judge()?;
    let environment = Environment::for_image(plan.image(), site)?;
    let folder = bytecode::folder_to_mount(judge, &environment, site)?;
    Ok((environment, folder))
}

pub(crate) fn warm(site: &Site, plan: &Plan) -> Result<()> {
    if plan.judge().is_ok() { set_up(site, plan).map(drop) } else { Ok(()) }
}

pub(crate) fn judge(attempt: &mut Attempt, plan: &Plan) -> Result<()> {
    let site = &attempt.engine.site;
    let toolchain = plan.image().and_then(|image| toolchain_for(image, &site.toolchains));
    if let Some(missing) = toolchain.filter(|it| plan.judge().is_ok() && site.toolchains.find(it).is_none()) {
        attempt.sheet.mention(attempt.sheet.sentence("installing", &[("language", missing.name)]));
    }
    let (environment, judge) = set_up(site, plan)?;
    let top = format!("/mnt/{:016x}", RandomState::new().hash_one(()));
    let sandbox = site.host.create(&Spec {
        overlays: folders(site, plan, judge, &top)?,
        scratch: SCRATCH,
        ..environment.spec.clone()
    })?;
    sandbox.write(Path::new(&top), &[file("submission/source", attempt.code)])?;
    let (input, limits) = (configuration(attempt, plan, &top), attempt.limits);
    attempt.start_clock(&sandbox, &limits)?;

    // Through a shell, as on Dodona: it also starts a script without `#!`, and says what is missing.
    let program = environment.program(&["/bin/sh", "-c", "exec \"$0\"", &format!("{top}/judge/run")]);
    let mut relay = Relay { sheet: &mut attempt.sheet, started: false, closing: None };
    let (mut reader, mut fault) = (Reader::default(), None);
    let Finished { end, stderr, .. } = sandbox.stream(&program, input.as_bytes(), |bytes| {
        fault = reader.feed(bytes, &mut |command| relay.take(command)).err();
        if fault.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;

    let Relay { sheet, started, closing } = relay;
    let cause = match (fault, end, closing, reader.unfinished()) {
        (Some(fault), ..) => fault,
        (_, Ok(Exit::Code(0)) | Err(Breach::Time | Breach::Memory), Some(closing), None) => {
            sheet.write(closing);
            return Ok(());
        }
        (_, Err(breach), ..) => {
            let (status, message) = sheet.ending(End::Breach(breach), &limits, sandbox.usage());
            sheet.close_parts(status);
            sheet.message(message);
            sheet.write(Command::CloseJudgement { accepted: Some(false), status: Some(status.into()) });
            return Ok(());
        }
        (_, Ok(Exit::Code(0)), _, Some(start)) => format!("The judge stopped within a JSON object:\n{start}"),
        (_, Ok(Exit::Code(0)), ..) if started => "The judge stopped before it closed its judgement.".into(),
        (_, Ok(Exit::Code(0)), ..) => "The judge printed nothing.".into(),
        (_, Ok(Exit::Code(code)), ..) => {
            format!("The judge exited with status {code}.{}", hint(code, &environment, plan))
        }
        (_, Ok(Exit::Signal(signal)), ..) => format!("The judge was killed by signal {signal}."),
    };
    Err(Error::Runtime(if stderr.is_empty() {
        cause
    } else {
        format!("{cause}\n\nOn stderr:\n{}", quote(&stderr))
    }))
}

/// They lie as on Dodona, and each can be written to. Nothing is copied: they are overlays.
fn folders(site: &Site, plan: &Plan, judge: PathBuf, top: &str) -> Result<Vec<Mount>> {
    let empty = site.toolchains.derived("empty", &[], |_| Ok::<_, Error>(()))?;
    let exercise = plan.folder()?;
    let or_empty = |name| Some(exercise.join(name)).filter(|it| it.is_dir()).unwrap_or_else(|| empty.clone());
    let overlays = [
        (empty.clone(), top.into()),
        (judge, format!("{top}/judge")),
        (or_empty("evaluation"), format!("{top}/resources")),
        (or_empty("workdir"), WORKDIR.into()),
    ];
    Ok(overlays.map(|(host, inside)| Mount { host, inside: inside.into() }).into())
}

fn configuration(attempt: &Attempt, plan: &Plan, top: &str) -> String {
    let own = plan.language().filter(|own| attempt.language.is_none_or(|it| it.eq_ignore_ascii_case(own)));
    let facts: [(&str, Value); 6] = [
        ("programming_language", own.or(attempt.language).into()),
        ("natural_language", attempt.sheet.locale.as_str().into()),
        ("resources", format!("{top}/resources").into()),
        ("source", format!("{top}/submission/source").into()),
        ("judge", format!("{top}/judge").into()),
        ("workdir", WORKDIR.into()),
    ];
    let mut config = plan.config.clone();
    config.extend(facts.map(|(key, value)| (key.into(), value)));
    Value::Object(config).to_string()
}

fn hint(code: i32, environment: &Environment, plan: &Plan) -> String {
    match plan.image() {
        Some(image) if environment.is_bare() => format!(
            " It asks for the image '{image}', but toolchains.toml gives neither an image nor a toolchain of \
             that name, so it had only this machine's programs."
        ),
        _ if matches!(code, 126 | 127) => {
            " A program that it needs is missing, or a script has CRLF line ends.".into()
        }
        _ => String::new(),
    }
}

/// Passes the judge's commands on to a sheet, whose judgement is open already.
struct Relay<'r, 's> {
    sheet: &'r mut Sheet<'s>,
    started: bool,
    /// Held back until the judge has exited, since it may still fail.
    closing: Option<Command>,
}

impl Relay<'_, '_> {
    fn take(&mut self, command: Command) -> Result<(), String> {
        match command {
            _ if self.closing.is_some() => {
                return Err("The judge went on after it closed its judgement.".into());
            }
            Command::StartJudgement if !self.started => self.started = true,
            _ if !self.started => return Err("The judge did not begin with start-judgement.".into()),
            Command::CloseJudgement { .. } if self.sheet.builder.level() == Level::Judgement => {
                self.closing = Some(command);
            }
            _ => self
                .sheet
                .try_write(command)
                .map_err(|it| format!("The judge's output is out of order: {it}."))?,
        }
        Ok(())
    }
}
