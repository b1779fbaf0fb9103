//! A hot function that waits, as an enum of states that holds its waits and is matched in place.

use super::{
    function::Writer,
    plain::{context, derives},
    tokens::{ident, number},
};
use crate::ir::{RegionId, StateId, StateKind, WaitId};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

pub fn region_name(region: RegionId) -> Ident {
    if region == RegionId::BODY { ident("At") } else { format_ident!("Branch{}", region.0) }
}

impl Writer<'_> {
    pub(super) fn hot_machine(&self) -> TokenStream {
        let (machine, body) = (self.machine, RegionId::BODY);
        let (name, result) = (ident(&self.emitter.names.functions[self.id].machine), self.result_type());
        let hint = if machine.inline_weight.is_some() { quote!(#[inline(always)]) } else { quote!(#[inline]) };
        // Between turns it is at a wait, so the first step of a turn has no code for the other states.
        let arms = self
            .variants_of(body)
            .map(|state| self.arm(body, state, self.wait_of(state).is_none().then(|| quote!(if LOOPING))));
        let unwind = machine.size.unwinds.then(|| self.unwind(body)).map(|unwind| {
            quote! {
                #[inline(never)]
                fn unwind(&mut self, cx: &mut Context, host: &mut H) {
                    let Self { at, vars } = self;
                    #unwind
                }
            }
        });
        let listed = self.fields.iter().zip(&machine.fields).map(|(field, &local)| {
            let cast = self.is_packed.then(|| self.local_type(local)).map(|ty| quote!(as #ty));
            quote!(#field #cast,)
        });
        let reached = (!machine.defers.is_empty()).then(|| quote!(; reached));
        let (derives, states, vars, defers) =
            (derives(machine.size.is_copy), self.states_enum(body), self.vars(), self.defers());
        let (parameters, first, branches) =
            (self.parameters(), self.new_vars(), machine.regions.ids().skip(1).map(|region| self.branch(region)));
        // With `at` first in every machine, reading it takes no jump by kind.
        quote! {
            #derives
            #[repr(C)]
            pub struct #name { at: At, vars: Vars }

            #states
            #vars

            #[inline]
            pub fn new(#parameters) -> #name {
                #name { at: At::Start, vars: #first }
            }

            impl<H: Scopes + ?Sized> Resume<Program, H> for #name {
                type Output = #result;

                #[inline(always)]
                fn is_new(&self) -> bool {
                    matches!(self.at, At::Start)
                }

                #hint
                fn step<const LOOPING: bool>(&mut self, cx: &mut Context, host: &mut H) -> Step<#result> {
                    rt::profiled!(cx, function(ID));
                    let Self { at, vars } = self;
                    match at { #(#arms)* _ => Err(Stop::Elsewhere) }
                }

                #unwind
            }

            #defers
            #(#branches)*
            rt::machine!(#name: #(#listed)* #reached);
        }
    }

    fn branch(&self, region: RegionId) -> TokenStream {
        let (name, states, context) = (region_name(region), self.states_enum(region), context());
        let (hint, arms) = (
            self.machine.inline_weight.map(|_| quote!(#[inline(always)])),
            self.variants_of(region).map(|state| self.arm(region, state, None)),
        );
        let unwind = self.machine.regions[region].size.unwinds.then(|| self.unwind(region));
        let unwind =
            unwind.map(|unwind| quote!(fn unwind(&mut self, vars: &mut Vars, #context) { let at = self; #unwind }));
        quote! {
            #states

            impl #name {
                #hint
                fn resume(&mut self, vars: &mut Vars, #context) -> Step<Exit> {
                    let at = self;
                    'resume: loop {
                        match at { #(#arms)* #name::Done => return Ok(Exit::Earlier) }
                    }
                }

                #unwind
            }
        }
    }

    fn variants_of(&self, region: RegionId) -> impl Iterator<Item = StateId> {
        self.machine.regions[region].states.iter().copied().filter(|&state| !self.machine.states[state].inline)
    }

    fn wait_of(&self, state: StateId) -> Option<WaitId> {
        if let StateKind::Wait(wait) = self.machine.states[state].kind { Some(wait) } else { None }
    }

    /// The state's variant, with either the names or the types of what it holds.
    fn holding(&self, state: StateId, part: fn((Ident, TokenStream)) -> TokenStream) -> TokenStream {
        let (variant, held) = (self.variant(state), self.wait_of(state).map_or(Vec::new(), |wait| self.held(wait)));
        if held.is_empty() {
            return quote!(#variant);
        }
        let parts = held.into_iter().map(part);
        quote!(#variant(#(#parts),*))
    }

    fn pattern(&self, state: StateId) -> TokenStream {
        self.holding(state, |(name, _)| quote!(#name))
    }

    fn states_enum(&self, region: RegionId) -> TokenStream {
        let (own, name) = (&self.machine.regions[region], region_name(region));
        let variants = self.variants_of(region).map(|state| self.holding(state, |(_, ty)| ty));
        let listed = self.variants_of(region).filter_map(|state| {
            let (index, pattern) = (number(self.wait_of(state)?.0), self.pattern(state));
            Some(quote!(#index #pattern,))
        });
        let (derives, done) = (derives(own.size.is_copy), own.branch_of.map(|_| quote!(Done)));
        let or_done = own.branch_of.map(|_| quote!(or Done));
        // A tag of its own is quicker to read than one that Rust packs into a callee's.
        quote! {
            #derives
            #[repr(u8)]
            enum #name { #(#variants,)* #done }
            rt::states!(#name #or_done: #(#listed)*);
        }
    }

    fn arm(&self, region: RegionId, state: StateId, guard: Option<TokenStream>) -> TokenStream {
        let (name, pattern, poll) =
            (region_name(region), self.pattern(state), self.wait_of(state).map(|wait| self.poll(wait)));
        let body = self.state_body(state);
        quote!(#name::#pattern #guard => { #poll #body })
    }

    /// Gives up the wait, callees first, then runs the defers reached here.
    fn unwind(&self, region: RegionId) -> TokenStream {
        let name = region_name(region);
        let arms = self.variants_of(region).filter_map(|state| {
            let (body, pattern) = (self.give_up(self.wait_of(state)?)?, self.pattern(state));
            Some(quote!(#name::#pattern => { #body }))
        });
        let done = (region != RegionId::BODY).then(|| quote!(*at = #name::Done;));
        let defers = self.run_defers(self.machine.regions[region].defers.clone(), true);
        quote!(match at { #(#arms)* _ => {} } #done #defers)
    }
}
