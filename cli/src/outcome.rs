//! How a subcommand ends, and the exit status for it.

use crate::output;
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Failure>;

pub enum Failure {
    /// The scripts have errors or faulted, which has been shown.
    Scripts,
    /// The arguments ask for what cannot be done.
    Usage(String),
    /// The system refused something.
    System(String),
    /// Nobody reads the output any more, so there is no reason to go on.
    ClosedPipe,
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Scripts => return ExitCode::FAILURE,
            Self::System(message) => (message, 1),
            Self::Usage(message) => (message, 2),
        };
        output::error(message);
        ExitCode::from(status)
    }
}
