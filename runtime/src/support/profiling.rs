//! Tells the profiler what runs.

use crate::{
    Context, Place, Profile, Program,
    profile::{Key, Profiler},
    tables::Catalog,
};
use alloc::{format, string::String};
use tracing::span::EnteredSpan;

/// The row that was running, and the span of the one that is.
pub struct Timing(Option<(Option<usize>, EnteredSpan)>);

impl<P: Program> Context<P> {
    /// Begins to count turns and time, from nothing. Needs the feature `profile`, and a platform with a clock.
    pub fn start_profile(&mut self) {
        self.0.profiler = Profiler::started();
    }

    /// Stops counting, and gives what was counted.
    pub fn stop_profile(&mut self) -> Profile {
        core::mem::take(&mut self.0.profiler).profile()
    }

    /// In a host function: the place in a script that called it. Needs the feature `profile`.
    pub fn caller(&self) -> Option<Place> {
        self.0.scheduler.turn.caller.map(|site| Place::of(&self.0.catalog, site))
    }

    #[inline]
    fn begin_timing(&mut self, key: Key, name: impl FnOnce(&Catalog) -> String) -> Timing {
        let Some(recording) = &mut self.0.profiler.0 else { return Timing(None) };
        core::hint::cold_path();
        let (outer, span) = recording.enter(key, self.0.scheduler.turn.serial, || name(&self.0.catalog));
        Timing(Some((outer, span.entered())))
    }

    #[inline]
    pub(crate) fn time_function(&mut self, function: u32) -> Timing {
        self.begin_timing((false, function), |catalog| {
            let function = catalog.function(function);
            format!("{}:{}", catalog.file(function.file).name, function.name)
        })
    }

    #[inline]
    pub(crate) fn end_timing(&mut self, timing: Timing) {
        if let (Some((outer, _span)), Some(recording)) = (timing.0, &mut self.0.profiler.0) {
            recording.switch_to(outer);
        }
    }
}

/// Lends the context for as long as a function runs.
pub struct Timed<'a, P: Program> {
    pub cx: &'a mut Context<P>,
    timing: Timing,
    is_host: bool,
}

impl<'a, P: Program> Timed<'a, P> {
    #[inline]
    pub fn function(cx: &'a mut Context<P>, function: u32) -> Self {
        Self { timing: cx.time_function(function), cx, is_host: false }
    }

    #[inline]
    pub fn host(cx: &'a mut Context<P>, index: u32, scope: &str, name: &str) -> Self {
        Self { timing: cx.begin_timing((true, index), |_| format!("{scope}.{name}")), cx, is_host: true }
    }
}

impl<P: Program> Drop for Timed<'_, P> {
    #[inline]
    fn drop(&mut self) {
        if self.is_host {
            self.cx.0.scheduler.turn.caller = None;
        }
        self.cx.end_timing(Timing(self.timing.0.take()));
    }
}
