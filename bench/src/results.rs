//! Runs cases in interleaved rounds, keeps the fastest, and judges them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::Duration;

use crate::case::{Absent, Case, Sample, Target};
use crate::chart;
use crate::other_builds::OtherBuilds;
use crate::peers::Peer;
use crate::report::{Bound, Report, format_nanos};

pub struct Results {
    peers: Vec<Peer>,
    rows: Vec<Row>,
}

struct Row {
    case: Case,
    fastest: BTreeMap<Peer, Result<Sample, Absent>>,
    checksums: BTreeSet<(Peer, u64)>,
}

impl Results {
    /// Every round runs every case for every peer, so that a slow spell of the machine hits all.
    pub fn measure(cases: Vec<Case>, peers: &[Peer], rounds: u32) -> io::Result<Self> {
        let peers: Vec<_> = peers.iter().copied().filter(|&peer| cases.iter().any(|case| case.is_for(peer))).collect();
        let mut others = OtherBuilds::start(peers.iter().copied())?;
        let mut rows: Vec<_> = cases.into_iter().map(Row::new).collect();
        for round in 1..=rounds {
            eprintln!("round {round} of {rounds}");
            for row in &mut rows {
                peers.iter().try_for_each(|&peer| row.run(peer, &mut others))?;
            }
        }
        Ok(Self { peers, rows })
    }

    pub fn print_times(&self) {
        self.print_line("time", self.peers.iter().map(Peer::to_string), "checksum");
        for row in &self.rows {
            let cells = self.peers.iter().map(|peer| match &row.fastest[peer] {
                Ok(sample) => format_nanos(sample.nanos),
                Err(absent) => absent.to_string(),
            });
            let checksum = match row.checksums.first() {
                Some((_, checksum)) if row.checksums_agree() => format!("{checksum:016x}"),
                Some(_) => "DIFFERENT".to_owned(),
                None => String::new(),
            };
            self.print_line(&format!("{}, per {}", row.case.name, row.case.unit), cells, &checksum);
        }
    }

    pub fn print_steps(&self) {
        let has_steps = |row: &&Row| self.peers.iter().any(|&peer| row.step_nanos(peer).is_some());
        for (index, row) in self.rows.iter().filter(has_steps).enumerate() {
            if index == 0 {
                println!();
                self.print_line("single steps", self.peers.iter().map(Peer::to_string), "");
            }
            let cells = |pick: fn(StepNanos) -> f64| {
                self.peers.iter().map(move |&peer| row.step_nanos(peer).map(pick).map_or("-".to_owned(), format_nanos))
            };
            self.print_line(&format!("{}, mean", row.case.name), cells(|step| step.mean), "");
            self.print_line(&format!("{}, worst", row.case.name), cells(|step| step.worst), "");
        }
    }

    fn print_line(&self, label: &str, cells: impl Iterator<Item = String>, tail: &str) {
        let cells: String = cells.map(|cell| format!("{cell:>14}")).collect();
        println!("{}", format!("{label:<36}{cells}  {tail}").trim_end());
    }

    /// Of the cases that have a target against the limit.
    pub fn chart(&self) -> String {
        let has_limit = |row: &&Row| row.case.targets.iter().any(|target| matches!(target, Target::NearLimit { .. }));
        let names: Vec<_> = self.rows.iter().filter(has_limit).map(|row| row.case.name).collect();
        chart::draw(&names, |name, peer| {
            let row = self.rows.iter().find(|row| row.case.name == name)?;
            Some(row.nanos(peer)? / row.nanos(Peer::Hand)?)
        })
    }

    pub fn judge(&self, report: &mut Report) {
        for row in self.rows.iter().filter(|row| !row.checksums_agree()) {
            report.fail(&format!("{} has different checksums: {:x?}", row.case.name, row.checksums));
        }
        if self.peers.contains(&Peer::Interpreter) {
            report.heading("the interpreter");
            self.rows.iter().for_each(|row| row.judge_interpreter(report));
        }
        if self.peers.contains(&Peer::BesidePack) {
            report.heading("with a pack");
            for row in self.rows.iter().filter(|row| row.case.compares_with(Peer::BesidePack)) {
                let Some((with, without)) = row.nanos(Peer::BesidePack).zip(row.nanos(Peer::Waitscript)) else {
                    continue;
                };
                report.check(
                    &format!("{}: × the time without", row.case.name),
                    with / without,
                    Bound::AtMost(1.1),
                    None,
                );
            }
        }
        if !self.peers.contains(&Peer::Waitscript) {
            return;
        }
        report.heading("Waitscript");
        for row in &self.rows {
            row.judge_against_peers(report);
            self.judge_against_itself(row, report);
        }
    }

