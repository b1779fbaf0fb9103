//! Replaces the scripts of a running game.

use crate::{
    Context, DroppedScript, Host, Mapped, ReloadError, ReloadReport, RestoreError, RestoreReport, Runtime,
    interpreted::{
        Code,
        code::render,
        edit::Edit,
        link::Checked,
        watch::{Folder, Watcher},
    },
    save::{Saved, contents, save},
    support::{Program, release_of},
    world::linked::refusals::refusals,
};
use alloc::{
    collections::BTreeSet,
    format,
    string::{String, ToString},
    sync::Arc,
    vec,
    vec::Vec,
};
use std::path::Path;
use waitscript_compiler::__private::{Sources, crate_root};

fn unrestorable(error: RestoreError) -> ReloadError {
    ReloadError { errors: vec![error.to_string()] }
}

fn cannot_go_on(DroppedScript { function, script, reason, .. }: &DroppedScript) -> String {
    format!("error: `{function}` of `{script}` is running, and cannot go on: {reason}")
}

impl Folder {
    fn of<P: Program>(path: &Path) -> Self {
        Self { root: crate_root(), path: path.into(), built: P::BRIDGE.sources }
    }
}

impl<P: Program> Context<P> {
    /// Whether the scripts run on the interpreter: after a reload, or from the start in a development build.
    pub fn is_reloaded(&self) -> bool {
        self.0.code().is_some()
    }
}

impl<P: Program> Runtime<P> {
    /// Reloads the scripts at the start of a step whenever they have been saved, and tells [`Host::on_reload`].
    ///
    /// The path is as for [`reload`](Self::reload). The scripts are watched and compiled on a thread, which ends with
    /// this runtime and its clones, or at the next call of `watch`. Until they differ from those that run, nothing changes.
    /// Where there are no threads, as in WebAssembly, `on_reload` gets an error in the next step.
    pub fn watch(&mut self, path: impl AsRef<Path>) {
        let running = self.0.code().map_or((P::BRIDGE.interface)(), |code| &code.interface).sources;
        self.0.reloading.watcher = Some(Watcher::start(Folder::of::<P>(path.as_ref()), running, self.running_code()));
    }

    /// Compiles a folder of scripts, or one file, and from now on runs them on the interpreter. Running scripts, globals
    /// and `state` carry over as they do from a snapshot, and a script that cannot finishes on its old code. It runs no
    /// script code.
    ///
    /// A relative path starts from the crate's root under `cargo run`, and otherwise from the current directory.
    ///
    /// # Errors
    /// If the scripts cannot be read, have errors, or change what the compiled game sees. The runtime is unchanged then.
    pub fn reload(&mut self, path: impl AsRef<Path>) -> Result<ReloadReport, ReloadError> {
        self.apply(&Edit::compile(self.running_code().as_deref(), None, Folder::of::<P>(path.as_ref()).load()))
    }

    fn running_code(&self) -> Option<Arc<Code>> {
        self.0.code().cloned()
    }

    fn apply(&mut self, edit: &Edit) -> Result<ReloadReport, ReloadError> {
        let code = edit.code.as_ref().ok_or_else(|| ReloadError { errors: edit.messages.clone() })?;
        let refusals = refusals::<P>(code, self.0.reloading.used.iter().copied());
        if !refusals.is_empty() {
            return Err(ReloadError { errors: render(&code.sources, &refusals) });
        }
        let replaced = self.running_code();
        let (edited, carried) = self.carried_over(code, replaced.as_deref())?;
        *self = edited;
        // Freeing a large game's code would take several frames.
        let _ = std::thread::Builder::new().spawn(move || drop(replaced));
        Ok(ReloadReport { carried, warnings: edit.messages.clone() })
    }

