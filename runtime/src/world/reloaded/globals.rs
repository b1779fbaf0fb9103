//! Keeps the host's struct of the globals and the interpreter's copies of them in step.

use crate::{
    scheduler::Phase,
    world::{Program, World},
};
use core::any::Any;
use waitscript_core::{Data, Twins, Value};

impl<P: Program> World<P> {
    pub(super) fn read_global(globals: &dyn Any, built: usize) -> Value {
        (P::BRIDGE.globals[built].get)(globals.downcast_ref().expect("they are this program's"), &mut Twins::default())
    }

    /// In the order of the catalog.
    pub(crate) fn global_values(&self, twins: &mut Twins) -> Value {
        let Some(link) = &self.live else { return self.globals.to_twin(twins) };
        Value::List((0..self.catalog.globals.len()).map(|index| link.globals.peek(index, &self.globals)).collect())
    }

    pub(crate) fn set_global_values(&mut self, values: &Value, twins: &mut Twins) {
        if self.live.is_none() {
            self.globals = Data::from_twin(values, twins);
            return;
        }
        values.parts().iter().enumerate().for_each(|(index, value)| self.set_global(index, value.clone()));
    }

    pub(crate) fn set_global(&mut self, index: usize, value: Value) {
        self.keep_published_globals(false);
        self.link_mut().globals.set(index, value);
    }

    /// The host's struct brought up to date, if it is behind.
    #[inline]
    pub(crate) fn published_globals(&self) -> Option<&P::Globals> {
        let link = self.live.as_ref().filter(|link| !link.globals.are_published())?;
        Some(self.published.get_or_init(|| {
            let (mut globals, twins) = (self.globals.clone(), &mut Twins::default());
            link.globals
                .unpublished()
                .for_each(|(built, value)| (P::BRIDGE.globals[built].set)(&mut globals, value, twins));
            globals
        }))
    }

    /// Must come between the host's look at the globals and a script's next change to them.
    #[inline]
    pub(crate) fn keep_published_globals(&mut self, script_pays: bool) {
        if let Some(published) = self.published.take() {
            self.globals = published;
            self.live
                .as_mut()
                .expect("only the interpreter has copies")
                .globals
                .note_published(script_pays.then_some(&mut self.scheduler));
        }
    }

    /// The host is about to change its struct, so the copies must be made again.
    pub(crate) fn lend_globals(&mut self) {
        self.published_globals();
        self.keep_published_globals(self.scheduler.phase == Phase::Stepping);
        self.live.iter_mut().for_each(|link| link.globals.lend());
    }
}
