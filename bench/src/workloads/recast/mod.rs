//! A second set of variations with other control flow, written without sight of the implementation and since tuned on.

pub(super) mod compute;
pub(super) mod cutscene;
pub(super) mod drops;
pub(super) mod patrol;
pub(super) mod sleepers;
pub(super) mod zoo;
