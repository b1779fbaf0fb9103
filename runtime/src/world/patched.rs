//! What loading under edited scripts has left to remember.

use crate::{TaskId, scheduler::roster::Roster};
use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};
use waitscript_core::Value;

/// Each is by script.
#[derive(Clone, Default)]
pub struct Patched {
    /// The marks of the variables that have no value. One stays for the script's life, since nothing notices when its
    /// variable gets one.
    pub blanks: BTreeMap<TaskId, BTreeSet<u64>>,
    /// The kept release whose code it runs.
    pub releases: BTreeMap<TaskId, u32>,
    /// What is left of one that was cancelled by a load, outermost call first.
    pub cleanups: BTreeMap<TaskId, Vec<Cleanup>>,
}

/// A call that only has defers to run.
#[derive(Clone)]
pub struct Cleanup {
    pub function: u32,
    pub fields: Vec<Value>,
    /// Those that have values.
    pub variables: Vec<u32>,
}

impl Patched {
    /// Forgets the scripts that have ended once they must be the greater part, so that ending one costs nothing.
    #[inline]
    pub fn sweep(&mut self, roster: &Roster) {
        if self.blanks.len() + self.releases.len() > roster.count * 4 {
            self.blanks.retain(|&script, _| roster.find(script).is_some());
            self.releases.retain(|&script, _| roster.find(script).is_some());
        }
    }
}