    fn carried_over(&self, code: &Arc<Code>, running: Option<&Code>) -> Result<(Self, RestoreReport), ReloadError> {
        let (schema, bytes) = save(self, self.0.tables()).into_parts();
        let packs = self.packs_against(code).map_err(|errors| ReloadError { errors })?;
        let mut saved = contents(schema, &mut &bytes[..]).expect("it has just been written");
        let mut stranded = self.stranded_in_edited_files(code, &packs, &mut saved)?;
        loop {
            let mut with_old_code = code.clone();
            if !stranded.is_empty() {
                let edit = Edit::compile(Some(code), running, self.with_running_code(&code.sources, &stranded));
                with_old_code = edit.code.ok_or(ReloadError { errors: edit.messages })?;
            }
            let (edited, carried) = self.carried_to(&with_old_code, &packs, &saved)?;
            let dropped = self.of_game(&carried.dropped);
            let known: BTreeSet<_> = stranded.iter().map(|script| script.task).collect();
            if dropped.is_empty() {
                return Ok((edited, carried));
            } else if dropped.iter().all(|script| known.contains(&script.task)) {
                return Err(ReloadError { errors: dropped.iter().map(cannot_go_on).collect() });
            }
            stranded.extend(dropped);
        }
    }

    /// Nearly all that cannot move are among these few, and finding them first saves loading the rest twice.
    fn stranded_in_edited_files(
        &self,
        code: &Arc<Code>,
        packs: &[Checked],
        saved: &mut Saved,
    ) -> Result<Vec<DroppedScript>, ReloadError> {
        let (schema, catalog) = (&saved.schema, &code.catalog);
        let is_edited = |file: &str| {
            let now = catalog.file_named(file).map(|file| catalog.file(file).fingerprint);
            now != schema.more.files.get(file).map(|&(_, fingerprint)| fingerprint)
        };
        let edited: Vec<_> = schema.functions.iter().map(|function| is_edited(&function.script)).collect();
        let mut few = saved.scripts.clone();
        few.retain(|script| script.read().frames.iter().any(|frame| edited[frame.function as usize]));
        let all = core::mem::replace(&mut saved.scripts, few);
        let outcome = self.carried_to(code, packs, saved);
        saved.scripts = all;
        Ok(self.of_game(&outcome?.1.dropped))
    }

    /// A pack's script that cannot move is dropped, and does not hold the edit up.
    fn of_game(&self, dropped: &[DroppedScript]) -> Vec<DroppedScript> {
        dropped.iter().filter(|it| self.0.catalog.part_of(&it.script).is_none()).cloned().collect()
    }

    fn carried_to(
        &self,
        code: &Arc<Code>,
        packs: &[Checked],
        saved: &Saved,
    ) -> Result<(Self, RestoreReport), ReloadError> {
        self.loaded_with(Some(code), packs, saved, &mut Mapped::To).map_err(unrestorable)
    }

    /// The edited scripts, with those that run now as kept releases, for the scripts that cannot move.
    fn with_running_code(&self, edited: &Sources, stranded: &[DroppedScript]) -> Sources {
        let running: BTreeSet<_> = stranded.iter().map(|it| (it.script.clone(), it.function.clone())).collect();
        let (running, mut sources): (Vec<_>, _) = (running.into_iter().collect(), edited.clone());
        let now =
            self.0.code().map_or_else(|| Arc::new(Sources::decode(P::BRIDGE.sources)), |code| code.sources.clone());
        let slots = stranded.iter().filter_map(|script| self.0.scheduler.roster.find(script.task));
        let in_use: BTreeSet<_> = slots.filter_map(|slot| release_of(slot, &self.0)).collect();
        for release in in_use.into_iter().rev().filter_map(|release| now.releases().get(release as usize)) {
            sources.keep_again(&now, release, running.clone());
        }
        sources.keep("before a reload", &now, Some(running));
        sources
    }

    pub(crate) fn serve_tools(&mut self, host: &mut impl Host) {
        if let Some(edit) = self.0.reloading.watcher.as_mut().and_then(Watcher::news) {
            host.on_reload(self.apply(&edit));
        }
        self.serve_debugger(host);
    }
}
