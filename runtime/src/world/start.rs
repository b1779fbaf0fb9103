use super::Program;
use crate::{scheduler::OwnerKey, tables::Modes};
use core::fmt;
use waitscript_core::Value;

/// A script function with its arguments, ready for `Context::start`.
///
/// A handler starts in the modes of its declaration. Naming one of `once` and `restart`, or of `push` and `interrupt`,
/// replaces the other.
#[must_use = "a script does nothing until it is passed to `start`"]
pub struct Start<P: Program> {
    pub(crate) function: u32,
    pub(crate) machine: P::Machine,
    pub(crate) owner: OwnerKey,
    pub(crate) modes: Modes,
}

clone_by_field!(Start<P> { function, machine, owner, modes });

/// A script function that never waits, with its arguments, ready for `Context::call` or `Context::start`.
#[must_use = "a script does nothing until it is passed to `call` or `start`"]
pub struct Call<P: Program, R> {
    pub(crate) start: Start<P>,
    pub(crate) read: fn(&Value) -> crate::Result<R>,
}

impl<P: Program, R> Clone for Call<P, R> {
    fn clone(&self) -> Self {
        Self { start: self.start.clone(), read: self.read }
    }
}

impl<P: Program, R> From<Call<P, R>> for Start<P> {
    fn from(call: Call<P, R>) -> Self {
        call.start
    }
}

macro_rules! mode_methods {
    ($($(#[$doc:meta])* $name:ident => $mode:ident,)+) => {
        impl<P: Program> Start<P> {$(
            $(#[$doc])*
            pub fn $name(self) -> Self {
                Self { modes: self.modes.with(Modes::$mode), ..self }
            }
        )+}

        impl<P: Program, R> Call<P, R> {$(
            $(#[$doc])*
            pub fn $name(self) -> Start<P> {
                self.start.$name()
            }
        )+}
    };
}

mode_methods! {
    /// The script survives the retiring of its owner and the end of the scene.
    persistent => PERSISTENT,
    /// If a live script was started with this function for this owner, gives the oldest such task and starts nothing.
    once => ONCE,
    /// First cancels every live script that was started with this function for this owner.
    restart => RESTART,
    /// From its first turn until it ends, the script covers the pushed scripts that began before it.
    push => PUSH,
    /// From its first turn until it ends, the script covers its owner's scripts that were started before it.
    interrupt => INTERRUPT,
}

impl<P: Program> fmt::Debug for Start<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = (P::catalog(), self.function);
        #[cfg(feature = "packs")]
        let found = (P::BRIDGE.as_live)(&self.machine).map_or(found, |it| (&it.code().catalog, it.root().function));
        f.debug_struct("Start").field("function", &found.0.function(found.1).name).finish_non_exhaustive()
    }
}

impl<P: Program, R> fmt::Debug for Call<P, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Call").field(&self.start).finish()
    }
}
