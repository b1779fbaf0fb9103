//! Where prints, faults and reloads go.

use log::{Level, LevelFilter};
use std::{
    fmt::Display,
    io::{self, Write},
};

/// An app without `LogPlugin` has no logger, and a fault must not go unseen there.
pub(crate) fn log(level: Level, message: impl Display) {
    if log::max_level() == LevelFilter::Off {
        _ = writeln!(io::stderr(), "{level} waitscript: {message}");
    } else {
        log::log!(target: "waitscript", level, "{message}");
    }
}
