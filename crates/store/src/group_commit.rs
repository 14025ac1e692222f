//! Lets the writes on the way of a submission share their commits.
//!
//! A lane takes whatever is waiting and commits it as one transaction. It never waits for more,
//! so a lone change goes at once, and under load one flush of the disk serves many.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;

use crate::database::{Dialect, Tx, Writers};
use crate::hub::{Hub, Notice};
use crate::{Error, Result, notices};

/// Bounds how long a claim or a verdict can wait behind a burst of hand-ins.
const LARGEST_GROUP: usize = 64;
/// A connection can die without a word, and must not stop its lane for ever.
const PATIENCE: Duration = Duration::from_secs(30);
const POSTGRES_LANES: usize = 3;

pub(crate) struct Group {
    pub tx: Tx,
    pub dialect: Dialect,
    /// Sent to every process once the commit has succeeded.
    pub notices: Vec<Notice>,
}

/// It may be applied again after a rollback.
pub(crate) trait Change: Send + Sync + 'static {
    type Output: Send;
    const DURABLE: bool;

    fn apply(&self, group: &mut Group) -> impl Future<Output = Result<Self::Output>> + Send;
}

/// A change that is not known to be committed.
pub(crate) struct Unsure<T> {
    pub error: Error,
    /// Set if only the commit itself failed: a cut connection may hide that it succeeded.
    pub output: Option<T>,
}

impl<T> From<Unsure<T>> for Error {
    fn from(unsure: Unsure<T>) -> Self {
        unsure.error
    }
}

trait Pending: Send {
    fn durable(&self) -> bool;
    fn apply<'a>(&'a mut self, group: &'a mut Group)
    -> Pin<Box<dyn Future<Output = Result<()>> + Send + 'a>>;
    fn answer(self: Box<Self>, outcome: Result<()>);
}

struct Request<C: Change> {
    change: C,
    output: Option<C::Output>,
    reply: oneshot::Sender<Result<C::Output, Unsure<C::Output>>>,
}

impl<C: Change> Pending for Request<C> {
    fn durable(&self) -> bool {
        C::DURABLE
    }

    fn apply<'a>(
        &'a mut self,
        group: &'a mut Group,
    ) -> Pin<Box<dyn Future<Output = Result<()>> + Send + 'a>> {
        Box::pin(async move {
            self.output = None;
            self.output = Some(self.change.apply(group).await?);
            Ok(())
        })
    }

    fn answer(self: Box<Self>, outcome: Result<()>) {
        let answer = match (outcome, self.output) {
            (Ok(()), Some(output)) => Ok(output),
            (outcome, output) => Err(Unsure { error: outcome.err().unwrap_or(Error::Closed), output }),
        };
        // The caller may have gone; its change stands.
        let _ = self.reply.send(answer);
    }
}

#[derive(Clone)]
pub(crate) struct Lanes(Arc<[mpsc::UnboundedSender<Box<dyn Pending>>]>);

impl Lanes {
    pub fn start(writers: &Writers, hub: &Arc<Hub>, tasks: &mut JoinSet<()>) -> Self {
        let count = if writers.dialect == Dialect::Postgres { POSTGRES_LANES } else { 1 };
        let start = |_| {
            let (sender, receiver) = mpsc::unbounded_channel();
            tasks.spawn(Lane { writers: writers.clone(), hub: hub.clone() }.run(receiver));
            sender
        };
        Self((0..count).map(start).collect())
    }

    /// Changes with the same `key` are applied in order.
    pub async fn commit<C: Change>(&self, key: i64, change: C) -> Result<C::Output, Unsure<C::Output>> {
        let (reply, answer) = oneshot::channel();
        let lane = &self.0[key.unsigned_abs() as usize % self.0.len()];
        // If the lane has ended, this drops the reply.
        let _ = lane.send(Box::new(Request { change, output: None, reply }));
        answer.await.unwrap_or(Err(Unsure { error: Error::Closed, output: None }))
    }
}

struct Lane {
    writers: Writers,
    hub: Arc<Hub>,
}

enum Failure {
    /// One change failed, and all were rolled back.
    Change(Error),
    Database(Error),
}

impl Lane {
    async fn run(self, mut requests: mpsc::UnboundedReceiver<Box<dyn Pending>>) {
        let mut waiting = Vec::new();
        while requests.recv_many(&mut waiting, LARGEST_GROUP).await > 0 {
            match self.commit(&mut waiting).await {
                Err(Failure::Change(_)) => self.commit_one_by_one(&mut waiting).await,
                outcome => answer(&mut waiting, outcome),
            }
        }
    }

    /// One bad change must not fail its neighbours. This also gets past a deadlock or a cut connection.
    async fn commit_one_by_one(&self, waiting: &mut Vec<Box<dyn Pending>>) {
        while !waiting.is_empty() {
            let mut alone = vec![waiting.remove(0)];
            let outcome = self.commit(&mut alone).await;
            if let Err(Failure::Database(_)) = outcome {
                alone.append(waiting);
            }
            answer(&mut alone, outcome);
        }
    }

    async fn commit(&self, requests: &mut [Box<dyn Pending>]) -> Result<(), Failure> {
        let silent = Err(Failure::Database(Error::Silent));
        tokio::time::timeout(PATIENCE, self.apply_and_commit(requests)).await.unwrap_or(silent)
    }

    async fn apply_and_commit(&self, requests: &mut [Box<dyn Pending>]) -> Result<(), Failure> {
        let durable = requests.iter().any(|request| request.durable());
        let tx = self.writers.begin(durable).await.map_err(Failure::Database)?;
        let mut group = Group { tx, dialect: self.writers.dialect, notices: Vec::new() };
        for request in requests {
            request.apply(&mut group).await.map_err(Failure::Change)?;
        }
        group.commit(&self.hub).await.map_err(Failure::Database)
    }
}

impl Group {
    pub async fn commit(mut self, hub: &Hub) -> Result<()> {
        self.notices.dedup();
        if self.dialect == Dialect::Postgres {
            notices::send(&mut self.tx, hub.process, &self.notices).await?;
        }
        self.tx.commit().await?;
        self.notices.into_iter().for_each(|notice| hub.deliver(notice));
        Ok(())
    }
}

fn answer(requests: &mut Vec<Box<dyn Pending>>, outcome: Result<(), Failure>) {
    let outcome = outcome.map_err(|(Failure::Change(error) | Failure::Database(error))| error);
    requests.drain(..).for_each(|request| request.answer(outcome.clone()));
}
