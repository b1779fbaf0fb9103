//! What generated code names in place of the interpreter, without the feature `packs`.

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

/// There are no packs, so no file has the handler.
#[inline(always)]
pub fn spawn_in_pack<P: super::Program>(
    _: Option<u32>,
    _: &[&dyn super::AnyData],
    _: super::OwnerKey,
    _: super::Modes,
    cx: &mut crate::Context<P>,
) -> super::Checked<crate::TaskId> {
    Ok(cx.0.scheduler.ended_task())
}
