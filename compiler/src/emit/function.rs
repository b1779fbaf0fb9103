//! One function's module: how the host starts it, and the plain `fn` of one that never waits.

use super::{
    Emitter, module,
    names::RESERVED_LOCALS,
    number, pretty,
    spelling::{Namespace, doc, ident, quoted, script_docs},
    types::type_text,
};
use crate::{
    lower::{boxes_root, ir::Machine},
    program::{Function, FunctionId, LocalId},
    sources::Span,
};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::HashMap;

/// Writes the code of one function.
pub(super) struct Writer<'a> {
    pub emitter: Emitter<'a>,
    pub id: FunctionId,
    pub function: &'a Function,
    pub machine: &'a Machine,
    /// By local, and by field of `Vars`.
    pub locals: Vec<Ident>,
    pub fields: Vec<Ident>,
    /// By local: whether anything changes it after its declaration.
    pub changed: Vec<bool>,
    /// By state: its variant, and the enum that has it.
    pub variants: Vec<(Ident, Ident)>,
}

impl Emitter<'_> {
    pub(super) fn function(self, id: FunctionId) -> String {
        let writer = Writer::new(self, id);
        let (index, start) = (number(id), writer.start());
        let this = self.program.scopes[self.program.units[writer.function.declared.unit].scope].this.map(|_| {
            quote!(
                use super::this;
            )
        });
        let header = quote!(use super::super::prelude::*; #this pub const ID: u32 = #index; #start);
        let body =
            if writer.function.flow.waits { writer.state_machine(header) } else { writer.plain_function(header) };
        module("", &self.names.functions[id].module, &body)
    }

    /// The variant of the program's `Machine` that holds a new machine of this function.
    pub(super) fn root_machine(self, function: FunctionId, new: TokenStream) -> TokenStream {
        let variant = ident(&self.names.functions[function].variant);
        if boxes_root(&self.machines[function]) {
            quote!(Machine::#variant(rt::Box::new(#new)))
        } else {
            quote!(Machine::#variant(#new))
        }
    }
}

impl<'a> Writer<'a> {
    fn new(emitter: Emitter<'a>, id: FunctionId) -> Self {
        let (function, machine) = (&emitter.program.functions[id], &emitter.machines[id]);
        let (mut namespace, mut by_name) = (Namespace::without(RESERVED_LOCALS), HashMap::new());
        // Locals of one name are never in view together, so they may share their Rust name.
        let mut name_of = |local: &'a crate::program::Local| {
            let name = if local.name.to_lowercase().contains("branch") {
                format!("own_{}", local.name)
            } else {
                local.name.to_string()
            };
            ident(&if local.temporary {
                namespace.snake(&name)
            } else {
                by_name.entry(&local.name).or_insert_with(|| namespace.snake(&name)).clone()
            })
        };
        let named: Vec<_> = machine.locals.iter().map(|local| (!local.temporary).then(|| name_of(local))).collect();
        let locals = named
            .into_iter()
            .zip(&machine.locals)
            .map(|(name, local)| name.unwrap_or_else(|| name_of(local)))
            .collect();
        let mut namespace = Namespace::without("reached");
        let fields = machine.fields.iter().map(|&local| ident(&namespace.snake(&machine.locals[local].name))).collect();
        let mut writer = Self {
            emitter,
            id,
            function,
            machine,
            locals,
            fields,
            changed: super::ops::changed_locals(machine),
            variants: Vec::new(),
        };
        writer.variants = writer.name_states();
        writer
    }

    pub fn machine_name(&self) -> Ident {
        ident(&self.emitter.names.functions[self.id].machine)
    }

    pub fn local_type(&self, local: LocalId) -> TokenStream {
        self.emitter.rust_type(&self.machine.locals[local].ty)
    }

    pub fn result_type(&self) -> TokenStream {
        self.emitter.rust_type(&self.function.signature.result)
    }

    pub fn parameters(&self) -> (&[Ident], Vec<TokenStream>) {
        let count = self.function.signature.parameters.len();
        (&self.locals[..count], (0..count).map(|local| self.local_type(local)).collect())
    }

    /// The arguments that name a place in this function to the runtime.
    pub fn site(&self, span: Span) -> TokenStream {
        let (line, column) = self.emitter.sources.file(span.file).line_and_column(span.start);
        let (line, column) = (number(line), number(column));
        quote!(ID, #line, #column)
    }

    /// "Line 9: `WaitSeconds(0.25)`"
    pub fn line_doc(&self, span: Span) -> TokenStream {
        let file = self.emitter.sources.file(span.file);
        doc(&format!("Line {}: {}", file.line_of(span.start), quoted(&file.text[span.range()])))
    }

    fn start(&self) -> Option<TokenStream> {
        let (function, program) =
            (Some(self.function).filter(|function| function.wraps.is_none())?, self.emitter.program);
        let (names, types) = self.parameters();
        let (name, result, this) =
            (self.machine_name(), self.result_type(), self.emitter.this_type(function.declared.scope));
        let machine = self.emitter.root_machine(self.id, quote!(#name::new(#(#names),*)));
        let (this, owner) = this.map_or((None, quote!(rt::OwnerKey::NOBODY)), |this| {
            (Some(quote!(this: #this,)), quote!(rt::OwnerKey::of(this)))
        });
        let (gives, make) = if function.flow.waits || function.handler.is_some() {
            (quote!(api::Start), quote!(start))
        } else {
            (quote!(api::Call<#result>), quote!(call))
        };
        let place = self.emitter.sources.location(function.declared.span);
        let origin = doc(&format!(
            "{}, at line {} of {}.",
            quoted(&program.show_signature(&function.declared.name, &function.signature)),
            place.line,
            quoted(&place.file)
        ));
        let docs = (!function.declared.docs.is_empty())
            .then(|| [script_docs(&function.declared.docs), doc("")])
            .into_iter()
            .flatten();
        Some(
            quote!(#(#docs)* #origin #[inline] pub fn start(#this #(#names: #types),*) -> #gives { rt::#make(ID, #owner, #machine) }),
        )
    }

    fn plain_function(&self, header: TokenStream) -> String {
        let ((names, types), result) = (self.parameters(), self.result_type());
        let body = self.body(self.machine.states[0].block);
        let items = if self.machine.defers.is_empty() && !self.machine.spilled {
            let mutable = (0..names.len()).map(|local| self.changed[local].then(|| quote!(mut)));
            quote!(pub fn call(cx: &mut Context, host: &mut impl Scopes, #(#mutable #names: #types),*) -> Step<#result> { #body })
        } else {
            let (vars, new_vars, unwind) =
                (self.vars(), self.new_vars(), self.run_defers(0..self.machine.defers.len(), true));
            quote! {
                pub fn call(cx: &mut Context, host: &mut impl Scopes, #(#names: #types),*) -> Step<#result> {
                    let vars = &mut #new_vars;
                    body(vars, cx, host).map_err(|fault| {
                        let reported = rt::report(cx, host, fault);
                        #unwind
                        reported
                    })
                }
                fn body(vars: &mut Vars, cx: &mut Context, host: &mut impl Scopes) -> Step<#result> { #body }
                #vars
            }
        };
        let parameters: Vec<_> =
            names.iter().zip(&types).map(|(name, ty)| format!("{name}: {}", type_text(ty))).collect();
        format!(
            "{}\nrt::plain_machine!({}({}) -> {});\n",
            pretty(quote!(#header #items)),
            self.machine_name(),
            parameters.join(", "),
            type_text(&result)
        )
    }

    /// The struct of the locals that outlive one state, with the functions that run the defers.
    pub fn vars(&self) -> TokenStream {
        let (fields, types) = (&self.fields, self.machine.fields.iter().map(|&local| self.local_type(local)));
        if self.machine.defers.is_empty() {
            return quote!(#[derive(Clone)] pub struct Vars { #(#fields: #types),* });
        }
        let (count, reached) =
            (number(self.machine.defers.len()), doc("Which defers have been reached and have not run."));
        let name = |defer: usize| ident(&format!("defer_{defer}"));
        let arms = self.machine.defers.iter().enumerate().map(|(id, defer)| {
            let (index, name, first, end) =
                (number(id), name(id), number(defer.nested.start), number(defer.nested.end));
            quote!(#index => (#name(vars, cx, host, cancelled), #first..#end),)
        });
        let bodies = self.machine.defers.iter().enumerate().map(|(id, defer)| {
            let (name, body) = (name(id), self.body(defer.block));
            quote!(fn #name(vars: &mut Vars, cx: &mut Context, host: &mut impl Scopes, cancelled: bool) -> Step<()> { #body })
        });
        quote! {
            #[derive(Clone)]
            pub struct Vars { #(#fields: #types,)* #reached reached: [bool; #count] }

            fn run_defers(vars: &mut Vars, cx: &mut Context, host: &mut impl Scopes, defers: rt::Defers, cancelled: bool) {
                for defer in defers.rev() {
                    if rt::take(&mut vars.reached[defer]) {
                        rt::begin_defer(cx);
                        let (outcome, nested) = match defer { #(#arms)* _ => (Ok(()), 0..0) };
                        if rt::check_defer(cx, host, outcome) { run_defers(vars, cx, host, nested, true); }
                        rt::end_defer(cx);
                    }
                }
            }

            #(#bodies)*
        }
    }

    pub fn new_vars(&self) -> TokenStream {
        let parameters = self.function.signature.parameters.len();
        let values = self.machine.fields.iter().zip(&self.fields).map(|(&local, field)| match &self.locals[local] {
            _ if local >= parameters => quote!(#field: rt::blank()),
            name if name == field => quote!(#field),
            name => quote!(#field: #name),
        });
        let reached = (!self.machine.defers.is_empty()).then(|| quote!(reached: rt::blank()));
        quote!(Vars { #(#values,)* #reached })
    }
}
