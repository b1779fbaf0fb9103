//! What is measured. Each file has one workload for all peers, with its targets.

pub mod churn;
pub mod cutscene;
pub mod patrol;
pub mod sleepers;

mod compute;
mod drops;
mod events;
mod rollback;
mod scaling;
mod spikes;
mod zoo;

use clap::ValueEnum;

use crate::case::Case;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Workload {
    /// 10,000 scripts that move and yield
    Patrol,
    /// 100,000 short scripts that wait 0.1 s ten times
    Drops,
    /// A million scripts that wait an hour, beside 100 patrols
    Sleepers,
    /// 10,000 scripts three calls deep in a WaitUntil
    Cutscene,
    /// 10,000 scripts of 256 kinds and sizes
    Zoo,
    /// 100 hits a step among 1,000 and 100,000 listeners
    Events,
    /// Collatz steps, with no waits
    Compute,
    /// Copying a runtime with 10,000 patrols
    Rollback,
    /// Waitscript alone: a step, retire, once and cancel, among few scripts and many
    Scaling,
    /// Waitscript alone: the worst step as sleepers arrive, sleep and are cancelled
    Spikes,
    /// Bytes per sleeper, allocations in steady state, and memory under churn
    Heap,
}

impl Workload {
    pub fn cases(self) -> Vec<Case> {
        match self {
            Self::Patrol => vec![patrol::case()],
            Self::Drops => vec![drops::case()],
            Self::Sleepers => vec![sleepers::case()],
            Self::Cutscene => vec![cutscene::case()],
            Self::Zoo => vec![zoo::case()],
            Self::Events => events::cases(),
            Self::Compute => vec![compute::case()],
            Self::Rollback => rollback::cases(),
            Self::Scaling => scaling::cases(),
            Self::Spikes => spikes::cases(),
            // Counted by the `count-heap` program, not timed.
            Self::Heap => Vec::new(),
        }
    }
}
