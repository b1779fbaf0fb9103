//! One function's module, and how the host starts it.

use super::{
    Emitter,
    spelling::{Namespace, local_name, state_name},
    tokens::{ident, number, shared},
};
use crate::{
    hir::{ActionKind, Function, FunctionId, LocalId, Place, Variable, Wait},
    ir::{
        Machine, State, StateId, StateKind, Suspension,
        visit::{Visitor, walk, walk_block, walk_place},
    },
    passes::packs_variables,
    span::Span,
};
use proc_macro2::{Group, Ident, Literal, TokenStream};
use quote::{ToTokens, quote};
use std::cell::{Cell, OnceCell};

/// How code names the context, the scheduler and the host.
pub(super) struct Surroundings {
    pub cx: Group,
    pub scheduler: Group,
    /// The scheduler, borrowed to be changed.
    pub meter: Group,
    pub host: Group,
}

impl Surroundings {
    pub fn new(is_hot: bool) -> Self {
        let (cx, host) = if is_hot { (quote!(cx), quote!(host)) } else { (quote!(turn.cx), quote!(turn.host)) };
        let (scheduler, meter) = (shared(quote!(#cx.0.scheduler)), shared(quote!(&mut #cx.0.scheduler)));
        Self { cx: shared(cx), scheduler, meter, host: shared(host) }
    }
}

/// Writes the code of one function.
pub(super) struct Writer<'a> {
    pub emitter: Emitter<'a>,
    pub id: FunctionId,
    pub function: &'a Function,
    pub machine: &'a Machine,
    /// By local, for the parameters and those that are no fields.
    locals: Vec<Option<Ident>>,
    /// By field of `Vars`, which is a tuple in cold code.
    pub fields: Vec<TokenStream>,
    pub around: &'a Surroundings,
    /// Its file's `state`, to be read and to be changed.
    pub rows: [OnceCell<Group>; 2],
    /// By local: whether anything changes it after its declaration, and whether a defer uses it.
    pub changed: Vec<bool>,
    pub deferred: Vec<bool>,
    /// Whether its fields must be copied to be borrowed.
    pub is_packed: bool,
    /// By state, unless it is inline.
    variants: Vec<Option<Ident>>,
    /// In cold code: whether what was written last may have noted a fault that nothing has tested for.
    pub may_have_faulted: Cell<bool>,
}

struct Changed(Vec<bool>);

impl<'a> Visitor<'a> for Changed {
    fn place(&mut self, place: &'a Place) {
        if let Variable::Local(local) = place.variable {
            self.0[local] = true;
        }
        walk_place(self, place);
    }

    fn expr(&mut self, _: &'a crate::hir::Expr) {}
}

struct Used(Vec<bool>);

impl Visitor<'_> for Used {
    fn local(&mut self, local: LocalId) {
        self.0[local] = true;
    }
}

impl Emitter<'_> {
    pub(super) fn function(self, id: FunctionId) -> TokenStream {
        let (writer, names) = (Writer::new(self, id), &self.names.functions[id]);
        if !writer.machine.is_hot {
            return writer.cold_machine();
        }
        let (module, variant) = (ident(&names.module), ident(&names.variant));
        let code = if writer.function.flow.waits { writer.hot_machine() } else { writer.plain_function() };
        quote! {
            pub mod #module {
                use super::super::super::{ids::#variant as ID, prelude::*};
                #code
            }
        }
    }
}

impl<'a> Writer<'a> {
    fn new(emitter: Emitter<'a>, id: FunctionId) -> Self {
        let (function, machine) = (&emitter.program.functions[id], &emitter.machines[id]);
        let is_own = |local: LocalId| local < machine.parameters || machine.storage[local].is_none();
        let locals = machine
            .locals
            .iter()
            .enumerate()
            .map(|(id, local)| is_own(id).then(|| ident(&local_name(&local.name, id))))
            .collect();
        let mut namespace = Namespace::without("reached");
        let field = |(index, &local): (usize, &LocalId)| match machine.is_hot {
            true => ident(&namespace.snake(&machine.locals[local].name)).into_token_stream(),
            false => number(index).into_token_stream(),
        };
        let fields = machine.fields.iter().enumerate().map(field).collect();
        let (mut changed, mut deferred) =
            (Changed(vec![false; machine.locals.len()]), Used(vec![false; machine.locals.len()]));
        walk(&mut changed, machine);
        machine.defers.iter().for_each(|defer| walk_block(&mut deferred, machine, defer.block));
        let mut writer = Self {
            emitter,
            id,
            function,
            machine,
            locals,
            fields,
            around: &emitter.surroundings[usize::from(machine.is_hot)],
            rows: Default::default(),
            changed: changed.0,
            deferred: deferred.0,
            is_packed: emitter.is_hot_machine(id) && packs_variables(emitter.program, machine),
            variants: Vec::new(),
            may_have_faulted: Cell::new(false),
        };
        writer.variants = writer.name_states();
        writer
    }

