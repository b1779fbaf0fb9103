//! Replaces the scripts of a running game.

use crate::{Context, Fault, Host, Runtime, generated::Program};
use alloc::{collections::BTreeSet, vec::Vec};

/// What a runtime remembers across reloads.
#[derive(Clone, Default)]
pub(crate) struct Reloading {
    /// The compiled functions that the host has started, or called.
    pub used: BTreeSet<(u32, bool)>,
    /// The files that reloads have added, in the order they came.
    pub added_files: Vec<&'static str>,
    pub failed_starts: Vec<Fault>,
}

impl Reloading {
    pub fn note_use(&mut self, function: u32, is_call: bool) {
        self.used.insert((function, is_call));
    }
}

impl<P: Program> Context<P> {
    /// Whether the scripts have been reloaded, and so run on the interpreter.
    pub fn is_reloaded(&self) -> bool {
        self.0.live.is_some()
    }
}

impl<P: Program> Runtime<P> {
    pub(crate) fn before_step(&mut self, host: &mut impl Host) {
        core::mem::take(&mut self.0.reloading.failed_starts).iter().for_each(|fault| host.on_fault(fault));
    }
}
