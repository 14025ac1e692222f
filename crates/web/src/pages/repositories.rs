//! Repositories of exercises and of judges: adding one, and how its last sync went.

use std::sync::PoisonError;

use askama::Template;
use selloi_store::{Repository, Role, SampleResult};

use crate::NewSource;
use crate::app::App;
use crate::failure::{Failure, Outcome, Reply};
use crate::layout::{go_to, moment};
use crate::reach::allow;
use crate::text::Text;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "repositories.html")]
struct List {
    t: Text,
    repositories: Vec<Repository>,
    is_admin: bool,
}

#[derive(Template)]
#[template(path = "repository.html")]
struct Report<'a> {
    t: Text,
    base: String,
    repository: &'a Repository,
    manages: bool,
    is_syncing: bool,
    exercises: usize,
    unchecked: usize,
    missing_judges: Vec<String>,
    samples: Vec<SampleResult>,
}

impl Report<'_> {
    fn waiting(&self) -> usize {
        self.samples.iter().filter(|sample| sample.status.is_waiting()).count()
    }

    fn failed(&self) -> Vec<&SampleResult> {
        self.samples.iter().filter(|sample| sample.has_failed()).collect()
    }
}

pub async fn list(visit: Visit) -> Reply {
    let repositories =
        [visit.store().repositories(false).await?, visit.store().repositories(true).await?].concat();
    Ok(visit.layout(&visit.t.say("repositories")).show(&List {
        t: visit.t,
        repositories,
        is_admin: visit.is(Role::Admin),
    }))
}

/// The repository in the path, and whether the visitor may change it and see its secrets.
async fn find(visit: &Visit) -> Outcome<(Repository, bool)> {
    let repository = visit.store().repository(visit.id("repository")?).await?.ok_or(Failure::NotFound)?;
    let manages =
        visit.is(Role::Admin) || (repository.owner_id == Some(visit.user()?.id) && !repository.is_judge);
    Ok((repository, manages))
}

async fn managed(visit: &Visit) -> Outcome<Repository> {
    let (repository, manages) = find(visit).await?;
    allow(manages).map(|()| repository)
}

pub async fn show(visit: Visit) -> Reply {
    // Read first: a sync that ends in between then shows as still running, not as having found nothing.
    let is_syncing =
        visit.app.syncs.lock().unwrap_or_else(PoisonError::into_inner).contains(&visit.id("repository")?);
    let (t, store, (repository, manages)) = (visit.t, visit.store(), find(&visit).await?);
    let report = Report {
        t,
        base: visit.base(),
        repository: &repository,
        manages,
        is_syncing,
        exercises: store.exercises_of_repository(repository.id).await?.len(),
        unchecked: store.unchecked_exercises(repository.id).await?.len(),
        missing_judges: store.missing_judges(repository.id).await?,
        samples: store.sample_results(repository.id).await?,
    };
    Ok(visit.layout(&repository.name).below(&t.say("repositories"), "/repositories".into()).show(&report))
}

pub async fn add(visit: Visit) -> Reply {
    // A judge runs for every repository that names it.
    let is_judge = !visit.field("judge").is_empty();
    allow(!is_judge || visit.is(Role::Admin))?;
    let source = NewSource {
        url: visit.field("url").into(),
        name: visit.field("name").into(),
        token: visit.field("token").into(),
        default_judge: visit.words("default_judge", 200)?,
        is_judge,
        owner_id: visit.user()?.id,
    };
    let repository = visit.app.backend.add_repository(source).await.map_err(Failure::invalid)?;
    // A deploy key has to be given to the git host first.
    if repository.public_key.is_some() {
        go_to(&format!("/repositories/{}", repository.id))
    } else {
        start_sync(&visit, repository)
    }
}

pub async fn sync(visit: Visit) -> Reply {
    start_sync(&visit, managed(&visit).await?)
}

pub async fn set_token(visit: Visit) -> Reply {
    let repository = managed(&visit).await?;
    visit
        .app
        .backend
        .set_token(repository.id, visit.field("token").into())
        .await
        .map_err(Failure::invalid)?;
    start_sync(&visit, repository)
}

pub async fn remove(visit: Visit) -> Reply {
    visit.app.backend.remove_repository(managed(&visit).await?.id).await.map_err(Failure::invalid)?;
    go_to("/repositories")
}

fn start_sync(visit: &Visit, repository: Repository) -> Reply {
    let (app, id) = (visit.app.clone(), repository.id);
    if app.syncs.lock().unwrap_or_else(PoisonError::into_inner).insert(id) {
        tokio::spawn(async move {
            if let Err(failure) = sync_and_check(&app, &repository).await {
                tracing::warn!(repository = id, ?failure, "cannot sync and check");
            }
            app.syncs.lock().unwrap_or_else(PoisonError::into_inner).remove(&id);
        });
    }
    go_to(&format!("/repositories/{id}"))
}

async fn sync_and_check(app: &App, repository: &Repository) -> Outcome<()> {
    app.backend.sync(repository.id).await.map_err(Failure::Internal)?;
    let unchecked = app.store.unchecked_exercises(repository.id).await?;
    if unchecked.is_empty() {
        return Ok(());
    }
    let check = app.store.begin_check(repository).await?;
    for exercise in unchecked {
        match app.backend.samples(app.store.version(exercise.version_id).await?).await {
            Ok(samples) => app.store.queue_samples(check, &exercise, &samples).await?,
            // It stays on the page as not checked.
            Err(cause) => tracing::warn!(exercise = exercise.id, cause, "cannot read the sample solutions"),
        }
    }
    Ok(())
}
