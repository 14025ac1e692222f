//! Answers a sandbox's DNS questions (RFC 1035) with IPv4 addresses. No message is passed on.

use std::net::Ipv4Addr;

const HEADER: usize = 12;
/// Type A, class IN.
const ASKS_ADDRESS: [u8; 4] = [0, 1, 0, 1];
/// With the longest name, this many still fit the 512 bytes of a plain answer.
const MAX_ADDRESSES: usize = 8;

/// `None` for what is not one plain question.
pub fn answer(query: &[u8], look_up: impl FnOnce(&str) -> Vec<Ipv4Addr>) -> Option<Vec<u8>> {
    let (header, body) = query.split_first_chunk::<HEADER>()?;
    let (mut labels, mut rest) = (Vec::new(), body);
    while let (&length @ 1..=63, after) = rest.split_first()? {
        let (label, after) = after.split_at_checked(length.into())?;
        labels.push(str::from_utf8(label).ok()?);
        rest = after;
    }
    let (name, &[0, ref kind @ ..]) = (labels.join("."), rest.first_chunk::<5>()?) else { return None };
    if header[2] & 0xf8 != 0 || header[4..6] != [0, 1] || name.len() > 253 {
        return None;
    }
    let mut addresses = if *kind == ASKS_ADDRESS { look_up(&name) } else { Vec::new() };
    addresses.truncate(MAX_ADDRESSES);
    let no_such_name = if *kind == ASKS_ADDRESS && addresses.is_empty() { 3 } else { 0 };

    let mut answer =
        vec![header[0], header[1], 0x81, 0x80 | no_such_name, 0, 1, 0, addresses.len() as u8, 0, 0, 0, 0];
    answer.extend(&body[..body.len() - rest.len() + 5]);
    for address in addresses {
        // The name is a pointer to the question's; the address is good for 60 seconds and is 4 bytes long.
        answer.extend(
            [&[0xc0, HEADER as u8][..], &ASKS_ADDRESS, &[0, 0, 0, 60, 0, 4], &address.octets()].concat(),
        );
    }
    Some(answer)
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUERY: &[u8] = b"id\x01\0\0\x01\0\0\0\0\0\0\x03www\x04test\0\0\x01\0\x01";

    #[test]
    fn no_cut_or_changed_byte_panics_or_makes_a_long_answer() {
        let many = |_: &str| vec![Ipv4Addr::new(203, 0, 113, 1); 100];
        assert_eq!(answer(QUERY, many).unwrap().len(), QUERY.len() + 16 * MAX_ADDRESSES);
        for place in 0..QUERY.len() {
            assert_eq!(answer(&QUERY[..place], many), None);
            for byte in 0..=255 {
                let mut query = QUERY.to_vec();
                query[place] = byte;
                assert!(answer(&query, many).is_none_or(|answer| answer.len() <= 512));
            }
        }
    }
}
