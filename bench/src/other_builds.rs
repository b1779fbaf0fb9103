//! Peers that need other features run in another build of this program, which takes its cases one at a time.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use clap::ValueEnum;

use crate::cargo;
use crate::case::{Case, Sample};
use crate::peers::Peer;

pub const SERVE: &str = "--serve";

/// By their features. Each ends when its input does.
#[derive(Default)]
pub struct OtherBuilds(BTreeMap<&'static str, (Child, BufReader<ChildStdout>)>);

impl OtherBuilds {
    /// Returns once all are built, so that no compiler runs beside a measurement.
    pub fn start(peers: impl Iterator<Item = Peer>) -> io::Result<Self> {
        let mut builds = Self::default();
        for features in peers.filter_map(Peer::features) {
            if builds.0.contains_key(features) {
                continue;
            }
            eprintln!("building with {features}");
            let mut command = cargo::run_again("waitscript-bench")?;
            command.args(["--no-default-features", "--features", features, "--", SERVE]);
            let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
            let mut answers = BufReader::new(child.stdout.take().expect("the output is piped"));
            next_answer(&mut answers)?;
            builds.0.insert(features, (child, answers));
        }
        Ok(builds)
    }

    /// Gives nothing for a peer of this build.
    pub fn run(&mut self, peer: Peer, case: &Case) -> Option<io::Result<Sample>> {
        let (child, answers) = self.0.get_mut(peer.features()?)?;
        let asked = writeln!(child.stdin.as_mut()?, "{} {}", peer.argument(), case.name);
        Some(asked.and_then(|()| {
            let (nanos, checksum) = serde_json::from_str(&next_answer(answers)?)?;
            Ok(Sample { nanos, checksum, steps: Vec::new() })
        }))
    }
}

fn next_answer(answers: &mut impl BufRead) -> io::Result<String> {
    answers.lines().next().ok_or_else(|| io::Error::other("another build of the benchmark has failed"))?
}

/// The other end.
pub fn serve(cases: &[Case]) -> io::Result<()> {
    println!("ready");
    for request in io::stdin().lines() {
        let request = request?;
        let sample = request.split_once(' ').and_then(|(peer, name)| {
            (cases.iter().find(|case| case.name == name)?.run)(Peer::from_str(peer, false).ok()?.kind()).ok()
        });
        let sample = sample.ok_or_else(|| io::Error::other(format!("cannot run `{request}`")))?;
        println!("{}", serde_json::json!([sample.nanos, sample.checksum]));
    }
    Ok(())
}
