//! Simulated duels: a dice generator, branches that are hard to predict, and a small call.

use crate::case::Case;
use crate::peers::Peer;
use crate::scripts;
use crate::workloads::compute::{TARGETS, measure, run_lua, run_script};

const DUELS: i64 = 160_000;

const LUA: &str = include_str!("../../../lua/recast/compute.lua");

pub fn case() -> Case {
    let run = |peer| match peer {
        Peer::Waitscript => Ok(run_script(DUELS, |runtime, host, duels| {
            runtime.call(host, scripts::recast::compute::health_kept(duels)).expect("the script does not fault")
        })),
        Peer::Hand => Ok(measure(DUELS, health_kept)),
        Peer::Async => Err("as by hand"),
        Peer::Luajit => Ok(run_lua(DUELS, LUA, "health_kept")),
    };
    Case::for_some("compute recast", "run", run).with(TARGETS)
}

/// With overflow checks, as scripts have.
fn health_kept(duels: i64) -> i64 {
    let (mut seed, mut kept) = (2718_i64, 0_i64);
    for duel in 0..duels {
        let armour = duel % 12;
        let (mut hero, mut ogre) = (90_i64, 140_i64);
        while hero > 0 && ogre > 0 {
            seed = seed.strict_mul(16_807) % 2_147_483_647;
            let roll = (seed % 20).strict_add(1);
            if roll > 7 {
                ogre = ogre.strict_sub(damage(roll, armour));
            } else {
                hero = hero.strict_sub(damage(roll.strict_add(8), 3));
            }
        }
        kept = kept.strict_add(hero.max(0));
    }
    kept
}

fn damage(roll: i64, armour: i64) -> i64 {
    if roll == 20 { roll.strict_mul(2) } else { roll.strict_sub(armour).max(1) }
}
