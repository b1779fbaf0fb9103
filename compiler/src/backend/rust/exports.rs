//! The tree of modules in which the host finds everything under the script's own names.

use super::{Emitter, faces::Face, tokens::ident};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeMap;

#[derive(Default)]
struct Module<'a> {
    /// Each with its path from the root of the generated code, and its public name.
    items: Vec<(TokenStream, &'a str)>,
    children: BTreeMap<&'a str, Module<'a>>,
}

impl<'a> Module<'a> {
    fn at(&mut self, path: &'a [String]) -> &mut Self {
        path.iter().fold(self, |module, name| module.children.entry(name).or_default())
    }

    fn has(&self, name: &str) -> bool {
        self.items.iter().any(|(_, public)| *public == name)
    }

    fn tokens(&self, root: &TokenStream, is_top: bool, with_fixed_items: bool) -> TokenStream {
        let (fixed, further) = (with_fixed_items.then(|| quote!(pub use #root api::*;)), quote!(super::#root));
        let items = self
            .items
            .iter()
            .map(|(path, public)| (path, ident(public)))
            .map(|(path, public)| quote!(pub use #root #path as #public;));
        let children = self.children.iter().map(|(&name, child)| {
            let (items, name) = (child.tokens(&further, false, is_top && name == "api"), ident(name));
            quote!(pub mod #name { #items })
        });
        quote!(#fixed #(#items)* #(#children)*)
    }
}

impl Emitter<'_> {
    pub(super) fn exports(self) -> TokenStream {
        let (program, names, mut root) = (self.program, self.names, Module::default());
        let declared = program.handles.iter().chain(program.types.iter().map(|named| &named.declared));
        let faces = names.faces.handles.iter().chain(&names.faces.types).enumerate();
        for ((declared, name), (index, face)) in declared.zip(names.handles.iter().chain(&names.types)).zip(faces) {
            // Several handles may be bound to one type, and only their own tell them apart.
            let is_own = *face == Face::Own || index < names.handles.len() && matches!(face, Face::Bound(_));
            let (module, defined) = (ident(if is_own { "types" } else { "bindings" }), ident(&name.defined));
            if !program.is_kept(declared) {
                root.at(names.home_of(declared)).items.push((quote!(#module::#defined), &name.public));
            }
        }
        let is_game = !self.sources.linkage.is_library;
        for (id, function) in
            program.functions.iter().enumerate().filter(|(id, _)| is_game && !names.functions[*id].public.is_empty())
        {
            let (unit, start) = (&names.units[function.declared.unit], self.own_item(id, "start"));
            root.at(&unit.public_path).items.push((quote!(starts::#start), &names.functions[id].public));
        }
        for (unit, _) in names
            .units
            .iter()
            .zip(&program.units)
            .filter(|(_, it)| is_game && !it.state.is_empty() && it.release.is_none())
        {
            let (module, code, state) = (root.at(&unit.public_path), ident(&unit.module), ident(&unit.state));
            let items = [
                (quote!(types::#state), "State"),
                (quote!(states::#code::read_state), "state"),
                (quote!(states::#code::write_state), "set_state"),
            ];
            for (path, public) in items {
                // The script's own names win.
                if !module.has(public) {
                    module.items.push((path, public));
                }
            }
        }
        if !root.has("api") {
            root.children.entry("api").or_default();
        }
        root.tokens(&quote!(super::), true, true)
    }
}
