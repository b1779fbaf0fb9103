//! The ways to run scripts, behind one interface.

pub(crate) mod calendar;
pub(crate) mod executor;
pub(crate) mod hand;
pub(crate) mod lua;
pub(crate) mod racing;
pub(crate) mod scripted;

use std::fmt;
use std::ops::Range;

use clap::{Args, ValueEnum};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Peer {
    /// `.wait` files through `build.rs` and the public API
    Waitscript,
    /// The limit: machines in a bare `Vec`, with no ids, cancelling or order
    Hand,
    /// Boxed futures on a minimal frame executor
    Async,
    /// Coroutines through mlua, with the scheduler in Lua
    Luajit,
    /// The same scripts as Waitscript's, after a hot reload
    Interpreter,
    /// The same scripts, compiled, beside a pack whose script runs in every step
    BesidePack,
    /// The same coroutines as LuaJIT's
    Lua54,
    /// Likewise, on its interpreter
    Luau,
}

/// Which version of a workload a peer runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Waitscript,
    Hand,
    Async,
    Lua,
}

impl Peer {
    pub fn kind(self) -> Kind {
        match self {
            Self::Waitscript | Self::Interpreter | Self::BesidePack => Kind::Waitscript,
            Self::Hand => Kind::Hand,
            Self::Async => Kind::Async,
            Self::Luajit | Self::Lua54 | Self::Luau => Kind::Lua,
        }
    }

    /// Those of the build that it runs in, if that is not the usual one.
    pub fn features(self) -> Option<&'static str> {
        match self {
            Self::Waitscript | Self::Hand | Self::Async | Self::Luajit => None,
            Self::Interpreter | Self::Lua54 => Some("interpreter,lua54"),
            Self::Luau => Some("luau"),
            Self::BesidePack => Some("packs,luajit"),
        }
    }

    /// As `--peer` takes it.
    pub fn argument(self) -> String {
        self.to_possible_value().expect("no peer is hidden").get_name().into()
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Waitscript => "Waitscript",
            Self::Hand => "by hand",
            Self::Async => "async Rust",
            Self::Luajit => "LuaJIT",
            Self::Interpreter => "interpreted",
            Self::BesidePack => "with a pack",
            Self::Lua54 => "Lua 5.4",
            Self::Luau => "Luau",
        })
    }
}

#[derive(Args)]
pub struct PeerSelection {
    /// Who runs, separated by commas [default: all]
    #[arg(long = "peer", value_name = "PEER", value_delimiter = ',')]
    named: Vec<Peer>,
}

impl PeerSelection {
    pub fn selected(&self) -> Vec<Peer> {
        let all = Peer::value_variants().iter().copied();
        all.filter(|peer| self.named.is_empty() || self.named.contains(peer)).collect()
    }
}

/// One peer, set up for one workload.
pub trait Game {
    /// Starts each actor's script. Its first turn belongs to the coming step.
    fn start(&mut self, actors: Range<usize>);

    fn step(&mut self);

    /// Lets a peer tidy up after loading, before anything is measured.
    fn settle(&mut self) {}

    fn checksum(&self) -> u64;

    /// Starts the first `scripts` actors and gives them their first turns.
    fn load(&mut self, scripts: usize) {
        self.start(0..scripts);
        self.step();
        self.settle();
    }

    fn run(&mut self, steps: usize) {
        for _ in 0..steps {
            // Keeps the optimiser from merging steps, which no game could do.
            std::hint::black_box(&mut *self).step();
        }
    }
}
