//! Variations that were written without sight of the implementation.

pub(super) mod compute;
pub(super) mod cutscene;
pub(super) mod drops;
pub(super) mod patrol;
pub(super) mod sleepers;
pub(super) mod zoo;
