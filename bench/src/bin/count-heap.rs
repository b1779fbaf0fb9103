//! The memory targets. They have a program of their own so that nothing is timed under a counting
//! allocator.

use std::alloc::System;
use std::process::ExitCode;

use clap::Parser;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use waitscript_bench::peers::{Game, Kind, Peer, PeerSelection};
use waitscript_bench::report::{Bound, Report};
use waitscript_bench::workloads::{churn, cutscene, events, patrol, sleepers};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const WARM_UP_STEPS: usize = 600;
const STEADY_STEPS: usize = 600;
const CHURNED_SCRIPTS: usize = 10_000_000;

/// Counts heap bytes and allocations. Fails if a "must" is missed.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    peers: PeerSelection,
}

fn main() -> ExitCode {
    let peers = Arguments::parse().peers.selected();
    let mut report = Report::default();
    report.heading("heap");
    for &peer in peers.iter().filter(|peer| peer.features().is_none()) {
        let (what, bytes) = (format!("bytes per sleeper: {peer}"), bytes_per_sleeper(peer));
        if peer == Peer::Waitscript {
            report.check(&what, bytes, Bound::AtMost(112.0), Some(Bound::AtMost(56.0)));
        } else {
            report.note(&what, bytes);
        }
    }
    if peers.contains(&Peer::Waitscript) {
        check_steady_state(&mut report);
        check_churn(&mut report);
    }
    report.exit_code()
}

fn live_bytes(region: &Region<System>) -> f64 {
    let change = region.change();
    change.bytes_allocated as f64 - change.bytes_deallocated as f64
}

fn bytes_per_sleeper(peer: Peer) -> f64 {
    let mut game = sleepers::game(peer.kind());
    game.load(sleepers::PATROLS);
    let region = Region::new(ALLOCATOR);
    game.start(sleepers::PATROLS..sleepers::SCRIPTS);
    game.step();
    game.settle();
    live_bytes(&region) / sleepers::SLEEPERS as f64
}

fn check_steady_state(report: &mut Report) {
    let mut check = |name: &str, mut game: Box<dyn Game>, scripts: usize| {
        game.load(scripts);
        game.run(WARM_UP_STEPS);
        let region = Region::new(ALLOCATOR);
        game.run(STEADY_STEPS);
        let change = region.change();
        let allocations = (change.allocations + change.reallocations) as f64;
        let what = format!("{name}: allocations in {STEADY_STEPS} steady steps");
        report.check(&what, allocations, Bound::AtMost(0.0), None);
    };
    check("patrol", patrol::game(Kind::Waitscript), patrol::SCRIPTS);
    check("cutscene", cutscene::game(Kind::Waitscript), cutscene::SCRIPTS);
    check("sleepers", sleepers::game(Kind::Waitscript), sleepers::SCRIPTS);
    check("events", Box::<events::Barrage>::default(), events::LISTENERS);
}

/// Compares peaks, since memory that is compacted now and then rises and falls.
fn check_churn(report: &mut Report) {
    let region = Region::new(ALLOCATOR);
    let mut churn = churn::Churn::default();
    let mut peak_over = |scripts: usize| {
        let sizes = (0..scripts / churn::BATCH).map(|_| {
            churn.replace_batch();
            live_bytes(&region)
        });
        sizes.fold(0.0, f64::max)
    };
    let early = peak_over(CHURNED_SCRIPTS / 10);
    let late = peak_over(CHURNED_SCRIPTS - CHURNED_SCRIPTS / 10);
    report.note("10 million starts and cancels: peak KiB", early.max(late) / 1024.0);
    let what = "10 million starts and cancels: × the first million's peak";
    report.check(what, late / early, Bound::AtMost(1.1), None);
}
