//! A function that never waits, as a plain `fn`; and the variables and defers that it has in common with a hot machine.

use super::{function::Writer, tokens::number};
use crate::ir::{DeferId, StateId};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// The parameters that all hot code takes.
pub fn context() -> TokenStream {
    quote!(cx: &mut Context, host: &mut (impl Scopes + ?Sized))
}

/// A machine with nothing on the heap is `Copy`, which is quicker both to compile and to clone.
pub fn derives(is_copy: bool) -> TokenStream {
    if is_copy { quote!(#[derive(Clone, Copy)]) } else { quote!(#[derive(Clone)]) }
}

impl Writer<'_> {
    pub(super) fn plain_function(&self) -> TokenStream {
        let (machine, result, context) = (self.machine, self.result_type(), context());
        let (names, parameters) = (self.parameter_names(), self.parameters());
        let (mut body, has_vars) = (self.body(machine.states[StateId::START].block), !machine.defers.is_empty());
        let declared = names.iter().enumerate().map(|(local, name)| {
            let (mutable, ty) = ((self.changed[local] && !has_vars).then(|| quote!(mut)), self.local_type(local));
            quote!(#mutable #name: #ty)
        });
        if has_vars {
            let (vars, defers, first) = (self.vars(), self.defers(), self.new_vars());
            let unwind = self.run_defers(DeferId(0)..machine.defers.next_id(), true);
            body = quote! {
                #vars
                #defers
                fn body(vars: &mut Vars, #context) -> Step<#result> { #body }

                let vars = &mut #first;
                body(vars, cx, host).map_err(|outcome| {
                    let outcome = rt::report(cx, host, outcome);
                    #unwind
                    outcome
                })
            };
        }
        let hint = machine.is_inlined_helper.then(|| quote!(#[inline(always)]));
        let from_cold = self.emitter.survey.callers[self.id].any_cold.then(|| {
            let instead = self.emitter.program.is_replaced(self.id).then(|| {
                quote!(if rt::is_replaced(ID, turn.cx) { return rt::call_cold(new(#(#names),*), position, turn.cx, turn.host); })
            });
            quote! {
                #[inline(never)]
                pub fn call_at(#parameters position: u64, turn: &mut Turn<'_>) -> #result {
                    #instead
                    rt::call_from_cold(ID, position, turn.cx, |cx| call(cx, turn.host, #(#names),*))
                }
            }
        });
        // To be started, it is a cold machine that holds its arguments.
        let types = (0..machine.parameters).map(|local| self.local_type(local));
        let variables = self.cold_variables(types.collect(), names.iter().map(|name| quote!(#name)));
        let indexes = (0..machine.parameters).map(number);
        quote! {
            #hint
            pub fn call(#context #(, #declared)*) -> Step<#result> { rt::profiled!(cx, function(ID)); #body }

            #from_cold

            #variables

            pub fn run(vars: &mut Vars, turn: &mut Turn<'_>) {
                turn.own.pass_on(call(turn.cx, turn.host, #(rt::take(&mut vars.#indexes)),*), turn.cx)
            }
        }
    }

    /// The struct of the locals that outlive one state.
    pub(super) fn vars(&self) -> TokenStream {
        let (fields, defers) = (self.typed_fields(), number(self.machine.defers.len()));
        let reached = (!self.machine.defers.is_empty()).then(|| quote!(reached: [bool; #defers]));
        let derives = derives(self.machine.fields.iter().all(|&local| self.machine.locals[local].ty.is_copy()));
        let layout = self.is_packed.then(|| quote!(#[repr(C, packed)]));
        quote!(#derives #layout struct Vars { #fields #reached })
    }

    pub(super) fn new_vars(&self) -> TokenStream {
        let (fields, values, reached) = (
            &self.fields,
            self.first_values(),
            (!self.machine.defers.is_empty()).then(|| quote!(reached: rt::blank())),
        );
        quote!(Vars { #(#fields: #values,)* #reached })
    }

    /// A function for each defer, and one that runs those of a range that were reached.
    pub(super) fn defers(&self) -> Option<TokenStream> {
        let (defers, context) = (&self.machine.defers, context());
        defers.first()?;
        let names: Vec<_> = defers.ids().map(|id| format_ident!("defer_{}", id.0)).collect();
        let (indexes, bodies) =
            (defers.ids().map(|id| number(id.0)), defers.iter().map(|defer| self.body(defer.block)));
        let (firsts, ends) =
            (defers.iter().map(|it| number(it.nested.start.0)), defers.iter().map(|it| number(it.nested.end.0)));
        let bodies = names
            .iter()
            .zip(bodies)
            .map(|(name, body)| quote!(fn #name(vars: &mut Vars, #context, cancelled: bool) -> Step<()> { #body }));
        Some(quote! {
            fn run_defers(vars: &mut Vars, #context, mut defers: rt::Defers, cancelled: bool) {
                while let Some(defer) = rt::begin_last_defer(cx, &mut vars.reached, &mut defers) {
                    let (outcome, nested) = match defer {
                        #(#indexes => (#names(vars, cx, host, cancelled), #firsts..#ends),)*
                        _ => (Ok(()), 0..0),
                    };
                    if rt::check_defer(cx, host, outcome) {
                        run_defers(vars, cx, host, nested, true);
                    }
                    rt::end_defer(cx);
                }
            }

            #(#bodies)*
        })
    }
}
