//! The runtime of Waitscript: it steps compiled scripts once a frame.
//!
//! Scripts become Rust at build time, through `waitscript_compiler::build` and [`include_scripts!`], or through
//! `script!`. The generated module has a trait for each scope that the game implements, a function for each script
//! that gives a [`Start`], and aliases such as `Runtime` for the generic types here. Code that serves any
//! scripts, such as an engine plugin, is generic over [`Program`] and [`Run`].
//!
//! | feature | adds |
//! |---|---|
//! | `std` (default) | printing to stdout and stderr by default; without it the crate is `no_std` with `alloc` |
//! | `macros` (default) | `script!` |
//! | `save` | snapshots, and serde for values, handles, tickets and task ids |
//! | `packs` | `Runtime::load_pack`, for mods and downloads, with the compiler and an interpreter |
//! | `hot-reload` | `packs`, and `Runtime::watch`, `reload`, `debug` and `test_scripts`: for development only |
//! | `always-compile` | state machines even in a development build with `hot-reload`, which otherwise only interprets |
//! | `fluent` | `Catalogue`, which translates lines |
//! | `profile` | `Context::start_profile` and `caller`, and `tracing` spans |
//! | `stand-in` | a generated `StandIn` host, for tests |
//! | `mint` | conversions between vectors and `mint`'s |
#![no_std]
#![warn(missing_docs)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

/// Implements `Clone` with a `clone_from` that reuses each field's memory, which a derive does not.
macro_rules! clone_by_field {
    ($name:ident $(<$program:ident>)? { $($(#[$only:meta])? $field:ident),+ $(,)? }) => {
        impl$(<$program: crate::Program>)? Clone for $name$(<$program>)? {
            fn clone(&self) -> Self {
                Self { $($(#[$only])? $field: Clone::clone(&self.$field)),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $($(#[$only])? Clone::clone_from(&mut self.$field, &source.$field);)+
            }
        }
    };
}

// Each imports only from those above it.
mod limits;

#[allow(missing_docs)]
mod tables;

mod ids;

mod fault;

#[cfg(feature = "save")]
mod report;

mod host;

#[allow(missing_docs)]
mod stop;

#[allow(missing_docs)]
mod scheduler;

#[allow(missing_docs)]
mod node;

#[allow(missing_docs)]
mod state;

mod listing;

#[cfg(feature = "profile")]
mod profile;

#[cfg(feature = "packs")]
#[allow(missing_docs)]
mod interpreted;

mod world;

#[allow(missing_docs)]
mod support;

mod files;

mod setting;

mod runtime;

#[cfg(feature = "save")]
mod save;

#[cfg(feature = "packs")]
#[allow(missing_docs)]
mod vm;

#[cfg(feature = "packs")]
mod packs;

#[cfg(feature = "hot-reload")]
#[allow(missing_docs)]
mod dev;

mod step;

#[cfg(feature = "hot-reload")]
#[allow(missing_docs)]
mod testing;

#[cfg(feature = "fluent")]
mod catalogue;

#[cfg(feature = "fluent")]
pub use catalogue::{Catalogue, CatalogueError};
pub use fault::{Fault, Place};
pub use host::{Error, Host, Result};
pub use ids::{AsOwner, Handle, Owner, Ticket, TicketId};
pub use limits::Limits;
pub use listing::{ScriptInfo, Until, WaitInfo};
#[cfg(feature = "profile")]
pub use profile::{Cost, Profile};
#[cfg(feature = "save")]
pub use report::{Cause, DroppedScript, KeptScript, LostValue, Reason, RestoreError, RestoreReport};
#[cfg(feature = "hot-reload")]
pub use report::{ReloadError, ReloadReport};
pub use runtime::Runtime;
#[cfg(feature = "save")]
pub use save::{Mapped, Snapshot};
pub use setting::{Overrides, Param, Setting, SettingError};
#[cfg(feature = "hot-reload")]
pub use testing::test_scripts;
pub use waitscript_core::{Data, Line, LineArgument, List, Map, Rng, TaskId, Text, Vec2, Vec3};
#[cfg(feature = "macros")]
pub use waitscript_macros::script;
pub use world::{AsEvent, AsResult, Call, Context, Event, Program, Run, Start};
#[cfg(feature = "packs")]
pub use {
    packs::Pack,
    report::{PackError, PackReport},
};

/// What generated code needs. It changes without notice, which is why compiler and runtime must be one version.
#[doc(hidden)]
pub mod __private {
    pub use crate::support::*;
    #[cfg(feature = "hot-reload")]
    pub use crate::{
        dev::hidden::*,
        save::audit::*,
        testing::{TestOptions, TestRun},
    };
    #[cfg(feature = "packs")]
    pub use crate::{
        interpreted::{Code, Live},
        vm::{bridge::*, handlers::*},
        world::linked::{Bridge, GlobalAccess},
    };
}

/// Includes the code that `waitscript_compiler::build` generated for a folder. Give it the same path.
#[macro_export]
macro_rules! include_scripts {
    ($path:tt) => {
        ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR", "`include_scripts!` needs a build.rs that calls `waitscript_compiler::build`"),
            "/waitscript/index.rs"
        ));
        __waitscript_folder!($path);
    };
}

type HashMap<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

#[inline]
fn hash_of(key: impl core::hash::Hash) -> u64 {
    core::hash::BuildHasher::hash_one(&foldhash::fast::FixedState::default(), key)
}
