//! The admin's page of waits, queue depth and workers.

use std::time::Duration;

use askama::Template;
use selloi_store::{QueueDepth, Time, Waits, WorkerState};
use serde_json::{Value, json};

use super::figures::{ON_SCREEN_WITHIN, SAMPLE, STAGES, Stage, by_judge_and_language, on_screen_shares};
use crate::failure::Reply;
use crate::layout::moment;
use crate::text::Text;
use crate::visit::Visit;

/// Names, and lengths in seconds.
const PERIODS: [(&str, u64); 4] = [("quarter", 900), ("hour", 3600), ("day", 86_400), ("week", 604_800)];
const POINTS: u64 = 60;

#[derive(Template)]
#[template(path = "waits.html")]
struct Page<'a> {
    t: Text,
    period: &'a str,
    chosen: &'a str,
    total: i64,
    sampled: usize,
    /// Limits in seconds, with the percentage that met each.
    on_screen: Vec<(f64, String)>,
    charts: Vec<Chart>,
    groups: Vec<Group>,
    queue: QueueDepth,
    workers: Vec<WorkerState>,
}

struct Chart {
    name: &'static str,
    /// JSON: the times, then a list for each line.
    lines: Value,
}

/// One judge and language.
struct Group {
    name: String,
    count: usize,
    stages: [Option<[f64; 3]>; STAGES.len()],
}

pub async fn show(visit: Visit) -> Reply {
    let (t, store, chosen) = (visit.t, visit.store(), visit.field("judge"));
    let (period, seconds) =
        PERIODS.into_iter().find(|(name, _)| *name == visit.field("period")).unwrap_or(PERIODS[1]);
    let since = Time::now().minus(Duration::from_secs(seconds));
    let sample = store.waits(since, SAMPLE).await?;

    let (mut groups, mut shown) = (Vec::new(), Vec::new());
    for ((judge, language), waits) in by_judge_and_language(&sample.waits) {
        let name = format!("{judge} · {language}");
        if chosen.is_empty() || chosen == name {
            shown.extend(&waits);
        }
        groups.push(Group {
            name,
            count: waits.len(),
            stages: STAGES.map(|stage| stage.percentiles(&waits)),
        });
    }
    let shares = on_screen_shares(&shown);
    let percentage =
        |index: usize| shares.map_or("–".into(), |shares| format!("{:.1}%", shares[index] * 100.0));
    let page = Page {
        t,
        period,
        chosen,
        total: sample.total,
        sampled: sample.waits.len(),
        on_screen: ON_SCREEN_WITHIN
            .iter()
            .enumerate()
            .map(|(index, &limit)| (limit, percentage(index)))
            .collect(),
        charts: charts(&shown, since, seconds / POINTS),
        groups,
        queue: store.queue_depth().await?,
        workers: store.workers().await?,
    };
    let title = t.say("waits");
    Ok(visit
        .layout(&title)
        .wide()
        .style("vendor/uplot.css")
        .style("css/waits.css")
        .script("js/waits.js")
        .show(&page))
}

fn charts(waits: &[&Waits], since: Time, step: u64) -> Vec<Chart> {
    let mut points = vec![Vec::new(); POINTS as usize];
    for &waits in waits {
        points[(waits.created_at.since(since).as_secs() / step).min(POINTS - 1) as usize].push(waits);
    }
    let times = Value::from_iter((1..=POINTS).map(|point| since.0.as_second() + (point * step) as i64));
    let of_stage = |stage: Stage| {
        let percentiles: Vec<_> = points.iter().map(|point| stage.percentiles(point)).collect();
        let line =
            |rank: usize| Value::from_iter(percentiles.iter().map(|point| point.map(|point| point[rank])));
        Chart { name: stage.name, lines: json!([times, line(0), line(1), line(2)]) }
    };
    let deepest = Value::from_iter(points.iter().map(|point| point.iter().map(|waits| waits.depth).max()));
    STAGES
        .into_iter()
        .map(of_stage)
        .chain([Chart { name: "depth", lines: json!([times, deepest]) }])
        .collect()
}

impl Page<'_> {
    /// A word of this page's own.
    fn word(&self, name: &str) -> String {
        self.t.say(&format!("waits-{name}"))
    }

    fn milliseconds(&self, percentiles: &Option<[f64; 3]>) -> String {
        let one = |seconds: f64| format!("{:.*}", usize::from(seconds < 0.01), seconds * 1000.0);
        percentiles.map_or("–".into(), |all| all.map(one).join(" / "))
    }

    fn mebibytes(&self, bytes: &i64) -> String {
        format!("{} MiB", bytes >> 20)
    }
}