    fn name_states(&self) -> Vec<Option<Ident>> {
        let name = |(id, state): (StateId, &State)| match state.kind {
            _ if state.inline => None,
            // Each branch of a hot machine has an enum of its own.
            StateKind::Start if self.machine.is_hot => Some(ident("Start")),
            _ => Some(ident(&state_name(self.word_for(id), id.0))),
        };
        self.machine.states.with_ids().map(name).collect()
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
                    (Some(label), _) => label.trim_start_matches('$'),
                    (_, ActionKind::Call(callee) | ActionKind::Wait(Wait::Child(callee))) => {
                        &program.functions[*callee].declared.name
                    }
                    (_, ActionKind::Wait(Wait::Host(host))) => &program.hosts[*host].declared.name,
                    (_, ActionKind::Wait(Wait::Handler(handler))) => &program.handlers[*handler].declared.name,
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

    pub fn variant(&self, state: StateId) -> &Ident {
        self.variants[state.0 as usize].as_ref().expect("an inline state is never named")
    }

    pub fn own_name(&self, local: LocalId) -> &Ident {
        self.locals[local].as_ref().expect("a field is named as one")
    }

    pub fn local_type(&self, local: LocalId) -> TokenStream {
        self.emitter.rust_type(&self.machine.locals[local].ty)
    }

    pub fn result_type(&self) -> TokenStream {
        self.emitter.rust_type(&self.function.signature.result)
    }

    pub fn parameter_names(&self) -> Vec<&Ident> {
        (0..self.machine.parameters).map(|local| self.own_name(local)).collect()
    }

    /// Each with its type and a comma.
    pub fn parameters(&self) -> TokenStream {
        let (names, types) = (self.parameter_names(), (0..self.machine.parameters).map(|local| self.local_type(local)));
        quote!(#(#names: #types,)*)
    }

    /// The fields of `Vars`, each with its type and a comma.
    pub fn typed_fields(&self) -> TokenStream {
        let (names, types) = (&self.fields, self.machine.fields.iter().map(|&local| self.local_type(local)));
        quote!(#(#names: #types,)*)
    }

    /// What each field of `Vars` holds at first.
    pub fn first_values(&self) -> impl Iterator<Item = TokenStream> {
        self.machine.fields.iter().map(|&local| {
            if local < self.machine.parameters { self.own_name(local).into_token_stream() } else { quote!(rt::blank()) }
        })
    }

    pub fn line_and_column(&self, span: Span) -> (Literal, Literal) {
        let (line, column) = self.emitter.sources.file(span.file).line_and_column(span.start);
        (number(line), number(column))
    }

    /// For cold code that may note a fault at this place.
    pub fn noting(&self, span: Span) -> Literal {
        let (line, column) = self.emitter.sources.file(span.file).line_and_column(span.start);
        self.may_have_faulted.set(true);
        number(u64::from(line) << 32 | u64::from(column))
    }

    /// The result of something that can fail at this place.
    pub fn attempt(&self, span: Span, attempt: TokenStream) -> TokenStream {
        if self.machine.is_hot {
            let (line, column) = self.line_and_column(span);
            return quote!(rt::at!(#line: #column, #attempt));
        }
        let (position, meter) = (self.noting(span), &self.around.meter);
        quote!(rt::or_blank(#attempt, #position, #meter))
    }

    /// The same for a reference, which has no blank.
    pub fn attempt_or_return(&self, span: Span, attempt: TokenStream) -> TokenStream {
        if self.machine.is_hot {
            return self.attempt(span, attempt);
        }
        let (before, position) = (self.may_have_faulted.get(), self.noting(span));
        self.may_have_faulted.set(before);
        quote!(rt::or_return!(#attempt, #position, turn))
    }

    /// What must come before an effect in cold code.
    pub fn test_for_fault(&self) -> Option<TokenStream> {
        (self.may_have_faulted.replace(false) && !self.machine.is_hot).then(|| {
            quote!(if has_faulted(turn) {
                return;
            })
        })
    }
}
