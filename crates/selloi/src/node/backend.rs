//! Gives the pages exercises' files, repositories, and runs on a student's own input.

use std::sync::Arc;

use selloi_content::{Exercise, read_text};
use selloi_judge::Submission;
use selloi_store::{Repository, Sample, Version};
use selloi_web::{BoxFuture, NewSource, NotTried, TriedOut, TryOut};
use selloi_worker::{Addition, Source, TryOutError, TryOuts};

use super::Data;
use crate::commands::language_of;
use crate::samples;

pub struct Backend {
    pub data: Data,
    pub try_outs: Arc<TryOuts>,
}

impl selloi_web::Backend for Backend {
    fn files(&self, version: Version) -> BoxFuture<'_, Result<Exercise, String>> {
        let bundles = self.data.bundles.clone();
        let open = move || anyhow::Ok(bundles.exercise(&version.bundle.parse()?)?);
        Box::pin(async move {
            let opened = tokio::task::spawn_blocking(open).await.map_err(|panic| panic.to_string())?;
            opened.map_err(|error| error.to_string())
        })
    }

    fn samples(&self, version: Version) -> BoxFuture<'_, Result<Vec<Sample>, String>> {
        Box::pin(async move {
            let exercise = self.files(version).await?;
            let sample = |file: std::path::PathBuf| {
                Ok(Sample {
                    code: read_text(&file).map_err(|problem| problem.to_string())?,
                    language: language_of(&file, &exercise),
                    must_fail: samples::must_fail(&file),
                    file: file.strip_prefix(&exercise.folder).unwrap_or(&file).display().to_string(),
                })
            };
            samples::files(&exercise).into_iter().map(sample).collect()
        })
    }

    fn add_repository(&self, new: NewSource) -> BoxFuture<'_, Result<Repository, String>> {
        Box::pin(async move {
            let addition = Addition {
                source: Source::from_teacher(&new.url).map_err(|error| error.to_string())?,
                name: Some(new.name),
                is_judge: new.is_judge,
                token: Some(new.token),
                default_judge: Some(new.default_judge),
                owner_id: Some(new.owner_id),
            };
            self.data.syncer.add(addition).await.map_err(|error| error.to_string())
        })
    }

    fn set_token(&self, id: i64, token: String) -> BoxFuture<'_, Result<(), String>> {
        Box::pin(async move {
            self.data.syncer.set_token(id, Some(token)).await.map_err(|error| error.to_string())
        })
    }

    fn remove_repository(&self, id: i64) -> BoxFuture<'_, Result<(), String>> {
        Box::pin(async move { self.data.syncer.remove(id).await.map_err(|error| error.to_string()) })
    }

    fn sync(&self, id: i64) -> BoxFuture<'_, Result<(), String>> {
        Box::pin(async move { self.data.syncer.sync(id).await.map(drop).map_err(|error| error.to_string()) })
    }

    fn sync_soon(&self, repository_id: i64) {
        self.data.syncer.sync_soon(repository_id);
    }

    fn try_out(&self, run: TryOut) -> BoxFuture<'_, Result<TriedOut, NotTried>> {
        let TryOut { user_id, version, code, language, locale, input } = run;
        let submission = Submission { code, language, locale, background: false };
        Box::pin(async move {
            match self.try_outs.clone().run(user_id, version, submission, input).await {
                Ok(selloi_judge::TryOut { stdout, stderr, exit_code, limit }) => {
                    Ok(TriedOut { stdout, stderr, exit_code, limit })
                }
                Err(TryOutError::Busy) => Err(NotTried::Busy),
                Err(TryOutError::Failed(cause)) => Err(NotTried::Failed(cause)),
            }
        })
    }
}
