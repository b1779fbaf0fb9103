//! Generated code passes its context, and the interpreter the bare scheduler.

use super::Scheduler;

pub trait HasScheduler {
    fn scheduler(&mut self) -> &mut Scheduler;
}

impl HasScheduler for Scheduler {
    #[inline(always)]
    fn scheduler(&mut self) -> &mut Scheduler {
        self
    }
}
