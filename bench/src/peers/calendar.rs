//! The Rust peers' timers. A fixed step length lets them keep one list for each coming step.

use std::collections::VecDeque;

pub struct Calendar<T> {
    steps: VecDeque<Vec<T>>,
}

impl<T> Default for Calendar<T> {
    fn default() -> Self {
        Self { steps: VecDeque::new() }
    }
}

impl<T> Calendar<T> {
    pub fn book(&mut self, steps_to_skip: usize, sleeper: T) {
        if self.steps.len() <= steps_to_skip {
            self.steps.resize_with(steps_to_skip + 1, Vec::new);
        }
        self.steps[steps_to_skip].push(sleeper);
    }

    /// Begins a step, and adds its sleepers to `due`.
    pub fn advance(&mut self, due: &mut Vec<T>) {
        if let Some(mut sleepers) = self.steps.pop_front() {
            if due.is_empty() {
                std::mem::swap(due, &mut sleepers);
            } else {
                due.append(&mut sleepers);
            }
            self.steps.push_back(sleepers);
        }
    }
}
