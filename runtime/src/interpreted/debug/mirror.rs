//! The machines of the scripts that wait, which a running script cannot otherwise reach.

use crate::{
    interpreted::{machine::Live, registers::Registers},
    scheduler::roster::{Script, Slot},
};
use alloc::{collections::BTreeSet, vec::Vec};

/// It shares them with the runtime, and lets go of each for its turn, so that none is copied.
#[derive(Clone, Default)]
pub struct Mirror {
    /// By slot.
    scripts: Vec<Option<(Script, Live)>>,
    /// Those in which a variable has been set. The runtime has yet to take them.
    changed: BTreeSet<Slot>,
}

impl Mirror {
    pub fn get(&self, script: Script) -> Option<&Live> {
        let (known, machine) = self.scripts.get(script.slot as usize)?.as_ref()?;
        (known.id == script.id).then_some(machine)
    }

    pub fn set(&mut self, script: Script, machine: Option<&Live>) {
        let slot = script.slot as usize;
        self.scripts.resize(self.scripts.len().max(slot + 1), None);
        self.scripts[slot] = machine.map(|machine| (script, machine.clone()));
    }

    /// Gives `change` the function and registers of a script's call. Calls are numbered callers first.
    pub fn change(&mut self, slot: Slot, call: usize, change: &dyn Fn(u32, &mut Registers)) {
        let Some(Some((_, machine))) = self.scripts.get_mut(slot as usize) else { return };
        let mut numbers = 0..;
        machine.parts_mut().1.find(&mut |found| {
            (numbers.next() == Some(call)).then(|| change(found.function, &mut found.registers)).is_some()
        });
        self.changed.insert(slot);
    }

    pub fn take_changed(&mut self, script: Script) -> Option<Live> {
        self.changed.take(&script.slot).and_then(|_| self.get(script).cloned())
    }

    pub fn take_all_changed(&mut self) -> impl Iterator<Item = (Script, Live)> {
        core::mem::take(&mut self.changed).into_iter().filter_map(|slot| self.scripts[slot as usize].clone())
    }
}
