//! The figures in Prometheus's text format. They come from the database, so each web node tells
//! of the whole installation.

use std::time::Duration;

use axum::response::IntoResponse;
use selloi_store::{QueueDepth, Time, WaitSample, WorkerState};

use super::figures::{
    ON_SCREEN_WITHIN, PERCENTILES, SAMPLE, STAGES, by_judge_and_language, on_screen_shares,
};
use crate::failure::Reply;
use crate::visit::Visit;

const WINDOW: Duration = Duration::from_secs(300);

pub async fn show(visit: Visit) -> Reply {
    let (store, mut page) = (visit.store(), Gauges::default());
    page.waits(&store.waits(Time::now().minus(WINDOW), SAMPLE).await?);
    page.queue(store.queue_depth().await?);
    page.workers(&store.workers().await?);
    Ok(([("content-type", "text/plain; version=0.0.4; charset=utf-8")], page.text).into_response())
}

#[derive(Default)]
struct Gauges {
    text: String,
    name: &'static str,
}

impl Gauges {
    fn begin(&mut self, name: &'static str, help: &str) {
        self.name = name;
        self.text += &format!("# HELP selloi_{name} {help}\n# TYPE selloi_{name} gauge\n");
    }

    fn add(&mut self, labels: &[(&str, &str)], value: f64) {
        let escaped = |text: &str| text.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n");
        let labels: Vec<_> =
            labels.iter().map(|(name, text)| format!(r#"{name}="{}""#, escaped(text))).collect();
        self.text += &format!("selloi_{}{{{}}} {value}\n", self.name, labels.join(","));
    }

    fn waits(&mut self, sample: &WaitSample) {
        self.begin("hand_ins", "Hand-ins of the last five minutes that have a verdict.");
        self.add(&[], sample.total as f64);
        let groups = by_judge_and_language(&sample.waits);
        self.begin("wait_seconds", "Percentiles of each stage over the last five minutes.");
        for (&(judge, language), waits) in &groups {
            for stage in STAGES {
                for (seconds, percent) in stage.percentiles(waits).into_iter().flatten().zip(PERCENTILES) {
                    let percent = ("percentile", &*percent.to_string());
                    self.add(
                        &[("judge", judge), ("language", language), ("stage", stage.name), percent],
                        seconds,
                    );
                }
            }
        }
        self.begin(
            "on_screen_ratio",
            "The share of the last five minutes' verdicts on screen within so many seconds.",
        );
        for (&(judge, language), waits) in &groups {
            for (share, within) in on_screen_shares(waits).into_iter().flatten().zip(ON_SCREEN_WITHIN) {
                self.add(&[("judge", judge), ("language", language), ("within", &within.to_string())], share);
            }
        }
    }

    fn queue(&mut self, QueueDepth { waiting, running, background, oldest }: QueueDepth) {
        self.begin("queue_depth", "Submissions in the queue.");
        for (state, count) in [("waiting", waiting), ("running", running), ("rejudge", background)] {
            self.add(&[("state", state)], count as f64);
        }
        self.begin("queue_oldest_seconds", "How long the oldest waiting hand-in has waited.");
        self.add(&[], oldest.map_or(0.0, |oldest| Time::now().since(oldest).as_secs_f64()));
    }

    fn workers(&mut self, workers: &[WorkerState]) {
        self.begin("worker_state", "What each worker is doing.");
        for worker in workers {
            self.add(&[("worker", &worker.name), ("state", &worker.state)], 1.0);
        }
        self.begin("worker_runs", "Submissions that each worker is judging.");
        for worker in workers {
            self.add(&[("worker", &worker.name)], worker.running as f64);
        }
        self.begin(
            "worker_memory_bytes",
            "Each worker's budget, what its runs have reserved of it, and its own size.",
        );
        for worker in workers {
            let WorkerState { memory_budget, memory_reserved, memory_resident, .. } = *worker;
            for (kind, bytes) in
                [("budget", memory_budget), ("reserved", memory_reserved), ("resident", memory_resident)]
            {
                self.add(&[("worker", &worker.name), ("kind", kind)], bytes as f64);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_stays_one_label() {
        let mut gauges = super::Gauges { name: "x", ..Default::default() };
        gauges.add(&[("judge", "a\"} 1\n\\")], 0.5);
        assert_eq!(gauges.text, concat!(r#"selloi_x{judge="a\"} 1\n\\"} 0.5"#, "\n"));
    }
}
