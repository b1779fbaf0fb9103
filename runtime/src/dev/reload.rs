//! Replaces the scripts of a running game.

use super::{code::Code, debug::Debugger, interface::refusals, watch::Watcher};
use crate::{Context, Fault, Host, RestoreReport, Runtime, support::Program};
use alloc::{collections::BTreeSet, string::String, string::ToString, sync::Arc, vec, vec::Vec};
use core::fmt;
use std::path::Path;
use waitscript_compiler::__private::{Diagnostic, Severity, Sources, crate_root};

/// What a reload did. `Display` sums it up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReloadReport {
    /// The running scripts and the values that could not be carried over.
    pub carried: RestoreReport,
    /// The compiler's warnings, each with its excerpt.
    pub warnings: Vec<String>,
}

/// Why edited scripts were refused. The old ones run on. `Display` lists the errors.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReloadError {
    /// The mistakes in the scripts, or what they change that the game sees, each with its excerpt.
    pub errors: Vec<String>,
}

impl fmt::Display for ReloadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.warnings.iter().try_for_each(|warning| write!(f, "{warning}\n\n"))?;
        write!(f, "scripts reloaded:{}{}", if self.carried.is_clean() { " " } else { "\n" }, self.carried)
    }
}

impl fmt::Display for ReloadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.errors.iter().try_for_each(|error| write!(f, "{error}\n\n"))?;
        f.write_str("scripts not reloaded: the old ones run on")
    }
}

impl core::error::Error for ReloadError {}

/// A folder of scripts as it was at some moment, compiled.
pub(super) struct Edit {
    code: Option<Arc<Code>>,
    /// The warnings if there is code, and else the errors.
    messages: Vec<String>,
}

impl Edit {
    pub fn compile(sources: Sources) -> Self {
        // The compiler needs a thread, and a platform without files, such as WebAssembly, may have none.
        if sources.ids().is_empty() {
            return Self { code: None, messages: render(&sources, sources.problems()) };
        }
        let sources = Arc::new(sources);
        let (mut diagnostics, code) = Code::compile(&sources);
        diagnostics.retain(|diagnostic| code.is_some() || diagnostic.severity == Severity::Error);
        Self { code, messages: render(&sources, &diagnostics) }
    }

    pub fn refused(message: String) -> Self {
        Self { code: None, messages: vec![message] }
    }
}

fn render(sources: &Sources, diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics.iter().map(|diagnostic| sources.render(diagnostic)).collect()
}

/// What a runtime remembers across reloads and restores.
#[derive(Clone, Default)]
pub(crate) struct Reloading {
    /// The compiled functions that the host has started, or called.
    pub(super) used: BTreeSet<(u32, bool)>,
    /// The files that reloads have added, in the order they came.
    pub(super) added_files: Vec<&'static str>,
    pub(super) failed_starts: Vec<Fault>,
    pub(super) debugger: Option<Debugger>,
    watcher: Option<Watcher>,
}

impl<P: Program> Context<P> {
    /// Whether the scripts have been reloaded, and so run on the interpreter.
    pub fn is_reloaded(&self) -> bool {
        self.0.live.is_some()
    }
}

impl<P: Program> Runtime<P> {
    /// Reloads the scripts at the start of a step whenever they have been saved, and tells [`Host::on_reload`].
    ///
    /// The path is as for [`reload`](Self::reload). The scripts are watched and compiled on a thread, which ends with
    /// this runtime and its clones, or at the next call of `watch`. Until they differ from those that run, nothing changes.
    /// Where there are no threads, as in WebAssembly, `on_reload` gets an error in the next step.
    pub fn watch(&mut self, path: impl AsRef<Path>) {
        let running = self.0.live.as_ref().map_or((P::BRIDGE.interface)(), |link| link.code.interface).sources;
        self.0.reloading.watcher = Some(Watcher::start(crate_root(), path.as_ref().into(), running));
    }

    /// Compiles a folder of scripts, or one file, and from now on runs them on the interpreter. Running scripts, globals
    /// and `state` carry over as they do from a snapshot. It runs no script code.
    ///
    /// A relative path starts from the crate's root under `cargo run`, and otherwise from the current directory.
    ///
    /// # Errors
    /// If the scripts cannot be read, have errors, or change what the compiled game sees. The runtime is unchanged then.
    pub fn reload(&mut self, path: impl AsRef<Path>) -> Result<ReloadReport, ReloadError> {
        self.apply(&Edit::compile(Sources::load_from(&crate_root(), path.as_ref())))
    }

    fn apply(&mut self, edit: &Edit) -> Result<ReloadReport, ReloadError> {
        let code = edit.code.as_ref().ok_or_else(|| ReloadError { errors: edit.messages.clone() })?;
        let refusals = refusals::<P>(code, self.0.reloading.used.iter().copied());
        if !refusals.is_empty() {
            return Err(ReloadError { errors: render(&code.sources, &refusals) });
        }
        let mut edited = self.emptied();
        edited.0.adopt(code.clone());
        let carried =
            edited.restore(&self.snapshot()).map_err(|error| ReloadError { errors: vec![error.to_string()] })?;
        *self = edited;
        Ok(ReloadReport { carried, warnings: edit.messages.clone() })
    }

    pub(crate) fn before_step(&mut self, host: &mut impl Host) {
        if let Some(edit) = self.0.reloading.watcher.as_mut().and_then(Watcher::news) {
            host.on_reload(self.apply(&edit));
        }
        core::mem::take(&mut self.0.reloading.failed_starts).iter().for_each(|fault| host.on_fault(fault));
        self.serve_debugger(host);
    }
}
