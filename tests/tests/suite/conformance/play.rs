//! The ways in which each case is played.

use super::{
    corpus,
    formats::reloaded,
    stage::{Hook, Stage, play},
};
use std::{fs, mem};
use waitscript::{Run, Runtime, Start};

/// Only the undisturbed play has the default limit, which an unoptimised interpreter takes many seconds to reach.
const FEWER_ROUNDS: u64 = 200_000;

/// Plays a case in every way, each of which must give the expected output.
pub fn check<P: Run<Stage>>(main: impl Into<Start<P>>, group: &str, name: &str) {
    let path = corpus().join(group).join(name).with_extension("out");
    let expected = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let main = main.into();
    compare("undisturbed", &play(main.clone(), &mut |_| {}), &expected);

    let check_way = |way: &str, hook: Hook<P>| {
        let output = play(main.clone(), &mut |rt| {
            hook(rt);
            let mut limits = rt.limits();
            limits.rounds_per_turn = FEWER_ROUNDS;
            rt.set_limits(limits);
        });
        compare(way, &output, &expected);
    };
    check_way("cloned before every step", &mut |rt| *rt = rt.clone());
    check_way("saved, restored and cloned before every step", &mut |rt| *rt = reloaded(rt).clone());
    let mut stale = Runtime::new();
    check_way("cloned over an older copy before every step", &mut |rt| {
        stale.clone_from(rt);
        mem::swap(rt, &mut stale);
    });
    #[cfg(feature = "hot-reload")]
    check_interpreted(&check_way, &std::path::Path::new(env!("OUT_DIR")).join("conformance").join(group).join(name));
}

#[cfg(feature = "hot-reload")]
fn check_interpreted<P: Run<Stage>>(check_way: &dyn Fn(&str, Hook<P>), folder: &std::path::Path) {
    let reload = |rt: &mut Runtime<P>| assert_eq!(rt.reload(folder).unwrap().carried, Default::default());
    for (way, reload_at) in [("interpreted", 0), ("reloaded after the first step", 1)] {
        let mut steps = 0..;
        check_way(way, &mut |rt| {
            if steps.next() == Some(reload_at) {
                reload(rt);
            }
        });
    }
    let mut back_ends = [Runtime::new(), Runtime::new()];
    reload(&mut back_ends[0]);
    for first in 0..2 {
        let mut next = back_ends.iter().cycle().skip(first);
        check_way("moved to the other back end before every step", &mut |rt| {
            let snapshot = mem::replace(rt, next.next().unwrap().clone()).snapshot();
            assert_eq!(rt.restore(&snapshot).unwrap(), Default::default());
        });
    }
}

fn compare(way: &str, output: &str, expected: &str) {
    let line = output.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count() + 1;
    assert!(output == expected, "{way}, line {line} differs\n--- expected\n{expected}--- got\n{output}");
}
