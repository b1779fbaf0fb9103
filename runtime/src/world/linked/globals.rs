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
        let compiled = self.code().is_none().then(|| self.published_globals().unwrap_or(&self.globals).to_twin(twins));
        let compiled = compiled.as_ref().map_or(&[][..], Value::parts);
        let others = (compiled.len()..self.catalog.globals.len()).map(|index| link.globals.peek(index, &self.globals));
        Value::List(compiled.iter().cloned().chain(others).collect())
    }

    pub(crate) fn set_global_values(&mut self, values: &Value, twins: &mut Twins) {
        let compiled = if self.code().is_none() { P::catalog().globals.len() } else { 0 };
        if compiled > 0 {
            self.globals = Data::from_twin(&Value::List(values.parts()[..compiled].iter().cloned().collect()), twins);
        }
        values.parts().iter().enumerate().skip(compiled).for_each(|(index, it)| self.set_global(index, it.clone()));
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

    /// The struct is about to be changed, so the copies must be made again.
    #[inline]
    pub(crate) fn lend_globals(&mut self) {
        if self.live.is_some() {
            self.publish_and_lend(self.scheduler.phase == Phase::Stepping);
        }
    }

    /// Compiled code uses the struct with no word to anyone. So it must be up to date whenever that may run.
    #[inline]
    pub(crate) fn leave_interpreter(&mut self, script_pays: bool) {
        match &self.live {
            Some(link) if link.linked.game.is_none() => self.publish_and_lend(script_pays),
            _ => self.keep_published_globals(script_pays),
        }
    }

    fn publish_and_lend(&mut self, script_pays: bool) {
        self.keep_published_globals(script_pays);
        let Some(link) = &mut self.live else { return };
        if !link.globals.are_published() {
            let twins = &mut Twins::default();
            link.globals
                .unpublished()
                .for_each(|(built, it)| (P::BRIDGE.globals[built].set)(&mut self.globals, it, twins));
            link.globals.note_published(script_pays.then_some(&mut self.scheduler));
        }
        link.globals.lend();
    }
}
