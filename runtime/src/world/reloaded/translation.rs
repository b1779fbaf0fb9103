//! The compiled game names functions, files and `state` by their places in the scripts that it was built with. This
//! finds them in the scripts that run.

use super::interface::change_of_use;
use crate::{
    Fault, Place, Start,
    interpreted::Live,
    node::Inspect,
    scheduler::OwnerKey,
    tables::{Tables, first_values},
    world::{Program, World},
};
use alloc::{format, vec, vec::Vec};
use waitscript_core::Value;

impl<P: Program> World<P> {
    /// A function that is gone is a fault, of which the host hears in the next step.
    pub(crate) fn start_in_current_code(&mut self, start: Start<P>) -> Option<Start<P>> {
        self.translate(start, false).map_err(|fault| self.reloading.failed_starts.push(fault)).ok()
    }

    pub(crate) fn call_in_current_code(&mut self, start: Start<P>) -> Result<Start<P>, Fault> {
        self.translate(start, true)
    }

    fn translate(&mut self, start: Start<P>, is_call: bool) -> Result<Start<P>, Fault> {
        let (live, key) = ((P::BRIDGE.as_live)(&start.machine), (start.function, is_call));
        let from = live.map_or(Tables::built::<P>(), |live| Tables::of(live.code()));
        let (is_built, is_current) =
            (core::ptr::eq(from.catalog, &**P::catalog()), core::ptr::eq(from.catalog, &*self.catalog));
        let known = self.live.as_ref().filter(|_| is_built).and_then(|link| link.starts.get(&key).copied());
        let function = match known {
            Some(function) => function,
            None if is_current => start.function,
            None => current_function(from, self.tables(), start.function, is_call)?,
        };
        if is_built && known.is_none() {
            self.reloading.used.insert(key);
            self.live.iter_mut().for_each(|link| _ = link.starts.insert(key, function));
        }
        if is_current {
            return Ok(start);
        }
        let (layout, fields) = (from.layout(start.function), start.machine.inspect().into_frame().fields);
        let parameters = layout.variables[..layout.parameters as usize].iter();
        let arguments = parameters.map(|parameter| fields[parameter.field as usize].clone());
        Ok(Start {
            function,
            machine: (P::BRIDGE.from_live)(Live::new(&self.link().code, function, arguments)),
            ..start
        })
    }

    /// A number for a file that means the same after later reloads: its index when the game was built, or one past those.
    pub(crate) fn lasting_key(&self, file: u32) -> u32 {
        let (name, built) = (&*self.catalog.file(file).name, Tables::built::<P>());
        built.file_named(name).unwrap_or_else(|| {
            let added = &self.reloading.added_files;
            (built.catalog.files.len() + added.iter().position(|added| *added == name).unwrap_or(added.len())) as u32
        })
    }

    pub(crate) fn file_of_key(&self, key: u32) -> Option<u32> {
        let built = &P::catalog().files;
        let name = match (key as usize).checked_sub(built.len()) {
            None => built[key as usize].name.as_str(),
            Some(added) => self.reloading.added_files.get(added)?,
        };
        self.tables().file_named(name)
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

fn current_function(from: Tables, to: Tables, function: u32, is_call: bool) -> Result<u32, Fault> {
    let change = match to.counterpart(from, function) {
        None => "removes it",
        Some(now) => match change_of_use(from, function, to, now, is_call) {
            None => return Ok(now),
            Some(change) => change,
        },
    };
    let function = from.catalog.function(function);
    let place = Place::new(&function.name, &from.catalog.file(function.file).path, 1, 1);
    Err(Fault::new(format!("the game cannot run `{}`: the last edit {change}", function.name), vec![place]))
}
