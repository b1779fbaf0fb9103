use crate::{Fault, Owner, TicketId};
use alloc::{boxed::Box, string::ToString};
use core::fmt::Display;

/// What the runtime tells and asks the game. Every method has a default, and `()` is a host.
// Generated code calls it through `dyn`, so a new method cannot be generic.
#[allow(unused_variables)]
pub trait Host {
    /// A script printed `text`. By default it goes to stdout.
    fn on_print(&mut self, text: &str) {
        // A closed pipe must not take the game down, as `println!` would.
        #[cfg(feature = "std")]
        let _ = std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{text}\n"));
    }

    /// A script faulted; its defers run next. By default the fault goes to stderr.
    fn on_fault(&mut self, fault: &Fault) {
        #[cfg(feature = "std")]
        let _ = std::io::Write::write_all(&mut std::io::stderr(), alloc::format!("{fault}\n").as_bytes());
    }

    /// No script waits for this unfinished ticket any more: close the dialog, stop the walk.
    fn on_ticket_abandoned(&mut self, ticket: TicketId) {}

    /// The script that waits for this ticket was covered or uncovered: halt the walk, or go on with it.
    fn on_ticket_covered(&mut self, ticket: TicketId, covered: bool) {}

    /// The script that waits for this ticket is skipping: put the walker at its goal, and finish the ticket. It is said
    /// in each step until that is done.
    fn on_ticket_skipped(&mut self, ticket: TicketId) {}

    /// A watched edit was reloaded or refused. By default that goes to stderr. Needs the feature `hot-reload`.
    #[cfg(feature = "hot-reload")]
    fn on_reload(&mut self, outcome: Result<crate::ReloadReport, crate::ReloadError>) {
        let text = outcome.map_or_else(|error| error.to_string(), |report| report.to_string());
        let _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{text}\n"));
    }

    /// Asked before a transient script's first turn. If its owner is gone, the script is cancelled instead.
    fn owner_exists(&self, owner: Owner) -> bool {
        true
    }
}

impl Host for () {}

/// What a host function returns.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why a host function failed. It faults the calling script.
///
/// `?` makes one from anything that is [`Display`], which is why it cannot be `Display` itself.
#[derive(Debug)]
pub struct Error(Box<str>);

impl Error {
    /// An error with this message.
    #[cold]
    pub fn msg(message: impl Display) -> Self {
        Self(message.to_string().into())
    }

    /// The message that the fault will carry.
    pub fn message(&self) -> &str {
        &self.0
    }
}

impl<E: Display> From<E> for Error {
    fn from(cause: E) -> Self {
        Self::msg(cause)
    }
}
