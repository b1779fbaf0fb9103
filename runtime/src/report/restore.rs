//! What a load could not carry over, and why one fails.

use super::Reason;
use crate::{Owner, Place, TaskId};
use alloc::{string::String, vec::Vec};
use core::fmt;

/// The format that snapshots are written in.
pub const FORMAT: u32 = 2;

/// Why a snapshot could not be restored at all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// A newer release wrote it, in this format.
    NewerFormat(u32),
    /// It was cut short or changed, as this says.
    Damaged(&'static str),
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewerFormat(format) => {
                write!(f, "the script snapshot is in format {format}, which is newer than this game's format {FORMAT}")
            }
            Self::Damaged(how) => write!(f, "the script snapshot is damaged: {how}"),
        }
    }
}

impl core::error::Error for RestoreError {}

/// What a restore could not carry over. `Display` lists it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RestoreReport {
    /// The scripts that were cancelled, in start order. The game may start them again. Those whose owner is
    /// [gone](crate::Mapped::Gone) are here too.
    pub dropped: Vec<DroppedScript>,
    /// The clocks whose scopes are gone, the globals and `state` that have their first values again, and the events that will not arrive.
    pub lost: Vec<LostValue>,
    /// The scripts that go on in the code of a kept release, in start order. They are no loss.
    pub kept: Vec<KeptScript>,
    /// The packs that the save had and that are not loaded. With the feature `packs`, their globals and `state` wait for them.
    pub missing_packs: Vec<String>,
}

/// A script that goes on in old code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeptScript {
    /// Its id.
    pub task: TaskId,
    /// The name that its file had, such as `entity/vein`.
    pub script: String,
    /// The function that it was started with.
    pub function: String,
    /// Its owner, if it has one.
    pub owner: Option<Owner>,
    /// The name of the release.
    pub release: String,
    /// Why it cannot go on in today's code.
    pub reason: Reason,
}

/// A script that could not be carried over.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DroppedScript {
    /// Its id, which now counts as cancelled.
    pub task: TaskId,
    /// The name that its file had, such as `entity/vein`.
    pub script: String,
    /// The function that it was started with.
    pub function: String,
    /// Its owner, if it had one whose handle type still exists.
    pub owner: Option<Owner>,
    /// Where it waited in the old scripts. There is none before its first turn.
    pub place: Option<Place>,
    /// Why it was dropped.
    pub reason: Reason,
    /// The defers that it had reached and that cannot run, such as ``defer 2 of `Open` ``. The others run in the next step.
    pub lost_defers: Vec<String>,
}

/// A value outside any script that could not be carried over.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LostValue {
    /// What it was, such as ``global `gold` ``.
    pub what: String,
    /// The owner, for `state` that had one.
    pub owner: Option<Owner>,
    /// Why it was lost.
    pub reason: Reason,
}

impl RestoreReport {
    /// Whether everything was carried over.
    pub fn is_clean(&self) -> bool {
        self.dropped.is_empty() && self.lost.is_empty()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.is_clean() && self.kept.is_empty() && self.missing_packs.is_empty()
    }
}

fn write_owner(f: &mut fmt::Formatter<'_>, owner: Option<Owner>) -> fmt::Result {
    owner.map_or(Ok(()), |owner| write!(f, " for {owner}"))
}

impl fmt::Display for DroppedScript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "dropped `{}` of `{}`", self.function, self.script)?;
        write_owner(f, self.owner)?;
        self.place.as_ref().map_or(Ok(()), |place| write!(f, ", waiting in {place}"))?;
        write!(f, ": {}", self.reason)?;
        if self.place.is_some() && self.reason.cause().is_mended_by_a_label() {
            f.write_str("; a wait with the same `@label` in both versions survives such an edit")?;
        }
        self.lost_defers.iter().try_for_each(|defer| write!(f, "; {defer} cannot run"))
    }
}

impl fmt::Display for KeptScript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "kept `{}` of `{}`", self.function, self.script)?;
        write_owner(f, self.owner)?;
        write!(f, " on its old code ({}): {}", self.release, self.reason)
    }
}

impl fmt::Display for LostValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "lost {}", self.what)?;
        write_owner(f, self.owner)?;
        write!(f, ": {}", self.reason)
    }
}

impl fmt::Display for RestoreReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("everything was carried over");
        }
        let dropped = self.dropped.iter().map(|script| script as &dyn fmt::Display);
        let lines = dropped.chain(self.lost.iter().map(|value| value as &dyn fmt::Display));
        let lines = lines.chain(self.kept.iter().map(|script| script as &dyn fmt::Display));
        let missing: Vec<_> =
            self.missing_packs.iter().map(|name| alloc::format!("the pack `{name}` is missing")).collect();
        let lines = missing.iter().map(|line| line as &dyn fmt::Display).chain(lines);
        lines.enumerate().try_for_each(|(index, line)| write!(f, "{}{line}", if index == 0 { "" } else { "\n" }))
    }
}
