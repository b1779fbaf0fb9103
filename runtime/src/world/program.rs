//! The traits that generated code implements. Their hidden members change without notice.

use crate::{
    Context, Data,
    node::Inspect,
    scheduler::{lookahead::Fetch, run_queue::QueueEntry},
    state::MakeState,
    stop::Step,
    tables::Catalog,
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
    #[doc(hidden)]
    type Rows: crate::state::Rows + Default;
    /// Any host, as cold code takes it.
    #[doc(hidden)]
    type Host<'a>: crate::Host + ?Sized;
    #[cfg(feature = "packs")]
    #[doc(hidden)]
    const BRIDGE: super::Bridge<Self>;

    #[doc(hidden)]
    fn catalog() -> &'static alloc::sync::Arc<Catalog>;
    #[doc(hidden)]
    fn make_state(file: u32) -> Option<MakeState>;
    #[doc(hidden)]
    fn constants() -> Self::Constants;
    #[doc(hidden)]
    fn scope_index(scope: Self::Scope) -> u8;
    /// These two are by function.
    #[cfg(feature = "save")]
    #[doc(hidden)]
    fn layouts() -> &'static [crate::tables::Layout];
    #[cfg(feature = "save")]
    #[doc(hidden)]
    fn rebuilders() -> &'static [&'static dyn super::Rebuilder<Self>];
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

/// A type generated from an `event` declaration. Only generated code may implement it.
pub trait Event: AsEvent<<Self as Event>::Program> + Data {
    /// The [`Program`] that declares it.
    type Program;
    #[doc(hidden)]
    const INDEX: u32;
}

/// An [`Event`] of the program `P`, or a type that is bound to one. Only generated code may implement it.
pub trait AsEvent<P> {
    #[doc(hidden)]
    type Own: Event;
    #[doc(hidden)]
    fn into_event(self) -> Self::Own;
}

/// What a `wait function` of the program `P` can give: any [`Data`], or a type that has bound ones in it. `How` is always
/// inferred. Only generated code may implement it.
pub trait AsResult<P, How> {
    #[doc(hidden)]
    fn into_result(self) -> waitscript_core::Value;
}

impl<P, T: Data> AsResult<P, ()> for T {
    #[inline]
    fn into_result(self) -> waitscript_core::Value {
        self.to_value()
    }
}

#[cfg(feature = "save")]
pub use crate::node::Rebuild as Saved;
#[cfg(not(feature = "save"))]
pub use Sized as Saved;

/// The machine of any script of a program.
pub trait Root: Fetch + Inspect + Saved + Clone + Send + Sync + 'static {
    /// What a slot holds when it has no script, or one that is dropped without its defers.
    const VACANT: Self;

    /// What it takes on the heap, apart from its values and callees.
    fn boxed_bytes(&self) -> u64;
}
