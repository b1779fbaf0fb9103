//! Numbers that look random and are the same for every peer and run.

/// SplitMix64's output function.
pub fn scramble(value: u64) -> u64 {
    let mut bits = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// A number below `bound` that depends only on `seed`.
pub fn below(bound: usize, seed: usize) -> usize {
    (scramble(seed as u64) % bound as u64) as usize
}

/// Every number below `count`, once.
pub fn shuffled(count: usize) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_by_key(|&index| scramble(index as u64));
    order
}
