//! The host names functions and files by their places in the code that it knew. This finds them in the code that runs.

use super::interface::change_of_use;
use crate::{
    Fault, Place, Start,
    interpreted::{Code, Live},
    node::arguments_of,
    tables::{Layout, Tables},
    world::{Program, World},
};
use alloc::{format, sync::Arc, vec};

impl<P: Program> World<P> {
    /// A function that is gone is a fault, of which the host hears in the next step.
    #[inline(always)]
    pub(crate) fn start_in_current_code(&mut self, start: Start<P>) -> Option<Start<P>> {
        self.translate(start, false).map_err(|fault| self.reloading.failed_starts.push(fault)).ok()
    }

    #[inline(always)]
    pub(crate) fn translate(&mut self, start: Start<P>, is_call: bool) -> Result<Start<P>, Fault> {
        if (P::BRIDGE.as_live)(&start.machine).is_some_and(|live| live.code().placing.is_some()) {
            return self.translate_packs(start, is_call);
        }
        #[cfg(feature = "hot-reload")]
        return self.translate_games(start, is_call);
        #[cfg(not(feature = "hot-reload"))]
        Ok(start)
    }

    fn translate_packs(&self, start: Start<P>, is_call: bool) -> Result<Start<P>, Fault> {
        let Some(live) = (P::BRIDGE.as_live)(&start.machine) else { return Ok(start) };
        let (name, then) = (live.code().placing.as_ref().map(|placing| &placing.pack), live.root().function);
        let (from, now) = (Tables::of(live.code()), self.packs().iter().find(|pack| Some(&pack.name) == name));
        if now.is_some_and(|now| Arc::ptr_eq(&now.code, live.code())) {
            return Ok(start);
        }
        let function = current_function(from, now.map(|now| Tables::of(&now.code)), then, is_call)?;
        Ok(now.map_or(start.clone(), |now| restarted(&start, from.layout(then), &now.code, function)))
    }

    /// A number for a file that means the same after the code has changed: its index when the game was built, or one
    /// past those.
    #[inline]
    pub(crate) fn lasting_key(&self, file: u32) -> u32 {
        let (info, built) = (self.catalog.file(file), P::catalog());
        if self.code().is_none() && info.part.is_none() {
            return file;
        }
        built
            .file_named(&info.name)
            .unwrap_or_else(|| built.files.len() as u32 + self.reloading.added_files.1[&info.name])
    }

    pub(crate) fn file_of_key(&self, key: u32) -> Option<u32> {
        let built = &P::catalog().files;
        let name = match (key as usize).checked_sub(built.len()) {
            None => built[key as usize].name.as_str(),
            Some(added) => self.reloading.added_files.0.get(added)?,
        };
        self.catalog.file_named(name)
    }
}

/// With the same arguments, in other code.
pub(super) fn restarted<P: Program>(start: &Start<P>, layout: &Layout, code: &Arc<Code>, function: u32) -> Start<P> {
    let machine = (P::BRIDGE.from_live)(Live::new(code, function, arguments_of(&start.machine, layout)));
    Start { function: code.placed(function), machine, owner: start.owner, modes: start.modes }
}

pub(super) fn current_function(from: Tables, to: Option<Tables>, function: u32, is_call: bool) -> Result<u32, Fault> {
    let change = match to.and_then(|to| Some((to, to.counterpart(from, function)?))) {
        None => "removes it",
        Some((to, now)) => match change_of_use(from, function, to, now, is_call) {
            None => return Ok(now),
            Some(change) => change,
        },
    };
    let function = from.catalog.function(function);
    let place = Place::new(&function.name, &from.catalog.file(function.file).path, 1, 1);
    Err(Fault::new(format!("the game cannot run `{}`: the last edit {change}", function.name), vec![place]))
}
