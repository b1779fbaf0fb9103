//! A cold function: an enum of states with no fields, and the code that leads from each to the next.

use super::{
    function::Writer,
    tokens::{braced, ident, number},
};
use crate::{
    hir::{Action, ActionKind, Type, Wait},
    ir::{BlockId, StateId, StateKind, Suspension, WaitId},
};
use proc_macro2::{Group, Ident, TokenStream};
use quote::{format_ident, quote};

/// rustc's time grows faster than a function does, so a `run` with more arms than twice this is cut into parts.
const ARMS_IN_A_PART: usize = 32;
/// The runtime knows the tuples up to this length.
const LONGEST_TUPLE: usize = 8;

/// Declares a tuple of these types, or a struct like one.
pub fn variables_type(name: &Ident, types: Vec<TokenStream>) -> TokenStream {
    let indexes = (0..types.len()).map(number);
    if types.len() <= LONGEST_TUPLE {
        return quote!(pub type #name = (#(#types,)*););
    }
    quote!(pub struct #name(#(pub #types),*); rt::variables!(<> #name, #name (#(#indexes)*));)
}

impl Writer<'_> {
    pub(super) fn cold_machine(&self) -> TokenStream {
        let machine = self.machine;
        let of_state = |state: StateId| (self.variant(state).clone(), braced(self.cold_arm(state)));
        let is_passing = |&id: &StateId| {
            matches!(machine.states[id].kind, StateKind::Loop | StateKind::Join) && !machine.states[id].inline
        };
        // In the order that the runtime numbers them.
        let numbered =
            machine.waits.iter().map(|wait| wait.state).chain(machine.regions.iter().map(|region| region.states[0]));
        let defers = machine
            .defers
            .with_ids()
            .map(|(id, defer)| (format_ident!("Defer_{}", id.0), braced(self.cold_defer(defer.block))));
        let arms: Vec<(Ident, Group)> =
            numbered.map(of_state).chain(defers).chain(machine.states.ids().filter(is_passing).map(of_state)).collect();
        let matching = |arms: &[(Ident, Group)]| {
            let (states, code) = (arms.iter().map(|arm| &arm.0), arms.iter().map(|arm| &arm.1));
            quote!(#(#states => #code)*)
        };
        let (context, vars) = (self.cold_context(), self.cold_type());
        let run = if arms.len() <= 2 * ARMS_IN_A_PART {
            let arms = braced(matching(&arms));
            quote!(match STATES[turn.own.state] #arms)
        } else {
            let parts: Vec<_> =
                (0..arms.len().div_ceil(ARMS_IN_A_PART)).map(|index| format_ident!("run_{index}")).collect();
            let bodies = parts.iter().zip(arms.chunks(ARMS_IN_A_PART).map(matching));
            let bodies = bodies
                .map(|(part, arms)| quote!(fn #part(#context) { match STATES[turn.own.state] { #arms _ => {} } }));
            quote! {
                #(#bodies)*
                static PARTS: &[fn(&mut #vars, &mut Turn<'_>)] = &[#(#parts),*];
                PARTS[turn.own.state / #ARMS_IN_A_PART](vars, turn)
            }
        };
        let states: Vec<_> = arms.iter().map(|(state, _)| state).collect();
        let count = states.len();
        let types = machine.fields.iter().map(|&local| self.local_type(local));
        let variables = self.cold_variables(types.collect(), self.first_values());
        let name = self.cold_item("run");
        quote! {
            #variables
            pub fn #name(#context) {
                enum At { #(#states,)* }
                use At::*;
                static STATES: [At; #count] = [#(#states),*];
                #run
            }
        }
    }

    /// The name of `new` or `run`, which a function that never waits has in its own module.
    pub(super) fn cold_item(&self, item: &str) -> Ident {
        if self.machine.is_hot { ident(item) } else { self.emitter.own_item(self.id, item) }
    }

    /// That of its variables.
    fn cold_type(&self) -> Ident {
        if self.machine.is_hot { ident("Vars") } else { self.emitter.own_item(self.id, "vars") }
    }

    pub(super) fn cold_context(&self) -> TokenStream {
        let vars = self.cold_type();
        quote!(vars: &mut #vars, turn: &mut Turn<'_>)
    }

    /// The type of its variables, and the function `new`.
    pub(super) fn cold_variables(
        &self,
        types: Vec<TokenStream>,
        first: impl Iterator<Item = TokenStream>,
    ) -> TokenStream {
        let (vars, new, run) = (self.cold_type(), self.cold_item("new"), self.cold_item("run"));
        let constructor = (types.len() > LONGEST_TUPLE).then_some(&vars);
        let (declared, parameters, id) = (variables_type(&vars, types), self.parameters(), self.emitter.id_of(self.id));
        quote! {
            #declared

            pub fn #new(#parameters) -> Callee {
                cold::new::<#vars>(#id, #run, #constructor (#(#first,)*))
            }
        }
    }

    fn cold_arm(&self, state: StateId) -> TokenStream {
        self.may_have_faulted.set(false);
        let action = if let StateKind::Wait(wait) = self.machine.states[state].kind {
            self.machine.waits[wait].action()
        } else {
            None
        };
        let Some(mut code) = action.and_then(|action| self.take_result(action)) else { return self.state_body(state) };
        code.extend(self.state_body(state));
        code
    }

    fn cold_defer(&self, block: BlockId) -> TokenStream {
        self.may_have_faulted.set(false);
        self.body(block)
    }

    fn take_result(&self, action: &Action) -> Option<TokenStream> {
        let (program, result) = (self.emitter.program, action.result?);
        if matches!(action.kind, ActionKind::Wait(Wait::Handler(_)))
            || matches!(action.kind, ActionKind::Wait(Wait::Child(callee)) if program.functions[callee].signature.result == Type::Nothing)
        {
            return Some(self.declare(result, quote!(turn.own.returned())));
        }
        self.may_have_faulted.set(!program.is_flat(&self.machine.locals[result].ty));
        Some(self.declare(result, quote!(result(turn))))
    }

    /// Tells the runtime of a wait, which it begins unless there has been a fault.
    pub(super) fn begin_cold(&self, wait: WaitId) -> TokenStream {
        let site = &self.machine.waits[wait];
        let state = self.variant(site.state);
        let Suspension::Action(action) = &site.kind else { return quote!(begin(#state as u32, turn)) };
        let with_argument = |method: &str| {
            let (method, argument) = (ident(method), self.value(&action.arguments[0]));
            quote!(#method(#state as u32, #argument, turn))
        };
        match action.kind {
            ActionKind::Wait(Wait::Yield | Wait::Forever) => quote!(begin(#state as u32, turn)),
            ActionKind::Wait(Wait::Frames) => with_argument("frames"),
            ActionKind::Wait(Wait::Seconds) => with_argument("seconds"),
            ActionKind::Wait(Wait::Task | Wait::Child(_) | Wait::Handler(_)) => with_argument("task"),
            ActionKind::Wait(Wait::Event { event, fields }) => {
                let filter = self.filter(event, fields, action);
                quote!(event(#state as u32, #filter, turn))
            }
            ActionKind::Wait(Wait::NextEvent(listener)) => {
                let listener = self.local(listener);
                quote!(next_event(#state as u32, #listener, turn))
            }
            ActionKind::Wait(Wait::Host(host)) => {
                let (function, arguments) = (self.emitter.cold_host(host), self.host_arguments(action));
                quote!(#function(#(#arguments,)* #state as u32, turn))
            }
            ActionKind::Call(callee) => {
                let callee = self.boxed_callee(callee, self.values(&action.arguments));
                quote!(call(#state as u32, #callee, turn))
            }
            _ => unreachable!("no other action waits"),
        }
    }
}
