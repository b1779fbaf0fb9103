//! What each kind of wait holds in a hot machine, and how it is begun, polled and given up.

use super::{function::Writer, hot::region_name, tokens::ident};
use crate::{
    hir::{ActionKind, FunctionId, Type, Wait},
    ir::{RegionId, Suspension, WaitId},
    passes::boxes_callee,
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

fn branch_name(region: RegionId) -> Ident {
    format_ident!("branch_{}", region.0)
}

impl Writer<'_> {
    fn boxes(&self, callee: FunctionId) -> bool {
        boxes_callee(&self.emitter.machines[callee])
    }

    /// What a wait's variant holds: the name that its arm binds each part to, and its type.
    pub(super) fn held(&self, wait: WaitId) -> Vec<(Ident, TokenStream)> {
        let (name, ty) = match &self.machine.waits[wait].kind {
            Suspension::Fork { branches, .. } => {
                let held = |&branch: &RegionId| (branch_name(branch), region_name(branch));
                return branches.iter().map(held).map(|(name, ty)| (name, quote!(#ty))).collect();
            }
            Suspension::Action(action) => match action.kind {
                ActionKind::Wait(Wait::Yield | Wait::Forever) => return Vec::new(),
                ActionKind::Wait(Wait::Frames) => ("timer", quote!(rt::Frames)),
                ActionKind::Wait(Wait::Seconds) => ("timer", quote!(rt::Seconds)),
                ActionKind::Call(callee) if self.boxes(callee) => ("callee", quote!(Callee)),
                ActionKind::Call(callee) => {
                    let (module, machine) =
                        (self.module_of(callee), ident(&self.emitter.names.functions[callee].machine));
                    ("callee", quote!(#module::#machine))
                }
                _ => ("wait", quote!(rt::WaitId)),
            },
        };
        vec![(ident(name), ty)]
    }

    /// Enters a wait's state. It goes on only if the wait may be over already.
    pub(super) fn begin_hot(&self, wait: WaitId, go_on: TokenStream) -> TokenStream {
        let site = &self.machine.waits[wait];
        let (region, variant) = (region_name(site.region), self.variant(site.state));
        let variant = quote!(*at = #region::#variant);
        let action = match &site.kind {
            Suspension::Action(action) => action,
            Suspension::Fork { branches, .. } => {
                let branches = branches.iter().map(|&branch| region_name(branch));
                return quote!(#variant(#(#branches::Start),*); #go_on);
            }
        };
        let of_argument = |function: &str| {
            let (function, argument) = (ident(function), self.value(&action.arguments[0]));
            quote!(rt::#function(#argument, cx))
        };
        let (before, held) = match action.kind {
            ActionKind::Wait(Wait::Yield) => return quote!(#variant; return Err(Stop::Yielding);),
            ActionKind::Wait(Wait::Forever) => return quote!(#variant; return Err(Stop::Waiting);),
            ActionKind::Wait(Wait::Frames) => {
                let timer = of_argument("wait_frames");
                return quote!(#variant(#timer); return Err(Stop::Waiting););
            }
            ActionKind::Wait(Wait::Seconds) => {
                let timer = self.attempt(action.span, of_argument("seconds_from_now"));
                return quote!(let timer = #timer; #variant(timer); return Err(Stop::Sleeping(timer.0)););
            }
            ActionKind::Wait(Wait::Event { event, fields }) => {
                let filter = self.filter(event, fields, action);
                return quote!(#variant(rt::wait_for_event(#filter, cx)); return Err(Stop::Waiting););
            }
            ActionKind::Wait(Wait::NextEvent(listener)) => (quote!(), self.local(listener)),
            ActionKind::Wait(Wait::Task) => (quote!(), of_argument("wait_for_task")),
            ActionKind::Wait(Wait::Child(_) | Wait::Handler(_)) => (quote!(), of_argument("wait_for_child")),
            ActionKind::Wait(Wait::Host(host)) => {
                let ((module, arguments), (line, column)) =
                    (self.host_call(host, action), self.line_and_column(action.span));
                let noted = self.note_caller(action.span);
                let asked = quote! {
                    #noted
                    let (wait, outcome) = hosts::#module::ask(#arguments cx, host);
                    rt::ready!(rt::accepted(outcome, cx, wait, ID, #line, #column));
                };
                (asked, quote!(wait))
            }
            ActionKind::Call(callee) => {
                let ((counted, arguments), module) = (self.counted_call(action, callee), self.module_of(callee));
                if self.boxes(callee) {
                    let callee = self.boxed_callee(callee, arguments);
                    (counted, self.attempt(action.span, quote!(#callee.paid_for(&mut cx.0.scheduler))))
                } else {
                    (counted, quote!(#module::new(#(#arguments),*)))
                }
            }
            _ => unreachable!("no other action waits"),
        };
        if matches!(action.kind, ActionKind::Call(_)) {
            return quote!(#before #variant(#held); #go_on);
        }
        quote!(#before let wait = #held; #variant(wait); rt::ready!(rt::look(cx, wait)); #go_on)
    }

    /// Returns unless the wait is over.
    pub(super) fn poll(&self, wait: WaitId) -> TokenStream {
        let site = &self.machine.waits[wait];
        let action = match &site.kind {
            Suspension::Action(action) => action,
            Suspension::Fork { race, branches } => return self.poll_branches(*race, branches),
        };
        let result_of = |function: FunctionId| &self.emitter.program.functions[function].signature.result;
        let poll = match action.kind {
            ActionKind::Call(callee) => {
                let is_inlined = !self.boxes(callee) && self.emitter.machines[callee].inline_weight.is_some();
                let resumed = match (self.boxes(callee), is_inlined && site.region == RegionId::BODY) {
                    (true, _) => {
                        let result = self.emitter.rust_type(result_of(callee));
                        quote!(callee.resume::<#result>(cx, host.__erased()))
                    }
                    // It leaves going on to the outermost function that runs one state at a time.
                    (_, true) => quote!(callee.advance::<LOOPING>(cx, host)),
                    (_, false) => quote!(callee.resume(cx, host)),
                };
                let resumed = self.noted_call(action, callee, resumed);
                let outcome = if is_inlined { quote!(rt::unless_yielding!(#resumed)) } else { resumed };
                return self.with_result(action, self.attempt(action.span, outcome));
            }
            ActionKind::Wait(Wait::Forever) => return quote!(),
            ActionKind::Wait(Wait::Yield) => quote!(rt::poll_frame(cx)),
            ActionKind::Wait(Wait::Frames) => quote!(rt::poll_frames(cx, timer)),
            ActionKind::Wait(Wait::Seconds) => quote!(rt::poll_seconds(cx, timer)),
            ActionKind::Wait(Wait::NextEvent(_)) => quote!(rt::poll_next_event(cx, *wait)),
            ActionKind::Wait(Wait::Child(callee)) if *result_of(callee) == Type::Nothing => {
                quote!(rt::poll_returned(cx, wait))
            }
            ActionKind::Wait(Wait::Handler(_)) => quote!(rt::poll_returned(cx, wait)),
            _ if action.result.is_none() => quote!(rt::poll_returned(cx, wait)),
            _ => quote!(rt::poll(cx, wait)),
        };
        // Only a list or string can be too much to take.
        let can_fault =
            action.result.is_some_and(|result| !self.emitter.program.is_flat(&self.machine.locals[result].ty));
        self.with_result(action, if can_fault { self.attempt(action.span, poll) } else { quote!(rt::ready!(#poll)) })
    }

    fn poll_branches(&self, race: bool, branches: &[RegionId]) -> TokenStream {
        let (kind, unwinding) = (ident(if race { "race" } else { "sync" }), self.unwind_branches(branches));
        let names = branches.iter().map(|&branch| branch_name(branch));
        let unwinds =
            branches.iter().map(|&branch| self.machine.regions[branch].size.unwinds.then(|| quote!(or unwind)));
        quote! {
            let mut branches = rt::Branches::#kind(cx);
            #(rt::resume_branch!(branches, #names #unwinds, vars, cx, host);)*
            let exit = rt::ready!(branches.exit(cx));
            #unwinding
        }
    }

    fn unwind_branches(&self, branches: &[RegionId]) -> TokenStream {
        let unwinding =
            branches.iter().filter(|&&branch| self.machine.regions[branch].size.unwinds).map(|&it| branch_name(it));
        quote!(#(#unwinding.unwind(vars, cx, host);)*)
    }

    /// Gives back what the scheduler holds for a wait, or unwinds its branches or its callee.
    pub(super) fn give_up(&self, wait: WaitId) -> Option<TokenStream> {
        let action = match &self.machine.waits[wait].kind {
            Suspension::Action(action) => action,
            Suspension::Fork { branches, .. } => return Some(self.unwind_branches(branches)),
        };
        let unwound = match action.kind {
            ActionKind::Wait(Wait::Event { .. } | Wait::Task | Wait::Child(_) | Wait::Handler(_) | Wait::Host(_)) => {
                quote!(rt::abandon(cx, host, wait))
            }
            ActionKind::Call(callee) if self.boxes(callee) => {
                self.noted_call(action, callee, quote!(callee.unwind(cx, host.__erased())))
            }
            ActionKind::Call(callee) if self.emitter.machines[callee].size.unwinds => {
                self.noted_call(action, callee, quote!(callee.unwind(cx, host)))
            }
            _ => return None,
        };
        Some(quote!(#unwound;))
    }
}
