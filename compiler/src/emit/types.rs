//! Script types as Rust types, their definitions, and constant values as Rust expressions.

use super::{
    Emitter, number, pretty,
    spelling::{doc, ident, quoted, script_docs},
};
use crate::program::{FieldId, Type};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use waitscript_core::Value;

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
            Type::Listener(_) => quote!(rt::WaitId),
            Type::Handle(handle) => defined(&self.names.handles[*handle].defined),
            Type::Struct(named) | Type::Enum(named) => defined(&self.names.types[*named].defined),
            Type::List(inner) | Type::Optional(inner) => {
                let inner = self.rust_type(inner);
                if matches!(ty, Type::List(_)) { quote!(List<#inner>) } else { quote!(Option<#inner>) }
            }
        }
    }

    /// As a host function takes it.
    pub(super) fn lent_type(self, ty: &Type) -> TokenStream {
        match ty {
            Type::Text => quote!(&str),
            Type::List(element) => {
                let element = self.rust_type(element);
                quote!(&[#element])
            }
            Type::Struct(_) => [quote!(&), self.rust_type(ty)].into_iter().collect(),
            Type::Optional(inner) => {
                let inner = self.lent_type(inner);
                quote!(Option<#inner>)
            }
            _ => self.rust_type(ty),
        }
    }

    /// With `typed`, Rust can tell its type from the expression alone.
    pub(super) fn constant(self, value: &Value, ty: &Type, typed: bool) -> TokenStream {
        let hint = |inner: &Type| typed.then(|| self.rust_type(inner)).map(|inner| quote!(::<#inner>));
        match (ty, value) {
            (Type::Optional(inner), Value::None) => [quote!(None)].into_iter().chain(hint(inner)).collect(),
            (Type::Optional(inner), _) => {
                let inner = self.constant(value, inner, typed);
                quote!(Some(#inner))
            }
            (_, Value::Bool(flag)) => quote!(#flag),
            (_, Value::Int(i64::MIN)) => quote!(i64::MIN),
            (_, Value::Int(number)) => {
                let (sign, size) = ((*number < 0).then(|| quote!(-)), number.abs());
                let size = if typed { Literal::i64_suffixed(size) } else { Literal::i64_unsuffixed(size) };
                quote!(#sign #size)
            }
            (_, Value::Float(number)) => float(*number),
            (_, Value::Text(text)) => {
                let text = text.as_str();
                quote!(Text::from_static(#text))
            }
            (_, Value::Vec2(v)) => {
                let parts = [v.x, v.y].map(|part| float(part.into()));
                quote!(rt::vec2(#(#parts),*))
            }
            (_, Value::Vec3(v)) => {
                let parts = [v.x, v.y, v.z].map(|part| float(part.into()));
                quote!(rt::vec3(#(#parts),*))
            }
            (Type::Enum(named), Value::Variant(index)) => {
                let (ty, variant) = (self.rust_type(ty), ident(&self.names.variants[*named][*index as usize]));
                quote!(#ty::#variant)
            }
            (Type::Struct(named), _) => {
                let fields = self.program.fields_of(*named).iter().zip(value.parts());
                self.struct_of(*named, fields.map(|(field, part)| self.constant(part, &field.ty, false)))
            }
            (Type::List(element), _) => self.list_of(
                element,
                value.parts().iter().map(|part| self.constant(part, element, false)).collect(),
                typed,
            ),
            _ => quote!(()),
        }
    }

    pub(super) fn struct_of(self, named: usize, values: impl Iterator<Item = TokenStream>) -> TokenStream {
        let (ty, fields) = (
            self.rust_type(&Type::Struct(named)),
            self.program.types[named].fields.clone().map(|field| ident(&self.names.fields[field])),
        );
        quote!(#ty { #(#fields: #values),* })
    }

    pub(super) fn list_of(self, element: &Type, values: Vec<TokenStream>, typed: bool) -> TokenStream {
        let element = typed.then(|| self.rust_type(element)).map(|element| quote!(::<#element>));
        if values.is_empty() { quote!(List #element::new()) } else { quote!(List #element::from([#(#values),*])) }
    }

    pub(super) fn types(self) -> String {
        let (program, names) = (self.program, self.names);
        let mut parts = vec!["use super::code::prelude::*;\n".to_string()];
        for (kind, (handle, name)) in program.handles.iter().zip(&names.handles).enumerate() {
            let (docs, defined) = (script_docs(&handle.docs), ident(&name.defined));
            let definition = pretty(
                quote!(#docs #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)] pub struct #defined(pub u64);),
            );
            parts.push(format!(
                "{definition}rt::data_handle!({defined} as {}, Program, {kind});\n",
                Literal::string(&handle.name)
            ));
        }
        for (id, named) in program.types.iter().enumerate() {
            let (docs, defined, shown) =
                (script_docs(&named.declared.docs), &names.types[id].defined, &*named.declared.name);
            let mut text = if named.variants.is_empty() {
                self.record(docs, defined, shown, &named.fields.clone().collect::<Vec<_>>())
            } else {
                self.enumeration(docs, id)
            };
            if named.is_event {
                let (defined, index) = (ident(defined), number(id));
                text += &pretty(
                    quote!(impl ::waitscript::Event for #defined { type Program = Program; const INDEX: u32 = #index; }),
                );
            }
            parts.push(text);
        }
        parts.push(self.record(doc("The scripts' `global` variables."), "Globals", "Globals", &program.globals));
        for (id, unit) in program.units.iter().enumerate().filter(|(_, unit)| !unit.state.is_empty()) {
            let (state, file, per_owner) =
                (ident(&names.units[id].state), number(id), program.scopes[unit.scope].this.is_some());
            let record = self.record(
                doc(&format!("The `state` of {}.", quoted(&unit.name()))),
                &names.units[id].state,
                "State",
                &unit.state,
            );
            parts.push(record + &pretty(quote!(impl rt::FileState for #state { const FILE: u32 = #file; const PER_OWNER: bool = #per_owner; })));
        }
        parts.join("\n")
    }

    fn record(self, docs: TokenStream, name: &str, shown: &str, fields: &[FieldId]) -> String {
        let (mut definitions, mut described) = (Vec::new(), String::new());
        for &id in fields {
            let (field, rust) = (&self.program.fields[id], ident(&self.names.fields[id]));
            let (docs, ty) = (script_docs(&field.declared.docs), self.rust_type(&field.ty));
            described += &format!("    {rust} as {}: {},\n", Literal::string(&field.declared.name), type_text(&ty));
            definitions.push(quote!(#docs pub #rust: #ty));
        }
        let name = ident(name);
        let definition =
            pretty(quote!(#docs #[derive(Clone, Debug, PartialEq)] pub struct #name { #(#definitions),* }));
        let newline = if fields.is_empty() { "" } else { "\n" };
        format!("{definition}rt::data_struct!({name} as {} {{{newline}{described}}});\n", Literal::string(shown))
    }

    fn enumeration(self, docs: TokenStream, id: usize) -> String {
        let (named, name) = (&self.program.types[id], ident(&self.names.types[id].defined));
        let variants = named.variants.iter().zip(&self.names.variants[id]);
        let described: String = variants
            .clone()
            .map(|(variant, rust)| format!("    {rust} as {},\n", Literal::string(&variant.name)))
            .collect();
        let (variant_docs, variants): (Vec<_>, Vec<_>) =
            variants.map(|(variant, rust)| (script_docs(&variant.docs), ident(rust))).unzip();
        let definition = pretty(
            quote!(#docs #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)] pub enum #name { #(#variant_docs #variants),* }),
        );
        format!("{definition}rt::data_enum!({name} as {} {{\n{described}}});\n", Literal::string(&named.declared.name))
    }
}

/// A type or path on one line. Those that we write hold no space that matters.
pub fn type_text(ty: &TokenStream) -> String {
    ty.to_string().replace(' ', "")
}

fn float(number: f64) -> TokenStream {
    let sign = (number.is_sign_negative() && !number.is_nan()).then(|| quote!(-));
    let size = match number.abs() {
        size if size.is_nan() => quote!(f64::NAN),
        f64::INFINITY => quote!(f64::INFINITY),
        size => format!("{size:?}").parse().expect("a finite float prints as a literal"),
    };
    quote!(#sign #size)
}
