//! The inside of a sandbox's network namespace, which never has a device but its own loopback.

use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::net::{AddressFamily, SocketType};

use crate::error::{Result, Step, checked};
use crate::gateway::PORTS;

pub fn raise_loopback() -> Result<()> {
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

/// The sockets for the supervisor's gateway: one listener for each port, then the name server's.
pub fn open_gateway() -> Result<Vec<OwnedFd>> {
    route_everything_to_loopback().step("add the sandbox's route")?;
    let listeners =
        PORTS.iter().map(|&port| TcpListener::bind((Ipv4Addr::UNSPECIFIED, port)).map(OwnedFd::from));
    let names = UdpSocket::bind((Ipv4Addr::LOCALHOST, 53)).map(OwnedFd::from);
    listeners.chain([names]).collect::<Result<_, _>>().step("listen in the sandbox")
}

/// `ip route add local 0.0.0.0/0 dev lo`, as rtnetlink(7) lays it out.
fn route_everything_to_loopback() -> std::io::Result<()> {
    const LOOPBACK_INDEX: u32 = 1;
    let flags = (libc::NLM_F_REQUEST | libc::NLM_F_CREATE | libc::NLM_F_ACK) as u16;
    let header =
        [&36_u32.to_ne_bytes()[..], &libc::RTM_NEWROUTE.to_ne_bytes(), &flags.to_ne_bytes(), &[0; 8]];
    let kind = [libc::RT_TABLE_LOCAL, libc::RTPROT_BOOT, libc::RT_SCOPE_HOST, libc::RTN_LOCAL];
    let route = [[libc::AF_INET as u8, 0, 0, 0], kind, [0; 4]];
    let device = [&8_u16.to_ne_bytes()[..], &libc::RTA_OIF.to_ne_bytes(), &LOOPBACK_INDEX.to_ne_bytes()];

    let socket = rustix::net::socket(AddressFamily::NETLINK, SocketType::RAW, None)?;
    rustix::io::write(&socket, &[header.concat(), route.concat(), device.concat()].concat())?;
    // A header like ours, then the negated error number.
    let mut answer = [0; 20];
    rustix::io::read(&socket, &mut answer)?;
    let [.., a, b, c, d] = answer;
    match i32::from_ne_bytes([a, b, c, d]) {
        0 => Ok(()),
        negated => Err(std::io::Error::from_raw_os_error(-negated)),
    }
}
