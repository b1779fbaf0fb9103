//! What the built-ins see of the runtime.

use super::Scheduler;
use crate::TaskId;
use rand_pcg::rand_core::Rng;
use waitscript_core::ops::Environment;

impl Environment for Scheduler {
    #[inline]
    fn seconds_on_clock(&self) -> f64 {
        self.turn.time.clock_seconds
    }

    #[inline]
    fn seconds_in_step(&self) -> f64 {
        self.turn.time.step_seconds
    }

    fn is_live(&self, task: TaskId) -> bool {
        Self::is_live(self, task)
    }

    fn cancel_task(&mut self, task: TaskId) {
        Self::cancel_task(self, task);
    }

    fn attach(&mut self, kind: u8, id: u64, file: crate::Text) {
        let owner = super::OwnerKey { kind, id };
        let file = self.replaced.as_ref().and_then(|replaced| replaced.get(&file)).cloned().unwrap_or(file);
        if file.is_empty() { self.detach(owner) } else { drop(self.attached.insert(owner, file)) }
    }

    fn is_skipping(&self) -> bool {
        Self::is_skipping(self)
    }

    fn end_skip(&mut self) {
        self.end_current_skip();
    }

    fn note_child(&mut self, task: TaskId) {
        self.share_skip(task);
    }

    fn unused_id(&mut self) -> u64 {
        waitscript_core::task_serial(self.ended_task())
    }

    #[inline]
    fn random_bits(&mut self) -> u64 {
        self.random.next_u64()
    }
}
