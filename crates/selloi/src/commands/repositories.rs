//! `selloi repositories` and `selloi judges`, which differ only in what the repository holds.

use std::io::IsTerminal;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use selloi_store::Repository;
use selloi_worker::{Addition, Source};

use crate::node::{self, Data, DataArgs};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Exercises,
    Judge,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add one and sync it
    Add(Add),
    /// Show each with the outcome of its last sync
    List(DataArgs),
    /// Show one's deploy key, webhook and problems
    Show(One),
    /// Fetch and publish the newest version
    Sync(Several),
    /// Replace the token for https with a line from stdin. An empty line takes it away
    SetToken(One),
    /// Hide one. Submissions stay
    Remove(One),
}

#[derive(clap::Args)]
struct Add {
    /// A folder or a git URL, which may end in #BRANCH
    source: String,
    /// A judge's name is what exercises give as their handler [default: from the source]
    #[arg(long)]
    name: Option<String>,
    /// Read a token for https from stdin: TOKEN or USER:TOKEN
    #[arg(long)]
    token_stdin: bool,
    /// For exercises: the judge of those that name none [default: inferred from their files]
    #[arg(long, value_name = "NAME")]
    default_judge: Option<String>,
    /// For exercises: also make a course for everyone, with the folders as series
    #[arg(long)]
    course: bool,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(clap::Args)]
struct One {
    /// Its name, source or id
    name: String,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(clap::Args)]
struct Several {
    /// Names, sources or ids [default: all]
    names: Vec<String>,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: Args, kind: Kind) -> anyhow::Result<ExitCode> {
    node::block_on(async {
        let data = match &args.action {
            Action::Add(Add { data, .. }) | Action::List(data) | Action::Sync(Several { data, .. }) => data,
            Action::Show(one) | Action::SetToken(one) | Action::Remove(one) => &one.data,
        };
        let data = data.open().await?;
        let succeeded = act(args.action, kind, &data).await;
        data.store.close().await;
        Ok(if succeeded? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    })
}

async fn act(action: Action, kind: Kind, data: &Data) -> anyhow::Result<bool> {
    let all = data.store.repositories(kind == Kind::Judge).await?;
    let mut succeeded = true;
    match action {
        Action::Add(addition) => return add(addition, kind, data).await,
        Action::List(_) => {
            all.iter().for_each(|it| say!("{:<4} {:<24} {:<36} {}", it.id, it.name, state(it), it.source))
        }
        Action::Show(one) => show(find(&all, &one.name)?),
        Action::Sync(Several { names, .. }) => {
            let named = names.iter().map(|name| find(&all, name)).collect::<anyhow::Result<Vec<_>>>()?;
            for repository in if named.is_empty() { all.iter().collect() } else { named } {
                succeeded &= sync(repository, data).await?;
            }
        }
        Action::SetToken(one) => {
            data.syncer.set_token(find(&all, &one.name)?.id, Some(read_token()?)).await?
        }
        Action::Remove(one) => data.syncer.remove(find(&all, &one.name)?.id).await?,
    }
    Ok(succeeded)
}

async fn add(add: Add, kind: Kind, data: &Data) -> anyhow::Result<bool> {
    let is_judge = kind == Kind::Judge;
    ensure!(
        !is_judge || !(add.course || add.default_judge.is_some()),
        "a judge takes no --course or --default-judge"
    );
    let source = Source::from_operator(&add.source)?;
    let token = add.token_stdin.then(read_token).transpose()?;
    let addition =
        Addition { name: add.name, is_judge, token, default_judge: add.default_judge, ..source.into() };
    let repository = data.syncer.add(addition).await?;
    if add.course {
        data.store.mirror_as_course(&repository).await?;
    }
    say!("Added {}.", repository.name);
    if let Some(key) = &repository.public_key {
        say!("Give the git host this read-only deploy key:\n\n    {key}\n");
    }
    sync(&repository, data).await
}

async fn sync(repository: &Repository, data: &Data) -> anyhow::Result<bool> {
    let name = &repository.name;
    let synced = data.syncer.sync(repository.id).await;
    let Ok(synced) = synced.inspect_err(|error| eprintln!("Cannot sync {name}: {error}")) else {
        return Ok(false);
    };
    synced.problems.iter().for_each(|problem| eprintln!("{problem}"));
    for judge in data.store.missing_judges(repository.id).await? {
        eprintln!("Some exercises need the judge '{judge}': add it with `selloi judges add`.");
    }
    if repository.is_judge {
        say!("Synced the judge {name}.");
    } else {
        say!("Synced {name}: {} exercises, {} problems.", synced.exercises, synced.problems.len());
    }
    Ok(true)
}

fn find<'a>(all: &'a [Repository], name: &str) -> anyhow::Result<&'a Repository> {
    let is_it = |it: &&Repository| {
        it.name.eq_ignore_ascii_case(name) || it.source == name || it.id.to_string() == name
    };
    match all.iter().filter(is_it).collect::<Vec<_>>()[..] {
        [found] => Ok(found),
        [] => bail!("there is none named '{name}': `list` shows them all"),
        _ => bail!("several are named '{name}': give the source instead"),
    }
}

fn state(repository: &Repository) -> String {
    let synced = repository.synced_at.map(|time| time.0.strftime("%Y-%m-%d %H:%M UTC"));
    match (&repository.failure, synced, repository.problems.0.len()) {
        (Some(_), ..) => "the last sync failed".into(),
        (None, None, _) => "never synced".into(),
        (None, Some(time), 0) => time.to_string(),
        (None, Some(time), problems) => format!("{time}, {problems} problems"),
    }
}

fn show(repository: &Repository) {
    let facts = [
        ("Source", Some(repository.source.clone())),
        ("State", Some(state(repository))),
        ("Commit", repository.revision.clone()),
        ("Version", repository.bundle.clone()),
        ("Deploy key", repository.public_key.clone()),
        ("Webhook path", Some(format!("/webhooks/{}", repository.id))),
        ("Webhook secret", Some(repository.webhook_secret.clone())),
        ("Failure", repository.failure.clone()),
    ];
    let problems = repository.problems.0.iter().map(|problem| ("Problem", Some(problem.clone())));
    for (label, value) in facts.into_iter().chain(problems) {
        value.inspect(|value| say!("{:<16}{value}", format!("{label}:")));
    }
}

/// Not an argument, which other users of the machine and the shell's history would see.
fn read_token() -> std::io::Result<String> {
    if std::io::stdin().is_terminal() {
        eprint!("Token: ");
        return console::Term::stderr().read_secure_line();
    }
    std::io::stdin().lines().next().unwrap_or_else(|| Ok(String::new()))
}
