//! A cold function: an enum of states with no fields, and the code that leads from each to the next.

use super::{
    function::Writer,
    tokens::{ident, number},
};
use crate::{
    hir::{Action, ActionKind, Type, Wait},
    ir::{BlockId, StateId, StateKind, Suspension, WaitId},
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// rustc's time grows faster than a function does, so a `run` with more arms than twice this is cut into parts.
const ARMS_IN_A_PART: usize = 32;
/// The runtime knows the tuples up to this length.
const LONGEST_TUPLE: usize = 8;

pub fn context() -> TokenStream {
    quote!(vars: &mut Vars, turn: &mut Turn<'_>)
}

/// Declares a tuple of these types, or a struct like one.
pub fn variables_type(name: &str, types: Vec<TokenStream>) -> TokenStream {
    let (name, indexes) = (ident(name), (0..types.len()).map(number));
    if types.len() <= LONGEST_TUPLE {
        return quote!(pub type #name = (#(#types,)*););
    }
    quote!(pub struct #name(#(pub #types),*); rt::variables!(<> #name, #name (#(#indexes)*));)
}

impl Writer<'_> {
    pub(super) fn cold_machine(&self) -> TokenStream {
        let machine = self.machine;
        let of_state = |state: StateId| (self.variant(state).clone(), self.cold_arm(state));
        let is_passing = |&id: &StateId| {
            matches!(machine.states[id].kind, StateKind::Loop | StateKind::Join) && !machine.states[id].inline
        };
        // In the order that the runtime numbers them.
        let numbered =
            machine.waits.iter().map(|wait| wait.state).chain(machine.regions.iter().map(|region| region.states[0]));
        let defers = machine
            .defers
            .with_ids()
            .map(|(id, defer)| (format_ident!("Defer_{}", id.0), self.cold_defer(defer.block)));
        let arms: Vec<(Ident, TokenStream)> =
            numbered.map(of_state).chain(defers).chain(machine.states.ids().filter(is_passing).map(of_state)).collect();
        let matching = |arms: &[(Ident, TokenStream)]| {
            let arms = arms.iter().map(|(state, code)| quote!(At::#state => { #code }));
            quote!(#(#arms)*)
        };
        let context = context();
        let run = if arms.len() <= 2 * ARMS_IN_A_PART {
            let arms = matching(&arms);
            quote!(match STATES[turn.own.state] { #arms })
        } else {
            let parts: Vec<_> =
                (0..arms.len().div_ceil(ARMS_IN_A_PART)).map(|index| format_ident!("run_{index}")).collect();
            let bodies = parts.iter().zip(arms.chunks(ARMS_IN_A_PART).map(matching));
            let bodies = bodies
                .map(|(part, arms)| quote!(fn #part(#context) { match STATES[turn.own.state] { #arms _ => {} } }));
            quote! {
                #(#bodies)*
                static PARTS: &[fn(&mut Vars, &mut Turn<'_>)] = &[#(#parts),*];
                PARTS[turn.own.state / #ARMS_IN_A_PART](vars, turn)
            }
        };
        let states: Vec<_> = arms.iter().map(|(state, _)| state).collect();
        let count = states.len();
        let types = machine.fields.iter().map(|&local| self.local_type(local));
        let variables = self.cold_variables(types.collect(), self.first_values());
        quote! {
            enum At { #(#states,)* }
            static STATES: [At; #count] = [#(At::#states),*];
            #variables
            pub fn run(#context) { #run }
        }
    }

    /// The type `Vars`, and the function `new`.
    pub(super) fn cold_variables(
        &self,
        types: Vec<TokenStream>,
        first: impl Iterator<Item = TokenStream>,
    ) -> TokenStream {
        let constructor = (types.len() > LONGEST_TUPLE).then(|| quote!(Vars));
        let declared = variables_type("Vars", types);
        let parameters = self.parameters();
        quote! {
            #declared

            pub fn new(#parameters) -> Callee {
                cold::new::<Vars>(ID, run, #constructor (#(#first,)*))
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
        let mut code: TokenStream = action.and_then(|action| self.take_result(action)).unwrap_or_default();
        code.extend(self.state_body(state));
        code
    }

    fn cold_defer(&self, block: BlockId) -> TokenStream {
        self.may_have_faulted.set(false);
        self.body(block)
    }

    fn take_result(&self, action: &Action) -> Option<TokenStream> {
        let (program, result) = (self.emitter.program, action.result?);
        if matches!(action.kind, ActionKind::Wait(Wait::Child(callee)) if program.functions[callee].signature.result == Type::Nothing)
        {
            return Some(self.declare(result, quote!(turn.own.returned())));
        }
        self.may_have_faulted.set(!program.is_flat(&self.machine.locals[result].ty));
        Some(self.declare(result, quote!(cold::result(turn))))
    }

    /// Tells the runtime of a wait, which it begins unless there has been a fault.
    pub(super) fn begin_cold(&self, wait: WaitId) -> TokenStream {
        let site = &self.machine.waits[wait];
        let state = self.variant(site.state);
        let state = quote!(At::#state as u32);
        let Suspension::Action(action) = &site.kind else { return quote!(cold::begin(#state, turn)) };
        let with_argument = |method: &str| {
            let (method, argument) = (ident(method), self.value(&action.arguments[0]));
            quote!(cold::#method(#state, #argument, turn))
        };
        match action.kind {
            ActionKind::Wait(Wait::Yield | Wait::Forever) => quote!(cold::begin(#state, turn)),
            ActionKind::Wait(Wait::Frames) => with_argument("frames"),
            ActionKind::Wait(Wait::Seconds) => with_argument("seconds"),
            ActionKind::Wait(Wait::Task | Wait::Child(_)) => with_argument("task"),
            ActionKind::Wait(Wait::Event { event, fields }) => {
                let filter = self.filter(event, fields, action);
                quote!(cold::event(#state, #filter, turn))
            }
            ActionKind::Wait(Wait::NextEvent(listener)) => {
                let listener = self.local(listener);
                quote!(cold::next_event(#state, #listener, turn))
            }
            ActionKind::Wait(Wait::Host(host)) => {
                let (module, arguments) = self.host_call(host, action);
                quote!(hosts::#module::call_at(#arguments #state, turn))
            }
            ActionKind::Call(callee) => {
                let callee = self.boxed_callee(callee, self.values(&action.arguments));
                quote!(cold::call(#state, #callee, turn))
            }
            _ => unreachable!("no other action waits"),
        }
    }
}
