//! Starting and stopping the part of a process that judges.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use selloi_judge::Engine;
use selloi_store::Version;
use selloi_worker::{Judges, Settings, Worker};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::task::spawn_blocking;

use super::Data;

const WARM_AGAIN_AFTER: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(next_help_heading = "Judging")]
pub struct JudgingArgs {
    /// How many submissions start at once [default: the number of cores]
    #[arg(long, env = "SELLOI_SLOTS", value_name = "N")]
    slots: Option<NonZero<u16>>,
    /// The most that running submissions' memory limits may add up to [default: 75% of memory]
    #[arg(long, env = "SELLOI_MEMORY", value_name = "MIB")]
    memory: Option<NonZero<u32>>,
    /// Take only these judges and languages, such as python,java
    #[arg(long, env = "SELLOI_ONLY", value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// Leave these judges and languages to other workers
    #[arg(long, env = "SELLOI_EXCEPT", value_name = "NAMES", value_delimiter = ',')]
    except: Vec<String>,
    /// After how long a silence this worker's submissions go to another [default: 15]
    #[arg(long, env = "SELLOI_LEASE", value_name = "SECONDS")]
    lease: Option<NonZero<u16>>,
    /// Let exercises with network_enabled reach public web servers
    #[arg(long, env = "SELLOI_ALLOW_NETWORK")]
    allow_network: bool,
}

#[derive(Clone)]
pub struct Judge {
    pub judges: Arc<Judges>,
    pub worker: Arc<Worker>,
}

impl JudgingArgs {
    /// Refuses a host that cannot confine student code.
    pub async fn start(&self, data: &Data) -> anyhow::Result<Judge> {
        // Each stream and each sandbox takes descriptors, and the usual soft limit is 1,024.
        let files = getrlimit(Resource::Nofile);
        setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files })?;

        let settings = self.settings();
        let engine = selloi_judge::Settings {
            warm: settings.slots,
            allow_network: self.allow_network,
            ..Default::default()
        };
        let folder = data.folder.clone();
        let start = move || {
            selloi_sandbox::verify(&folder)?;
            anyhow::Ok(Engine::start(engine)?)
        };
        let engine = spawn_blocking(start).await?;
        let engine = engine.context("this host cannot judge (`selloi doctor` says more)")?;
        let judges = Judges::new(engine, data.bundles.clone());
        Ok(Judge { worker: Worker::new(data.store.clone(), judges.clone(), settings), judges })
    }

    /// Installs the toolchains that the served exercises need, and starts their sandboxes.
    pub async fn warm(&self, data: &Data, judge: &Judge) -> anyhow::Result<()> {
        let named = |names: &[String], version: &Version| {
            let names = tidy(names);
            names.contains(&version.judge) || names.contains(&version.language)
        };
        for version in data.store.typical_versions().await? {
            if (self.only.is_empty() || named(&self.only, &version)) && !named(&self.except, &version) {
                judge.warm(version, data.store.is_shared()).await;
            }
        }
        Ok(())
    }

    fn settings(&self) -> Settings {
        let defaults = Settings::default();
        Settings {
            slots: self.slots.map_or(defaults.slots, |slots| slots.get().into()),
            memory: self.memory.map_or(defaults.memory, |mebibytes| u64::from(mebibytes.get()) << 20),
            lease: self.lease.map_or(defaults.lease, |seconds| Duration::from_secs(seconds.get().into())),
            only: tidy(&self.only),
            except: tidy(&self.except),
            ..defaults
        }
    }
}

impl Judge {
    /// Where there can be other workers, a failure leaves this judge or language to them for a while.
    async fn warm(&self, version: Version, has_peers: bool) {
        let Err(cause) = self.try_to_warm(&version).await else { return };
        let name = if version.judge_bundle.is_some() { &version.judge } else { &version.language }.clone();
        if !has_peers {
            return tracing::warn!(cause, "cannot get ready for {name}; its first hand-in will try again");
        }
        tracing::error!(cause, "cannot get ready for {name}; leaving it to other workers meanwhile");
        self.worker.declined().insert(name.clone());
        let judge = self.clone();
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(WARM_AGAIN_AFTER).await;
                if judge.try_to_warm(&version).await.is_ok() {
                    break;
                }
            }
            judge.worker.declined().remove(&name);
            tracing::info!("ready for {name} now");
        });
    }

    async fn try_to_warm(&self, version: &Version) -> Result<(), String> {
        let (judges, version) = (self.judges.clone(), version.clone());
        spawn_blocking(move || judges.warm(&version)).await.map_err(|panic| panic.to_string())?
    }
}

fn tidy(names: &[String]) -> Vec<String> {
    names.iter().map(|name| name.trim().to_lowercase()).filter(|name| !name.is_empty()).collect()
}

/// SIGTERM and SIGINT.
pub struct Signals([Signal; 2]);

impl Signals {
    pub fn catch() -> std::io::Result<Self> {
        Ok(Self([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]))
    }

    pub async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }

    /// Judges until a signal comes, then finishes what it has begun. A second signal ends it at once.
    pub async fn run_worker(&mut self, worker: &Arc<Worker>) {
        let running = tokio::spawn(worker.clone().run());
        let signals = async {
            self.next().await;
            tracing::info!("finishing the running submissions; signal again to stop at once");
            worker.stop();
            self.next().await;
        };
        tokio::select! {
            _ = running => {}
            () = signals => {}
        }
    }
}
