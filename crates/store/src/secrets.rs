//! Tokens that nobody can guess, and the digests under which they are stored.

use sha2::{Digest, Sha256};

use crate::Result;

/// 160 random bits, in hexadecimal.
pub fn new_secret() -> Result<String> {
    let mut bytes = [0; 20];
    getrandom::fill(&mut bytes)?;
    Ok(hexadecimal(&bytes))
}

/// What is stored instead of a secret. A fast hash will do, because secrets are long and random.
pub fn digest(secret: &str) -> String {
    hexadecimal(&Sha256::digest(secret))
}

/// A number that no other process will pick, small enough for JavaScript to hold exactly.
pub(crate) fn unique_number() -> Result<i64> {
    Ok((getrandom::u64()? >> 11).cast_signed())
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
