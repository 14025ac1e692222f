//! The supervisor's side of making a sandbox.

use std::collections::hash_map::{Entry, HashMap};
use std::fs;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use crate::cgroup::{Cgroup, Hierarchy, Weight};
use crate::doctor::machine;
use crate::error::{Error, Result, Step};
use crate::identity::{Identity, RUNNER};
use crate::inside::{LAUNCHER_NAME, mounts};
use crate::sandbox::Sandbox;
use crate::spec::{HOME, Mount, Spec};
use crate::wire::{Channel, Launch, Setup};

/// Makes sandboxes. Clones share one launcher, which ends with the last clone or sandbox.
#[derive(Clone)]
pub struct Host(Arc<Shared>);

struct Shared {
    hierarchy: &'static Hierarchy,
    identity: Identity,
    launcher: Mutex<Launcher>,
}

/// Process 1 of a sandbox. Dropping it ends the sandbox.
pub(crate) struct Init {
    pub channel: Channel,
    pid: i32,
    pub pidfd: OwnedFd,
}

impl Host {
    pub fn start() -> Result<Self> {
        machine::kernel()?;
        give_back_large_buffers();
        let hierarchy = Hierarchy::get()?;
        let launcher = Mutex::new(Launcher::start()?);
        Ok(Self(Arc::new(Shared { hierarchy, identity: Identity::detect()?, launcher })))
    }

    pub fn create(&self, spec: &Spec) -> Result<Sandbox> {
        self.try_create(spec).map_err(machine::explain)
    }

    pub(crate) fn describe_cgroups(&self) -> String {
        self.0.hierarchy.describe()
    }

    pub(crate) fn describe_user(&self) -> &'static str {
        match self.0.identity {
            Identity::Spare => "each sandbox runs as a host user of its own, who owns nothing",
            Identity::Nobody => "programs run as the host's user nobody",
            Identity::Own => "programs run as this user, without root",
        }
    }

    fn try_create(&self, spec: &Spec) -> Result<Sandbox> {
        let identity = self.0.identity;
        let spec = with_home_of_image(with_absolute_paths(spec)?);
        let place = self.0.hierarchy.next_place();
        let init = self.launch(&place.launch())?;
        // One more process than asked for: the init.
        let mut cgroup = Cgroup::open(place, spec.memory, spec.processes.saturating_add(1))?;
        let ids = identity.ids(init.pid);
        identity.map(init.pid, (RUNNER, RUNNER), ids)?;

        let mut descriptors = cgroup.task_files()?;
        let cgroups_to_join = descriptors.len();
        let lent = self.lend(&spec.overlays, ids);
        let copy_overlays = lent.is_err();
        descriptors.extend(lent.unwrap_or_default());
        let setup = Setup { spec, cgroups_to_join, copy_overlays, drop_groups: identity != Identity::Own };
        let descriptors: Vec<_> = descriptors.iter().map(AsFd::as_fd).collect();
        init.channel.call::<()>(&setup, &descriptors)?;
        // Only now: setting up takes locks of the whole kernel, which starved work must not hold.
        if crate::pool::is_warming() {
            cgroup.set_weight(Weight::Idle);
        }
        Ok(Sandbox::new(self.clone(), init, cgroup))
    }

    /// Read-only views of these folders in which their owners' files belong to `ids`, because an overlay
    /// lets a program change only what is its own. Without root, they do already and none is needed.
    fn lend(&self, overlays: &[Mount], ids: (u32, u32)) -> Result<Vec<OwnedFd>> {
        let (mut views, mut mappings) = (Vec::new(), HashMap::new());
        for Mount { host, .. } in overlays.iter().filter(|_| self.0.identity != Identity::Own) {
            let folder = fs::metadata(host).step_on("find", host)?;
            let mapping = match mappings.entry((folder.uid(), folder.gid())) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.mapping((folder.uid(), folder.gid()), ids)?),
            };
            views.push(mounts::with_other_owner(host, mapping.as_fd())?);
        }
        Ok(views)
    }

    /// The kernel takes a mapping of ids from a user namespace; an init that is never set up has one.
    fn mapping(&self, from: (u32, u32), to: (u32, u32)) -> Result<fs::File> {
        let holder = self.launch(&Launch::default())?;
        self.0.identity.map(holder.pid, from, to)?;
        let path = format!("/proc/{}/ns/user", holder.pid);
        fs::File::open(&path).step_on("open", &path)
    }

    fn launch(&self, request: &Launch) -> Result<Init> {
        let (channel, theirs) = Channel::pair()?;
        let descriptors = [theirs.as_fd()];
        let mut launcher = self.0.launcher.lock().unwrap_or_else(PoisonError::into_inner);
        let mut answer = launcher.channel.call(request, &descriptors);
        if matches!(answer, Err(Error::Gone)) {
            tracing::warn!("the sandbox launcher has ended; starting another");
            *launcher = Launcher::start()?;
            answer = launcher.channel.call(request, &descriptors);
        }
        let (pid, mut descriptors) = answer?;
        Ok(Init { channel, pid, pidfd: descriptors.pop().ok_or(Error::Gone)? })
    }
}

/// Once glibc has seen a flood of output freed, it serves buffers of that size from each thread's own
/// heap and keeps them there. Fixed thresholds make it return them to the kernel instead.
fn give_back_large_buffers() {
    // SAFETY: no precondition: these only tune the allocator, under its own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 512 << 10);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 20);
    }
}

/// The init does not share our working folder.
fn with_absolute_paths(spec: &Spec) -> Result<Spec> {
    let mut spec = spec.clone();
    let mounts = spec.mounts.iter_mut().chain(&mut spec.overlays);
    for path in mounts.map(|mount| &mut mount.host).chain(&mut spec.image) {
        *path = std::path::absolute(&*path).step_on("find", &*path)?;
    }
    Ok(spec)
}

/// Images keep tools and settings in the home folder, which must stay writable.
fn with_home_of_image(mut spec: Spec) -> Spec {
    if let Some(image) = spec.image.as_ref().and_then(|image| image.canonicalize().ok()) {
        let host = image.join(&HOME[1..]);
        // A link in the image would be followed on the host.
        if host.is_dir() && host.canonicalize().is_ok_and(|real| real == host) {
            spec.overlays.insert(0, Mount { host, inside: HOME.into() });
        }
    }
    spec
}

impl Drop for Init {
    fn drop(&mut self) {
        // Fails only if it has ended already.
        let _ = rustix::process::pidfd_send_signal(&self.pidfd, rustix::process::Signal::KILL);
        crate::cleanup::note(&self.pidfd);
    }
}

struct Launcher {
    channel: Channel,
    child: Option<Child>,
}

impl Launcher {
    /// A fresh copy of this executable holds none of our memory, threads or secrets.
    fn start() -> Result<Self> {
        let (channel, theirs) = Channel::pair()?;
        let child = Command::new("/proc/self/exe")
            .arg0(LAUNCHER_NAME)
            .env_clear()
            .current_dir("/")
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .step("start the sandbox launcher")?;
        Ok(Self { channel, child: Some(child) })
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // It ends when its socket closes, after cleaning up; nobody should have to wait for that.
        if let Some(mut child) = self.child.take() {
            let _ = std::thread::Builder::new().name("sandbox-reaper".into()).spawn(move || child.wait());
        }
    }
}
