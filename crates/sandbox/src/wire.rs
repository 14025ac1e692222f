//! The messages between supervisor, launcher and init: JSON behind a length, with descriptors attached.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, send, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, Step};
use crate::spec::{Program, Spec};

pub const MAX_DESCRIPTORS: usize = 64;
const MAX_BYTES: usize = 16 << 20;
/// Far beyond any honest answer, even from a sandbox with the lowest weight on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// Asks the launcher for an init, and carries its socket. The answer is its process id, with a pidfd.
#[derive(Default, Serialize, Deserialize)]
pub struct Launch {
    /// Made now, and removed when the init has ended.
    pub cgroups: Vec<PathBuf>,
    /// The cgroup v2 that the init is born in.
    pub start_in: Option<PathBuf>,
}

/// The first message to an init. Carries the cgroup v1 `tasks` files, then any mounts for the overlays.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub spec: Spec,
    pub cgroups_to_join: usize,
    /// Set where the kernel cannot show a folder under another owner.
    pub copy_overlays: bool,
    pub drop_groups: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Carries descriptors 0 to 4 and a pipe for the exit status. Answered by the process id.
    Spawn(Program),
    /// One process group, or with `None` everything.
    Kill(Option<i32>),
    /// Answered by a descriptor for each new file. The flag makes a file executable.
    Create { folder: PathBuf, clear: bool, files: Vec<(OsString, bool)> },
    /// Answered when nothing has these files open for writing any more.
    Settle(Vec<OsString>),
    /// Answered by a descriptor, if that is a regular file.
    Open(OsString),
    /// Answered by the relative paths of the regular files below.
    List(PathBuf),
    /// Answered by the sockets for the gateway.
    Network,
}

pub struct Channel(pub UnixStream);

impl Channel {
    /// Our end, and the end to give away.
    pub fn pair() -> Result<(Self, OwnedFd)> {
        let (ours, theirs) = UnixStream::pair().step("make a socket pair")?;
        ours.set_read_timeout(Some(PATIENCE)).step("set a socket's timeout")?;
        ours.set_write_timeout(Some(PATIENCE)).step("set a socket's timeout")?;
        Ok((Self(ours), theirs.into()))
    }

    pub fn call<T: DeserializeOwned>(
        &self,
        message: &impl Serialize,
        descriptors: &[BorrowedFd],
    ) -> Result<(T, Vec<OwnedFd>)> {
        self.send(message, descriptors)?;
        let (answer, descriptors) = self.receive::<Result<T>>().inspect_err(|_| {
            // An answer that came late would be taken for that of the next call.
            let _ = self.0.shutdown(std::net::Shutdown::Both);
        })?;
        Ok((answer?, descriptors))
    }

    pub fn answer<T: Serialize>(&self, outcome: Result<(T, Vec<OwnedFd>)>) -> Result<()> {
        use std::os::fd::AsFd;
        match outcome {
            Ok((value, owned)) => {
                self.send(&Ok::<T, Error>(value), &owned.iter().map(AsFd::as_fd).collect::<Vec<_>>())
            }
            Err(error) => self.send(&Err::<T, Error>(error), &[]),
        }
    }

    fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> Result<()> {
        let mut bytes = vec![0; 4];
        serde_json::to_writer(&mut bytes, message).step("describe a request to the sandbox")?;
        let length = bytes.len() - 4;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        let fits = descriptors.is_empty() || attached.push(SendAncillaryMessage::ScmRights(descriptors));
        if length > MAX_BYTES || !fits {
            return Err(Error::Invalid("a request to the sandbox is too large".into()));
        }
        bytes[..4].copy_from_slice(&(length as u32).to_ne_bytes());
        let flags = SendFlags::NOSIGNAL;
        let mut sent = retry_on_intr(|| sendmsg(&self.0, &[IoSlice::new(&bytes)], &mut attached, flags))
            .map_err(broken)?;
        while sent < bytes.len() {
            sent += retry_on_intr(|| send(&self.0, &bytes[sent..], flags)).map_err(broken)?;
        }
        Ok(())
    }

    pub fn receive<T: DeserializeOwned>(&self) -> Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; 4];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::CMSG_CLOEXEC;
        let got =
            retry_on_intr(|| recvmsg(&self.0, &mut [IoSliceMut::new(&mut length)], &mut attached, flags))
                .map_err(broken)?;
        let mut descriptors = Vec::new();
        for message in attached.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = message {
                descriptors.extend(received);
            }
        }
        (&self.0).read_exact(&mut length[got.bytes..]).map_err(broken)?;
        let length = u32::from_ne_bytes(length) as usize;
        if length > MAX_BYTES {
            return Err(Error::Gone);
        }
        let mut bytes = vec![0; length];
        (&self.0).read_exact(&mut bytes).map_err(broken)?;
        if got.flags.contains(ReturnFlags::CTRUNC) {
            return Err(rustix::io::Errno::MFILE).step("receive descriptors");
        }
        Ok((serde_json::from_slice(&bytes).step("read a message of the sandbox")?, descriptors))
    }
}

fn broken(error: impl Into<io::Error>) -> Error {
    match error.into().raw_os_error() {
        None | Some(libc::EPIPE | libc::ECONNRESET | libc::EAGAIN) => Error::Gone,
        Some(errno) => Error::System { action: "talk to the sandbox".into(), errno },
    }
}
