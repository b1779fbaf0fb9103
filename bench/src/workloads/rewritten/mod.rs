//! Variations with other control flow, as well as other counts and delays.

pub(super) mod compute;
pub(super) mod cutscene;
pub(super) mod drops;
pub(super) mod patrol;
pub(super) mod sleepers;
pub(super) mod zoo;
