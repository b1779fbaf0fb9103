//! An interpreted script's turns.

use super::{
    bridge::CallHost,
    ops::Interpreter,
    progress::{Milestone, reach},
};
use crate::{
    Context, Host,
    interpreted::machine::{Activation, At, Live},
    support::{Step, Value, keep_result},
};
use alloc::sync::Arc;
use waitscript_compiler::__private::ir::{RegionId, StateId};

impl Live {
    pub fn run_once<P: CallHost<H>, H: Host>(&mut self, cx: &mut Context<P>, host: &mut H) -> Step<()> {
        keep_result(self.resume(cx, host), cx)
    }

    pub fn unwind<P: CallHost<H>, H: Host>(&mut self, cx: &mut Context<P>, host: &mut H) {
        cx.0.reflect(None);
        let (code, Activation { vars, at }) = Arc::make_mut(&mut self.0);
        Interpreter::new(code, vars, cx, host, None).unwind(RegionId::BODY, at);
        reach(cx, host, Milestone::Unwound);
    }

    fn resume<P: CallHost<H>, H: Host>(&mut self, cx: &mut Context<P>, host: &mut H) -> Step<Value> {
        cx.0.reflect(None);
        let (code, Activation { vars, at }) = Arc::make_mut(&mut self.0);
        if matches!(at, At::In(StateId::START, _)) {
            reach(cx, host, Milestone::Started);
        }
        let outcome = Interpreter::new(code, vars, cx, host, None).resume_body(at);
        match &outcome {
            Ok(result) => reach(cx, host, Milestone::Returned(result)),
            Err(_) => cx.0.reflect(Some(self)),
        }
        outcome
    }
}
