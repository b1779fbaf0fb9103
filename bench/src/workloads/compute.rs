//! Plain arithmetic with no waits.

use std::hint::black_box;
use std::time::Instant;

use crate::case::{Case, Sample, Target};
use crate::peers::lua::Vm;
use crate::peers::scripted::{Host, runtime};
use crate::peers::{Kind, Peer};
use crate::scripts;
use crate::world::World;

const LAST: i64 = 100_000;

/// Each Lua halves a number in its own quickest way.
const LUA: &str = if cfg!(feature = "lua54") {
    include_str!("../../lua/compute_lua54.lua")
} else if cfg!(feature = "luau") {
    include_str!("../../lua/compute_luau.lua")
} else {
    include_str!("../../lua/compute_luajit.lua")
};

const TARGETS: [Target; 3] = [
    Target::InterpretedNearLua { must: 1.5 },
    Target::NearLimit { must: 1.25, goal: 1.0 },
    Target::FasterThan { peer: Peer::Luajit, must: 2.5 },
];

pub fn case() -> Case {
    let run = |kind| match kind {
        Kind::Waitscript => Ok(run_script()),
        Kind::Hand => Ok(measure(collatz_steps)),
        Kind::Async => Err("as by hand"),
        Kind::Lua => Ok(run_lua()),
    };
    Case::for_some("compute", "run", run).with(TARGETS)
}

fn run_script() -> Sample {
    let (mut runtime, mut host) = (runtime(), Host::new(World::new(0)));
    measure(|last| runtime.call(&mut host, scripts::compute::collatz_steps(last)).expect("the script does not fault"))
}

fn run_lua() -> Sample {
    let vm = Vm::new(0);
    let function = vm.load(LUA).function("collatz_steps");
    measure(|last| function.call(last).expect("the Lua function runs"))
}

fn measure(work: impl FnOnce(i64) -> i64) -> Sample {
    let start = Instant::now();
    let result = black_box(work(black_box(LAST)));
    Sample::new(start.elapsed(), 1, result as u64)
}

/// With overflow checks, and halving that rounds down, as scripts have.
fn collatz_steps(last: i64) -> i64 {
    let mut steps: i64 = 0;
    for first in 1..=last {
        let mut n = first;
        while n != 1 {
            n = if n % 2 == 0 { n >> 1 } else { n.strict_mul(3).strict_add(1) };
            steps = steps.strict_add(1);
        }
    }
    steps
}
