//! Counts what a sandbox has used against its limits.
//!
//! Billed time is time on a processor, from the cgroup, plus time asleep. No counter that every kernel
//! has tells sleep from waiting for a processor, so sleep is sampled: after each [`TICK`] that the
//! supervisor has spent waiting, the tick is billed if no thread in the sandbox could run.

use std::time::Duration;

use crate::cgroup::{Cgroup, Weight};
use crate::error::Result;
use crate::spec::{Limits, Usage};
use crate::wait::Breach;

const TICK: Duration = Duration::from_millis(20);
/// A run that has had this much processor time gives way to shorter ones.
const LONG_RUN: Duration = Duration::from_millis(150);
/// Ends a program that manages to be awake at every sample: this many times its limit, plus the grace.
const BACKSTOP_FACTOR: u32 = 50;
const BACKSTOP_GRACE: Duration = Duration::from_secs(120);
/// For what runs before any limits are set, such as a runtime that is starting.
const DEFAULT_TIME: Duration = Duration::from_secs(60);
const DEFAULT_OUTPUT: u64 = 64 << 20;

pub struct Meter {
    cgroup: Cgroup,
    background: bool,
    oom_kills: u64,
    period: Period,
}

/// All that starts anew when limits are set.
#[derive(Default)]
struct Period {
    time_limit: Duration,
    processor_before: Duration,
    memory_before: u64,
    asleep: Duration,
    refunded: Duration,
    /// Added to the limit, for what is about to be refunded.
    grace: Duration,
    waited: Duration,
    since_tick: Duration,
    long: bool,
    out_of_time: bool,
    output: Allowance,
    reports: Allowance,
}

#[derive(Default)]
pub struct Allowance {
    left: u64,
    passed: bool,
}

impl Allowance {
    /// How many of these bytes may be kept.
    pub fn take(&mut self, bytes: usize) -> usize {
        let granted = self.left.min(bytes as u64);
        self.left -= granted;
        self.passed |= granted < bytes as u64;
        granted as usize
    }

    pub fn is_passed(&self) -> bool {
        self.passed
    }
}

impl Period {
    fn new(time_limit: Duration, output: u64) -> Self {
        let allowance = || Allowance { left: output, passed: false };
        Self { time_limit, output: allowance(), reports: allowance(), ..Self::default() }
    }

    fn billed(&self, working: Duration) -> Duration {
        (working + self.asleep).saturating_sub(self.refunded)
    }
}

impl Meter {
    pub fn new(cgroup: Cgroup) -> Self {
        Self { cgroup, background: false, oom_kills: 0, period: Period::new(DEFAULT_TIME, DEFAULT_OUTPUT) }
    }

    pub fn restart(&mut self, limits: &Limits) -> Result<()> {
        let memory_before = self.cgroup.memory_in_use()?;
        self.cgroup.set_memory_limit(memory_before.saturating_add(limits.memory))?;
        self.oom_kills = self.cgroup.oom_kills()?;
        let processor_before = self.cgroup.processor_time()?;
        self.period = Period { memory_before, processor_before, ..Period::new(limits.time, limits.output) };
        self.weigh();
        Ok(())
    }

    pub fn refund(&mut self, time: Duration) {
        self.period.refunded += time;
    }

    pub fn set_grace(&mut self, time: Duration) {
        self.period.grace = time;
    }

    /// Ending takes locks of the whole kernel and frees memory, so it should not wait for spare time.
    pub fn hurry(&mut self) {
        self.cgroup.set_weight(Weight::Normal);
    }

    pub fn set_background(&mut self) {
        self.background = true;
        self.weigh();
    }

    /// A sandbox is idle work for as long as only a pool's own thread has used it.
    pub fn weigh(&mut self) {
        if self.cgroup.weight() != Weight::Idle || !crate::pool::is_warming() {
            let low = self.background || self.period.long;
            self.cgroup.set_weight(if low { Weight::Low } else { Weight::Normal });
        }
    }

    pub fn memory_in_use(&self) -> Result<u64> {
        self.cgroup.memory_in_use()
    }

