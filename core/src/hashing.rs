//! Hashes that saves hold, so the way they are made must never change.

pub const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

/// FNV-1a.
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

pub fn combine(first: u64, second: u64) -> u64 {
    first.wrapping_mul(BASE).wrapping_add(second)
}

/// As [`combine`], for hashes of hashes: sums of those would cancel each other.
pub fn mix(first: u64, second: u64) -> u64 {
    let mixed = (first.rotate_left(23) ^ second).wrapping_add(1).wrapping_mul(BASE);
    mixed ^ mixed >> 29
}

/// Halves a hash, for the many that are only compared within a few functions.
pub fn shorten(hash: u64) -> u32 {
    (hash ^ hash >> 32) as u32
}

pub fn hash_name(name: &str) -> u32 {
    shorten(hash_bytes(name.as_bytes()))
}
