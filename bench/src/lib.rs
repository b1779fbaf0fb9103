//! Waitscript beside its peers: the workloads, how they are measured, and the verdicts.

pub mod cargo;
pub mod case;
pub mod other_builds;
pub mod peers;
pub mod report;
pub mod results;
pub mod workloads;

mod chart;
mod games;
mod random;
mod world;

mod scripts {
    waitscript::include_scripts!("scripts");
}
