//! Offers what could stand at the cursor. The parser says what kind of thing that is, and the scope which of them.

use super::{
    callables::{self, takes_event_name},
    cursor::{Cursor, argument_name},
    hover::{self, BuiltInHelp},
    offer::{Insertion, Kind, Offer, Rank},
    places::Place,
    view::View,
};
use crate::{
    builtins::special::{Special, SpecialKind},
    builtins::{self, CONSTANTS, Form},
    check::{Meaning, has_method},
    hir::{BUILT_IN_TYPES, Modes, Program, Type},
    resolve::{Class, Symbol},
    syntax::{Token, expected_after},
};
use std::collections::BTreeMap;

struct Offers<'a> {
    cursor: &'a Cursor<'a>,
    program: &'a Program,
    place: Place,
    help: BuiltInHelp,
    /// By label. The first with a label hides the others, as it does in a script.
    items: BTreeMap<String, Offer>,
}

pub fn complete(view: &View, file: u32, offset: u32, help: BuiltInHelp) -> Vec<Offer> {
    let cursor = Cursor::new(view, file, offset);
    let place = Place::of(&cursor);
    let mut offers = Offers { cursor: &cursor, program: &view.program, place, help, items: BTreeMap::new() };
    let is_in_number = view.snapshot.excerpt(cursor.word).starts_with(|first: char| first.is_ascii_digit());
    match (cursor.back(2), cursor.back(1)) {
        _ if !cursor.is_in_code || is_in_number => {}
        (Some(Token::Global), Some(Token::Dot)) => offers.symbols(Class::Global, |_| true),
        (_, Some(Token::Dot)) => offers.members(),
        _ => offers.by_grammar(),
    }
    offers.items.into_values().filter(|item| offers.place.allows(item)).collect()
}

