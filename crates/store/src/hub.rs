//! Who in this process waits for what: workers for work, streams for their submission.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use selloi_feedback::Command;
use serde::{Deserialize, Serialize};
use tokio::sync::{broadcast, watch};

use crate::{Job, Store};

/// A submission was handed in or got a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, sqlx::FromRow)]
pub struct Activity {
    pub submission_id: i64,
    pub user_id: i64,
    pub exercise_id: i64,
    pub course_id: Option<i64>,
}

/// A hint to look at the database, which alone holds the truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Notice {
    Work,
    HandedIn(Activity),
    Judged(Activity),
    /// More feedback for this submission.
    Feedback(i64),
}

/// What is known of one submission without asking the database.
#[derive(Default)]
pub(crate) struct Live {
    /// Counts the notices about it. Who waits for this alone is not woken by each command.
    pub notices: watch::Sender<u64>,
    /// The run in this process, and its commands so far.
    pub run: Option<i64>,
    pub commands: Vec<Command>,
}

impl Live {
    fn notice(&mut self) {
        self.notices.send_modify(|count| *count += 1);
    }
}

pub(crate) struct Hub {
    pub process: i64,
    work: watch::Sender<u64>,
    activity: broadcast::Sender<Activity>,
    channels: Mutex<HashMap<i64, watch::Sender<Live>>>,
}

impl Hub {
    pub fn new(process: i64) -> Self {
        let (work, activity) = (watch::Sender::new(0), broadcast::Sender::new(1024));
        Self { process, work, activity, channels: Mutex::default() }
    }

    pub fn deliver(&self, notice: Notice) {
        match notice {
            Notice::Work => self.work.send_modify(|count| *count += 1),
            Notice::HandedIn(activity) => {
                self.work.send_modify(|_| {});
                let _ = self.activity.send(activity);
            }
            Notice::Judged(activity) => {
                self.deliver(Notice::Feedback(activity.submission_id));
                let _ = self.activity.send(activity);
            }
            Notice::Feedback(submission_id) => {
                if let Some(channel) = self.channels().get(&submission_id) {
                    channel.send_modify(Live::notice);
                }
            }
        }
    }

    pub fn wake_all(&self) {
        self.deliver(Notice::Work);
        self.channels().values().for_each(|channel| channel.send_modify(Live::notice));
    }

    pub fn join(self: &Arc<Self>, submission_id: i64) -> Channel {
        let sender = self.channels().entry(submission_id).or_default().clone();
        Channel { hub: self.clone(), submission_id, sender: Some(sender) }
    }

    fn channels(&self) -> MutexGuard<'_, HashMap<i64, watch::Sender<Live>>> {
        self.channels.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps a submission's entry in the hub for as long as somebody uses it.
pub(crate) struct Channel {
    hub: Arc<Hub>,
    pub submission_id: i64,
    sender: Option<watch::Sender<Live>>,
}

impl Channel {
    pub fn live(&self) -> &watch::Sender<Live> {
        self.sender.as_ref().expect("taken only when dropped")
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        // Leave under the lock, or two that leave at once would each count the other.
        let mut channels = self.hub.channels();
        if self.sender.take().is_some_and(|sender| sender.sender_count() == 2) {
            channels.remove(&self.submission_id);
        }
    }
}

/// Passes a run's feedback to those who watch it. Keep it until the verdict is recorded.
pub struct Reporter {
    pub(crate) channel: Channel,
    pub(crate) run: i64,
}

impl Reporter {
    /// Never blocks, and may be called from any thread.
    pub fn report(&self, command: &Command) {
        self.channel.live().send_if_modified(|live| {
            let current = live.run == Some(self.run);
            if current {
                live.commands.push(command.clone());
            }
            current
        });
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        self.channel.live().send_modify(|live| {
            if live.run == Some(self.run) {
                (live.run, live.commands) = (None, Vec::new());
                live.notice();
            }
        });
    }
}

impl Store {
    /// Changes whenever there may be something new to claim. Its number rises if that may be more
    /// than a new hand-in: a rejudge, or work that was given back.
    pub fn work_arrivals(&self) -> watch::Receiver<u64> {
        self.hub.work.subscribe()
    }

    /// Hand-ins and verdicts in every process. Some may be missed, so reload now and then.
    pub fn activity(&self) -> broadcast::Receiver<Activity> {
        self.hub.activity.subscribe()
    }

    pub fn reporter(&self, job: &Job) -> Reporter {
        let channel = self.hub.join(job.submission_id);
        channel.live().send_modify(|live| {
            live.run = Some(job.run);
            live.commands.clear();
        });
        Reporter { channel, run: job.run }
    }
}
