//! The way out for a sandbox whose network is enabled: web ports of public IPv4 addresses, and no more.
//!
//! No packet leaves the sandbox. In it, every address is local, so a connection to anywhere lands on a
//! listener that the supervisor holds. The supervisor sees where it was meant to go, judges that
//! address, and makes the real connection itself. So this needs no privileges and no firewall rules.

mod names;
mod policy;

use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use crate::error::{Error, Result, Step};

pub const PORTS: [u16; 2] = [80, 443];
/// Connections and name look-ups at once, for one sandbox. More are dropped.
const MAX_ERRANDS: usize = 32;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);

/// Serves the sandbox's sockets until `init`, a pidfd, tells that the sandbox has ended.
pub fn start(mut sockets: Vec<OwnedFd>, init: OwnedFd) -> Result<()> {
    for socket in &sockets {
        rustix::io::ioctl_fionbio(socket, true).step("set up a socket")?;
    }
    let names = Arc::new(UdpSocket::from(sockets.pop().ok_or(Error::Gone)?));
    let listeners: Vec<_> = sockets.into_iter().map(TcpListener::from).collect();
    thread::Builder::new()
        .name("sandbox-gateway".into())
        .spawn(move || serve(&listeners, &names, &init))
        .step("start the gateway")
        .map(drop)
}

fn serve(listeners: &[TcpListener], names: &Arc<UdpSocket>, init: &OwnedFd) {
    let errands = Arc::new(());
    let all = [init.as_fd(), names.as_fd()].into_iter().chain(listeners.iter().map(AsFd::as_fd));
    let mut watched: Vec<_> = all.map(|socket| PollFd::from_borrowed_fd(socket, PollFlags::IN)).collect();
    while retry_on_intr(|| poll(&mut watched, None)).is_ok() && watched[0].revents().is_empty() {
        for (inner, _) in listeners.iter().flat_map(TcpListener::accept) {
            run_errand(&errands, move || relay(&inner));
        }
        let mut query = [0; 512];
        if let Ok((length, asker)) = names.recv_from(&mut query) {
            let names = Arc::clone(names);
            run_errand(&errands, move || match names::answer(&query[..length], policy::look_up) {
                Some(answer) => names.send_to(&answer, asker).map(drop),
                None => Ok(()),
            });
        }
    }
}

/// The program learns of a failure from its closed connection or missing answer.
fn run_errand(errands: &Arc<()>, errand: impl FnOnce() -> io::Result<()> + Send + 'static) {
    if Arc::strong_count(errands) <= MAX_ERRANDS {
        let counted = Arc::clone(errands);
        let _ = thread::Builder::new().spawn(move || (errand(), drop(counted)));
    }
}

fn relay(inner: &TcpStream) -> io::Result<()> {
    let destination = inner.local_addr()?;
    if !matches!(destination, SocketAddr::V4(address) if policy::allows(*address.ip())) {
        return Ok(());
    }
    let outer = TcpStream::connect_timeout(&destination, CONNECT_TIMEOUT)?;
    outer.set_read_timeout(Some(SILENCE_TIMEOUT))?;
    outer.set_write_timeout(Some(SILENCE_TIMEOUT))?;
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || pass_on(inner, &outer))?;
        pass_on(&outer, inner);
        Ok(())
    })
}

fn pass_on(mut from: &TcpStream, mut to: &TcpStream) {
    let _ = to.set_nodelay(true);
    if io::copy(&mut from, &mut to).and_then(|_| to.shutdown(Shutdown::Write)).is_err() {
        // Wakes the thread of the other direction.
        let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
    }
}
