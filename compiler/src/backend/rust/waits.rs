//! What each kind of wait holds, and how it is begun, polled and given up.

use super::{METER, function::Writer, machine::region_name, text::call};
use crate::{
    hir::{ActionKind, FunctionId, Type, Wait},
    lower::{
        boxes_callee,
        ir::{RegionId, Suspension, WaitId},
    },
};

impl Writer<'_> {
    pub(super) fn boxes(&self, callee: FunctionId) -> bool {
        boxes_callee(self.emitter.program, self.emitter.machines, self.id, callee)
    }

    /// What a wait's variant holds: the name that its arm binds each part to, and its type.
    pub(super) fn held(&self, wait: WaitId) -> Vec<(String, String)> {
        let (name, ty) = match &self.machine.waits[wait].kind {
            Suspension::Fork { branches, .. } => {
                return branches.iter().map(|&branch| (format!("branch_{branch}"), region_name(branch))).collect();
            }
            Suspension::Action(action) => match action.kind {
                ActionKind::Wait(Wait::Yield | Wait::Forever) => return Vec::new(),
                ActionKind::Wait(Wait::Frames) => ("timer", "rt::Frames".into()),
                ActionKind::Wait(Wait::Seconds) => ("timer", "rt::Seconds".into()),
                ActionKind::Call(callee) if self.boxes(callee) => {
                    ("callee", format!("rt::Boxed<{}>", self.machine_of(callee)))
                }
                ActionKind::Call(callee) => ("callee", self.machine_of(callee)),
                _ => ("wait", "rt::WaitId".into()),
            },
        };
        vec![(name.into(), ty)]
    }

    /// Enters a wait's state. A timed wait is never over at once, so it stops there; any other is polled next.
    pub(super) fn begin(&self, wait: WaitId, go_on: &str) -> String {
        let site = &self.machine.waits[wait];
        let variant = self.variant(site.state);
        let action = match &site.kind {
            Suspension::Action(action) => action,
            Suspension::Fork { branches, .. } => {
                let starts: Vec<_> = branches.iter().map(|&branch| region_name(branch) + "::Start").collect();
                return format!("*at = {};\n{go_on}", call(&variant, &starts));
            }
        };
        let of_argument = |function: &str| format!("rt::{function}({}, cx)", self.value(&action.arguments[0]));
        let (before, held) = match action.kind {
            ActionKind::Wait(Wait::Yield) => return format!("*at = {variant};\nreturn Err(Stop::Yielding);\n"),
            ActionKind::Wait(Wait::Forever) => return format!("*at = {variant};\nreturn Err(Stop::Waiting);\n"),
            ActionKind::Wait(Wait::Frames) => {
                return format!("*at = {variant}({});\nreturn Err(Stop::Waiting);\n", of_argument("wait_frames"));
            }
            ActionKind::Wait(Wait::Seconds) => {
                let timer = self.at(action.span, &of_argument("seconds_from_now"));
                return format!(
                    "let timer = {timer};\n*at = {variant}(timer);\nreturn Err(Stop::Sleeping(timer.0));\n"
                );
            }
            ActionKind::Wait(Wait::Event { event, fields }) => {
                (String::new(), self.open_event_wait("wait_for_event", event, fields, action))
            }
            ActionKind::Wait(Wait::NextEvent(listener)) => (String::new(), self.local(listener)),
            ActionKind::Wait(Wait::Task) => (String::new(), of_argument("wait_for_task")),
            ActionKind::Wait(Wait::Child(_)) => (String::new(), of_argument("wait_for_child")),
            ActionKind::Wait(Wait::Host(host)) => {
                let (bound, asked) = self.host_call(host, action, true);
                let checked = format!("rt::ready!(rt::accepted({asked}, cx, wait, {}));\n", self.site(action.span));
                (format!("{bound}let (wait, ticket) = rt::open_ticket(cx);\n{checked}"), "wait".into())
            }
            ActionKind::Call(callee) => {
                let (counted, arguments) = self.counted_call(action, callee);
                let new = call(&(self.machine_of(callee) + "::new"), &arguments);
                if self.machine.is_hot && self.emitter.machines[callee].is_brief && !self.boxes(callee) {
                    let begun = format!("let mut callee = {new};\nlet stop = callee.begin(cx, host);\n");
                    let place = self.site(action.span);
                    return format!(
                        "{counted}{begun}*at = {variant}(callee);\nreturn Err(rt::place(stop, {place}));\n"
                    );
                }
                if self.boxes(callee) {
                    let paid =
                        self.at(action.span, &format!("rt::pay_for_box::<{}>({METER})", self.machine_of(callee)));
                    (format!("{counted}{paid};\n"), format!("rt::Boxed::new({new})"))
                } else {
                    (counted, new)
                }
            }
            _ => unreachable!("no other action waits"),
        };
        format!("{before}*at = {variant}({held});\n{go_on}")
    }

    /// Returns from `resume` unless the wait is over.
    pub(super) fn poll(&self, wait: WaitId) -> String {
        let action = match &self.machine.waits[wait].kind {
            Suspension::Action(action) => action,
            Suspension::Fork { race, branches } => return self.poll_branches(*race, branches),
        };
        let result_of = |function: FunctionId| &self.emitter.program.functions[function].signature.result;
        let poll = match action.kind {
            ActionKind::Call(callee) => {
                let resumed = self.noted_call(action, callee, &self.resumed_callee(wait, callee));
                let is_inlined = self.machine.is_hot && self.emitter.machines[callee].inline_weight.is_some();
                let outcome = if is_inlined { format!("rt::unless_yielding!({resumed})") } else { resumed };
                return self.with_outcome(action, &outcome);
            }
            ActionKind::Wait(Wait::Forever) => return String::new(),
            ActionKind::Wait(Wait::Yield) => "poll_frame(cx)",
            ActionKind::Wait(Wait::Frames) => "poll_frames(cx, timer)",
            ActionKind::Wait(Wait::Seconds) => "poll_seconds(cx, timer)",
            ActionKind::Wait(Wait::NextEvent(_)) => "poll_next_event(cx, *wait)",
            ActionKind::Wait(Wait::Child(callee)) if *result_of(callee) == Type::Nothing => "poll_returned(cx, wait)",
            _ if action.result.is_none() => "poll_returned(cx, wait)",
            _ => "poll(cx, wait)",
        };
        // Only a list or string can be too much to take.
        if action.result.is_some_and(|result| !self.emitter.program.is_flat(&self.machine.locals[result].ty)) {
            return self.with_outcome(action, &format!("rt::{poll}"));
        }
        self.with_result(action, &format!("rt::ready!(rt::{poll})"))
    }

    fn poll_branches(&self, race: bool, branches: &[RegionId]) -> String {
        let mut lines = format!("let mut branches = rt::Branches::{}(cx);\n", if race { "race" } else { "sync" });
        for &branch in branches {
            let unwind = if self.machine.regions[branch].size.unwinds { " or unwind" } else { "" };
            lines += &format!("rt::resume_branch!(branches, branch_{branch}{unwind}, vars, cx, host);\n");
        }
        lines + "let exit = rt::ready!(branches.exit(cx));\n" + &self.unwind_branches(branches)
    }

    fn unwind_branches(&self, branches: &[RegionId]) -> String {
        let unwinding = branches.iter().filter(|&&branch| self.machine.regions[branch].size.unwinds);
        unwinding.map(|branch| format!("branch_{branch}.unwind(vars, cx, host);\n")).collect()
    }

    /// An inlined callee leaves going on to the outermost function that runs one state at a time.
    pub(super) fn resumed_callee(&self, wait: WaitId, callee: FunctionId) -> String {
        let steps =
            self.steps(self.machine.waits[wait].region) && self.emitter.machines[callee].inline_weight.is_some();
        self.on_callee(callee, if steps { "advance::<LOOPING>" } else { "resume" })
    }

    fn on_callee(&self, callee: FunctionId, method: &str) -> String {
        format!("callee{}.{method}(cx, {})", if self.boxes(callee) { ".get()" } else { "" }, self.host_for(callee))
    }

    pub(super) fn is_yield(&self, wait: WaitId) -> bool {
        matches!(self.machine.waits[wait].action_kind(), Some(ActionKind::Wait(Wait::Yield)))
    }

    /// Whether the scheduler holds something for it that must be given back.
    pub(super) fn is_open(&self, wait: WaitId) -> bool {
        matches!(
            self.machine.waits[wait].action_kind(),
            Some(ActionKind::Wait(Wait::Event { .. } | Wait::Task | Wait::Child(_) | Wait::Host(_)))
        )
    }

    /// Unwinds the branches or the callee that a wait holds.
    pub(super) fn give_up(&self, wait: WaitId) -> String {
        let action = match &self.machine.waits[wait].kind {
            Suspension::Action(action) => action,
            Suspension::Fork { branches, .. } => return self.unwind_branches(branches),
        };
        match action.kind {
            ActionKind::Call(callee) if self.emitter.program.functions[callee].flow.catches => {
                self.noted_call(action, callee, &self.on_callee(callee, "unwind")) + ";\n"
            }
            ActionKind::Call(callee) if self.emitter.machines[callee].size.unwinds => {
                self.on_callee(callee, "unwind") + ";\n"
            }
            _ => String::new(),
        }
    }
}
