//! Prints measured values beside their musts and goals, and remembers the misses.

use std::fmt;
use std::process::ExitCode;

#[derive(Clone, Copy)]
pub enum Bound {
    AtMost(f64),
    AtLeast(f64),
    Below(f64),
}

impl Bound {
    fn admits(self, value: f64) -> bool {
        match self {
            Self::AtMost(bound) => value <= bound,
            Self::AtLeast(bound) => value >= bound,
            Self::Below(bound) => value < bound,
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (sign, bound) = match *self {
            Self::AtMost(bound) => ("≤", bound),
            Self::AtLeast(bound) => ("≥", bound),
            Self::Below(bound) => ("<", bound),
        };
        write!(formatter, "{sign} {}", (bound * 100.0).round() / 100.0)
    }
}

#[derive(Default)]
pub struct Report {
    failed: bool,
}

impl Report {
    pub fn heading(&self, title: &str) {
        println!();
        row(title, "measured", "must", "goal", "verdict");
    }

    /// A value that has no target.
    pub fn note(&self, what: &str, value: f64) {
        row(what, &format!("{value:.2}"), "", "", "");
    }

    /// A value that has only a goal.
    pub fn aim(&self, what: &str, value: f64, goal: Bound) {
        let verdict = if goal.admits(value) { "goal reached" } else { "short of the goal" };
        row(what, &format!("{value:.2}"), "", &goal.to_string(), verdict);
    }

    pub fn check(&mut self, what: &str, value: f64, must: Bound, goal: Option<Bound>) {
        self.failed |= !must.admits(value);
        let verdict = match goal {
            _ if !must.admits(value) => "MISSED",
            Some(goal) if goal.admits(value) => "ok, goal reached",
            Some(_) => "ok, short of the goal",
            None => "ok",
        };
        let goal = goal.map(|goal| goal.to_string()).unwrap_or_default();
        row(what, &format!("{value:.2}"), &must.to_string(), &goal, verdict);
    }

    pub fn fail(&mut self, why: &str) {
        self.failed = true;
        println!("FAILED: {why}");
    }

    pub fn exit_code(&self) -> ExitCode {
        if self.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

fn row(what: &str, value: &str, must: &str, goal: &str, verdict: &str) {
    let line = format!("{what:<62}{value:>10}{must:>9}{goal:>7}  {verdict}");
    println!("{}", line.trim_end());
}

/// A time in the unit that suits it.
pub fn format_nanos(nanos: f64) -> String {
    match nanos {
        ..1e3 => format!("{nanos:.2} ns"),
        ..1e6 => format!("{:.2} µs", nanos / 1e3),
        ..1e9 => format!("{:.2} ms", nanos / 1e6),
        _ => format!("{:.2} s", nanos / 1e9),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_missed_must_fails() {
        let mut report = Report::default();
        report.check("goal missed", 3.0, Bound::AtMost(4.0), Some(Bound::AtMost(1.5)));
        assert!(!report.failed);
        report.check("must missed", 14.0, Bound::AtLeast(15.0), None);
        report.check("must met", 16.0, Bound::AtLeast(15.0), None);
        assert!(report.failed);
    }

    #[test]
    fn a_broken_measurement_meets_no_bound() {
        for bound in [Bound::AtMost(1.0), Bound::AtLeast(1.0), Bound::Below(1.0)] {
            assert!(!bound.admits(f64::NAN));
        }
    }
}
