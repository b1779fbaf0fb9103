//! Variations that were written without sight of the runtime or the compiler. They show overfitting
//! only while nothing is tuned on them.

pub(super) mod compute;
pub(super) mod cutscene;
pub(super) mod drops;
pub(super) mod patrol;
pub(super) mod sleepers;
pub(super) mod zoo;
