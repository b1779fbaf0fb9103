//! Saving a runtime, and loading it after the scripts have changed.
//!
//! Only what a script could observe is saved. Timers and the sets of due scripts are not: a loaded script looks at its
//! waits in the next step, which sets them again. So the same state gives the same bytes, however it came about.

#[cfg(feature = "hot-reload")]
#[allow(missing_docs)]
pub(crate) mod audit;
mod blanks;
mod describe;
mod format;
mod frames;
mod functions;
mod handles;
mod load;
#[cfg(feature = "packs")]
mod missing;
mod outlines;
mod plan;
mod pool;
mod read;
#[cfg(feature = "hot-reload")]
mod samples;
mod snapshot;
mod tickets;
mod values;
mod variables;
mod write;

pub use handles::Mapped;
pub use snapshot::Snapshot;
#[cfg(feature = "hot-reload")]
pub(crate) use {format::Saved, write::situation};
#[cfg(feature = "packs")]
pub(crate) use {read::contents, write::save};

/// Of those that a runtime has loaded, and of those that a save names.
pub(crate) const MOST_PACKS: usize = 4096;

use crate::{
    Owner, RestoreError, RestoreReport, Runtime,
    support::{Program, Root},
    tables::Tables,
};

/// What saving asks of the back end. With an interpreter the answers depend on what runs, and `world::linked` gives them.
#[cfg(not(feature = "packs"))]
impl<P: Program> crate::world::World<P> {
    fn tables(&self) -> Tables<'_> {
        Tables { catalog: &self.catalog, layouts: P::layouts() }
    }

    pub(crate) fn rebuilder(&self) -> impl Fn(crate::support::Node) -> P::Machine + use<P> {
        crate::support::Rebuild::rebuild
    }

    fn global_values(&self, twins: &mut crate::support::Twins) -> crate::support::Value {
        crate::support::Data::to_twin(&self.globals, twins)
    }

    fn set_global_values(&mut self, values: &crate::support::Value, twins: &mut crate::support::Twins) {
        self.globals = crate::support::Data::from_twin(values, twins);
    }
}

impl<P: Program> Runtime<P> {
    /// A new runtime with what a snapshot does not hold.
    pub(crate) fn emptied(&self) -> Self {
        let context = crate::Context::sharing(0, self.0.constants.clone(), self.0.states.emptied());
        let mut empty = Self { machines: alloc::vec![Root::VACANT], context };
        empty.set_limits(self.limits());
        #[cfg(feature = "profile")]
        {
            empty.0.profiler = self.0.profiler.for_other_code();
        }
        #[cfg(feature = "packs")]
        empty.0.take_code_from(&self.0);
        empty
    }

    /// Saves the scripts, clocks, inbox, globals, `state` and random generator. It runs no script code, and the same
    /// state always gives the same snapshot.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::seal(write::save(self, self.0.tables()).into_bytes())
    }

    /// A hash of all that a snapshot holds, for finding out whether two peers of a rollback game still agree.
    pub fn checksum(&self) -> u64 {
        write::checksum(self, self.0.tables())
    }

    /// Replaces everything but the limits and the packs with what the snapshot holds. It runs no script code, so the scripts that it
    /// replaces run no defers.
    ///
    /// The scripts may have been edited since. One that is not certain to go on rightly, in today's code or in a kept
    /// release's, is cancelled and named in the report.
    ///
    /// # Errors
    /// If the snapshot is damaged or from a newer format. The runtime is unchanged then.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<RestoreReport, RestoreError> {
        self.restore_mapped(snapshot, Mapped::To)
    }

    /// As [`restore`](Self::restore), for an engine that gives its entities new ids on loading. `map` is asked for every
    /// handle in the snapshot, whether an owner or a value, and gives the handle of the same type that replaces it.
    ///
    /// If several owners get one id, one of them keeps its scripts and `state`. Those of the others are in the report.
    ///
    /// # Errors
    /// As for `restore`.
    pub fn restore_with(
        &mut self,
        snapshot: &Snapshot,
        mut map: impl FnMut(Owner) -> Owner,
    ) -> Result<RestoreReport, RestoreError> {
        self.restore_mapped(snapshot, |handle| Mapped::To(map(handle)))
    }

    /// As [`restore_with`](Self::restore_with), but `map` can also say that a handle's object is gone. That owner is
    /// [retired](crate::Context::retire), and the report has the scripts that this cancels and the owner's `state`.
    ///
    /// # Errors
    /// As for `restore`.
    pub fn restore_mapped(
        &mut self,
        snapshot: &Snapshot,
        mut map: impl FnMut(Owner) -> Mapped,
    ) -> Result<RestoreReport, RestoreError> {
        let (mut saved, tables) = (snapshot.open()?, self.0.tables());
        outlines::complete(&mut saved.schema, tables)?;
        if saved.schema.more.packs.len() > MOST_PACKS {
            return Err(RestoreError::Damaged("it names more packs than a game can have"));
        }
        let is_loaded = |name: &str| tables.catalog.packs.iter().any(|pack| !pack.is_missing && pack.name == name);
        let missing_packs: alloc::vec::Vec<_> =
            saved.schema.more.packs.iter().filter(|name| !is_loaded(name)).cloned().collect();
        let (loaded, report) = match self.0.catalog.packs.last() {
            #[cfg(feature = "packs")]
            last if last.is_some_and(|pack| pack.is_missing) || !missing_packs.is_empty() => {
                self.loaded_with(self.0.code(), self.0.packs(), &saved, &mut map)?
            }
            _ => {
                let mut loaded = self.emptied();
                let report = load::load(&mut loaded, tables, &saved, &mut map)?;
                (loaded, report)
            }
        };
        drop(saved);
        *self = loaded;
        Ok(RestoreReport { missing_packs, ..report })
    }
}
