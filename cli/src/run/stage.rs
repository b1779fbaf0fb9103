//! Stands in for the game: answers the scripts' calls, and logs them.

use super::player::Player;
use super::{Console, Options, flags::Cues};
use crate::{
    graph::excerpt,
    markdown::on_one_line,
    outcome::{Failure, Outcome},
    report,
    values::{listed, literal},
};
use std::{
    collections::{BTreeMap, HashMap},
    fmt::Display,
};
use waitscript::{
    __private::{Code, Dynamic, DynamicCall, DynamicHost, Milestone, Progress},
    Context, Fault, Host, TaskId, Ticket, TicketId,
};
use waitscript_compiler::__private::{
    Span,
    hir::{ActionKind, Type},
    ir::{Suspension, WaitSite},
};
use waitscript_core::{Value, task_serial};

/// A call of a `wait function` that has not been finished.
struct Pending {
    ticket: Ticket<Value>,
    due: u32,
    result: Value,
    /// As the log shows them.
    call: String,
    answer: String,
}

pub struct Stage<'a> {
    code: &'a Code,
    cues: Cues,
    options: &'a Options,
    console: &'a dyn Console,
    step: u32,
    pending: BTreeMap<TicketId, Pending>,
    /// The last step in which a script looked at each `WaitUntil`.
    polled: HashMap<(TaskId, Span), u32>,
    faulted: bool,
    printing: Outcome,
    pub player: Option<Player>,
    /// Each with its options.
    menus: Vec<(Ticket<i64>, Vec<Value>)>,
}

impl<'a> Stage<'a> {
    pub fn new(code: &'a Code, cues: Cues, options: &'a Options, console: &'a dyn Console) -> Self {
        let (pending, polled) = Default::default();
        Self {
            code,
            cues,
            options,
            console,
            step: 0,
            pending,
            polled,
            faulted: false,
            printing: Ok(()),
            player: None,
            menus: Vec::new(),
        }
    }

    pub fn has_lost_its_output(&self) -> bool {
        self.printing.is_err()
    }

    pub fn outcome(self) -> Outcome {
        if self.faulted { Err(Failure::Scripts) } else { self.printing }
    }

    pub fn log(&self, what: impl Display) {
        self.console.log(&format!("{:8.3}s  {what}", f64::from(self.step) / f64::from(self.options.fps)));
    }

    /// The nearest number of steps.
    fn steps_in(&self, seconds: f64) -> u32 {
        (seconds * f64::from(self.options.fps)).round() as u32
    }

    /// Says whether the player answered them all.
    pub fn answer_menus(&mut self, cx: &mut Context<Dynamic>) -> Outcome<bool> {
        let Some(player) = &self.player else { return Ok(true) };
        for (ticket, options) in self.menus.drain(..) {
            let Some(index) = player.ask(&options)? else { return Ok(false) };
            cx.finish(ticket, index);
        }
        Ok(true)
    }

    /// Does what a game would between two steps.
    pub fn begin_step(&mut self, step: u32, cx: &mut Context<Dynamic>) {
        self.step = step;
        let program = &self.code.program;
        for (_, event, value) in self.cues.events.iter().filter(|(seconds, ..)| self.steps_in(*seconds) == step) {
            self.log(format_args!("the game emits {}", literal(program, &Type::Struct(*event), value)));
            cx.emit_named(&program.types[*event].declared.name, value.parts().to_vec());
        }
        let due: Vec<_> = self.pending.extract_if(.., |_, pending| pending.due <= step).collect();
        for (_, Pending { ticket, result, call, answer, .. }) in due {
            self.log(format_args!("{call} finishes{answer}"));
            cx.finish(ticket, result);
        }
    }

    fn log_ticket(&self, ticket: TicketId, what: &str) {
        self.pending.get(&ticket).into_iter().for_each(|pending| self.log(format_args!("{} {what}", pending.call)));
    }

    /// ` -> 3`, or nothing for a function without a result.
    fn arrow(&self, ty: &Type, value: &Value) -> String {
        if *ty == Type::Nothing { String::new() } else { format!(" -> {}", literal(&self.code.program, ty, value)) }
    }

