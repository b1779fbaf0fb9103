//! Chains of digit-square sums: division by a constant, a call and a compound condition.

use crate::case::Case;
use crate::peers::Peer;
use crate::scripts;
use crate::workloads::compute::{TARGETS, measure, run_lua, run_script};

const BELOW: i64 = 300_000;

const LUA: &str = include_str!("../../../lua/rewritten/compute.lua");

pub fn case() -> Case {
    let run = |peer| match peer {
        Peer::Waitscript => Ok(run_script(BELOW, |runtime, host, below| {
            runtime.call(host, scripts::rewritten::compute::happy_score(below)).expect("the script does not fault")
        })),
        Peer::Hand => Ok(measure(BELOW, happy_score)),
        Peer::Async => Err("as by hand"),
        Peer::Luajit => Ok(run_lua(BELOW, LUA, "happy_score")),
    };
    Case::for_some("compute rewritten", "run", run).with(TARGETS)
}

/// With overflow checks, as scripts have.
fn happy_score(below: i64) -> i64 {
    let mut score: i64 = 0;
    for first in 2..below {
        let mut n = first;
        let mut links: i64 = 0;
        while n != 1 && n != 89 {
            n = digit_squares(n);
            links = links.strict_add(1);
        }
        score = score.strict_add(if n == 1 { links.strict_mul(first) } else { links });
    }
    score
}

fn digit_squares(mut n: i64) -> i64 {
    let mut sum: i64 = 0;
    while n > 0 {
        let digit = n % 10;
        sum = sum.strict_add(digit.strict_mul(digit));
        n /= 10;
    }
    sum
}
