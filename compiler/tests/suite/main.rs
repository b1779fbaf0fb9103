//! Tests of the compiler that need no rustc. Those that build its output are in the workspace's `tests` folder.

mod files;
mod first_values;
mod growth;
mod limits;
mod mutations;
mod reuse;
mod snapshots;
mod spellings;
mod support;