    /// Gives nothing for a call, whose own waits follow, or for a `WaitUntil` that only looks again.
    fn describe_wait(&mut self, task: TaskId, site: &WaitSite) -> Option<String> {
        let source = match &site.kind {
            Suspension::Action(action) if matches!(action.kind, ActionKind::Call(_)) => return None,
            _ => on_one_line(&excerpt(&self.code.sources, site)),
        };
        let step = self.step;
        if source.contains("WaitUntil(")
            && self.polled.insert((task, site.span), step).is_some_and(|last| last + 1 == step)
        {
            return None;
        }
        Some(format!("waits: {source} at {}", report::place(self.code.sources.location(site.span))))
    }
}

impl Host for Stage<'_> {
    fn on_print(&mut self, text: &str) {
        if self.printing.is_ok() {
            self.printing = self.console.print(text);
        }
    }

    fn on_fault(&mut self, fault: &Fault) {
        self.faulted = true;
        self.log(fault);
    }

    fn on_ticket_abandoned(&mut self, ticket: TicketId) {
        self.log_ticket(ticket, "is abandoned");
        self.pending.remove(&ticket);
    }

    fn on_ticket_skipped(&mut self, ticket: TicketId) {
        self.log_ticket(ticket, "is skipped");
        self.pending.entry(ticket).and_modify(|pending| pending.due = 0);
    }

    fn on_ticket_covered(&mut self, ticket: TicketId, covered: bool) {
        self.log_ticket(ticket, if covered { "is covered" } else { "is uncovered" });
    }
}

impl DynamicHost for Stage<'_> {
    fn call(&mut self, cx: &mut Context<Dynamic>, call: DynamicCall<'_>) -> waitscript::Result<Value> {
        let (program, declared, signature) = (&self.code.program, &call.function.declared, &call.function.signature);
        let result = match self.cues.answers.get_mut(&declared.span) {
            Some(answers) if answers.len() > 1 => answers.pop_front(),
            Some(answers) => answers.front().cloned(),
            None => None,
        };
        let result = result.unwrap_or_else(|| self.code.blank(&signature.result));
        let arguments = program.parameters(signature).iter().zip(call.arguments);
        let typed = arguments.clone().map(|(parameter, value)| (&parameter.ty, value));
        if let Some(words) = self.player.as_ref().and_then(|player| player.spoken(typed)) {
            self.on_print(&words);
            call.ticket.into_iter().for_each(|ticket| _ = cx.finish(ticket, result.clone()));
            return Ok(result);
        }
        let arguments = listed(arguments.map(|(parameter, value)| literal(program, &parameter.ty, value)));
        let this = call.this.map(|this| format!("{this}: ")).unwrap_or_default();
        let (shown, answer) = (format!("{this}{}({arguments})", declared.name), self.arrow(&signature.result, &result));
        let Some(ticket) = call.ticket else {
            self.log(shown + &answer);
            return Ok(result);
        };
        self.log(format_args!("{shown} begins"));
        let delay = self.cues.delays.get(&declared.span).filter(|_| !cx.is_skipping());
        let due = self.step.saturating_add(delay.map_or(0, |&delay| self.steps_in(delay)));
        self.pending.insert(ticket.id(), Pending { ticket, due, result, call: shown, answer });
        Ok(Value::None)
    }

    fn observe(&mut self, Progress { task, function, owner, milestone }: Progress<'_>) {
        if let Milestone::Menu { options, ticket, .. } = milestone {
            self.menus.push((ticket, options.into()));
        }
        if !self.options.timeline {
            return;
        }
        let function = &self.code.program.functions[function];
        let what = match milestone {
            Milestone::Started => owner.map_or("starts".into(), |owner| format!("starts for {owner}")),
            Milestone::Waits(site) if let Some(wait) = self.describe_wait(task, site) => wait,
            Milestone::Waits(_) | Milestone::Menu { .. } | Milestone::Reached(_) => return,
            Milestone::Returned(result) => format!("ends{}", self.arrow(&function.signature.result, result)),
            Milestone::Unwound => "ends, cut short".into(),
        };
        self.log(format_args!("[{} {}] {what}", task_serial(task), function.declared.name));
    }
}
