//! Which addresses a sandbox may reach.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs, UdpSocket};

const CLOSED: [([u8; 4], u32); 11] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    // Carrier-grade NAT, and overlay networks such as Tailscale.
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    // Azure's platform services.
    ([168, 63, 129, 16], 32),
    // Link-local, where clouds keep their credentials.
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    // Multicast, reserved and broadcast.
    ([224, 0, 0, 0], 3),
];

pub fn allows(address: Ipv4Addr) -> bool {
    // Only an address of this machine can be bound to. A public one leads to the host's services too.
    is_public(address)
        && UdpSocket::bind((address, 0)).is_err_and(|error| error.kind() == ErrorKind::AddrNotAvailable)
}

/// Leaves out what is not allowed, so that the names of the inner network tell nothing.
pub fn look_up(name: &str) -> Vec<Ipv4Addr> {
    let allowed = |found| match found {
        SocketAddr::V4(found) => Some(*found.ip()).filter(|&address| allows(address)),
        SocketAddr::V6(_) => None,
    };
    (name, 0).to_socket_addrs().into_iter().flatten().filter_map(allowed).collect()
}

fn is_public(address: Ipv4Addr) -> bool {
    !CLOSED.iter().any(|&(first, bits)| (address.to_bits() ^ u32::from_be_bytes(first)) >> (32 - bits) == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_the_standard_library_calls_inner_is_closed() {
        for address in (0..=u16::MAX).map(|top| Ipv4Addr::from_bits(u32::from(top) << 16 | 0x0101)) {
            let inner = address.is_private() || address.is_loopback() || address.is_link_local();
            assert!(!(is_public(address) && (inner || address.is_multicast())), "{address}");
        }
        let edges = [[172, 15, 255, 255], [172, 32, 0, 0], [100, 128, 0, 0], [223, 255, 255, 255]];
        assert!(edges.map(Ipv4Addr::from).into_iter().all(is_public));
    }
}