    pub fn has_weights(&self) -> bool {
        self.cgroup.has_weights()
    }

    pub fn until_tick(&self) -> Duration {
        TICK.saturating_sub(self.period.since_tick)
    }

    /// Records a wait, and says whether it completed a tick. `quiet` means that nothing arrived:
    /// otherwise the sandbox may be asleep only because it waits for us.
    pub fn waited(&mut self, time: Duration, quiet: bool) -> Result<bool> {
        let period = &mut self.period;
        period.waited += time;
        period.since_tick += time;
        if period.since_tick < TICK {
            return Ok(false);
        }
        period.since_tick = Duration::ZERO;
        if quiet && !self.cgroup.is_runnable() {
            period.asleep += TICK;
        }
        let working = self.cgroup.processor_time()?.saturating_sub(period.processor_before);
        let backstop = period.time_limit.saturating_mul(BACKSTOP_FACTOR).saturating_add(BACKSTOP_GRACE);
        period.out_of_time =
            period.billed(working) > period.time_limit + period.grace || period.waited > backstop;
        period.long = working > LONG_RUN;
        self.weigh();
        Ok(true)
    }

    /// True once for each time that the kernel has killed for memory.
    pub fn newly_out_of_memory(&mut self) -> Result<bool> {
        let kills = self.cgroup.oom_kills()?;
        Ok(std::mem::replace(&mut self.oom_kills, kills) < kills)
    }

    pub fn output(&mut self) -> &mut Allowance {
        &mut self.period.output
    }

    pub fn reports(&mut self) -> &mut Allowance {
        &mut self.period.reports
    }

    pub fn is_flooded(&self) -> bool {
        self.period.output.passed || self.period.reports.passed
    }

    /// A limit that stays passed until new limits are set.
    pub fn lasting_breach(&self) -> Option<Breach> {
        self.is_flooded().then_some(Breach::Output).or(self.period.out_of_time.then_some(Breach::Time))
    }

    /// Zero for a sandbox that has ended.
    pub fn usage(&self) -> Usage {
        let working = self.cgroup.processor_time().unwrap_or_default();
        Usage {
            time: self.period.billed(working.saturating_sub(self.period.processor_before)),
            memory: self.cgroup.memory_peak().unwrap_or_default().saturating_sub(self.period.memory_before),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use crate::{Host, Limits, Pool, Program, Sandbox, Spec};

    /// What the kernel says: whether the cgroup is idle, and its weight as a share of the normal one.
    fn weight(sandbox: &Sandbox) -> (bool, u32) {
        let folders = sandbox.meter().cgroup.folders();
        let read = |name| {
            folders
                .iter()
                .find_map(|it| std::fs::read_to_string(it.join(name)).ok()?.trim().parse::<u32>().ok())
        };
        let percent = read("cpu.weight").or(read("cpu.shares").map(|shares| shares * 100 / 1024));
        (read("cpu.idle") == Some(1), percent.unwrap())
    }

    #[test]
    fn warm_long_and_background_sandboxes_give_way() {
        let host = Host::start().unwrap();
        let pool = Pool::new(1, move || host.create(&Spec::default()));
        pool.refill();
        selloi_testbed::eventually("a warm sandbox", || (pool.waiting() == 1).then_some(()));
        let sandbox = pool.take().unwrap();
        assert!(matches!(weight(&sandbox), (true, _) | (_, 0..=1)));

        let limits = Limits { time: Duration::from_millis(200), memory: 1 << 26, output: 0 };
        sandbox.limit(&limits).unwrap();
        assert_eq!(weight(&sandbox), (false, 100));
        sandbox.run(&Program::new(["sh", "-c", "while :; do :; done"]), b"").unwrap();
        assert_eq!(weight(&sandbox), (false, 6));
        sandbox.limit(&limits).unwrap();
        assert_eq!(weight(&sandbox), (false, 100));
        sandbox.background();
        assert_eq!(weight(&sandbox), (false, 6));
    }
}
