//! Compilers and linters that are too slow to start per submission, and so stay running.
//!
//! A server never runs student code, and has a sandbox of its own. It says `{"ready": true}` once, and
//! then answers each command on descriptor 3 with one line of JSON on descriptor 4, as a harness does.
//! It finds a request's files in [`IN`] and leaves its own in [`OUT`]; both are emptied per request.

use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use selloi_sandbox::{Breach, Event, File, Mount, Pool, Process, Program, Sandbox};
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::runner::encode;
use crate::site::{COMPILER_LIMITS, Site};
use crate::{Error, Result};

pub const IN: &str = "/home/runner/in";
pub const OUT: &str = "/home/runner/out";

const MAX_OUT_BYTES: u64 = 64 << 20;

pub struct Blueprint {
    pub mounts: Vec<Mount>,
    pub program: Program,
    /// About what a new server takes to give its first answer. A request waits this long for a busy
    /// server before it starts another.
    pub start_time: Duration,
    /// A server that holds more bytes than this after a request is replaced.
    pub max_memory: u64,
    /// Whether it yields the processor to compilers and tests, as a linter should.
    pub background: bool,
    /// A typical request, and how often a server that is started ahead practises it.
    pub rehearsal: (Request, usize),
}

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub fields: Vec<String>,
    pub files: Vec<File>,
}

pub struct Answer<T> {
    pub report: T,
    pub files: Vec<File>,
}

/// The servers of one kind. They start when needed, and retire when they go unused.
pub struct CompileServers {
    site: Arc<Site>,
    blueprint: Arc<Blueprint>,
    idle: Pool<Server, Error>,
    most: usize,
    start_ahead: bool,
    turns: Mutex<Turns>,
    freed: Condvar,
}

#[derive(Default)]
struct Turns {
    busy: usize,
    waiting: usize,
    rehearsing: bool,
    /// How many requests the server that was used last has answered.
    served: usize,
}

struct Server {
    sandbox: Sandbox,
    process: Process,
    served: usize,
}

impl CompileServers {
    pub fn new(site: &Arc<Site>, blueprint: Blueprint) -> Arc<Self> {
        // Two at least, so that one request that hangs does not hold up all others.
        let most = std::thread::available_parallelism().map_or(1, usize::from).clamp(2, 8);
        let (blueprint, start_ahead) = (Arc::new(blueprint), site.warm > 0);
        let (site, place, plan) = (site.clone(), site.clone(), blueprint.clone());
        let idle = Pool::new(most, move || Server::start(&place, &plan));
        Arc::new(Self {
            site,
            blueprint,
            idle,
            most,
            start_ahead,
            turns: Mutex::default(),
            freed: Condvar::new(),
        })
    }

    /// The answer, or the limit that the request made the server pass.
    pub fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<Result<Answer<T>, Breach>> {
        let mut turns = self.turns();
        turns.waiting += 1;
        let all_busy = |turns: &mut Turns| turns.busy > 0 && self.idle.waiting() == 0;
        let waited = self.freed.wait_timeout_while(turns, self.blueprint.start_time, all_busy);
        turns = waited.unwrap_or_else(PoisonError::into_inner).0;
        turns = self.wait(turns, |turns| turns.busy >= self.most);
        turns.waiting -= 1;
        self.take_turn(turns, |server| server.ask(request))
    }

    /// Starts a server in the background if there is none, and lets it practise between requests.
    pub fn refill(self: &Arc<Self>) {
        let mut turns = self.turns();
        if !self.start_ahead || turns.rehearsing || self.is_practised(&turns) {
            return;
        }
        let servers = self.clone();
        let rehearse = move || {
            if let Err(error) = servers.rehearse() {
                tracing::warn!(%error, "could not start a compile server ahead");
            }
            servers.turns().rehearsing = false;
        };
        turns.rehearsing = std::thread::Builder::new().name("rehearsal".into()).spawn(rehearse).is_ok();
    }

