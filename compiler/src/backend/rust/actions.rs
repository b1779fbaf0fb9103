//! Calls and the other actions that do not wait.

use super::starts::{attached_caller, attached_spawner};
use super::{
    cold_builtins,
    function::{Surroundings, Writer},
    hosts::lend,
    tokens::{ident, number, statement},
};
use crate::{
    builtins::{Builtin, Passing, Shape},
    hir::{Action, ActionKind, Expr, ExprKind, FunctionId, Modes, Owner, Place, Type, Variable},
    span::Span,
};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

fn may_fault(expr: &Expr) -> bool {
    let faults = match expr.kind {
        ExprKind::Apply(builtin, _) => builtin.faults,
        ref kind => matches!(kind, ExprKind::Index(_) | ExprKind::Text(_) | ExprKind::List | ExprKind::Map),
    };
    faults || expr.operands.iter().any(may_fault)
}

/// Whether it is a local or a part of one, and so can be lent while the context is.
fn is_in_local(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Field(_) | ExprKind::Index(_) => is_in_local(&expr.operands[0]),
        _ => matches!(expr.kind, ExprKind::Read(Variable::Local(_)) | ExprKind::Take(_)),
    }
}

impl Writer<'_> {
    pub(super) fn action(&self, action: &Action) -> TokenStream {
        let (span, arguments, is_hot) = (action.span, &action.arguments, self.machine.is_hot);
        let Surroundings { cx, meter, host: game, .. } = self.around;
        match &action.kind {
            ActionKind::Call(callee) => self.call(action, *callee),
            ActionKind::Host(host) => {
                if is_hot {
                    let (module, arguments) = self.host_call(*host, action);
                    let called = self.on_handle(action, quote!(hosts::#module::call(#arguments cx, host)));
                    let (noted, done) = (self.note_caller(span), self.with_result(action, self.attempt(span, called)));
                    return quote!(#noted #done);
                }
                let (function, arguments) = (self.emitter.cold_host(*host), self.host_arguments(action));
                let position = self.noting(span);
                self.with_result(action, self.on_handle(action, quote!(#function(#(#arguments,)* #position, turn))))
            }
            ActionKind::Builtin(builtin, place) => self.builtin_action(action, builtin, place.as_ref()),
            ActionKind::Print => self.effect(action, &[Passing::Lent], |text| {
                self.attempt(span, quote!(rt::print(#(#text)*, #game, #meter)))
            }),
            ActionKind::Emit if !is_hot => {
                let (event, position) = (self.value(&arguments[0]), self.noting(span));
                quote!(emit(#event, #position, turn);)
            }
            ActionKind::Emit => self.effect(action, &[Passing::Borrowed], |event| {
                self.attempt(span, quote!(rt::emit(#(#event)*, &mut cx.0.scheduler)))
            }),
            ActionKind::Spawn { function, modes, owner } => {
                self.effect(action, &vec![Passing::Owned; arguments.len()], |values| {
                    self.spawn(*function, *modes, *owner, values, span)
                })
            }
            ActionKind::CallAttached(handler) => {
                let (function, arguments) = (attached_caller(*handler), self.values(action.arguments_and_handle().0));
                let (id, (line, column)) = (self.emitter.id_of(self.id), self.line_and_column(span));
                let called = quote!(starts::#function(#(#arguments,)* (#id, #line, #column), #cx, #game.__erased()));
                self.with_result(action, self.attempt(span, self.on_handle(action, called)))
            }
            ActionKind::SpawnAttached { handler, modes } => {
                self.effect(action, &vec![Passing::Owned; arguments.len()], |mut values| {
                    let (function, handle, modes) = (attached_spawner(*handler), values.pop(), number(modes.0));
                    self.attempt(
                        span,
                        quote!(starts::#function(#(#values,)* rt::OwnerKey::of(#handle), rt::Modes(#modes), #cx)),
                    )
                })
            }
            ActionKind::Listen { event, fields } => {
                let filter = self.filter(*event, *fields, action);
                self.with_result(action, quote!(rt::listen(#filter, #cx)))
            }
            ActionKind::CheckBacklog(listener) => {
                let listener = self.local(*listener);
                self.with_result(action, self.attempt(span, quote!(rt::check_backlog(#cx, #listener))))
            }
            ActionKind::StopListening(listener) => {
                let listener = self.local(*listener);
                quote!(rt::abandon(#cx, #game, &mut #listener);)
            }
            ActionKind::Wait(_) => unreachable!("a wait is a state of its own"),
        }
    }

    /// In hot code, before the call of a host function.
    pub(super) fn note_caller(&self, span: Span) -> TokenStream {
        let (line, column) = self.line_and_column(span);
        quote!(rt::note_caller!(cx.0.scheduler, ID, (#line, #column));)
    }

    /// Makes the call's handle `this` meanwhile, if it has one.
    fn on_handle(&self, action: &Action, called: TokenStream) -> TokenStream {
        let Some(handle) = action.arguments_and_handle().1.map(|handle| self.value(handle)) else { return called };
        let Surroundings { cx, meter, host, .. } = self.around;
        quote!(rt::stop_acting(rt::act_for(rt::OwnerKey::of(#handle), #meter), #called, #cx, #host))
    }

    pub(super) fn with_result(&self, action: &Action, done: TokenStream) -> TokenStream {
        match action.result {
            Some(result) => self.declare(result, done),
            None => statement(done),
        }
    }

    pub(super) fn passed(&self, argument: &Expr, passing: Passing) -> TokenStream {
        match passing {
            Passing::Owned => self.value(argument),
            Passing::Lent => self.lent(argument),
            Passing::Borrowed | Passing::Changed => self.borrowed(argument),
        }
    }

    /// Adds a statement that works out an argument, and gives its name.
    fn bind(&self, index: usize, argument: &Expr, bound: &mut TokenStream) -> Ident {
        let (name, ty, value) =
            (format_ident!("argument_{index}"), self.emitter.rust_type(&argument.ty), self.value(argument));
        bound.extend(quote!(let #name: #ty = #value;));
        name
    }

    /// An action that cold code must not do after a fault, even one in its arguments.
    fn effect(
        &self,
        action: &Action,
        passing: &[Passing],
        call: impl FnOnce(Vec<TokenStream>) -> TokenStream,
    ) -> TokenStream {
        let mut bound = TokenStream::new();
        let pass = |(index, (argument, &passing)): (usize, (&Expr, &Passing))| {
            // A temporary that is only lent would keep its string shared until its block ends.
            let is_left_over =
                matches!(argument.kind, ExprKind::Take(_)) && !argument.ty.is_copy() && passing != Passing::Owned;
            if !is_left_over && (self.machine.is_hot || !may_fault(argument)) {
                return self.passed(argument, passing);
            }
            let name = self.bind(index, argument, &mut bound);
            if passing == Passing::Owned { quote!(#name) } else { quote!(&#name) }
        };
        let arguments = action.arguments.iter().zip(passing).enumerate().map(pass).collect();
        let (test, called) = (self.test_for_fault(), call(arguments));
        if bound.is_empty() {
            let done = self.with_result(action, called);
            return quote!(#test #done);
        }
        self.with_result(action, quote!({ #bound #test let outcome = #called; outcome }))
    }

    fn builtin_action(&self, action: &Action, builtin: &Builtin, changed: Option<&Place>) -> TokenStream {
        let is_left_over = |argument: &Expr| matches!(argument.kind, ExprKind::Take(_)) && !argument.ty.is_copy();
        // Its function in `cold` tests for a fault itself.
        if !self.machine.is_hot
            && self.emitter.cold_builtins.name_of(builtin).is_some()
            && !action.arguments.iter().any(is_left_over)
        {
            let arguments =
                action.arguments.iter().zip(&builtin.passing).map(|(it, &passing)| self.passed(it, passing));
            return self.with_result(action, self.call_builtin(builtin, arguments.collect(), action.span));
        }
        self.effect(action, &builtin.passing[usize::from(changed.is_some())..], |arguments| {
            let receiver = changed.map(|place| self.place_mut(place)).map(|place| quote!(&mut #place));
            let called = self.call_builtin(builtin, receiver.into_iter().chain(arguments).collect(), action.span);
            // Optionals do not nest.
            let is_nested = builtin.result == Shape::OptionalElement && action.result.is_some();
            if is_nested { quote!(rt::Unnested::unnested(#called)) } else { called }
        })
    }

    pub(super) fn call_builtin(&self, builtin: &Builtin, arguments: Vec<TokenStream>, span: Span) -> TokenStream {
        if !self.machine.is_hot
            && let Some(name) = self.emitter.cold_builtins.name_of(builtin)
        {
            let (position, meter) = (self.noting(span), &self.around.meter);
            return quote!(#name(#(#arguments,)* #position, #meter));
        }
        let called = cold_builtins::called(builtin, &arguments, &self.around.scheduler);
        if builtin.faults { self.attempt(span, called) } else { called }
    }

    /// The way to the part that holds a function.
    fn way_to(&self, function: FunctionId) -> Option<TokenStream> {
        if self.emitter.program.functions[function].declared.unit != self.function.declared.unit {
            return Some(self.emitter.part_of(function));
        }
        self.machine.is_hot.then(|| quote!(super::))
    }

    /// That of a hot function.
    pub(super) fn module_of(&self, function: FunctionId) -> TokenStream {
        let (way, module) = (self.way_to(function), ident(&self.emitter.names.functions[function].module));
        quote!(#way #module)
    }

    /// A new machine of this function, on the heap.
    pub(super) fn boxed_callee(&self, callee: FunctionId, arguments: Vec<TokenStream>) -> TokenStream {
        let (way, new) = (self.way_to(callee), self.emitter.item_of(callee, "new"));
        let new = quote!(#way #new(#(#arguments),*));
        if !self.emitter.is_hot_machine(callee) {
            return new;
        }
        let id = self.emitter.id_of(callee);
        quote!(Callee::hot(#id, #new))
    }

    /// Of a function that never waits.
    fn call(&self, action: &Action, callee: FunctionId) -> TokenStream {
        let (module, is_plain) = (self.module_of(callee), self.emitter.machines[callee].is_hot);
        let result = self.emitter.rust_type(&self.emitter.program.functions[callee].signature.result);
        if !self.machine.is_hot {
            let (arguments, position) = (self.values(action.arguments_and_handle().0), self.noting(action.span));
            let called = match is_plain {
                true => quote!(#module::call_at(#(#arguments,)* #position, turn)),
                false => {
                    let callee = self.boxed_callee(callee, arguments);
                    quote!(rt::call_cold::<_, #result>(#callee, #position, turn.cx, turn.host))
                }
            };
            return self.with_result(action, self.on_handle(action, called));
        }
        let (mut counted, arguments) = self.counted_call(action, callee);
        let called = match is_plain {
            true => quote!(#module::call(cx, host, #(#arguments),*)),
            false => {
                let callee = self.boxed_callee(callee, arguments);
                quote!(#callee.resume::<#result>(cx, host.__erased()))
            }
        };
        let called = self.on_handle(action, self.noted_call(action, callee, called));
        counted.extend(self.with_result(action, self.attempt(action.span, called)));
        counted
    }

    /// In hot code: the statements that count a call against the limits, and its arguments. If any of those can fault,
    /// they are all worked out first.
    pub(super) fn counted_call(&self, action: &Action, callee: FunctionId) -> (TokenStream, Vec<TokenStream>) {
        let (binds, mut bound) = (action.arguments.iter().any(may_fault), TokenStream::new());
        let passed = |(index, argument)| match binds.then(|| self.bind(index, argument, &mut bound)) {
            Some(name) => quote!(#name),
            None => self.value(argument),
        };
        let arguments = action.arguments_and_handle().0.iter().enumerate().map(passed).collect();
        let recursive = self.emitter.program.functions[callee].flow.recursive;
        let count =
            self.attempt(action.span, if recursive { quote!(rt::count_recursive(cx)) } else { quote!(rt::count(cx)) });
        (quote!(#bound #count;), arguments)
    }

    /// Notes the call while the callee runs, if a fault's trace or the limit on recursion needs it.
    pub(super) fn noted_call(&self, action: &Action, callee: FunctionId, mut called: TokenStream) -> TokenStream {
        let flow = self.emitter.program.functions[callee].flow;
        if flow.recursive {
            let enter = ident(if flow.waits { "reenter_recursion" } else { "enter_recursion" });
            called = quote!(rt::leave_recursion(rt::#enter(cx), #called, cx));
        }
        if flow.catches {
            let (line, column) = self.line_and_column(action.span);
            called = quote!(rt::leave(rt::enter(cx, ID, #line, #column), #called, cx));
        }
        called
    }

    /// The host function's module, and its arguments with a comma after each.
    pub(super) fn host_call(&self, host: usize, action: &Action) -> (Ident, TokenStream) {
        let arguments = self.host_arguments(action);
        (ident(&self.emitter.names.host_modules[host]), quote!(#(#arguments,)*))
    }

    pub(super) fn host_arguments(&self, action: &Action) -> Vec<TokenStream> {
        let arguments = action.arguments_and_handle().0.iter().map(|argument| match argument {
            _ if argument.ty.is_copy() => self.value(argument),
            _ if argument.ty == Type::Text
                && (is_in_local(argument) || matches!(argument.kind, ExprKind::Literal(_))) =>
            {
                self.lent(argument)
            }
            _ if argument.ty == Type::Text => self.as_str(lend(&argument.ty, self.receiver(argument))),
            _ if is_in_local(argument) => lend(&argument.ty, self.place(argument)),
            _ => lend(&argument.ty, self.receiver(argument)),
        });
        arguments.collect()
    }

    fn spawn(
        &self,
        function: FunctionId,
        modes: Modes,
        owner: Owner,
        mut arguments: Vec<TokenStream>,
        span: Span,
    ) -> TokenStream {
        let owner = match owner {
            Owner::Inherited => quote!(None),
            Owner::Nobody => quote!(Some(rt::OwnerKey::NOBODY)),
            Owner::LastArgument => {
                let handle = arguments.pop();
                quote!(Some(rt::OwnerKey::of(#handle)))
            }
        };
        let modes = number(modes.0);
        if !self.machine.is_hot {
            let spawn = self.emitter.own_item(function, "spawn");
            return self.attempt(span, quote!(starts::#spawn(#(#arguments,)* #owner, rt::Modes(#modes), turn.cx)));
        }
        let (id, machine) =
            (self.emitter.id_of(function), self.emitter.root_machine(function, quote!(#(#arguments),*)));
        self.attempt(span, quote!(rt::spawn(#id, #machine, #owner, rt::Modes(#modes), cx)))
    }

    /// The event, the fields and their values, as the runtime takes them.
    pub(super) fn filter(&self, event: usize, fields: u64, action: &Action) -> TokenStream {
        let (event, fields) = (self.emitter.rust_type(&Type::Struct(event)), number(fields));
        let meter = &self.around.meter;
        let values = action.arguments.iter().map(|value| {
            match (self.borrowed(value), self.emitter.program.is_flat(&value.ty)) {
                (value, true) => quote!(rt::Data::to_value(#value)),
                (value, false) => self.attempt(action.span, quote!(rt::converted(#value, #meter))),
            }
        });
        quote!(<#event as ::waitscript::Event>::INDEX, #fields, &[#(#values),*])
    }
}
