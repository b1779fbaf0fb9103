//! Counts the time in each script function and host function.

use crate::HashMap;
use alloc::{boxed::Box, string::String, vec::Vec};
use core::{cmp::Reverse, fmt, time::Duration};
use std::time::Instant;

/// Where the scripts' time went. It displays as a table. Needs the feature `profile`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// The slowest first, each named as `entity/vein:OnUse`.
    pub functions: Vec<Cost>,
    /// The slowest first, each named as `Entity.MoveTo`.
    pub host_functions: Vec<Cost>,
}

/// A row of a [`Profile`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The function.
    pub name: String,
    /// The turns in which a script function ran, or the calls of a host function.
    pub count: u64,
    /// Its own, without that of the functions that it called.
    pub time: Duration,
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (what, counted, rows) in
            [("function", "turns", &self.functions), ("host function", "calls", &self.host_functions)]
        {
            writeln!(f, "{:>12} {counted:>10} {:>10}  {what}", "total ms", "each µs")?;
            for Cost { name, count, time } in rows {
                let seconds = time.as_secs_f64();
                writeln!(f, "{:12.3} {count:10} {:10.3}  {name}", seconds * 1e3, seconds * 1e6 / *count as f64)?;
            }
        }
        Ok(())
    }
}

/// Whether it is the host's, and its index.
pub(crate) type Key = (bool, u32);

#[derive(Clone)]
struct Row {
    cost: Cost,
    is_host: bool,
    last_turn: Option<u64>,
}

#[derive(Clone)]
pub(crate) struct Recording {
    rows: Vec<Row>,
    by_key: HashMap<Key, usize>,
    /// A reload gives the functions other keys.
    by_name: HashMap<String, usize>,
    /// The row that is being timed, and since when.
    running: Option<usize>,
    since: Instant,
}

/// It holds nothing while it is off.
#[derive(Default)]
pub(crate) struct Profiler(pub Option<Box<Recording>>);

impl Clone for Profiler {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// The time was spent, whatever is rolled back.
    fn clone_from(&mut self, _: &Self) {
        self.0.iter_mut().for_each(|recording| recording.by_key.clear());
    }
}

impl Profiler {
    pub fn started() -> Self {
        let (rows, by_key, by_name) = Default::default();
        Self(Some(Box::new(Recording { rows, by_key, by_name, running: None, since: Instant::now() })))
    }

    #[cfg(feature = "save")]
    pub fn for_other_code(&self) -> Self {
        let mut copy = self.clone();
        copy.clone_from(self);
        copy
    }

    pub fn profile(&self) -> Profile {
        let costs = |is_host: bool| {
            let rows = self.0.iter().flat_map(|recording| &recording.rows).filter(|row| row.is_host == is_host);
            let mut costs: Vec<_> = rows.map(|row| row.cost.clone()).collect();
            costs.sort_by_key(|cost| Reverse(cost.time));
            costs
        };
        Profile { functions: costs(false), host_functions: costs(true) }
    }
}

impl Recording {
    /// Gives the row that was running, and the span of the new one.
    pub fn enter(&mut self, key: Key, turn: u64, name: impl FnOnce() -> String) -> (Option<usize>, tracing::Span) {
        let index = *self.by_key.entry(key).or_insert_with(|| {
            *self.by_name.entry(name()).or_insert_with_key(|name| {
                let cost = Cost { name: name.clone(), ..Cost::default() };
                self.rows.push(Row { cost, is_host: key.0, last_turn: None });
                self.rows.len() - 1
            })
        });
        let Row { cost, is_host, last_turn } = &mut self.rows[index];
        cost.count += u64::from(last_turn.replace(turn) != Some(turn) || *is_host);
        let span = tracing::info_span!(target: "waitscript", "script", name = cost.name);
        (self.switch_to(Some(index)), span)
    }

    pub fn switch_to(&mut self, row: Option<usize>) -> Option<usize> {
        let now = Instant::now();
        // The profile may have been started anew meanwhile.
        if let Some(ended) = self.running.and_then(|ended| self.rows.get_mut(ended)) {
            ended.cost.time += now - self.since;
        }
        self.since = now;
        core::mem::replace(&mut self.running, row)
    }
}
