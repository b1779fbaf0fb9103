//! Lines of sight through a forest: nested ranges, and a short loop that is often left early.

use crate::case::Case;
use crate::peers::Peer;
use crate::scripts;
use crate::workloads::compute::{TARGETS, measure, run_lua, run_script};

/// Small enough for the rounds that one turn may take.
const MAP_SIZE: i64 = 76;
const SIGHT: i64 = 11;

const LUA: &str = include_str!("../../../lua/independent/compute.lua");

pub fn case() -> Case {
    let run = |peer| match peer {
        Peer::Waitscript => Ok(run_script(MAP_SIZE, |runtime, host, size| {
            runtime.call(host, scripts::independent::compute::tiles_watched(size)).expect("the script does not fault")
        })),
        Peer::Hand => Ok(measure(MAP_SIZE, tiles_watched)),
        Peer::Async => Err("as by hand"),
        Peer::Luajit => Ok(run_lua(MAP_SIZE, LUA, "tiles_watched")),
    };
    Case::for_some("compute independent", "run", run).with(TARGETS)
}

/// With overflow checks, as scripts have, wherever the map's size could cause an overflow.
fn tiles_watched(size: i64) -> i64 {
    let mut watched: i64 = 0;
    let end = size.strict_sub(SIGHT);
    for y in SIGHT..end {
        for x in SIGHT..end {
            if is_tree(x, y) {
                continue;
            }
            for dy in -SIGHT..SIGHT + 1 {
                for dx in -SIGHT..SIGHT + 1 {
                    if dx * dx + dy * dy <= SIGHT * SIGHT && can_see(x, y, x.strict_add(dx), y.strict_add(dy)) {
                        watched = watched.strict_add(1);
                    }
                }
            }
        }
    }
    watched
}

fn can_see(mut x: i64, mut y: i64, to_x: i64, to_y: i64) -> bool {
    let (width, height) = (to_x.strict_sub(x).strict_abs(), to_y.strict_sub(y).strict_abs());
    let step_x = if x < to_x { 1 } else { -1 };
    let step_y = if y < to_y { 1 } else { -1 };
    let mut drift = width - height;
    while x != to_x || y != to_y {
        if is_tree(x, y) {
            return false;
        }
        let twice = drift.strict_mul(2);
        if twice > -height {
            (drift, x) = (drift.strict_sub(height), x.strict_add(step_x));
        }
        if twice < width {
            (drift, y) = (drift.strict_add(width), y.strict_add(step_y));
        }
    }
    true
}

fn is_tree(x: i64, y: i64) -> bool {
    x.strict_mul(73).strict_add(y.strict_mul(151)).strict_add(x.strict_mul(y)) % 101 < 8
}
