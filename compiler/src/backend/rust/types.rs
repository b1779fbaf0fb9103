//! Script types as Rust types, their definitions, and constant values as Rust expressions.

use super::{
    Emitter,
    spelling::quoted,
    tokens::{doc, ident, number, script_docs},
};
use crate::hir::{FieldId, Type};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use waitscript_core::Data;
use waitscript_core::{Value, WORDS, fit_in_words};

impl Emitter<'_> {
    pub(super) fn rust_type(self, ty: &Type) -> TokenStream {
        let defined = |name: &str| {
            let name = ident(name);
            quote!(types::#name)
        };
        match ty {
            Type::Nothing | Type::Error => quote!(()),
            Type::Bool => quote!(bool),
            Type::Int | Type::Unknown => quote!(i64),
            Type::Float => quote!(f64),
            Type::Text => quote!(Text),
            Type::Vec2 => quote!(Vec2),
            Type::Vec3 => quote!(Vec3),
            Type::Task => quote!(TaskId),
            Type::Rng => quote!(Rng),
            Type::Line => quote!(::waitscript::Line),
            Type::Listener(_) => quote!(rt::WaitId),
            Type::Handle(handle) => defined(&self.names.handles[*handle].defined),
            Type::Struct(named) | Type::Enum(named) | Type::Tagged(named) => defined(&self.names.types[*named].defined),
            Type::Map(types) => {
                let (key, value) = (self.rust_type(&types.0), self.rust_type(&types.1));
                quote!(Map<#key, #value>)
            }
            Type::List(element) => {
                let element = self.rust_type(element);
                quote!(List<#element>)
            }
            Type::Optional(inner) => {
                let inner = self.rust_type(inner);
                quote!(Option<#inner>)
            }
        }
    }

    /// As a host function takes it.
    pub(super) fn lent_type(self, ty: &Type) -> TokenStream {
        let own = self.rust_type(ty);
        match ty {
            Type::Text => quote!(&str),
            Type::List(element) => {
                let element = self.rust_type(element);
                quote!(&[#element])
            }
            Type::Struct(_) | Type::Tagged(_) | Type::Map(_) | Type::Line => quote!(&#own),
            Type::Optional(inner) => {
                let inner = self.lent_type(inner);
                quote!(Option<#inner>)
            }
            Type::Nothing
            | Type::Error
            | Type::Unknown
            | Type::Bool
            | Type::Int
            | Type::Float
            | Type::Vec2
            | Type::Vec3
            | Type::Task
            | Type::Listener(_)
            | Type::Rng
            | Type::Handle(_)
            | Type::Enum(_) => own,
        }
    }

    /// With `typed`, Rust can tell its type from the expression alone.
    pub(super) fn constant(self, value: &Value, ty: &Type, typed: bool) -> TokenStream {
        let argument = |ty: &Type| typed.then(|| self.rust_type(ty)).map(|ty| quote!(::<#ty>));
        if let Type::Optional(inner) = ty {
            let (argument, some) =
                (argument(inner), (*value != Value::None).then(|| self.constant(value, inner, typed)));
            return some.map_or_else(|| quote!(None #argument), |value| quote!(Some(#value)));
        }
        match value {
            Value::Bool(flag) => quote!(#flag),
            Value::Int(_) if *ty == Type::Rng => {
                let seed = self.constant(value, &Type::Int, false);
                quote!(Rng::new(#seed))
            }
            Value::Int(i64::MIN) => quote!(i64::MIN),
            Value::Int(number) if typed => quote!(#number),
            Value::Int(number) => Literal::i64_unsuffixed(*number).into_token_stream(),
            Value::Float(number) => float(*number),
            Value::Text(_) if *ty == Type::Line => {
                let stored = self.constant(value, &Type::Text, false);
                quote!(rt::stored_line(#stored))
            }
            Value::Text(text) => {
                let text = text.as_str();
                quote!(Text::from_static(#text))
            }
            Value::Vec2(v) => {
                let parts = [v.x, v.y].map(|part| float(part.into()));
                quote!(rt::vec2(#(#parts),*))
            }
            Value::Vec3(v) => {
                let parts = [v.x, v.y, v.z].map(|part| float(part.into()));
                quote!(rt::vec3(#(#parts),*))
            }
            Value::Variant(index) => {
                let Type::Enum(named) = *ty else { unreachable!("only an enum has variants") };
                // Alone, a variant of an enum with fields is no value of it, and is only ever tested for.
                let position = i64::from(*index);
                if self.program.types[named].fields.is_empty() {
                    self.variant_path(named, *index as usize)
                } else {
                    quote!(#position)
                }
            }
            Value::List(_) if let Type::Tagged(named) = *ty => {
                let (_, fields, parts) = self.program.variant_of(named, value);
                let parts = fields.iter().zip(parts).map(|(field, part)| self.constant(part, &field.ty, false));
                self.variant_of(named, value.ordinal() as usize, parts.collect())
            }
            Value::Map(map) => {
                let Type::Map(types) = ty else { unreachable!("only maps have entries") };
                let entries = map
                    .iter()
                    .map(|(key, value)| [self.constant(key, &types.0, false), self.constant(value, &types.1, false)]);
                let (ty, entries) = (self.rust_type(ty), entries.map(|[key, value]| quote!((#key, #value))));
                if map.is_empty() { quote!(<#ty>::new()) } else { quote!(<#ty>::from([#(#entries),*])) }
            }
            Value::List(parts) if let Type::Struct(named) = *ty => {
                let fields = self.program.fields_of(named).iter().zip(parts);
                self.struct_of(named, fields.map(|(field, part)| self.constant(part, &field.ty, false)).collect())
            }
            Value::List(parts) => {
                let Type::List(element) = ty else { unreachable!("only lists and structs have parts") };
                let (argument, elements) =
                    (argument(element), parts.iter().map(|part| self.constant(part, element, false)));
                if parts.is_empty() {
                    quote!(List #argument::new())
                } else {
                    quote!(List #argument::from([#(#elements),*]))
                }
            }
            Value::None | Value::Task(_) | Value::Handle(_) => quote!(rt::blank()),
        }
    }

    pub(super) fn struct_of(self, named: usize, values: Vec<TokenStream>) -> TokenStream {
        let names = self.names.fields[self.program.types[named].fields.clone()].iter().map(|name| ident(name));
        let ty = self.rust_type(&Type::Struct(named));
        quote!(#ty { #(#names: #values),* })
    }

    pub(super) fn variant_path(self, named: usize, variant: usize) -> TokenStream {
        let (ty, variant) = (self.rust_type(&Type::Enum(named)), ident(&self.names.variants[named][variant]));
        quote!(#ty::#variant)
    }

    pub(super) fn variant_of(self, named: usize, variant: usize, values: Vec<TokenStream>) -> TokenStream {
        let names = self.names.fields[self.program.types[named].fields_of(variant)].iter().map(|name| ident(name));
        let path = self.variant_path(named, variant);
        if values.is_empty() { path } else { quote!(#path { #(#names: #values),* }) }
    }

    pub(super) fn types(self) -> TokenStream {
        let (program, names) = (self.program, self.names);
        let mut items = quote!(
            use super::prelude::*;
        );
        for (kind, (handle, name)) in program.handles.iter().zip(&names.handles).enumerate() {
            let (docs, name, shown, kind) =
                (script_docs(&handle.docs), ident(&name.defined), &*handle.name, number(kind));
            items.extend(quote! {
                #docs
                #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
                pub struct #name(pub u64);
                rt::data_handle!(#name as #shown, Program, #kind);
            });
        }
        for (id, named) in program.types.iter().enumerate() {
            let name = &names.types[id].defined;
            items.extend(script_docs(&named.declared.docs));
            items.extend(if named.variants.is_empty() {
                let fields: Vec<_> = named.fields.clone().collect();
                self.record("data_struct", name, &named.declared.name, &fields, self.packing(id))
            } else if named.fields.is_empty() {
                self.enumeration(id)
            } else {
                self.tagged(id)
            });
            let (name, index) = (ident(name), number(id));
            items.extend(named.is_event.then(|| quote!(rt::data_event!(#name, Program, #index);)));
        }
        items.extend([
            doc("The scripts' `global` variables."),
            self.record("data_struct", "Globals", "Globals", &program.globals, None),
        ]);
        for (unit, names) in program.units.iter().zip(&names.units).filter(|(unit, _)| !unit.state.is_empty()) {
            items.extend([
                doc(&format!("The `state` of {}.", quoted(&unit.name()))),
                self.record("state_struct", &names.state, "State", &unit.state, None),
            ]);
        }
        items
    }

    fn record(
        self,
        implemented_by: &str,
        name: &str,
        shown: &str,
        fields: &[FieldId],
        more: Option<TokenStream>,
    ) -> TokenStream {
        let implemented_by = ident(implemented_by);
        let (name, declared) = (ident(name), || fields.iter().map(|&id| &self.program.fields[id].declared));
        let names: Vec<_> = fields.iter().map(|&id| ident(&self.names.fields[id])).collect();
        let types: Vec<_> = fields.iter().map(|&id| self.rust_type(&self.program.fields[id].ty)).collect();
        let (docs, labels) = (declared().map(|field| script_docs(&field.docs)), declared().map(|field| &*field.name));
        quote! {
            #[derive(Clone, Debug, PartialEq)]
            pub struct #name { #(#docs pub #names: #types,)* }
            rt::#implemented_by!(#name as #shown { #(#names as #labels: #types,)* } #more);
        }
    }

    /// For an event that travels as words.
    fn packing(self, id: usize) -> Option<TokenStream> {
        let (named, fields) = (&self.program.types[id], self.program.fields_of(id));
        (named.is_event && fit_in_words(fields.iter().map(|field| &field.ty))).then(|| {
            let names: Vec<_> = self.names.fields[named.fields.clone()].iter().map(|name| ident(name)).collect();
            let scalars =
                fields.iter().filter_map(|field| field.ty.scalar()).map(|scalar| ident(&format!("{scalar:?}")));
            let (positions, unused) = ((0..fields.len()).map(number), (fields.len()..WORDS).map(|_| quote!(0)));
            quote! {
                #[inline(always)]
                fn to_words(&self) -> Option<rt::Words> { Some([#(rt::to_word(&self.#names),)* #(#unused,)*]) }

                #[inline(always)]
                fn from_words(words: &rt::Words) -> Self {
                    Self { #(#names: rt::from_word(rt::Scalar::#scalars, words[#positions]),)* }
                }
            }
        })
    }

    fn tagged(self, id: usize) -> TokenStream {
        let (named, name) = (&self.program.types[id], ident(&self.names.types[id].defined));
        let variant = |(index, declared): (usize, &crate::hir::Declared)| {
            let fields = &self.program.fields[named.fields_of(index)];
            let names: Vec<_> = self.names.fields[named.fields_of(index)].iter().map(|name| ident(name)).collect();
            let types: Vec<_> = fields.iter().map(|field| self.rust_type(&field.ty)).collect();
            let (docs, labels) =
                (fields.iter().map(|it| script_docs(&it.declared.docs)), fields.iter().map(|it| &*it.declared.name));
            let parts = [quote!({ #(#docs #names: #types,)* }), quote!({ #(#names as #labels: #types,)* })];
            let [own, described] = parts.map(|part| (!fields.is_empty()).then_some(part));
            let (docs, label) = (script_docs(&declared.docs), &*declared.name);
            let (variant, index) = (ident(&self.names.variants[id][index]), number(index));
            (quote!(#docs #variant #own,), quote!(#index #variant as #label #described,))
        };
        let (variants, described): (TokenStream, TokenStream) = named.variants.iter().enumerate().map(variant).unzip();
        let shown = &*named.declared.name;
        quote! {
            #[derive(Clone, Debug, PartialEq)]
            pub enum #name { #variants }
            rt::data_tagged!(#name as #shown { #described });
        }
    }

    fn enumeration(self, id: usize) -> TokenStream {
        let (named, name) = (&self.program.types[id], ident(&self.names.types[id].defined));
        let (shown, names) =
            (&*named.declared.name, self.names.variants[id].iter().map(|name| ident(name)).collect::<Vec<_>>());
        let (docs, labels) =
            (named.variants.iter().map(|it| script_docs(&it.docs)), named.variants.iter().map(|it| &*it.name));
        quote! {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum #name { #(#docs #names,)* }
            rt::data_enum!(#name as #shown { #(#names as #labels,)* });
        }
    }
}

fn float(number: f64) -> TokenStream {
    match number {
        f64::INFINITY => quote!(f64::INFINITY),
        f64::NEG_INFINITY => quote!(-f64::INFINITY),
        _ if number.is_nan() => quote!(f64::NAN),
        _ => Literal::f64_unsuffixed(number).into_token_stream(),
    }
}
