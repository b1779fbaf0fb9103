//! The benchmark command.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use clap::{Parser, ValueEnum};
use waitscript_bench::cargo;
use waitscript_bench::other_builds;
use waitscript_bench::peers::{Peer, PeerSelection};
use waitscript_bench::report::Report;
use waitscript_bench::results::Results;
use waitscript_bench::workloads::Workload;

/// Runs the workloads for Waitscript and its peers, and prints ratios of the fastest rounds.
///
/// Fails if checksums differ or a "must" is missed. Build with `--features large,save` to run the
/// same workloads as part of a large game that can be saved.
#[derive(Parser)]
struct Arguments {
    /// What to run [default: all]
    workloads: Vec<Workload>,
    #[command(flatten)]
    peers: PeerSelection,
    /// How often each peer runs each workload
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Also draw the ratios in this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    #[arg(long, hide = true)]
    serve: bool,
}

fn main() -> io::Result<ExitCode> {
    let arguments = Arguments::parse();
    let peers = arguments.peers.selected();
    let workloads: Vec<_> = Workload::value_variants()
        .iter()
        .filter(|workload| arguments.workloads.is_empty() || arguments.workloads.contains(workload))
        .collect();
    let cases: Vec<_> = workloads.iter().flat_map(|workload| workload.cases()).collect();

    if arguments.serve {
        return other_builds::serve(&cases).map(|()| ExitCode::SUCCESS);
    }

    let mut report = Report::default();
    if cfg!(debug_assertions) {
        eprintln!("warning: these times mean little without --release");
    }
    if !cases.is_empty() {
        let results = Results::measure(cases, &peers, arguments.rounds)?;
        results.print_times();
        results.print_steps();
        results.judge(&mut report);
        if let Some(path) = arguments.chart {
            fs::write(path, results.chart())?;
        }
    }
    if workloads.contains(&&Workload::Heap) && !count_heap(&peers)? {
        report.fail("count-heap did not pass");
    }
    Ok(report.exit_code())
}

/// Counting allocations slows them down, so another program does it.
fn count_heap(peers: &[Peer]) -> io::Result<bool> {
    let peers = peers.iter().filter(|peer| peer.features().is_none()).map(|peer| format!("--peer={}", peer.argument()));
    Ok(cargo::run_again("count-heap")?.arg("--").args(peers).status()?.success())
}
