//! The module that converts between the scripts' types and their faces.

use super::{
    Emitter,
    border::path,
    faces::Face,
    spelling::{Namespace, quoted},
    tokens::{doc, ident, number, script_docs},
};
use crate::hir::{FieldId, Type};
use proc_macro2::TokenStream;
use quote::quote;
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

impl Emitter<'_> {
    pub(super) fn bindings(self) -> TokenStream {
        let program = self.program;
        if self.names.faces.are_all_own() {
            return quote!();
        }
        let handles = (0..program.handles.len()).map(|handle| self.bound_handle(handle));
        let types = (0..program.types.len()).map(|named| self.bound_type(named));
        let states = program.units.iter().zip(&self.names.units).filter(|(unit, _)| !unit.state.is_empty());
        let records = states.map(|(unit, names)| (&*names.state, &unit.state)).chain([("Globals", &program.globals)]);
        let accessors = records.map(|(name, fields)| self.accessors(name, fields));
        let for_runtime = self.borne_traits().into_iter().map(|borne| borne.implementation);
        quote! {
            use super::prelude::*;
            use ::waitscript::Result;

            #(#handles)* #(#types)* #(#accessors)* #(#for_runtime)*
        }
    }

    fn bound_handle(self, id: usize) -> TokenStream {
        let (ty, name) = (Type::Handle(id), ident(&self.names.handles[id].defined));
        let (own, face) = (self.rust_type(&ty), self.face(&ty));
        let (to_script, from_script, more) = match self.names.faces.handles[id] {
            Face::Own | Face::Twin => return quote!(rt::as_itself!(#own);),
            Face::Library { .. } => (quote!(#own(self.0)), quote!(Ok(Self(own.0))), quote!(pub type #name = #face;)),
            Face::Bound(_) => {
                let more = quote! {
                    impl ::core::convert::From<#face> for #own {
                        #[inline]
                        fn from(handle: #face) -> Self {
                            use rt::PlainId as _;
                            Self(handle.to_bits().into())
                        }
                    }

                    impl #own {
                        /// As the type that it is bound to, if that can have this id.
                        #[inline]
                        pub fn get(self) -> Option<#face> {
                            use rt::PlainId as _;
                            // The type's own function of this name comes first.
                            trait __Checked: Sized { fn try_from_bits(id: u64) -> Option<Self>; }
                            impl __Checked for #face {
                                fn try_from_bits(id: u64) -> Option<Self> { <#face>::from_bits(id).into() }
                            }
                            <#face>::try_from_bits(self.0)
                        }
                    }
                };
                let from_script = quote!(own.get().ok_or_else(|| rt::unfit::<Self>(::waitscript::Owner::from(*own))));
                (quote!(#own::from(::core::clone::Clone::clone(self))), from_script, more)
            }
        };
        let conversion = conversion(&own, &face, quote!(Ok(#to_script)), from_script);
        quote!(#more #conversion)
    }

    fn bound_type(self, id: usize) -> TokenStream {
        let (named, ty) = (&self.program.types[id], Type::Struct(id));
        let (own, face, name) = (self.rust_type(&ty), self.face(&ty), ident(&self.names.types[id].defined));
        let declared = match self.names.faces.types[id] {
            Face::Own => return quote!(rt::as_itself!(#own);),
            Face::Twin => self.twin(id),
            Face::Bound(_) | Face::Library { .. } => quote!(pub type #name = #face;),
        };
        let variants = (0..named.variants.len()).map(|index| {
            let variant = ident(&self.names.variants[id][index]);
            (quote!(::#variant), if named.fields.is_empty() { 0..0 } else { named.fields_of(index) })
        });
        let forms: Vec<_> =
            variants.chain(named.variants.is_empty().then(|| (quote!(), named.fields.clone()))).collect();
        let arms = |from: &TokenStream, to: &TokenStream, function: &str| {
            let arms = forms.iter().map(|(variant, fields)| {
                let names: Vec<_> = self.names.fields[fields.clone()].iter().map(|name| ident(name)).collect();
                let values = fields.clone().map(|field| self.converted_field(id, field, function));
                quote!(#from #variant { #(#names,)* .. } => #to #variant { #(#names: #values,)* },)
            });
            arms.collect::<TokenStream>()
        };
        let (to, from) = (arms(&quote!(Self), &own, "field_to_script"), arms(&own, &quote!(Self), "field_from_script"));
        let conversion = conversion(&own, &face, quote!(Ok(match self { #to })), quote!(Ok(match own { #from })));
        let fields: BTreeSet<_> = self.names.fields[named.fields.clone()].iter().collect();
        let (fields, docs) = (fields.into_iter().map(|name| ident(name)), script_docs(&named.declared.docs));
        quote! {
            #docs #declared
            const _: () = {
                mod __field { #(pub enum #fields {})* }
                #conversion
            };
        }
    }

    fn converted_field(self, named: usize, id: FieldId, function: &str) -> TokenStream {
        let (field, name, function) = (&self.program.fields[id], ident(&self.names.fields[id]), ident(function));
        if !matches!(self.names.faces.types[named], Face::Bound(_)) && !self.names.faces.converts(&field.ty) {
            return quote!(::core::clone::Clone::clone(#name));
        }
        let shown = format!("{}.{}", self.program.types[named].declared.name, field.declared.name);
        let (record, own) = (self.rust_type(&Type::Struct(named)), self.rust_type(&field.ty));
        quote!(rt::#function::<#record, __field::#name, #own, _, _>(#name, #shown)?)
    }

    fn twin(self, id: usize) -> TokenStream {
        let (named, name) = (&self.program.types[id], ident(&self.names.types[id].defined));
        let fields = |all: Range<FieldId>, public: TokenStream| {
            let field = |id: FieldId| {
                let (field, name) = (&self.program.fields[id], ident(&self.names.fields[id]));
                let (docs, ty) = (script_docs(&field.declared.docs), self.face(&field.ty));
                quote!(#docs #public #name: #ty,)
            };
            Some(all.map(field).collect::<TokenStream>()).filter(|all| !all.is_empty()).map(|all| quote!({ #all }))
        };
        let variants = named.variants.iter().enumerate().map(|(index, variant)| {
            let (docs, name) = (script_docs(&variant.docs), ident(&self.names.variants[id][index]));
            let fields = fields(named.fields_of(index), quote!());
            quote!(#docs #name #fields,)
        });
        let declared = if named.variants.is_empty() {
            let fields = fields(named.fields.clone(), quote!(pub));
            quote!(struct #name #fields)
        } else {
            quote!(enum #name { #(#variants)* })
        };
        quote! {
            #[derive(Clone, Debug, PartialEq)]
            pub #declared
            rt::serde_through!(#name, types::#name);
        }
    }

    /// Scripts work on these structs in place, so their fields keep the scripts' own types.
    fn accessors(self, record: &str, fields: &[FieldId]) -> Option<TokenStream> {
        let fields: Vec<_> =
            fields.iter().filter(|&&id| self.names.faces.converts(&self.program.fields[id].ty)).collect();
        fields.first()?;
        let mut taken = Namespace::default();
        let getters: Vec<_> =
            fields.iter().map(|&&id| ident(&taken.snake(self.names.fields[id].trim_start_matches("r#")))).collect();
        let methods = fields.iter().zip(getters).map(|(&&id, get)| {
            let (field, name) = (&self.program.fields[id], ident(&self.names.fields[id]));
            let set = ident(&taken.snake(&format!("set_{}", self.names.fields[id].trim_start_matches("r#"))));
            let (face, own, shown) =
                (self.face(&field.ty), self.own_value(&field.ty, quote!(value)), quoted(&field.declared.name));
            let [reads, writes] =
                ["Reads", "Writes"].map(|verb| doc(&format!("{verb} {shown} as the game's own type.")));
            quote! {
                #reads pub fn #get(&self) -> Result<#face> { rt::from_script(&self.#name) }
                #writes pub fn #set(&mut self, value: #face) { self.#name = #own; }
            }
        });
        let record = ident(record);
        Some(quote!(impl types::#record { #(#methods)* }))
    }

    /// What lets the runtime's methods take faces.
    pub(super) fn borne_traits(self) -> Vec<Borne> {
        let (program, faces, mut all) = (self.program, &self.names.faces, Vec::new());
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for (kind, face) in faces.handles.iter().enumerate() {
            if let Face::Bound(text) | Face::Library { path: text, .. } = face {
                kinds.entry(text).or_default().push(kind);
            }
        }
        for (face, kinds) in kinds {
            let (own, kinds) = (self.own_value(&Type::Handle(kinds[0]), quote!(self)), kinds.into_iter().map(number));
            let body = quote!(fn each_owner(self, _: &[&str], mut visit: impl FnMut(u8, u64)) { let id = #own.0; #(visit(#kinds, id);)* });
            all.push(Borne::new(path(face), "AsOwner", quote!(), quote!(#[inline] #body)));
        }
        let events = (0..program.types.len()).filter(|&id| program.types[id].is_event).map(Type::Struct);
        for event in events.filter(|event| faces.converts(event)) {
            let (own, value) = (self.rust_type(&event), self.own_value(&event, quote!(self)));
            all.push(Borne::new(
                self.face(&event),
                "AsEvent",
                quote!(),
                quote!(type Own = #own; #[inline] fn into_event(self) -> #own { #value }),
            ));
        }
        let mut seen = BTreeSet::new();
        let results = program.hosts.iter().filter(|host| host.wrapper.is_some()).map(|host| &host.signature.result);
        for result in results.filter(|result| faces.is_foreign(result) && seen.insert(self.face(result).to_string())) {
            let value = self.own_value(result, quote!(self));
            let body = quote!(fn into_result(self) -> rt::Value { rt::Data::to_value(&#value) });
            all.push(Borne::new(self.face(result), "AsResult", quote!(, rt::Bound), body));
        }
        all
    }
}

/// A trait that a face has for a program.
pub(super) struct Borne {
    /// As a supertrait of any program.
    pub bound: TokenStream,
    implementation: TokenStream,
}

impl Borne {
    fn new(face: TokenStream, name: &str, more: TokenStream, body: TokenStream) -> Self {
        let name = ident(name);
        Self {
            bound: quote!(rt::Implies<#face, Is: ::waitscript::#name<Self #more>>),
            implementation: quote!(impl ::waitscript::#name<Program #more> for #face { #body }),
        }
    }
}

fn conversion(own: &TokenStream, face: &TokenStream, to_script: TokenStream, from_script: TokenStream) -> TokenStream {
    quote! {
        impl rt::Convert<#own, rt::Bound> for #face {
            #[inline]
            fn to_script(&self) -> Result<#own> { #to_script }

            #[inline]
            fn from_script(own: &#own) -> Result<Self> { #from_script }
        }
    }
}
