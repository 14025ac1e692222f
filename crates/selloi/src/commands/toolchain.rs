//! `selloi toolchain`: prepares a machine ahead of its first submission.

use std::process::ExitCode;

use anyhow::bail;
use selloi_toolchain::{Spec, Toolchains};

/// List and install the runtimes and compilers that judging needs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  selloi toolchain install python java dodona-html")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show each toolchain, what uses it, and whether it is installed
    List,
    /// Install now what would otherwise be installed on first use
    Install {
        /// Languages, toolchains or images
        #[arg(required_unless_present = "all")]
        names: Vec<String>,
        /// All of them, which takes several gigabytes
        #[arg(long, conflicts_with = "names")]
        all: bool,
    },
}

/// A toolchain and the languages that need it. One for external judges has none.
type Entry = (Spec, Vec<&'static str>);

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let toolchains = Toolchains::open()?;
    let entries = entries(&toolchains);
    match args.action {
        Action::List => list(&toolchains, &entries),
        Action::Install { names, all } => install(&toolchains, &entries, &names, all)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn entries(toolchains: &Toolchains) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for (language, specs) in selloi_judge::toolchains() {
        for spec in specs {
            match entries.iter_mut().find(|(known, _)| known == spec) {
                Some((_, languages)) => languages.push(language),
                None => entries.push((*spec, vec![language])),
            }
        }
    }
    let settings = toolchains.settings();
    let own = settings.toolchains.keys().filter_map(|name| settings.own(name));
    for spec in selloi_judge::JUDGE_TOOLCHAINS.iter().copied().chain(own) {
        if !settings.images.contains_key(spec.name)
            && entries.iter().all(|(known, _)| known.name != spec.name)
        {
            entries.push((spec, Vec::new()));
        }
    }
    entries
}

fn list(toolchains: &Toolchains, entries: &[Entry]) {
    let row =
        |name: &str, state: &str, users: &str, what: &str| say!("{name:<16} {state:<14} {users:<24} {what}");
    row("NAME", "STATE", "FOR", "CONTENTS");
    for (spec, languages) in entries {
        let host = toolchains.settings().toolchains.get(spec.name).and_then(|choice| choice.host.as_ref());
        let state = if toolchains.find(spec).is_some() { "installed" } else { "not installed" };
        let users = if languages.is_empty() { "external judges".into() } else { languages.join(", ") };
        let what =
            host.map_or_else(|| toolchains.packages(spec).join(" "), |host| host.display().to_string());
        row(spec.name, state, &users, &what);
    }
    for (name, source) in &toolchains.settings().images {
        row(name, "image", "external judges", source);
    }
}

fn install(toolchains: &Toolchains, entries: &[Entry], names: &[String], all: bool) -> anyhow::Result<()> {
    let images = &toolchains.settings().images;
    let is_called = |(spec, languages): &Entry, name: &str| {
        languages.iter().chain([&spec.name]).any(|known| known.eq_ignore_ascii_case(name))
    };
    for name in names {
        if !images.contains_key(name) && !entries.iter().any(|entry| is_called(entry, name)) {
            bail!("there is no language, toolchain or image named '{name}': see `selloi toolchain list`");
        }
    }
    for (spec, _) in entries.iter().filter(|entry| all || names.iter().any(|name| is_called(entry, name))) {
        say!("{} is in {}", spec.name, toolchains.install(spec)?.host.display());
    }
    for (name, source) in images.iter().filter(|(name, _)| all || names.contains(name)) {
        say!("{name} is in {}", toolchains.image(source)?.root.display());
    }
    Ok(())
}
