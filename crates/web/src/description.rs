//! An author's description and its media.
//!
//! They may hold any script, so they never get the site's origin: the policy's `sandbox` gives
//! them none at all, unless they have a host of their own. Such a frame sends no cookies, so a
//! secret in the address guards them instead.

use std::sync::Arc;

use askama::Template;
use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use selloi_content::Description;
use selloi_store::Exercise;
use tokio::io::AsyncReadExt;

use crate::app::{Material, blocking};
use crate::assets;
use crate::failure::{Failure, Outcome, Reply};
use crate::layout::go_to;
use crate::reach::is_secret;
use crate::text::Text;
use crate::visit::Visit;

const PERMITTED: &str =
    "allow-scripts allow-forms allow-modals allow-downloads allow-popups allow-popups-to-escape-sandbox";

#[derive(Template)]
#[template(path = "description.html")]
struct Document<'a> {
    t: Text,
    title: &'a str,
    theme: &'a str,
    description: Option<Description>,
}

impl Visit {
    /// Absolute, and ending in a slash so that `media/…` resolves below it.
    pub fn description_url(&self, exercise: &Exercise) -> String {
        let base = self.app.options.descriptions_url.clone().unwrap_or_else(|| self.base());
        format!("{base}/{}/activities/{}/description/{}/", self.t.0.as_str(), exercise.id, exercise.secret)
    }

    /// The address and the `sandbox` attribute of the page's frame.
    pub fn description_frame(&self, exercise: &Exercise) -> (String, String) {
        let has_own_host = self.app.options.descriptions_url.is_some();
        let url = self.description_url(exercise);
        let address = if has_own_host { &url } else { &url[self.base().len()..] };
        (format!("{address}?theme={}", self.theme()), sandbox(has_own_host))
    }
}

fn sandbox(on_own_host: bool) -> String {
    format!("{PERMITTED}{}", if on_own_host { " allow-same-origin" } else { "" })
}

fn confinement(visit: &Visit) -> [(&'static str, String); 2] {
    let policy = format!("sandbox {}", sandbox(visit.is_on_descriptions_host()));
    // The hosts that an author embeds learn the site, as video players demand, but not the secret.
    [("content-security-policy", policy), ("referrer-policy", "strict-origin".into())]
}

async fn find(visit: &Visit) -> Outcome<(Exercise, Arc<Material>)> {
    let exercise = visit.store().exercise(visit.id("activity")?).await?;
    let exercise =
        exercise.filter(|found| !found.removed && is_secret(visit.param("secret"), Some(&found.secret)));
    let exercise = exercise.ok_or(Failure::NotFound)?;
    let material = visit.app.material(exercise.version_id).await?;
    Ok((exercise, material))
}

pub async fn add_slash(visit: Visit) -> Reply {
    go_to(&visit.description_url(&find(&visit).await?.0))
}

pub async fn show(visit: Visit) -> Reply {
    let ((exercise, material), t) = (find(&visit).await?, visit.t);
    let description =
        blocking(move || material.files.as_ref().map(|files| files.description(t.0.as_str()))).await?;
    let description = description.transpose().map_err(Failure::internal)?.flatten();
    let theme =
        Some(visit.field("theme")).filter(|theme| matches!(*theme, "light" | "dark")).unwrap_or("auto");
    let document = Document { t, title: exercise.name(t.0), theme, description };
    Ok((confinement(&visit), Html(document.to_string())).into_response())
}

/// Where a judge's link to `media/…` leads.
pub async fn media_of_submission(visit: Visit) -> Reply {
    let (submission, _) = visit.submission().await?;
    let exercise = visit.store().exercise(submission.exercise_id).await?.ok_or(Failure::NotFound)?;
    visit.setting(&exercise, None, None).await?;
    let (_, file) = visit.address().split_once("/media/").ok_or(Failure::NotFound)?;
    let url = visit.description_url(&exercise);
    go_to(&format!("{url}media/{file}"))
}

pub async fn media(visit: Visit) -> Reply {
    let (exercise, material) = find(&visit).await?;
    let path = material
        .files
        .as_ref()
        .and_then(|files| files.media(visit.param("file")))
        .ok_or(Failure::NotFound)?;
    let version = format!("\"{}\"", exercise.version_id);
    if visit.header("if-none-match") == version {
        return Ok((StatusCode::NOT_MODIFIED, confinement(&visit), [("cache-control", "private, no-cache")])
            .into_response());
    }
    let file = tokio::fs::File::open(&path).await.map_err(Failure::internal)?;
    let headers = [
        ("content-type", mime_guess::from_path(visit.param("file")).first_or_octet_stream().to_string()),
        ("content-length", file.metadata().await.map_err(Failure::internal)?.len().to_string()),
        ("etag", version),
        ("cache-control", "private, no-cache".into()),
        // An author's script may fetch a data file, from a frame that has no origin.
        ("access-control-allow-origin", "*".into()),
    ];
    let chunks = futures_util::stream::try_unfold(file, |mut file| async move {
        let mut chunk = Vec::with_capacity(128 * 1024);
        Ok::<_, std::io::Error>((file.read_buf(&mut chunk).await? > 0).then_some((chunk, file)))
    });
    Ok((confinement(&visit), headers, Body::from_stream(chunks)).into_response())
}