    fn rehearse(&self) -> Result<()> {
        let (request, rounds) = &self.blueprint.rehearsal;
        for _ in 0..=*rounds {
            let turns = self.wait(self.turns(), |turns| turns.busy + turns.waiting > 0);
            if self.is_practised(&turns) {
                break;
            }
            self.take_turn(turns, |server| server.ask::<IgnoredAny>(request))?
                .map_err(|breach| Error::Runtime(format!("the rehearsal ended with {breach:?}")))?;
        }
        Ok(())
    }

    fn is_practised(&self, turns: &Turns) -> bool {
        turns.served >= self.blueprint.rehearsal.1.max(1) && turns.busy + self.idle.waiting() > 0
    }

    /// A server that fails, hangs or has grown is dropped, and the next request starts another.
    fn take_turn<T>(
        &self,
        mut turns: MutexGuard<Turns>,
        work: impl Fn(&mut Server) -> Result<Result<T, Breach>>,
    ) -> Result<Result<T, Breach>> {
        turns.busy += 1;
        // Taken under the lock if it is there, so that two requests never count on the same server.
        let waiting = (self.idle.waiting() > 0).then(|| self.idle.take());
        drop(turns);
        let mut served = 0;
        let mut attempt = |server: Result<Server>| {
            let mut server = server?;
            let outcome = work(&mut server)?;
            if outcome.is_ok() && server.sandbox.memory_in_use()? <= self.blueprint.max_memory {
                served = server.served;
                self.idle.put(server);
            }
            Ok(outcome)
        };
        // What an earlier request did to a server is not this one's fault.
        let outcome = waiting.map(&mut attempt).filter(Result::is_ok);
        let outcome = outcome.unwrap_or_else(|| attempt(Server::start(&self.site, &self.blueprint)));
        let mut turns = self.turns();
        (turns.busy, turns.served) = (turns.busy - 1, served);
        self.freed.notify_all();
        outcome
    }

    fn turns(&self) -> MutexGuard<'_, Turns> {
        self.turns.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(
        &self,
        turns: MutexGuard<'a, Turns>,
        condition: impl FnMut(&mut Turns) -> bool,
    ) -> MutexGuard<'a, Turns> {
        self.freed.wait_while(turns, condition).unwrap_or_else(PoisonError::into_inner)
    }
}

impl Server {
    fn start(site: &Site, blueprint: &Blueprint) -> Result<Self> {
        let sandbox = site.sandbox(&blueprint.mounts)?;
        if blueprint.background {
            sandbox.background();
        }
        let process = sandbox.spawn(&blueprint.program)?;
        let mut server = Self { sandbox, process, served: 0 };
        match server.report::<IgnoredAny>()? {
            Ok(_) => Ok(server),
            Err(breach) => Err(Error::Runtime(format!("a compile server's start ended with {breach:?}"))),
        }
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &Request) -> Result<Result<Answer<T>, Breach>> {
        self.sandbox.replace(Path::new(IN), &request.files)?;
        self.sandbox.clear(Path::new(OUT))?;
        self.sandbox.limit(&COMPILER_LIMITS)?;
        self.process.send(&encode(&request.fields.iter().map(String::as_str).collect::<Vec<_>>())?);
        self.served += 1;
        let report = match self.report()? {
            Ok(report) => report,
            Err(breach) => return Ok(Err(breach)),
        };
        match self.sandbox.read_tree(Path::new(OUT), MAX_OUT_BYTES) {
            Err(selloi_sandbox::Error::TooLarge { .. }) => Ok(Err(Breach::Output)),
            files => Ok(Ok(Answer { report, files: files? })),
        }
    }

    fn report<T: DeserializeOwned>(&mut self) -> Result<Result<T, Breach>> {
        let event = self.sandbox.wait(&mut self.process)?;
        let output = self.process.take_output();
        let cause = match event {
            Event::Report(line) => match serde_json::from_str(&String::from_utf8_lossy(&line)) {
                Ok(report) => return Ok(Ok(report)),
                Err(error) => format!("gave an unreadable answer: {error}"),
            },
            Event::Breach(breach) => return Ok(Err(breach)),
            Event::Exited(exit) => format!("ended with {exit:?}"),
        };
        let output = [output.stdout, output.stderr].concat();
        Err(Error::Runtime(format!("a compile server {cause}\n{}", String::from_utf8_lossy(&output))))
    }
}
