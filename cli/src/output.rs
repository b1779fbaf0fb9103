//! Results go to stdout as they are, and everything else to stderr, in colour where that is wanted.

use crate::outcome::{Failure, Outcome};
use clap::builder::styling::AnsiColor;
use std::{
    fmt::Display,
    io::{self, Write},
};

pub fn written(result: io::Result<()>) -> Outcome {
    result.map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::System(format!("could not write the output: {error}")),
    })
}

pub fn print(text: &str) -> Outcome {
    written(io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()))
}

/// Writes a line to stderr. Its colours are left out unless that is a terminal and `NO_COLOR` is not set.
pub fn tell(line: impl Display) -> Outcome {
    written(anstream::stderr().write_all(format!("{line}\n").as_bytes()))
}

/// If this cannot be written there is nowhere to say so, and the exit status still tells.
pub fn error(message: impl Display) {
    let red = AnsiColor::BrightRed.on_default().bold();
    drop(tell(format_args!("{red}error{red:#}: {message}")));
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
