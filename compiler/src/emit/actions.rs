//! Calls and the other actions that do not wait.

use super::{function::Writer, number, spelling::ident};
use crate::{
    builtins::{Builtin, Needs},
    program::{Action, ActionKind, Expr, ExprKind, FunctionId, Modes, Owner, Place, Type, Variable},
};
use proc_macro2::TokenStream;
use quote::quote;

fn may_fault(expr: &Expr) -> bool {
    let mut faults = false;
    expr.walk(&mut |part| {
        faults |= matches!(part.kind, ExprKind::Index(_) | ExprKind::Text(_))
            || matches!(part.kind, ExprKind::Apply(builtin, _) if builtin.faults)
    });
    faults
}

/// Whether it is a local or a part of one, and so can be lent while the context is.
fn is_in_local(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Field(_) | ExprKind::Index(_) => is_in_local(&expr.operands[0]),
        _ => matches!(expr.kind, ExprKind::Read(Variable::Local(_)) | ExprKind::Take(_)),
    }
}

/// A place of this type, as a host function takes it.
pub fn lend(ty: &Type, place: TokenStream) -> TokenStream {
    match (ty, ty.required()) {
        _ if ty.is_copy() => place,
        (Type::Optional(_), Type::Struct(_)) => quote!(#place.as_ref()),
        (Type::Optional(_), _) => quote!(#place.as_deref()),
        _ => quote!(&#place),
    }
}

impl Writer<'_> {
    pub(super) fn action(&self, action: &Action) -> TokenStream {
        let (at, arguments) = (self.site(action.span), &action.arguments);
        let call = match &action.kind {
            ActionKind::Call(callee) => {
                let (path, (counted, arguments)) = (self.module_of(*callee), self.counted_call(action, *callee));
                return [counted, self.traced_call(action, *callee, quote!(#path::call(cx, host, #(#arguments),*)))]
                    .into_iter()
                    .collect();
            }
            ActionKind::Host(host) => {
                let (_, call) = self.host_call(*host, action, None);
                quote!(#call?)
            }
            ActionKind::Builtin(builtin, place) => self.builtin_action(builtin, place.as_ref(), action),
            ActionKind::Print => {
                let text = self.lent(&arguments[0]);
                quote!(Host::on_print(host, #text))
            }
            ActionKind::Emit => {
                let event = self.value(&arguments[0]);
                quote!(cx.emit(#event))
            }
            ActionKind::Spawn { function, modes, owner } => self.spawn(*function, *modes, *owner, action),
            ActionKind::Listen { event, fields } => self.open_event_wait("listen", *event, *fields, action),
            ActionKind::CheckBacklog(listener) => {
                let listener = self.local(*listener);
                quote!(rt::check_backlog(cx, #listener).at(#at)?)
            }
            ActionKind::StopListening(listener) => {
                let listener = self.local(*listener);
                quote!(rt::abandon(cx, host, &mut #listener))
            }
            ActionKind::Landmark(_) => unreachable!("only interpreted programs have landmarks"),
            ActionKind::Wait(_) => unreachable!("a wait is a state of its own"),
        };
        self.with_result(action, call)
    }

    pub(super) fn with_result(&self, action: &Action, call: TokenStream) -> TokenStream {
        match action.result {
            Some(result) => self.declare(result, call),
            None => quote!(#call;),
        }
    }

    fn module_of(&self, function: FunctionId) -> TokenStream {
        let (program, module) = (self.emitter.program, ident(&self.emitter.names.functions[function].module));
        if program.functions[function].declared.unit == self.function.declared.unit {
            quote!(super::#module)
        } else {
            self.emitter.path_of(function)
        }
    }

    pub(super) fn machine_of(&self, function: FunctionId) -> TokenStream {
        let (module, name) = (self.module_of(function), ident(&self.emitter.names.functions[function].machine));
        quote!(#module::#name)
    }

    /// If any argument can fault, they are all worked out before the call is counted, entered or given a ticket.
    fn bind_if_faulting(&self, arguments: &[Expr]) -> Option<(TokenStream, Vec<TokenStream>)> {
        arguments.iter().any(may_fault).then(|| {
            let (values, types) =
                (self.values(arguments), arguments.iter().map(|argument| self.emitter.rust_type(&argument.ty)));
            let fields = (0..arguments.len()).map(syn::Index::from).map(|index| quote!(arguments.#index));
            (quote!(let arguments: (#(#types,)*) = (#(#values,)*);), fields.collect())
        })
    }

    /// The statements that count a call against the limits, and its arguments.
    pub(super) fn counted_call(&self, action: &Action, callee: FunctionId) -> (TokenStream, Vec<TokenStream>) {
        let (bound, arguments) = self
            .bind_if_faulting(&action.arguments)
            .unwrap_or_else(|| (TokenStream::new(), self.values(&action.arguments)));
        let (at, count) = (
            self.site(action.span),
            ident(if self.emitter.program.functions[callee].flow.recursive { "count_recursive" } else { "count" }),
        );
        (quote!(#bound rt::#count(cx).at(#at)?;), arguments)
    }

    pub(super) fn enter(&self, action: &Action, callee: FunctionId) -> TokenStream {
        let (at, enter) = (
            self.site(action.span),
            ident(if self.emitter.program.functions[callee].flow.recursive { "enter_recursive" } else { "enter" }),
        );
        quote!(rt::#enter(cx, #at);)
    }

    /// Runs a callee so that a fault in it has this call in its trace.
    pub(super) fn traced_call(&self, action: &Action, callee: FunctionId, call: TokenStream) -> TokenStream {
        let (flow, at) = (self.emitter.program.functions[callee].flow, self.site(action.span));
        if flow.catches || flow.recursive {
            return [self.enter(action, callee), self.with_result(action, quote!(#call.leave(cx)?))]
                .into_iter()
                .collect();
        }
        self.with_result(action, quote!(#call.at(#at)?))
    }

    /// Gives the statements that must come before a ticket is opened, and the call.
    pub(super) fn host_call(
        &self,
        host: usize,
        action: &Action,
        ticket: Option<TokenStream>,
    ) -> (TokenStream, TokenStream) {
        let scope = self.emitter.program.hosts[host].declared.scope;
        let (name, method, at) =
            (self.emitter.trait_name(scope), ident(&self.emitter.names.hosts[host]), self.site(action.span));
        // A wrapper of a `wait function` is in the module of a file whose scope may have another `this`.
        let this = if self.function.wraps.is_some() { quote!(rt::this(cx)) } else { quote!(this(cx)) };
        let this = self.emitter.program.scopes[scope].this.map(|_| quote!(#this,));
        let (bound, places) = ticket.as_ref().and_then(|_| self.bind_if_faulting(&action.arguments)).unzip();
        let arguments = action.arguments.iter().enumerate().map(|(index, argument)| {
            let place = match &places {
                Some(places) => places[index].clone(),
                None if argument.ty.is_copy() => return self.value(argument),
                None if argument.ty == Type::Text && matches!(argument.kind, ExprKind::Literal(_)) => {
                    return self.lent(argument);
                }
                None if is_in_local(argument) => self.place(argument),
                None => self.receiver(argument),
            };
            lend(&argument.ty, place)
        });
        let arguments = quote!(cx, #this #(#arguments,)* #ticket);
        let is_ambiguous = self.emitter.names.ambiguous_hosts.contains(&self.emitter.names.hosts[host]);
        let call =
            if is_ambiguous { quote!(api::#name::#method(host, #arguments)) } else { quote!(host.#method(#arguments)) };
        (bound.unwrap_or_default(), quote!(#call.at(#at)))
    }

    fn builtin_action(&self, builtin: &Builtin, place: Option<&Place>, action: &Action) -> TokenStream {
        let Some(place) = place else { return self.call_builtin(builtin, None, &action.arguments, action.span) };
        let place = self.place_mut(place);
        self.call_builtin(builtin, Some(quote!(&mut #place,)), &action.arguments, action.span)
    }

    /// A call of the built-in's Rust function. `changed` is the place that it changes.
    pub(super) fn call_builtin(
        &self,
        builtin: &Builtin,
        changed: Option<TokenStream>,
        arguments: &[Expr],
        span: crate::sources::Span,
    ) -> TokenStream {
        let first = match builtin.needs {
            Needs::Nothing => None,
            Needs::MaxLength => Some(quote!(rt::max_length(cx),)),
            Needs::Seed => Some(quote!(rt::random_bits(cx),)),
            Needs::Context | Needs::ContextMut => Some(quote!(cx,)),
        };
        let shapes = &builtin.parameters[usize::from(changed.is_some())..];
        let keeps = matches!(builtin.rust, "push" | "insert");
        let arguments = arguments.iter().zip(shapes).map(|(argument, shape)| match shape {
            crate::builtins::Shape::Is(Type::Text) => self.lent(argument),
            crate::builtins::Shape::Is(_) => self.value(argument),
            _ if keeps => self.value(argument),
            _ => self.borrowed(argument),
        });
        let (name, at) = (ident(builtin.rust), builtin.faults.then(|| self.site(span)).map(|at| quote!(.at(#at)?)));
        quote!(rt::#name(#first #changed #(#arguments),*) #at)
    }

    fn spawn(&self, function: FunctionId, modes: Modes, owner: Owner, action: &Action) -> TokenStream {
        let mut arguments = self.values(&action.arguments);
        let owner = match owner {
            Owner::Inherited => quote!(None),
            Owner::Nobody => quote!(Some(rt::OwnerKey::NOBODY)),
            Owner::LastArgument => {
                arguments.pop().map(|handle| quote!(Some(rt::OwnerKey::of(#handle)))).unwrap_or_default()
            }
        };
        let mut named = Modes::NAMES.into_iter().filter(|name| modes.has(name)).map(|name| ident(&name.to_uppercase()));
        let (first, machine, at) =
            (named.next().unwrap_or_else(|| ident("NONE")), self.machine_of(function), self.site(action.span));
        let (module, machine) =
            (self.module_of(function), self.emitter.root_machine(function, quote!(#machine::new(#(#arguments),*))));
        quote!(rt::spawn(cx, #module::ID, #machine, #owner, rt::Modes::#first #(.with(rt::Modes::#named))*).at(#at)?)
    }

    pub(super) fn open_event_wait(&self, function: &str, event: usize, fields: u64, action: &Action) -> TokenStream {
        let (function, event, fields) = (ident(function), self.emitter.rust_type(&Type::Struct(event)), number(fields));
        let values = action.arguments.iter().map(|value| self.borrowed(value));
        quote!(rt::#function(cx, <#event as ::waitscript::Event>::INDEX, #fields, &[#(rt::Data::to_value(#values)),*]))
    }
}
