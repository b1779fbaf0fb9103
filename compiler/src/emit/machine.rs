//! A function that waits, as an enum of states that is matched in place.

use super::{
    function::Writer,
    number, pretty,
    spelling::{Namespace, doc, ident, quoted},
};
use crate::{
    lower::{
        boxes_callee,
        ir::{RegionId, StateId, StateKind, Suspension, WaitId},
    },
    program::{Action, ActionKind, FunctionId, Type, Wait},
};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// rustc's time grows faster than a function does, so a `resume` with more arms than twice this is cut into parts.
const ARMS_IN_A_PART: usize = 32;

impl Writer<'_> {
    pub(super) fn name_states(&self) -> Vec<(Ident, Ident)> {
        let mut variants = vec![(ident("At"), ident("Start")); self.machine.states.len()];
        for (id, region) in self.machine.regions.iter().enumerate() {
            let mut namespace = Namespace::without("Done Self");
            for &state in region.states.iter().filter(|&&state| !self.machine.states[state].inline) {
                variants[state] = (region_name(id), ident(&namespace.camel(self.word_for(state))));
            }
        }
        variants
    }

    fn word_for(&self, state: StateId) -> &str {
        let program = self.emitter.program;
        match self.machine.states[state].kind {
            StateKind::Start => "Start",
            StateKind::Loop => "Loop",
            StateKind::Join => "Join",
            StateKind::Wait(wait) => match &self.machine.waits[wait].kind {
                Suspension::Fork { race, .. } => ["Sync", "Race"][usize::from(*race)],
                Suspension::Action(action) => match (&action.mark.label, &action.kind) {
                    (Some(label), _) => label,
                    (_, ActionKind::Call(callee) | ActionKind::Wait(Wait::Child(callee))) => {
                        &program.functions[*callee].declared.name
                    }
                    (_, ActionKind::Wait(Wait::Host(host))) => &program.hosts[*host].declared.name,
                    (_, ActionKind::Wait(Wait::Yield)) => "Yield",
                    (_, ActionKind::Wait(Wait::Frames)) => "WaitFrames",
                    (_, ActionKind::Wait(Wait::Seconds)) => "WaitSeconds",
                    (_, ActionKind::Wait(Wait::Forever)) => "WaitForever",
                    (_, ActionKind::Wait(Wait::NextEvent(_))) => "Events",
                    _ => "WaitFor",
                },
            },
        }
    }

    pub(super) fn state_machine(&self, header: TokenStream) -> String {
        let (name, (names, types), result) = (self.machine_name(), self.parameters(), self.result_type());
        let (vars, new_vars, states) = (self.vars(), self.new_vars(), self.states_enum(0));
        let (resume, parts) = self.resume(0, &result);
        let unwind = self.machine.size.unwinds.then(|| {
            let body = self.unwind(0);
            quote!(fn unwind(&mut self, cx: &mut Context, host: &mut H) { let Self { at, vars } = self; #body })
        });
        let inline = self.machine.hot_weight.map(|_| quote!(#[inline(always)]));
        let branches = (1..self.machine.regions.len()).map(|region| self.branch(region));
        let docs = doc(&format!("The machine of {}.", quoted(&self.function.declared.name)));
        let items = pretty(quote! {
            #header
            #docs
            #[derive(Clone)]
            pub struct #name { at: At, vars: Vars }
            #states
            #vars
            impl #name {
                #[inline]
                pub fn new(#(#names: #types),*) -> Self { Self { at: At::Start, vars: #new_vars } }
            }
            impl<H: Scopes> Resume<Program, H> for #name {
                type Output = #result;
                #inline
                fn resume(&mut self, cx: &mut Context, host: &mut H) -> Step<#result> { let Self { at, vars } = self; #resume }
                #unwind
            }
            #parts
            #(#branches)*
        });
        let fields =
            self.fields.iter().map(Ident::to_string).chain((!self.machine.defers.is_empty()).then(|| "reached".into()));
        let tables: String = (0..self.machine.regions.len()).map(|region| self.states_table(region)).collect();
        format!("{items}\nrt::machine!({name}: {});\n{tables}", fields.collect::<Vec<_>>().join(", "))
    }

    fn branch(&self, region: RegionId) -> TokenStream {
        let (name, states, unwind) = (region_name(region), self.states_enum(region), self.unwind(region));
        let (resume, parts) = self.resume(region, &quote!(Exit));
        quote! {
            #states
            impl<H: Scopes> Branch<Program, H> for #name {
                type Vars = Vars;
                fn resume(&mut self, vars: &mut Vars, cx: &mut Context, host: &mut H) -> Step<Exit> { let at = self; #resume }
                fn unwind(&mut self, vars: &mut Vars, cx: &mut Context, host: &mut H) { let at = self; #unwind }
            }
            #parts
        }
    }

    fn variants_of(&self, region: RegionId) -> impl Iterator<Item = StateId> {
        self.machine.regions[region].states.iter().copied().filter(|&state| !self.machine.states[state].inline)
    }

    fn wait_of(&self, state: StateId) -> Option<WaitId> {
        if let StateKind::Wait(wait) = self.machine.states[state].kind { Some(wait) } else { None }
    }

    pub(super) fn boxes(&self, callee: FunctionId) -> bool {
        boxes_callee(self.emitter.program, self.emitter.machines, self.id, callee)
    }

    /// What a state's variant holds: the name that its arm binds each to, and its type.
    fn held(&self, state: StateId) -> (Vec<Ident>, Vec<TokenStream>) {
        let (name, ty) = match self.wait_of(state).map(|wait| &self.machine.waits[wait].kind) {
            None => return Default::default(),
            Some(Suspension::Fork { branches, .. }) => {
                let name = |&branch: &RegionId| {
                    (ident(&format!("branch_{branch}")), quote::ToTokens::into_token_stream(region_name(branch)))
                };
                return branches.iter().map(name).unzip();
            }
            Some(Suspension::Action(action)) => match action.kind {
                ActionKind::Wait(Wait::Yield | Wait::Forever) => return Default::default(),
                ActionKind::Wait(Wait::Frames) => ("timer", quote!(rt::Frames)),
                ActionKind::Wait(Wait::Seconds) => ("timer", quote!(rt::Seconds)),
                ActionKind::Call(callee) => {
                    let machine = self.machine_of(callee);
                    ("callee", if self.boxes(callee) { quote!(rt::Boxed<#machine>) } else { machine })
                }
                _ => ("wait", quote!(rt::WaitId)),
            },
        };
        (vec![ident(name)], vec![ty])
    }

    fn pattern(&self, state: StateId) -> TokenStream {
        let ((name, variant), (bindings, _)) = (&self.variants[state], self.held(state));
        if bindings.is_empty() { quote!(#name::#variant) } else { quote!(#name::#variant(#(#bindings),*)) }
    }

    fn states_enum(&self, region: RegionId) -> TokenStream {
        let variants = self.variants_of(region).map(|state| {
            let (variant, (_, types)) = (&self.variants[state].1, self.held(state));
            let docs = self.wait_of(state).map(|wait| self.line_doc(self.machine.waits[wait].span));
            if types.is_empty() { quote!(#docs #variant) } else { quote!(#docs #variant(#(#types),*)) }
        });
        let (name, branch_of) = (region_name(region), self.machine.regions[region].branch_of);
        let describe = |(fork, index): (WaitId, usize)| {
            let (span, keyword) =
                (self.machine.waits[fork].span, self.word_for(self.machine.waits[fork].state).to_lowercase());
            (
                doc(&format!(
                    "Branch {} of the `{keyword}` at line {}.",
                    index + 1,
                    self.emitter.sources.file(span.file).line_of(span.start)
                )),
                quote!(Done),
            )
        };
        let (docs, done) = branch_of.map(describe).unzip();
        // A tag of its own is quicker to read than one that Rust packs into a callee's.
        let tag = ident(if self.machine.regions[region].states.len() < 256 { "u8" } else { "u32" });
        quote!(#docs #[derive(Clone)] #[repr(#tag)] enum #name { #(#variants,)* #done })
    }

    fn states_table(&self, region: RegionId) -> String {
        let entries = self.variants_of(region).filter_map(|state| {
            let (wait, bindings) = (self.wait_of(state)?, self.held(state).0);
            let bindings: Vec<_> = bindings.iter().map(Ident::to_string).collect();
            let held = if bindings.is_empty() { String::new() } else { format!("({})", bindings.join(", ")) };
            Some(format!("{wait} {}{held}", self.variants[state].1))
        });
        let lines: Vec<_> = entries.collect::<Vec<_>>().chunks(4).map(|line| line.join(", ")).collect();
        format!(
            "rt::states!({}{}: {});\n",
            region_name(region),
            if region == 0 { "" } else { " or Done" },
            lines.join(",\n    ")
        )
    }

    /// The body of `resume`, and the functions that it is cut into if it is long.
    fn resume(&self, region: RegionId, result: &TokenStream) -> (TokenStream, TokenStream) {
        let (name, states) = (region_name(region), self.variants_of(region).collect::<Vec<_>>());
        let done = (region != 0).then(|| quote!(#name::Done => return Ok(Exit::Earlier),));
        if states.len() <= 2 * ARMS_IN_A_PART {
            let arms = states.iter().map(|&state| self.arm(state));
            return (quote!('resume: loop { match at { #(#arms)* #done } }), TokenStream::new());
        }
        let (mut calls, mut parts) = (Vec::new(), TokenStream::new());
        for (index, states) in states.chunks(ARMS_IN_A_PART).enumerate() {
            let (part, arms) =
                (ident(&format!("resume_{region}_{index}")), states.iter().map(|&state| self.arm(state)));
            let variants = states.iter().map(|&state| &self.variants[state].1);
            calls.push(quote!(#(#name::#variants { .. })|* => #part(at, vars, cx, host),));
            parts.extend(quote! {
                fn #part(at: &mut #name, vars: &mut Vars, cx: &mut Context, host: &mut impl Scopes) -> Step<#result> {
                    'resume: loop { match at { #(#arms)* _ => return Err(Stop::Elsewhere) } }
                }
            });
        }
        (
            quote!(loop { let outcome = match at { #(#calls)* #done }; if !matches!(outcome, Err(Stop::Elsewhere)) { return outcome; } }),
            parts,
        )
    }

    fn arm(&self, state: StateId) -> TokenStream {
        let poll = self.wait_of(state).map(|wait| match &self.machine.waits[wait].kind {
            Suspension::Action(action) => self.poll(action),
            Suspension::Fork { race, .. } => {
                let (kind, branches) = (ident(if *race { "race" } else { "sync" }), self.held(state).0);
                quote! {
                    let mut branches = rt::Branches::#kind(cx);
                    #(branches.resume(#branches, vars, cx, host)?;)*
                    let exit = branches.exit(cx)?;
                    #(#branches.unwind(vars, cx, host);)*
                }
            }
        });
        let (pattern, body) = (self.pattern(state), self.state_body(state));
        quote!(#pattern => { #poll #body })
    }

    fn callee(&self, callee: FunctionId) -> TokenStream {
        if self.boxes(callee) { quote!(callee.get()) } else { quote!(callee) }
    }

    fn poll(&self, action: &Action) -> TokenStream {
        let result_of = |function: FunctionId| &self.emitter.program.functions[function].signature.result;
        let unread = action.result.is_none().then(|| quote!(::<_, ()>));
        let poll = match action.kind {
            ActionKind::Call(callee) => {
                let machine = self.callee(callee);
                return self.traced_call(action, callee, quote!(#machine.resume(cx, host)));
            }
            ActionKind::Wait(Wait::Forever) => return TokenStream::new(),
            ActionKind::Wait(Wait::Yield) => quote!(rt::poll_frame(cx)?),
            ActionKind::Wait(Wait::Frames) => quote!(rt::poll_frames(cx, timer)?),
            ActionKind::Wait(Wait::Seconds) => quote!(rt::poll_seconds(cx, timer)?),
            ActionKind::Wait(Wait::NextEvent(_)) => quote!(rt::poll_next_event(cx, *wait)?),
            ActionKind::Wait(Wait::Child(callee)) if *result_of(callee) == Type::Nothing => {
                quote!(rt::poll_returned(cx, wait)?)
            }
            _ => quote!(rt::poll #unread(cx, wait)?),
        };
        self.with_result(action, poll)
    }

    /// Gives up the wait, callees first, then runs the defers reached here.
    fn unwind(&self, region: RegionId) -> TokenStream {
        let arms = self.variants_of(region).filter_map(|state| {
            let body = match &self.machine.waits[self.wait_of(state)?].kind {
                Suspension::Fork { .. } => {
                    let branches = self.held(state).0;
                    quote!({ #(#branches.unwind(vars, cx, host);)* })
                }
                Suspension::Action(action) => match action.kind {
                    ActionKind::Call(callee) if self.emitter.program.functions[callee].flow.catches => {
                        let (machine, enter) = (self.callee(callee), self.enter(action, callee));
                        quote!({ #enter #machine.unwind(cx, host); rt::leave(cx); })
                    }
                    ActionKind::Call(callee) if self.emitter.machines[callee].size.unwinds => {
                        let machine = self.callee(callee);
                        quote!(#machine.unwind(cx, host),)
                    }
                    ActionKind::Wait(Wait::Event { .. } | Wait::Task | Wait::Child(_) | Wait::Host(_)) => {
                        quote!(rt::abandon(cx, host, wait),)
                    }
                    _ => return None,
                },
            };
            let pattern = self.pattern(state);
            Some(quote!(#pattern => #body))
        });
        let arms: Vec<_> = arms.collect();
        let waits = (!arms.is_empty()).then(|| quote!(match at { #(#arms)* _ => {} }));
        let (name, defers) = (region_name(region), self.run_defers(self.machine.regions[region].defers.clone(), true));
        let done = (region != 0).then(|| quote!(*at = #name::Done;));
        quote!(#waits #done #defers)
    }

    /// Enters a wait's state. A timed wait is never over at once, so it stops there; any other is polled next.
    pub(super) fn begin(&self, wait: WaitId, go_on: &TokenStream) -> TokenStream {
        let site = &self.machine.waits[wait];
        let (name, variant) = &self.variants[site.state];
        let action = match &site.kind {
            Suspension::Action(action) => action,
            Suspension::Fork { branches, .. } => {
                let branches = branches.iter().map(|&branch| region_name(branch));
                return quote!(rt::go(at, #name::#variant(#(#branches::Start),*)); #go_on);
            }
        };
        let (at, arguments) = (self.site(action.span), self.values(&action.arguments));
        let (before, held) = match action.kind {
            ActionKind::Wait(Wait::Yield) => return quote!(*at = #name::#variant; return Err(Stop::Yielding);),
            ActionKind::Wait(Wait::Forever) => return quote!(*at = #name::#variant; return Err(Stop::Waiting);),
            ActionKind::Wait(Wait::Frames) => {
                return quote!(*at = #name::#variant(rt::wait_frames(cx, #(#arguments)*)); return Err(Stop::Waiting););
            }
            ActionKind::Wait(Wait::Seconds) => {
                return quote! {
                    let timer = rt::seconds_from_now(cx, #(#arguments)*).at(#at)?;
                    *at = #name::#variant(timer);
                    return Err(Stop::Sleeping(timer));
                };
            }
            ActionKind::Wait(Wait::Event { event, fields }) => {
                (None, self.open_event_wait("wait_for_event", event, fields, action))
            }
            ActionKind::Wait(Wait::NextEvent(listener)) => (None, self.local(listener)),
            ActionKind::Wait(Wait::Task) => (None, quote!(rt::wait_for_task(cx, #(#arguments)*))),
            ActionKind::Wait(Wait::Child(_)) => (None, quote!(rt::wait_for_child(cx, #(#arguments)*))),
            ActionKind::Wait(Wait::Host(host)) => {
                let (bound, call) = self.host_call(host, action, Some(quote!(ticket)));
                (
                    Some(quote!(#bound let (wait, ticket) = rt::open_ticket(cx); let outcome = #call;)),
                    quote!(rt::asked(cx, wait, outcome)?),
                )
            }
            ActionKind::Call(callee) => {
                let (machine, (counted, arguments)) = (self.machine_of(callee), self.counted_call(action, callee));
                let new = quote!(#machine::new(#(#arguments),*));
                (Some(counted), if self.boxes(callee) { quote!(rt::Boxed::new(#new)) } else { new })
            }
            _ => unreachable!("no other action waits"),
        };
        quote!(#before rt::go(at, #name::#variant(#held)); #go_on)
    }

    pub(super) fn exit(&self, region_of_state: &Ident, jump: Option<usize>) -> TokenStream {
        let exit = jump.map(number).map_or(quote!(Exit::End), |jump| quote!(Exit::Jump(#jump)));
        quote!(*at = #region_of_state::Done; return Ok(#exit);)
    }
}

fn region_name(region: RegionId) -> Ident {
    ident(&if region == 0 { "At".into() } else { format!("Branch{region}") })
}
