//! Variations written without sight of the implementation. Only compute has been used for tuning.

pub(super) mod compute;
pub(super) mod cutscene;
pub(super) mod drops;
pub(super) mod patrol;
pub(super) mod sleepers;
pub(super) mod zoo;
