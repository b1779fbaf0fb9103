//! Types as the host sees them, and the expressions that take values across.

use super::{Emitter, faces::Face, hosts::lend, tokens::ident};
use crate::hir::Type;
use proc_macro2::TokenStream;
use quote::quote;

/// It must be one that `faces.rs` has checked.
pub fn path(text: &str) -> TokenStream {
    text.parse().expect("it is a Rust type")
}

impl Emitter<'_> {
    pub(super) fn face(self, ty: &Type) -> TokenStream {
        let faces = &self.names.faces;
        match (ty, faces.get(ty)) {
            _ if !faces.converts(ty) => self.rust_type(ty),
            (_, Face::Bound(text) | Face::Library { path: text, .. }) => path(text),
            (Type::Optional(inner), _) => {
                let inner = self.face(inner);
                quote!(Option<#inner>)
            }
            (Type::List(element), _) => {
                let element = self.face(element);
                if faces.is_foreign(ty) { quote!(rt::Vec<#element>) } else { quote!(List<#element>) }
            }
            (Type::Map(types), _) => {
                let (key, value) = (self.face(&types.0), self.face(&types.1));
                if faces.is_foreign(ty) { quote!(rt::Vec<(#key, #value)>) } else { quote!(Map<#key, #value>) }
            }
            _ => {
                let name = ident(&self.names.types[ty.named().expect("only such a type has a twin")].defined);
                quote!(bindings::#name)
            }
        }
    }

    /// As a host function takes it.
    pub(super) fn lent_face(self, ty: &Type) -> TokenStream {
        let (faces, whole) = (&self.names.faces, self.face(ty));
        match ty {
            _ if !faces.converts(ty) || *ty == Type::Text => self.lent_type(ty),
            _ if ty.is_copy() => whole,
            Type::Optional(inner) => {
                let inner = self.lent_face(inner);
                quote!(Option<#inner>)
            }
            Type::List(element) => {
                let element = self.face(element);
                quote!(&[#element])
            }
            Type::Map(types) if faces.is_foreign(ty) => {
                let (key, value) = (self.face(&types.0), self.face(&types.1));
                quote!(&[(#key, #value)])
            }
            _ => quote!(&#whole),
        }
    }

    /// Takes a variable that the host gave, where no script could fault.
    pub(super) fn own_value(self, ty: &Type, value: impl quote::ToTokens) -> TokenStream {
        let own = self.rust_type(ty);
        if self.names.faces.converts(ty) { quote!(rt::fitted::<#own>(rt::to_script(&#value))) } else { quote!(#value) }
    }

    /// Takes a variable that holds a value as scripts lend it. Gives the statements that convert it, and the argument.
    pub(super) fn lent_value(self, ty: &Type, name: &TokenStream) -> (TokenStream, TokenStream) {
        let (faces, plain) = (&self.names.faces, ty.required());
        if !faces.converts(ty) || *plain == Type::Text {
            return (quote!(), name.clone());
        }
        let (meter, face) = (quote!(&mut cx.0.scheduler), self.face(if ty.is_copy() { ty } else { plain }));
        let converted = match plain {
            _ if ty.is_copy() => quote!(rt::from_script::<#face, _, _>(&#name)?),
            Type::List(element) => {
                let element = self.face(element);
                quote!({ rt::pay_to_lend(#name, #meter)?; rt::each_from_script::<#element, _, _>(#name)? })
            }
            _ if self.program.is_flat(plain) => quote!(rt::from_script::<#face, _, _>(#name)?),
            _ => {
                quote!({ rt::pay_to_lend(::core::slice::from_ref(#name), #meter)?; rt::from_script::<#face, _, _>(#name)? })
            }
        };
        if ty.is_copy() || ty == plain {
            return (quote!(let #name = #converted;), lend(ty, name.clone()));
        }
        let is_vec = matches!(plain, Type::Map(_)) && faces.is_foreign(plain);
        let argument = if is_vec { quote!(#name.as_deref()) } else { lend(ty, name.clone()) };
        (quote!(let #name = match #name { Some(#name) => Some(#converted), None => None };), argument)
    }

    /// Makes a `Call` of a `Start`.
    pub(super) fn call_giving(self, result: &Type, start: TokenStream) -> TokenStream {
        if !self.names.faces.converts(result) {
            return quote!(rt::call(#start));
        }
        let own = self.rust_type(result);
        quote!(rt::call_giving(#start, |value| rt::from_script(&<#own as rt::Data>::from_value(value))))
    }
}