    fn judge_against_itself(&self, row: &Row, report: &mut Report) {
        let name = row.case.name;
        for target in &row.case.targets {
            match *target {
                Target::NearCase { other, must } => {
                    let base = self.rows.iter().find(|row| row.case.name == other);
                    let ratio = row.nanos(Peer::Waitscript).zip(base.and_then(|base| base.nanos(Peer::Waitscript)));
                    let (own, base) = ratio.expect("a workload has the cases that it compares");
                    report.check(&format!("{name}: × {other}"), own / base, Bound::AtMost(must), None);
                }
                Target::WorstStep { must } => {
                    let steps = row.step_nanos(Peer::Waitscript).expect("the case times its steps");
                    let must = Bound::AtMost(must.as_secs_f64() * 1e3);
                    report.check(&format!("{name}: worst step in ms"), steps.worst / 1e6, must, None);
                }
                Target::NearPeer { peer, must } => {
                    if let Some((own, theirs)) = row.nanos(Peer::Waitscript).zip(row.nanos(peer)) {
                        report.check(&format!("{name}: × {peer}'s time"), own / theirs, Bound::AtMost(must), None);
                    }
                }
                Target::NearLimit { .. }
                | Target::FasterThan { .. }
                | Target::InterpretedNearLua { .. }
                | Target::Beside(_) => {}
            }
        }
    }
}

struct StepNanos {
    mean: f64,
    worst: f64,
}

impl Row {
    fn new(case: Case) -> Self {
        Self { case, fastest: BTreeMap::new(), checksums: BTreeSet::new() }
    }

    fn run(&mut self, peer: Peer, others: &mut OtherBuilds) -> io::Result<()> {
        let mut outcome = match self.case.is_for(peer) {
            true => others.run(peer, &self.case).transpose()?.map_or_else(|| (self.case.run)(peer.kind()), Ok),
            false => Err("-"),
        };
        if let Ok(sample) = &mut outcome {
            self.checksums.insert((peer, sample.checksum));
            if let Some(Ok(earlier)) = self.fastest.get(&peer) {
                sample.nanos = sample.nanos.min(earlier.nanos);
                // A real spike comes in the same step of every round; the machine's noise does not.
                for (step, earlier) in sample.steps.iter_mut().zip(&earlier.steps) {
                    *step = (*step).min(*earlier);
                }
            }
        }
        self.fastest.insert(peer, outcome);
        Ok(())
    }

    fn checksums_agree(&self) -> bool {
        let distinct: BTreeSet<_> = self.checksums.iter().map(|(_, checksum)| checksum).collect();
        distinct.len() <= 1
    }

    fn sample(&self, peer: Peer) -> Option<&Sample> {
        self.fastest.get(&peer)?.as_ref().ok()
    }

    fn nanos(&self, peer: Peer) -> Option<f64> {
        Some(self.sample(peer)?.nanos)
    }

    fn step_nanos(&self, peer: Peer) -> Option<StepNanos> {
        let steps = &self.sample(peer)?.steps;
        Some(StepNanos {
            worst: steps.iter().max()?.as_nanos() as f64,
            mean: steps.iter().sum::<Duration>().as_nanos() as f64 / steps.len() as f64,
        })
    }

    fn judge_interpreter(&self, report: &mut Report) {
        for target in &self.case.targets {
            let (&Target::InterpretedNearLua { must }, Some(own)) = (target, self.nanos(Peer::Interpreter)) else {
                continue;
            };
            for peer in [Peer::Waitscript, Peer::Lua54, Peer::Luau] {
                let Some(ratio) = self.nanos(peer).map(|theirs| own / theirs) else { continue };
                let what = format!("{}: × {peer}'s time", self.case.name);
                match peer {
                    Peer::Lua54 => report.check(&what, ratio, Bound::AtMost(must), None),
                    Peer::Luau => report.aim(&what, ratio, Bound::Below(1.0)),
                    _ => report.note(&what, ratio),
                }
            }
        }
    }

    fn judge_against_peers(&self, report: &mut Report) {
        let name = self.case.name;
        for peer in [Peer::Hand, Peer::Async, Peer::Luajit, Peer::Luau] {
            let Some((own, theirs)) = self.nanos(Peer::Waitscript).zip(self.nanos(peer)) else {
                continue;
            };
            let (what, ratio) = match peer {
                Peer::Hand => (format!("{name}: × the limit's time"), own / theirs),
                _ => (format!("{name}: × faster than {peer}"), theirs / own),
            };
            let bounds = self.case.targets.iter().find_map(|target| match *target {
                Target::NearLimit { must, goal } if peer == Peer::Hand => {
                    Some((Bound::AtMost(must), Some(Bound::AtMost(goal))))
                }
                Target::FasterThan { peer: rival, must } if rival == peer => Some((Bound::AtLeast(must), None)),
                _ => None,
            });
            match bounds {
                Some((Bound::AtMost(f64::INFINITY), Some(goal))) => report.aim(&what, ratio, goal),
                Some((must, goal)) => report.check(&what, ratio, must, goal),
                None => report.note(&what, ratio),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_spike_counts_only_if_every_round_has_it() {
        let round = Cell::new(0);
        let case = Case::solo("spiky", "step", move || {
            let nanos = [[900, 50, 1], [1, 50, 700]][round.replace(1)];
            Sample::from_steps(nanos.map(Duration::from_nanos).to_vec(), 3, 0)
        });
        let results = Results::measure(vec![case], &[Peer::Waitscript], 2).unwrap();
        assert_eq!(results.rows[0].step_nanos(Peer::Waitscript).unwrap().worst, 50.0);
    }

    #[test]
    fn peers_that_disagree_are_noticed() {
        let case = Case::new("split", "run", |kind| Sample::new(Duration::ZERO, 1, kind as u64));
        let results = Results::measure(vec![case], &[Peer::Hand, Peer::Async], 1).unwrap();
        assert!(!results.rows[0].checksums_agree());
    }
}
