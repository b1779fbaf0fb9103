//! The corpus in `conformance/`, whose README says how it is read. The build script writes the tests.

pub mod formats;
mod inline;
mod marks;
mod play;
#[macro_use]
mod stage;

use std::path::{Path, PathBuf};

fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance")
}

/// The module and the test of one case, given the item that brings in its generated code.
macro_rules! case {
    ($group:literal, $name:ident, $scripts:item) => {
        mod $name {
            $scripts
        }

        host_the_stage!($name);

        #[test]
        fn $name() {
            crate::conformance::play::check($name::main::main(), $group, stringify!($name));
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/conformance/tests.rs"));
