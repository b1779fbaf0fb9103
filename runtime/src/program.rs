//! The traits that generated code implements. Their hidden members change without notice.

use crate::{
    Context, Data,
    support::{Catalog, MakeState, QueueEntry, Root, Step},
};

/// One compiled folder of scripts: the generated type `Program`.
///
/// Use it as a bound, in code that serves any scripts. Only generated code may implement it.
pub trait Program: Sized + 'static {
    /// The generated struct of the scripts' `global` variables.
    type Globals: Data + Clone + Send + Sync;
    /// The generated enum of the scripts' scopes.
    type Scope: Copy;

    #[doc(hidden)]
    type Machine: Root;
    #[doc(hidden)]
    type Constants: Send + Sync;
    /// Any host, as cold code takes it.
    #[doc(hidden)]
    type Host<'a>: crate::Host + ?Sized;
    #[cfg(feature = "hot-reload")]
    #[doc(hidden)]
    const BRIDGE: crate::dev::hidden::Bridge<Self>;

    #[doc(hidden)]
    fn catalog() -> &'static Catalog;
    #[doc(hidden)]
    fn make_state(file: u32) -> Option<MakeState>;
    #[doc(hidden)]
    fn constants() -> Self::Constants;
    #[doc(hidden)]
    fn scope_index(scope: Self::Scope) -> u8;
    /// These two are by function.
    #[cfg(feature = "save")]
    #[doc(hidden)]
    fn layouts() -> &'static [crate::support::Layout];
    #[cfg(feature = "save")]
    #[doc(hidden)]
    fn rebuilders() -> &'static [&'static dyn crate::support::Rebuilder<Self>];
}

/// A program that can run on the host `H`, because `H` implements the traits of all its scopes.
///
/// Use it as a bound, in code that steps any scripts. Only generated code may implement it.
#[diagnostic::on_unimplemented(message = "`{H}` does not implement the trait of every scope of these scripts")]
pub trait Run<H>: Program {
    /// Gives a machine of any kind its turn. A result that someone wants is left in the turn.
    #[doc(hidden)]
    fn resume(machine: &mut Self::Machine, cx: &mut Context<Self>, host: &mut H) -> Step<()>;
    /// As `Resume::run_alike`, for the kind of the next script. Gives `None` at once if that is not hot.
    #[doc(hidden)]
    fn run_alike(
        entries: &mut [QueueEntry],
        machines: &mut [Self::Machine],
        cx: &mut Context<Self>,
        host: &mut H,
    ) -> Option<Step<()>>;
    #[doc(hidden)]
    fn unwind(machine: &mut Self::Machine, cx: &mut Context<Self>, host: &mut H);
}

/// A type generated from a `handle` declaration. Only generated code may implement it.
pub trait Handle: Copy + 'static {
    /// The [`Program`] that declares it.
    type Program;
    #[doc(hidden)]
    const KIND: u8;
    #[doc(hidden)]
    const NAME: &'static str;

    /// The handle with this id.
    fn from_handle_id(id: u64) -> Self;
    /// The id that the game gave it.
    fn handle_id(self) -> u64;
}

/// A type generated from an `event` declaration. Only generated code may implement it.
pub trait Event: Data {
    /// The [`Program`] that declares it.
    type Program;
    #[doc(hidden)]
    const INDEX: u32;
}