impl Offers<'_> {
    fn by_grammar(&mut self) {
        let cursor = self.cursor;
        let source = cursor.view.snapshot.sources.file(cursor.word.file);
        let expected = expected_after(source, cursor.tokens.clone(), cursor.word.start)
            .unwrap_or_else(|| ["name", "int", "this", "true", "false", "none"].map(String::from).into());
        let expects = |terminal: &str| expected.iter().any(|expected| expected == terminal);
        let is_mode =
            |token: &Token| token.spelling().is_some_and(|word| Modes::NAMES.contains(&word) || word == "child");
        let before_modes = cursor.tokens.iter().map(|(_, token, _)| token).rfind(|token| !is_mode(token));
        // Where a name can stand, so can every special word.
        let keywords = expected
            .iter()
            .filter(|word| Token::keyword(word).is_some_and(|token| token.is_reserved() || !expects("name")));
        let has_this = self.program.scopes[cursor.scope].this.is_some() || expects("handler") && !expects("name");
        self.keywords(keywords.map(String::as_str).filter(|&word| word != "this" || has_this));
        match cursor.back(1) {
            _ if !expects("name") => {}
            _ if expects("int") => self.value(),
            _ if expects("var") => self.statement(expects("struct")),
            Some(Token::Function) => self.handlers(""),
            Some(Token::Jump) => self.symbols(Class::Callable, |symbol| matches!(symbol, Symbol::Function(_))),
            Some(Token::Choose | Token::Mock) => {
                self.symbols(Class::Callable, |symbol| !matches!(symbol, Symbol::Named(_)))
            }
            Some(Token::Colon | Token::Arrow | Token::OpenBracket) if expects("[") => {
                self.symbols(Class::Type, |_| true);
                BUILT_IN_TYPES
                    .iter()
                    .for_each(|(name, _)| self.add(name, Meaning::BuiltInType((*name).into()), Rank::BuiltIn));
            }
            Some(Token::In | Token::Colon) => {
                let scopes = self.program.scopes.iter().enumerate().skip(1);
                scopes.for_each(|(id, scope)| self.add(&scope.declared.name, Meaning::Scope(id), Rank::Declared));
            }
            _ if before_modes == Some(&Token::Spawn) => self.startable(),
            _ if before_modes == Some(&Token::Handler) => self.keywords(Modes::NAMES),
            _ => {}
        }
    }

    fn statement(&mut self, is_top_level: bool) {
        self.locals();
        self.symbols(Class::Value, |symbol| !matches!(symbol, Symbol::Const(_)));
        self.symbols(Class::Callable, |symbol| !matches!(symbol, Symbol::Named(_)));
        self.builtin_functions();
        self.keywords(["race", "sync", "choose", "once", "jump", "skippable"]);
        self.keywords(self.place.in_test.then_some("mock"));
        if is_top_level {
            self.keywords(["state", "param", "shared", "event", "script", "scope", "handle", "module", "test"]);
            self.handlers("function ");
        }
    }

    fn value(&mut self) {
        if self.arguments() {
            self.items.retain(|_, item| item.kind != Kind::Keyword);
            return;
        }
        let cursor = self.cursor;
        let before_operator = &cursor.tokens[..cursor.tokens.len().saturating_sub(1)];
        let compared = match cursor.back(1) {
            Some(Token::Equal | Token::NotEqual | Token::Assign) => Some(before_operator),
            // What stands before the brace of a `switch` is its value, in brackets.
            Some(Token::Case | Token::Comma) => {
                cursor.heads().next().filter(|head| matches!(head, [.., (_, Token::CloseParen, _)]))
            }
            _ => None,
        };
        self.fitting_variants(compared.and_then(|tokens| cursor.type_before(tokens)).as_ref());
        self.locals();
        self.symbols(Class::Value, |_| true);
        let may_call = !self.place.takes_a_constant;
        self.symbols(Class::Callable, |symbol| may_call || matches!(symbol, Symbol::Named(_)));
        self.builtin_functions();
        CONSTANTS
            .map(|constant| constant.name)
            .iter()
            .for_each(|name| self.add(name, Meaning::BuiltIn((*name).into()), Rank::BuiltIn));
    }

    /// Offers what suits the call around the cursor. Says whether nothing else can stand here.
    fn arguments(&mut self) -> bool {
        let cursor = self.cursor;
        let Some(call) = cursor.open_call() else { return false };
        if matches!((call.callee.last(), &call.arguments[..]), (Some((_, word, _)), [[]]) if word.spelling() == Some("skippable"))
        {
            self.events();
            return true;
        }
        let Some((callee, overloads)) = callables::of_call(cursor, &call) else { return false };
        let Some((current, earlier)) = call.arguments.split_last() else { return false };
        let names_event = takes_event_name(&callee)
            || matches!(&callee, Meaning::BuiltIn(name) if Special::kind_of(name) == Some(SpecialKind::Emit));
        if names_event && current.is_empty() && earlier.is_empty() {
            self.events();
            // A task or an event may also be in a variable.
            self.locals();
            self.symbols(Class::Value, |symbol| !matches!(symbol, Symbol::Const(_)));
            return true;
        }
        let named: Vec<_> = earlier.iter().filter_map(|argument| argument_name(argument)).collect();
        for callable in &overloads {
            let open = callable.parameters.iter().skip(earlier.len() - named.len()).filter(|_| current.is_empty());
            for (name, parameter) in open.filter_map(|parameter| Some((parameter.name.as_deref()?, parameter))) {
                if !named.contains(&name) {
                    self.push(Offer {
                        source: Some(parameter.label.clone()),
                        insertion: Insertion::Text(format!("{name}: ")),
                        ..Offer::new(format!("{name}:"), Kind::Argument, Rank::Local)
                    });
                }
            }
        }
        let needs_name = current.is_empty() && (takes_event_name(&callee) || !named.is_empty());
        if !needs_name && (current.is_empty() || current.len() == 2 && argument_name(current).is_some()) {
            let parameter = overloads.first().and_then(|callable| Some(&callable.parameters[callable.active(&call)?]));
            self.fitting_variants(parameter.and_then(|parameter| parameter.ty.as_ref()));
        }
        needs_name
    }

    fn events(&mut self) {
        let program = self.program;
        self.symbols(Class::Type, |symbol| matches!(symbol, Symbol::Named(id) if program.types[id].is_event));
    }

    fn fitting_variants(&mut self, ty: Option<&Type>) {
        if let Some(&(Type::Enum(id) | Type::Tagged(id))) = ty.map(Type::required) {
            self.variants(id, &format!("{}.", self.program.types[id].declared.name));
        }
    }

    fn variants(&mut self, id: usize, prefix: &str) {
        for (index, variant) in self.program.types[id].variants.iter().enumerate() {
            self.add(&format!("{prefix}{}", variant.name), Meaning::Variant(id, index), Rank::Fitting);
        }
    }

    fn members(&mut self) {
        let (cursor, program) = (self.cursor, self.program);
        let before_dot = &cursor.tokens[..cursor.tokens.len() - 1];
        let last = before_dot.last().and_then(|(_, token, _)| token.spelling());
        if let Some(module) = last.filter(|&name| cursor.view.symbols.modules.contains(name)) {
            return self.of_module(module);
        }
        let ty = match before_dot {
            [before @ .., (_, Token::IfPresent, _)] => cursor.type_before(before).map(|ty| ty.required().clone()),
            _ => cursor.type_before(before_dot),
        };
        let Some(ty) = ty else { return };
        match ty {
            Type::Error if let Some(Meaning::Symbol(Symbol::Named(id))) = cursor.meaning_before(before_dot, false) => {
                self.variants(id, "");
                if matches!(program.type_named(id), Type::Enum(_)) {
                    self.add("All", Meaning::BuiltIn(builtins::ALL_VARIANTS.into()), Rank::BuiltIn);
                }
            }
            Type::Handle(kind) => self.on_handle(kind),
            Type::Struct(id) => program.types[id].fields.clone().for_each(|field| {
                self.add(&program.fields[field].declared.name, Meaning::Field(field), Rank::Declared);
            }),
            Type::Vec2 | Type::Vec3 => {
                let axes = ["x", "y", "z"].into_iter().enumerate().take(2 + usize::from(ty == Type::Vec3));
                axes.for_each(|(axis, name)| self.add(name, Meaning::Axis(axis), Rank::Declared));
            }
            Type::Nothing
            | Type::Bool
            | Type::Int
            | Type::Float
            | Type::Text
            | Type::Task
            | Type::Enum(_)
            | Type::List(_)
            | Type::Optional(_)
            | Type::Listener(_)
            | Type::Line
            | Type::Rng
            | Type::Tagged(_)
            | Type::Map(_)
            | Type::Unknown
            | Type::Error => {}
        }
        for method in builtins::all(Form::Method).filter(|method| has_method(&ty, method)) {
            self.add(method.name, Meaning::Method(method), Rank::BuiltIn);
        }
        for query in builtins::QUERIES.iter().filter(|_| matches!(ty, Type::List(_))) {
            self.add(query.name, Meaning::Query(query), Rank::BuiltIn);
        }
    }

    fn of_module(&mut self, module: &str) {
        for (name, symbols) in &self.cursor.view.symbols.shared {
            let own = name.strip_prefix(module).and_then(|rest| rest.strip_prefix('.'));
            own.zip(symbols.first())
                .into_iter()
                .for_each(|(own, &symbol)| self.add(own, Meaning::Symbol(symbol), Rank::Declared));
        }
    }

    fn on_handle(&mut self, kind: usize) {
        let (cursor, symbols) = (self.cursor, &self.cursor.view.symbols);
        let names = symbols.handlers.keys().chain(symbols.shared.keys()).chain(symbols.by_unit[cursor.unit].keys());
        for name in names.flat_map(|name| name.rsplit('.').next()) {
            let found = crate::check::callable_on((self.program, symbols), (cursor.unit, cursor.scope), kind, name);
            found.into_iter().for_each(|meaning| self.add(name, meaning, Rank::Declared));
        }
    }

    /// With `as`, the shared functions of other scopes can be started too.
    fn startable(&mut self) {
        let program = self.program;
        self.keywords(Modes::NAMES.into_iter().chain(["child"]));
        self.symbols(Class::Callable, |symbol| match symbol {
            Symbol::Host(host) => program.hosts[host].wrapper.is_some(),
            _ => matches!(symbol, Symbol::Function(_)),
        });
        for (name, symbols) in &self.cursor.view.symbols.shared {
            let functions = symbols.iter().filter(|symbol| matches!(symbol, Symbol::Function(_)));
            functions.for_each(|&function| self.add(name, Meaning::Symbol(function), Rank::BuiltIn));
        }
    }

    /// Those that the file could still define, each with its signature.
    fn handlers(&mut self, keyword: &str) {
        let (cursor, program) = (self.cursor, self.program);
        let rest = &cursor.view.snapshot.text(cursor.word.file)[cursor.word.end as usize..];
        for (id, handler) in program.handlers.iter().enumerate().filter(|_| !rest.starts_with('(')) {
            let name = &handler.declared.name;
            if program.sees(cursor.scope, handler.declared.scope)
                && !cursor.view.symbols.by_unit[cursor.unit].contains_key(name)
            {
                let head = format!("{keyword}{}", program.show_signature(name, &handler.signature));
                let offer = self.described(name, &Meaning::Handler(id), Rank::Fitting);
                self.push(Offer { insertion: Insertion::Head(head), ..offer });
            }
        }
    }

    fn locals(&mut self) {
        for local in &self.cursor.locals {
            if self.cursor.view.locals.contains_key(&local.name.span) {
                self.add(&local.name.text, Meaning::Local(local.name.span), Rank::Local);
            } else {
                self.push(Offer::new(&*local.name.text, Kind::Variable, Rank::Local));
            }
        }
    }

    fn symbols(&mut self, class: Class, is_wanted: impl Fn(Symbol) -> bool) {
        let cursor = self.cursor;
        for name in cursor.view.symbols.visible(self.program, cursor.unit, cursor.scope, class) {
            let is_written = |symbol: &Symbol| !symbol.declared(self.program).span.range().is_empty();
            if let Some(symbol) = cursor.find(name, class).filter(|symbol| is_wanted(*symbol) && is_written(symbol)) {
                self.add(name, Meaning::Symbol(symbol), Rank::Declared);
            }
        }
    }

    fn builtin_functions(&mut self) {
        let (cursor, Place { in_defer, in_test, .. }) = (self.cursor, self.place);
        let can_stand_here = |name: &&str| match Special::kind_of(name) {
            Some(SpecialKind::Cancelled) => in_defer,
            Some(SpecialKind::NewHandle) => in_test,
            Some(SpecialKind::Events) => cursor.back(1) == Some(&Token::In),
            _ => true,
        };
        for name in
            builtins::all(Form::Function).map(|builtin| builtin.name).chain(Special::names()).filter(can_stand_here)
        {
            self.add(name, Meaning::BuiltIn(name.into()), Rank::BuiltIn);
        }
    }

    fn keywords<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) {
        words.into_iter().for_each(|word| self.push(Offer::new(word, Kind::Keyword, Rank::Keyword)));
    }

    fn described(&self, label: &str, meaning: &Meaning, rank: Rank) -> Offer {
        let kind = match meaning {
            Meaning::BuiltIn(name) if builtins::is_value(name) => Kind::Constant,
            Meaning::Symbol(Symbol::Const(_)) => Kind::Constant,
            Meaning::Symbol(Symbol::Function(_) | Symbol::Host(_)) | Meaning::BuiltIn(_) => Kind::Function,
            Meaning::Symbol(Symbol::Named(id)) if self.program.types[*id].is_event => Kind::Event,
            Meaning::Symbol(Symbol::Named(id)) if !self.program.types[*id].variants.is_empty() => Kind::Enum,
            Meaning::Symbol(Symbol::Named(_) | Symbol::Handle(_)) | Meaning::BuiltInType(_) => Kind::Struct,
            Meaning::Handler(_) => Kind::Event,
            Meaning::Field(_) | Meaning::Axis(_) => Kind::Field,
            Meaning::Variant(..) => Kind::Variant,
            Meaning::Method(_) | Meaning::Query(_) => Kind::Method,
            Meaning::Scope(_) => Kind::Scope,
            _ => Kind::Variable,
        };
        let view = self.cursor.view;
        Offer {
            source: hover::source(view, meaning).into_iter().next(),
            explanation: hover::explanation(view, meaning, self.help),
            waits: view.waits(meaning),
            ..Offer::new(label, kind, rank)
        }
    }

    fn add(&mut self, label: &str, meaning: Meaning, rank: Rank) {
        self.push(self.described(label, &meaning, rank));
    }

    fn push(&mut self, offer: Offer) {
        self.items.entry(offer.label.clone()).or_insert(offer);
    }
}
