//! Finds the compiled game's functions and `state` in the scripts of a reload.

use super::translation::{current_function, restarted};
use crate::{
    Fault, Start,
    scheduler::OwnerKey,
    tables::{Tables, first_values},
    world::{Program, World},
};
use alloc::vec::Vec;
use waitscript_core::Value;

impl<P: Program> World<P> {
    pub(super) fn translate_games(&mut self, start: Start<P>, is_call: bool) -> Result<Start<P>, Fault> {
        let (live, key, built) = ((P::BRIDGE.as_live)(&start.machine), (start.function, is_call), Tables::built::<P>());
        let (from, to) = (live.map_or(built, |live| Tables::of(live.code())), self.games_tables());
        let [is_built, is_current] = [built, to].map(|tables| core::ptr::eq(from.catalog, tables.catalog));
        let known = self.live.as_ref().filter(|_| is_built).and_then(|link| link.starts.get(&key).copied());
        let function = match known {
            Some(function) => function,
            None if is_current => start.function,
            None => current_function(from, Some(to), start.function, is_call)?,
        };
        if is_built && known.is_none() {
            self.reloading.used.insert(key);
            self.live.iter_mut().for_each(|link| _ = link.starts.insert(key, function));
        }
        match self.code().filter(|_| !is_current) {
            Some(code) => Ok(restarted(&start, from.layout(start.function), code, function)),
            None => Ok(start),
        }
    }

    /// Without those of packs.
    fn games_tables(&self) -> Tables<'_> {
        self.code().map_or(Tables::built::<P>(), |code| Tables::of(code))
    }

    /// The file that a compiled one is now, and the positions of each variable of its `state` then and now.
    fn state_positions(&self, built: u32) -> Option<(u32, Vec<(usize, usize)>)> {
        let (old, file) = (P::catalog().file(built), self.file_of_key(built)?);
        let new = &self.catalog.file(file).state;
        let now = |name: &str| new.iter().position(|field| field.name == name);
        let pairs: Vec<_> =
            old.state.iter().enumerate().filter_map(|(then, field)| Some((then, now(&field.name)?))).collect();
        (!pairs.is_empty()).then_some((file, pairs))
    }

    /// The fields of a compiled file's `State`. One that the scripts no longer have keeps its first value.
    pub(crate) fn built_state(&self, owner: OwnerKey, built: u32) -> Value {
        let mut fields = first_values(&P::catalog().file(built).state).parts().to_vec();
        if let Some((file, pairs)) = self.state_positions(built) {
            let current = self.states.fields(owner, file);
            pairs.into_iter().for_each(|(then, now)| fields[then] = current.parts()[now].clone());
        }
        Value::List(fields.into())
    }

    pub(crate) fn set_built_state(&mut self, owner: OwnerKey, built: u32, fields: &Value) {
        let Some((file, pairs)) = self.state_positions(built) else { return };
        let mut current = self.states.fields(owner, file).parts().to_vec();
        pairs.into_iter().for_each(|(then, now)| current[now] = fields.parts()[then].clone());
        self.states.set(owner, file, &Value::List(current.into()));
    }
}
