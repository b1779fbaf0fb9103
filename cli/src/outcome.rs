//! How a subcommand ends.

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
