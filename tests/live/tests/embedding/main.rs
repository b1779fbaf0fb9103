//! What an engine uses: its own types, calls from host functions, params and the profiler. Each test runs on both back ends.

mod binding;
mod calling;
mod params;
mod profiling;

use std::time::Duration;
use waitscript::{Program, Runtime};

const FRAME: Duration = Duration::from_millis(20);

/// Compiled, and interpreted.
fn runtimes<P: Program>(file: &str) -> [Runtime<P>; 2] {
    let mut all = [Runtime::new(), Runtime::new()];
    all[1].reload(format!("tests/embedding/{file}.wait")).unwrap();
    all
}
