//! What a function does and in which order, as hashes: enough to tell whether a saved script is certain to go on in
//! an edited version of it. Snapshots hold these types, so a change to one is a new format.

use super::{
    WaitKind,
    encoding::{records, variants},
};
use crate::{
    Text,
    hashing::{hash_name, mix, shorten},
};
use alloc::boxed::Box;

/// Raised whenever unchanged scripts would get other outlines. Those of another version are not compared.
pub const OUTLINE_VERSION: u32 = 1;

records! {
    #[derive(Default)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct Outline {
        /// The hash of all that it means, with its constants, but not the names of its locals. 0 if that is not known.
        pub identity: u64,
        /// In source order, each block before what is in it.
        pub steps: Box<[Step]>,
        /// First the variables of its layout, then the other named locals.
        pub locals: Box<[Local]>,
        pub parameters: u32,
        pub waits: Box<[WaitOutline]>,
        /// Each with its step, and the range of waits at which it is pending. One that closes an `Events` loop has no step.
        pub defers: Box<[(Option<u32>, u32, u32)]>,
    }

    #[derive(Default)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct Step {
        pub kind: StepKind,
        /// The block that it is directly in.
        pub within: Option<u32>,
        /// The hash of the name that it calls, emits, waits for or sets.
        pub target: u32,
        /// That of the rest, with every local alike.
        pub exact: u32,
        /// The same, whatever the wording of its texts outside lists.
        pub form: u32,
        /// If it sets a local: the form of all that the functions do whose results it takes.
        pub source: u32,
        /// How many steps in all the scripts have this target and this exact hash.
        pub total: u32,
        pub reads: Box<[u32]>,
        pub writes: Option<u32>,
        /// The position among the function's callees of the one that it calls or spawns.
        pub callee: Option<u32>,
    }

    #[derive(Default)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct Local {
        pub name: Text,
        pub was: Was,
        /// The hash of its type's name, and that of all the steps that use it.
        pub ty: u32,
        pub usage: u32,
        /// The first wait that keeps it, the first after which it is never read, and the first that no longer keeps it.
        pub waits: (u32, u32, u32),
        pub has_first: bool,
    }

    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct WaitOutline {
        pub step: u32,
        pub kind: WaitKind,
        pub label: Option<Text>,
        /// There is one if its result is read.
        pub question: Option<Question>,
    }

    /// The hashes of a wait's arguments, and of all that computes them.
    #[derive(Default)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct Question {
        pub exact: u32,
        /// Without the wording of its texts, which follow.
        pub unworded: u32,
        pub texts: Box<[u32]>,
        /// The first values of the lists that it reads, where no script assigns those.
        pub firsts: u32,
    }

    /// What `@was` says of a declaration.
    #[derive(Debug, Default)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct Was {
        /// Each is a home and a name. The home of `state` and functions is their file, that of globals [`GLOBALS`], and
        /// that of the rest is empty.
        pub names: Box<[(Text, Text)]>,
        pub is_new: bool,
        /// For a declaration that is known only from a save: the marker that it had there.
        #[cfg_attr(feature = "serde", serde(skip))]
        pub saved_marker: u32,
    }
}

/// No file has this name.
pub const GLOBALS: &str = "/";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum StepKind {
    /// A declaration, a way out of a block, or a call that has no effect.
    #[default]
    Quiet,
    /// Changes a local.
    Assign,
    Effect,
    /// A `print`, which like a wait may be reworded without being the same line.
    Print,
    Wait,
    /// A wait for time.
    Pause,
    /// Of an `if` or `switch`, with the step of its first arm.
    Arm(u32),
    Else(u32),
    Loop,
    Fork,
    Branch,
    Defer,
}

variants!(StepKind { Quiet, Assign, Effect, Print, Wait, Pause, Arm(first), Else(first), Loop, Fork, Branch, Defer });

impl Step {
    /// Whether it matters how often it is done.
    pub fn is_effect(&self) -> bool {
        matches!(self.kind, StepKind::Effect | StepKind::Print | StepKind::Wait | StepKind::Pause)
    }

    /// What [`Step::total`] counts.
    pub fn key(&self) -> u64 {
        u64::from(self.target) << 32 | u64::from(self.exact)
    }
}

impl Outline {
    /// Whether every index in it is in range, given how many callees it has.
    pub fn is_sound(&self, callees: usize) -> bool {
        let (is_local, is_step) =
            (|local: &u32| (*local as usize) < self.locals.len(), |step: u32| (step as usize) < self.steps.len());
        let fits = |(index, step): (u32, &Step)| {
            step.within.is_none_or(|block| block < index)
                && step.reads.iter().chain(&step.writes).all(is_local)
                && step.callee.is_none_or(|callee| (callee as usize) < callees)
        };
        (0..).zip(&self.steps).all(fits)
            && self.parameters as usize <= self.locals.len()
            && self
                .waits
                .iter()
                .map(|wait| wait.step)
                .chain(self.defers.iter().filter_map(|defer| defer.0))
                .all(is_step)
    }

    /// The blocks that a step is in, innermost first.
    pub fn around(&self, step: u32) -> impl Iterator<Item = u32> {
        core::iter::successors(self.steps[step as usize].within, |&block| self.steps[block as usize].within)
    }
}

impl Local {
    pub fn is_kept_at(&self, wait: u32) -> bool {
        (self.waits.0..self.waits.2).contains(&wait)
    }
}

impl Was {
    pub fn named(names: Box<[(Text, Text)]>, is_new: bool) -> Self {
        Self { names, is_new, saved_marker: 0 }
    }

    /// Saves hold this beside the name. It tells that they were made after the `@was` was written.
    pub fn marker(&self) -> u32 {
        let hash = |all, (home, name): &(Text, Text)| mix(mix(all, hash_name(home).into()), hash_name(name).into());
        match &self.names[..] {
            [] => self.saved_marker.max(self.is_new.into()),
            names => shorten(names.iter().fold(0, hash)).max(2),
        }
    }
}
