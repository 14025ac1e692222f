//! The output judge: runs the program on each block and compares what it prints.

use selloi_feedback::{Command, Message, Status};
use selloi_sandbox::Exit;

use super::blocks::Block;
use super::settings::Settings;
use super::translate::Translation;
use super::{Finding, Halt, Run};
use crate::Result;
use crate::runner::End;
use crate::sheet::Compared;
use crate::tested::languages::python::literal;
use crate::tested::observe::Observer;
use crate::tested::script::ScriptedContext;

pub fn judge(run: &mut Run, settings: &Settings, blocks: &[Block], translation: &Translation) -> Result<()> {
    for block in blocks {
        let finding = if run.halt == Halt::No {
            judge_block(run, settings, block, translation)?
        } else {
            run.not_run()
        };
        let input = translation.text(&block.inputs.concat());
        run.attempt.sheet.write(Command::StartContext { description: None });
        run.record(
            settings,
            Message::new("console", if input.is_empty() { "$ submission" } else { &input }),
            finding,
        );
        run.attempt.sheet.write(Command::CloseContext { accepted: None });
    }
    Ok(())
}

fn judge_block(
    run: &mut Run,
    settings: &Settings,
    block: &Block,
    translation: &Translation,
) -> Result<Finding> {
    let (mut finding, mut stdout) = (Finding::default(), String::new());
    for input in &block.inputs {
        let flags = if settings.hide_prompts { "" } else { "prompts" };
        let observed =
            Observer::new(&ScriptedContext::main(&translation.text(input)), flags).step(&mut run.runner)?;
        stdout += &observed.stdout;
        finding.notes.extend(run.attempt.sheet.stderr(observed.stderr));
        finding.tests.extend(observed.report.exception.map(|thrown| run.attempt.sheet.unexpected(&thrown)));
        if let Some(end) = observed.end.filter(|end| !matches!(end, End::Exit(Exit::Code(_)))) {
            run.ended(end, &mut finding);
        }
        if finding.worst() != Status::Correct {
            break;
        }
    }
    let expected = translation.text(&block.expected);
    let test = match &settings.definition {
        Some(definition) if finding.worst() == Status::Correct => {
            let texts = format!("[{}, {}]", literal(&expected), literal(&stdout));
            let mut checked = run.checker.ask(run.attempt, None, &["evaluate", definition, &texts])?;
            checked
                .messages
                .iter_mut()
                .for_each(|message| message.description = translation.text(&message.description));
            run.attempt.sheet.checked(checked, Compared::new("stdout", expected, stdout, false))
        }
        _ => {
            let right = settings.comparison.accepts(&expected, &stdout);
            // Newlines at the end do not count, so they must not show as a difference.
            Compared::new("stdout", expected.trim_end_matches('\n'), stdout.trim_end_matches('\n'), right)
        }
    };
    finding.tests.push(test);
    Ok(finding)
}
