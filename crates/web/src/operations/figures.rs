//! From single hand-ins' waits to percentiles and shares.

use std::collections::BTreeMap;

use selloi_store::Waits;

/// Past this many hand-ins in a period, an even sample stands for them.
pub const SAMPLE: i64 = 10_000;
pub const PERCENTILES: [usize; 3] = [50, 95, 99];
/// In seconds.
pub const ON_SCREEN_WITHIN: [f64; 3] = [0.1, 1.0, 3.0];

pub struct Stage {
    pub name: &'static str,
    micros: fn(&Waits) -> Option<i64>,
}

pub const STAGES: [Stage; 6] = [
    Stage { name: "queueing", micros: |waits| Some(waits.queued) },
    Stage { name: "preparing", micros: |waits| Some(waits.preparing) },
    Stage { name: "running", micros: |waits| Some(waits.running) },
    Stage { name: "recording", micros: |waits| waits.recording },
    Stage { name: "cleaning", micros: |waits| waits.cleaning },
    Stage { name: "delivery", micros: delivery },
];

/// What the student waited on top of the server's own stages: the network both ways, and painting.
fn delivery(waits: &Waits) -> Option<i64> {
    Some((waits.on_screen? - waits.queued - waits.preparing - waits.running - waits.recording?).max(0))
}

fn seconds(micros: i64) -> f64 {
    micros as f64 / 1e6
}

impl Stage {
    /// In seconds, by nearest rank, or `None` if nothing was measured.
    pub fn percentiles(&self, waits: &[&Waits]) -> Option<[f64; 3]> {
        let mut times: Vec<i64> = waits.iter().filter_map(|waits| (self.micros)(waits)).collect();
        times.sort_unstable();
        (!times.is_empty())
            .then(|| PERCENTILES.map(|percent| seconds(times[(times.len() * percent).div_ceil(100) - 1])))
    }
}

/// Of the verdicts that a browser showed, the shares within each of [`ON_SCREEN_WITHIN`].
pub fn on_screen_shares(waits: &[&Waits]) -> Option<[f64; 3]> {
    let times: Vec<f64> = waits.iter().filter_map(|waits| waits.on_screen).map(seconds).collect();
    let share = |limit| times.iter().filter(|&&time| time <= limit).count() as f64 / times.len() as f64;
    (!times.is_empty()).then(|| ON_SCREEN_WITHIN.map(share))
}

pub fn by_judge_and_language(waits: &[Waits]) -> BTreeMap<(&str, &str), Vec<&Waits>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for waits in waits {
        groups.entry((waits.judge.as_str(), waits.language.as_str())).or_default().push(waits);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_and_shares_count_only_what_was_measured() {
        let hand_in = |millis: i64| Waits {
            created_at: selloi_store::Time::now(),
            judge: "tested".into(),
            language: "python".into(),
            queued: millis * 1000,
            preparing: 0,
            running: 0,
            recording: Some(0),
            cleaning: None,
            on_screen: (millis % 50 == 0).then_some(millis * 2000),
            depth: 0,
        };
        let all: Vec<Waits> = (1..=200).rev().map(hand_in).collect();
        let all: Vec<&Waits> = all.iter().collect();
        let [queueing, .., cleaning, delivery] = STAGES.map(|stage| stage.percentiles(&all));
        assert_eq!((queueing, cleaning), (Some([0.1, 0.19, 0.198]), None));
        assert_eq!(delivery, Some([0.1, 0.2, 0.2]));
        assert_eq!(on_screen_shares(&all), Some([0.25, 1.0, 1.0]));
        assert_eq!(on_screen_shares(&[]), None);
    }
}
