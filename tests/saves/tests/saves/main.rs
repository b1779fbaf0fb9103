//! One test binary, so that the runtime is linked once.

/// Declares the module of a program that the build script compiled, with the stage as its host.
macro_rules! program {
    ($name:ident) => {
        pub mod $name {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));
        }

        host_the_stage!($name);
    };
}

#[macro_use]
#[path = "../../../tests/suite/conformance"]
mod conformance {
    pub mod formats;
    #[macro_use]
    #[allow(dead_code, reason = "the corpus uses the rest")]
    pub mod stage;
}

mod damage;
mod fixtures;
mod game_saves;
mod mapping;
mod patches;
mod playing;
mod rollback;
mod samples;
mod scenarios;
mod settings;
mod snapshots;
