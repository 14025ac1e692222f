//! The inside of a sandbox's network namespace, which has no device but its own loopback.

use std::os::fd::AsRawFd;

use rustix::net::{AddressFamily, SocketType};

use crate::error::{Result, Step, checked};
use crate::spec::Network;

pub fn set_up(network: Network) -> Result<()> {
    match network {
        Network::None => Ok(()),
        Network::Loopback => raise_loopback(),
    }
}

fn raise_loopback() -> Result<()> {
    let socket = rustix::net::socket(AddressFamily::INET, SocketType::DGRAM, None).step("make a socket")?;
    let mut ifr_name = [0; libc::IFNAMSIZ];
    ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
    let request =
        libc::ifreq { ifr_name, ifr_ifru: libc::__c_anonymous_ifr_ifru { ifru_flags: libc::IFF_UP as _ } };
    // SAFETY: SIOCSIFFLAGS takes a pointer to an ifreq, of which it uses the name and the flags.
    checked(unsafe { libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS, &raw const request) })
        .step("bring up the loopback device")
        .map(drop)
}
