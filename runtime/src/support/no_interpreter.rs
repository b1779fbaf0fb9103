//! What generated code names in place of the interpreter, without the feature `hot-reload`.

/// An interpreted script. Without the interpreter there are none, so its variant of `Machine` costs nothing.
#[derive(Clone)]
pub enum Live {}

impl Live {
    pub fn visit(&self, _: &mut dyn super::Visitor) {}

    pub fn boxed_bytes(&self) -> u64 {
        match *self {}
    }

    pub fn run_once<C, H>(&mut self, _: &mut C, _: &mut H) -> super::Step<()> {
        match *self {}
    }

    pub fn unwind<C, H>(&mut self, _: &mut C, _: &mut H) {}
}
