//! What generated code names in place of the interpreter, without the feature `hot-reload`.

/// An interpreted script. Without the interpreter there are none, so its variant of `Machine` costs nothing.
#[derive(Clone)]
pub enum Live {}

impl Live {
    pub fn inspect(&self) -> super::Node {
        match *self {}
    }

    pub fn run_once<C, H>(&mut self, _: &mut C, _: &mut H) -> super::Step<()> {
        match *self {}
    }

    pub fn unwind<C, H>(&mut self, _: &mut C, _: &mut H) {}
}
