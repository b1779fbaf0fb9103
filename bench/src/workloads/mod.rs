//! What is measured. Each file has one workload for all peers, with its targets.

pub mod churn;
pub mod cutscene;
pub mod events;
pub mod patrol;
pub mod sleepers;

mod binding;
mod compute;
mod data;
mod drops;
#[cfg(feature = "profile")]
mod profiling;
mod rollback;
mod scaling;
mod spikes;
mod variables;
mod zoo;

use clap::ValueEnum;

use crate::case::Case;
use crate::games;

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
    /// 10,000 units that think in one branch of a race and take hits in the other
    Battle,
    /// 1,000 turrets whose bullets are scripts
    BulletHell,
    /// 10,000 people who follow schedules and are greeted
    Town,
    /// 2,000 quests that listen to a stream of events
    Quests,
    /// Waitscript alone: `state` beside a global
    Variables,
    /// Waitscript alone: bound types beside conversions by hand
    Binding,
    /// Waitscript alone: what the profiler costs
    #[cfg(feature = "profile")]
    Profiling,
    /// Collatz steps, with no waits
    Compute,
    /// Maps, sorting and building text
    Data,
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
            Self::Battle => vec![games::battle::GENRE.case()],
            Self::BulletHell => vec![games::bullet_hell::GENRE.case()],
            Self::Town => vec![games::town::GENRE.case()],
            Self::Quests => vec![games::quests::GENRE.case()],
            Self::Variables => variables::cases(),
            Self::Binding => binding::cases(),
            #[cfg(feature = "profile")]
            Self::Profiling => profiling::cases(),
            Self::Compute => vec![compute::case()],
            Self::Data => data::cases(),
            Self::Rollback => rollback::cases(),
            Self::Scaling => scaling::cases(),
            Self::Spikes => spikes::cases(),
            // Counted by the `count-heap` program, not timed.
            Self::Heap => Vec::new(),
        }
    }
}
