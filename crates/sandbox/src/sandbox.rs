use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::de::DeserializeOwned;

use crate::cgroup::Cgroup;
use crate::error::{Result, Step};
use crate::host::{Host, Init};
use crate::meter::Meter;
use crate::process::Process;
use crate::spec::{Limits, Program, Usage};
use crate::wire::Request;

/// One set of namespaces with its cgroup. Dropping it kills all that runs in it, without waiting.
pub struct Sandbox {
    init: Mutex<Init>,
    meter: Mutex<Meter>,
    online: AtomicBool,
    /// Keeps the launcher alive, whose end would be ours.
    _host: Host,
}

impl Sandbox {
    pub(crate) fn new(host: Host, init: Init, cgroup: Cgroup) -> Self {
        Self {
            init: Mutex::new(init),
            meter: Mutex::new(Meter::new(cgroup)),
            online: false.into(),
            _host: host,
        }
    }

    pub fn spawn(&self, program: &Program) -> Result<Process> {
        self.spawn_with_input(program, &[])
    }

    /// Like [`spawn`](Self::spawn), with the input in place before the program can read it.
    pub fn spawn_with_input(&self, program: &Program, input: &[u8]) -> Result<Process> {
        let (mut process, theirs) = Process::prepare(program.commands_on_stdin)?;
        if program.commands_on_stdin {
            process.send(input);
        } else if !input.is_empty() {
            process.set_input(input)?;
        }
        (process.pid, _) =
            self.call(&Request::Spawn(program.clone()), &theirs.each_ref().map(AsFd::as_fd))?;
        Ok(process)
    }

    /// Starts the clock and the counts anew. Until the first call, a sandbox has its spec's memory,
    /// a minute and 64 MiB of output.
    pub fn limit(&self, limits: &Limits) -> Result<()> {
        self.meter().restart(limits)
    }

    pub fn usage(&self) -> Usage {
        self.meter().usage()
    }

    /// Takes time that was used off the bill.
    pub fn refund(&self, time: Duration) {
        self.meter().refund(time);
    }

    /// Keeps up to `most` of the time that `work` takes off the bill.
    pub fn unbilled<T>(&self, most: Duration, work: impl FnOnce() -> T) -> T {
        let before = self.usage().time;
        self.meter().set_grace(most);
        let outcome = work();
        self.meter().set_grace(Duration::ZERO);
        self.refund(self.usage().time.saturating_sub(before).min(most));
        outcome
    }

    /// The bytes that the sandbox holds now, whatever its limits.
    pub fn memory_in_use(&self) -> Result<u64> {
        self.meter().memory_in_use()
    }

    /// Gives way to other sandboxes from now on, as a run does by itself after 150 ms of processor time.
    pub fn background(&self) {
        self.meter().set_background();
    }

    /// Lets programs reach ports 80 and 443 of public IPv4 addresses from now on, which only the operator
    /// may grant. Either way, `localhost` is the sandbox's own.
    pub fn enable_network(&self) -> Result<()> {
        if self.online.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        let ((), sockets) = self.call(&Request::Network, &[])?;
        crate::gateway::start(sockets, self.init().pidfd.try_clone().step("copy a descriptor")?)
    }

    /// Kills a process and the children that stayed in its process group.
    pub fn kill(&self, process: &Process) -> Result<()> {
        self.call(&Request::Kill(Some(process.pid)), &[]).map(|((), _)| ())
    }

    /// Returns when every process has ended. The files stay, and the sandbox can be used again.
    pub fn kill_all(&self) -> Result<()> {
        self.call(&Request::Kill(None), &[]).map(|((), _)| ())
    }

    pub(crate) fn call<T: DeserializeOwned>(
        &self,
        request: &Request,
        descriptors: &[BorrowedFd],
    ) -> Result<(T, Vec<OwnedFd>)> {
        self.meter().weigh();
        self.init().channel.call(request, descriptors)
    }

    fn init(&self) -> MutexGuard<'_, Init> {
        self.init.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn meter(&self) -> MutexGuard<'_, Meter> {
        self.meter.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.meter().hurry();
    }
}
