//! Maps, sorting and building text, with no waits.

use std::hint::black_box;
use std::time::Instant;

use crate::case::{Case, Sample, Target};
use crate::peers::lua::Vm;
use crate::peers::scripted::{Host, runtime};
use crate::peers::{Kind, Peer};
use crate::scripts::{self, data};
use crate::world::World;

pub fn cases() -> Vec<Case> {
    vec![
        case("maps", "move", 1_000_000, data::tally, "tally"),
        case("sorting", "round", 2_000, data::rank, "rank"),
        case("strings", "receipt", 20_000, data::describe, "describe"),
    ]
}

fn case(
    name: &'static str,
    unit: &'static str,
    units: i64,
    script: fn(i64) -> scripts::Call<i64>,
    lua: &'static str,
) -> Case {
    let run = move |kind| match kind {
        Kind::Waitscript => {
            let (mut runtime, mut host) = (runtime(), Host::new(World::new(0)));
            Ok(measure(units, |units| runtime.call(&mut host, script(units)).expect("the script does not fault")))
        }
        Kind::Hand | Kind::Async => Err("not written"),
        Kind::Lua => {
            let vm = Vm::new(0);
            let function = vm.load(include_str!("../../lua/data.lua")).function(lua);
            Ok(measure(units, |units| function.call(units).expect("the Lua function runs")))
        }
    };
    Case::for_some(name, unit, run).with([Target::FasterThan { peer: Peer::Luajit, must: 1.0 }])
}

fn measure(units: i64, work: impl FnOnce(i64) -> i64) -> Sample {
    let start = Instant::now();
    let result = black_box(work(black_box(units)));
    Sample::new(start.elapsed(), units as usize, result as u64)
}
