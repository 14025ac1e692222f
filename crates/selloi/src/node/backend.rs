//! Gives the pages exercises' files and runs on a student's own input.

use std::sync::Arc;

use selloi_content::Exercise;
use selloi_judge::Submission;
use selloi_store::Version;
use selloi_web::{BoxFuture, NotTried, TriedOut, TryOut};
use selloi_worker::{TryOutError, TryOuts};

use super::Data;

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
