//! `choose` and `once`.
//!
//! A `choose` keeps the keys of the options that it offers, so an answer means the same after a patch. If its option
//! is gone by then, the menu is shown again.

use super::{Checker, Code, arguments::Arguments, flow::Rule, operators::not, order::first_that_holds};
use crate::{
    builtins::{self, Form},
    diagnostic::Diagnostic,
    hir::{
        ActionKind, Expr, ExprKind, Label, LocalId, MENU, Place, Purpose, Signature, Statement, Type, Variable,
        completes,
    },
    resolve::{Class, Symbol, unwritable},
    span::Span,
    syntax::{
        ast::{Block, Call, Choice},
        story::Keys,
    },
};
use std::collections::HashMap;
use waitscript_core::{Value, hashing::hash_bytes};

/// The function that shows the options, and the type of each.
struct Menu {
    kind: ActionKind,
    signature: Signature,
    text: Type,
}

fn int(number: i64, span: Span) -> Expr {
    Expr::literal(Value::Int(number), Type::Int, span)
}

fn read_flag(flag: Variable, span: Span) -> Expr {
    Expr::leaf(ExprKind::Read(flag), Type::Bool, span)
}

fn set_flag(flag: Variable, span: Span) -> Statement {
    Statement::Assign(Place { variable: flag, path: Vec::new() }, Expr::literal(Value::Bool(true), Type::Bool, span))
}

impl Checker<'_> {
    /// There is none for an option that is not `once`.
    fn flag_at(&self, keyword: Span) -> Option<Variable> {
        let name = &self.files[keyword.file as usize].once_at(keyword.start)?.name.text;
        if let Symbol::State(field) = self.find(&unwritable(name), Class::Value)? {
            Some(Variable::State(field))
        } else {
            None
        }
    }

    pub(super) fn once(&mut self, first: &Block, later: Option<&Block>, span: Span) -> Vec<Statement> {
        let mut body = self.under("once", None, |checker| checker.block(first));
        let later = later.map(|block| self.under("else", None, |checker| checker.block(block))).unwrap_or_default();
        let Some(flag) = self.flag_at(span) else { return self.placeholder(span).before };
        body.insert(0, set_flag(flag, span));
        vec![Statement::If(not(read_flag(flag, span)), body, later)]
    }

    pub(super) fn offer(
        &mut self,
        call: &Call,
        options: &[Choice],
        otherwise: Option<&Block>,
        span: Span,
    ) -> Vec<Statement> {
        let keyword = Span { end: span.start + "choose".len() as u32, ..span };
        if options.is_empty() {
            self.report(Diagnostic::error(keyword, "this `choose` has no options").note("add `option 'Leave' { }`"));
        }
        let (keys, picked) = (self.option_keys(options), self.temporary("picked", Type::Int, keyword));
        // It is set after the menu's wait, and tested before any other.
        self.body.locals.all[picked].key = "".into();
        let asking = self.repeating(|checker| checker.ask(call, options, &keys, picked));
        let label = self.body.save_label.take();
        let arm = |(option, &key): (&Choice, &i64)| {
            let (is_it, flag) = (self.read_local(picked, option.keyword), self.flag_at(option.keyword));
            let test = self.compare_ints("==", is_it, int(key, option.keyword));
            let remember = |_: &mut Self| flag.map(|flag| set_flag(flag, option.keyword)).into_iter().collect();
            (
                test.into(),
                self.under("option", Some(option.text.span), |checker| checker.block_after(&option.body, remember)),
            )
        };
        let mut arms: Vec<_> = options.iter().zip(&keys).map(arm).collect();
        let mut otherwise = otherwise.map(|block| self.under("else", None, |checker| checker.block(block)));
        self.body.save_label = label;
        let is_always_offered = |option: &Choice| option.condition.is_none() && !option.is_once;
        let leaves = |(_, body): &(Code, Vec<Statement>)| !completes(body, &mut Default::default());
        if options.iter().any(is_always_offered) && arms.iter().all(leaves) {
            // Then nothing comes after it, and a function needs no `return` there.
            otherwise = arms.pop().map(|(_, body)| body);
        }
        let mut all = vec![Statement::Let(picked, Some(int(0, keyword))), Statement::Block(MENU, asking)];
        let otherwise = otherwise.map(|body| vec![Statement::Block(self.new_label(), body)]).unwrap_or_default();
        all.extend(first_that_holds(arms, otherwise, self.new_label()));
        all
    }

    /// None is 0.
    fn option_keys(&mut self, options: &[Choice]) -> Vec<i64> {
        let (files, mut seen) = (self.files, HashMap::new());
        let key = |(index, option): (usize, &Choice)| {
            let file = &files[option.keyword.file as usize];
            let key = Keys { lines: &file.lines, fingerprints: &file.fingerprints }.of_option(option);
            let key = (hash_bytes(key.as_bytes()) >> 1 | 1).cast_signed();
            if let Some(other) =
                seen.insert(key, index).map(|other| &options[other]).filter(|other| !(other.is_once && option.is_once))
            {
                let error = Diagnostic::error(option.text.span, "a save could not tell this option from another");
                let error = error.related(other.text.span, "the other is here");
                self.report(error.note("put a label before one of them, as in `@cheap option …`"));
            }
            key
        };
        options.iter().enumerate().map(key).collect()
    }

    fn menu(&mut self, Call { name, .. }: &Call) -> Option<Menu> {
        let (kind, signature) = match self.resolve(name, Class::Callable) {
            Some(Symbol::Function(id)) => (ActionKind::Call(id), self.program.functions[id].signature.clone()),
            Some(Symbol::Host(id)) => (self.call_of_host(id), self.program.hosts[id].signature.clone()),
            Some(_) => (ActionKind::Print, Signature { parameters: 0..0, result: Type::Nothing, broken: false }),
            None => {
                self.unknown(name, Class::Callable);
                return None;
            }
        };
        match self.program.parameters(&signature).last().map(|last| &last.ty) {
            Some(Type::List(text)) if matches!(**text, Type::Line | Type::Text) && signature.result == Type::Int => {
                return Some(Menu { text: (**text).clone(), kind, signature });
            }
            _ if signature.broken => {}
            _ => self.report(Diagnostic::error(name.span, format!("`{}` cannot show a menu", name.text)).note(
                "it must take the options last, and give the index of one: `wait function Menu(options: [line]) -> int`",
            )),
        }
        None
    }

    /// Leaves the key of an option in `picked`, unless none is on offer.
    fn ask(&mut self, call: &Call, options: &[Choice], keys: &[i64], picked: LocalId) -> Vec<Statement> {
        let (menu, label, span) = (self.menu(call), self.new_label(), call.span);
        let text_type = menu.as_ref().map_or(Type::Error, |menu| menu.text.clone());
        let offered = self.hidden("choose", "offered", Type::Int.list(), span);
        let texts = self.temporary("options", text_type.clone().list(), call.name.span);
        let empty = |local: LocalId, ty: Type| Statement::Let(local, Some(Expr::leaf(ExprKind::List, ty, span)));
        let mut round =
            vec![Statement::Count(span), empty(offered, Type::Int.list()), empty(texts, text_type.clone().list())];
        let since = self.body.effects.mark();
        for (option, &key) in options.iter().zip(keys) {
            round.extend(self.add_option(option, &text_type, [(offered, Some(key)), (texts, None)]));
        }
        let own = |menu: &Menu| menu.signature.parameters.start..menu.signature.parameters.end - 1;
        let arguments = menu.as_ref().and_then(|menu| self.arguments_for(call, own(menu)));
        self.body.effects.require(Rule::NoWait("the head of a `choose` or an `option`"), since);
        let (Some(menu), Some(mut arguments), false) = (menu, arguments, options.is_empty()) else {
            self.body.effects.note_mistake();
            return self.placeholder(span).before;
        };
        round.push(self.leave_if_empty(offered, label, span));
        round.push(Statement::builtin(builtins::operator("end skip"), None, Vec::new(), span));
        arguments.push((usize::MAX, self.take(texts).into()));
        let Code { before, value: answer } = self.show_menu(menu.kind, arguments, span);
        round.extend(before);
        let key = Expr::new(ExprKind::Index(span), vec![self.read_local(offered, span), answer], Type::Int, span);
        round.push(Statement::Assign(Place::local(picked), key));
        let known = Expr::literal(Value::List(keys.iter().copied().map(Value::Int).collect()), Type::Int.list(), span);
        let contains = builtins::overloads(Form::Method, "Contains").iter().find(|method| method.rust == "contains");
        let (contains, operands) =
            (contains.expect("lists have `Contains`"), vec![known, self.read_local(picked, span)]);
        let is_known = Expr::new(ExprKind::Apply(contains, span), operands, Type::Bool, span);
        round.push(Statement::If(is_known, vec![Statement::Break(label)], Vec::new()));
        vec![Statement::Loop(label, round)]
    }

    /// Each list comes with the key that it gets, or none for the text.
    fn add_option(&mut self, option: &Choice, text_type: &Type, lists: [(LocalId, Option<i64>); 2]) -> Vec<Statement> {
        let span = option.keyword;
        let is_new = self.flag_at(span).map(|flag| Code::from(not(read_flag(flag, span))));
        let condition = option.condition.as_ref().map(|condition| self.expect(condition, &Type::Bool));
        let Code { before: mut adding, value: text } = self.expect(&option.text, text_type);
        let text = self.detached(&mut adding, text);
        adding.extend(lists.map(|(list, key)| {
            let element = key.map_or_else(|| text.clone(), |key| int(key, span));
            Statement::builtin(builtins::operator("collect"), Some(Place::local(list)), vec![element], span)
        }));
        let guard = |inner, test: Code| test.then(|holds| Statement::If(holds, inner, Vec::new()));
        [condition, is_new].into_iter().flatten().fold(adding, guard)
    }

    fn leave_if_empty(&mut self, list: LocalId, label: Label, span: Span) -> Statement {
        let length = builtins::overloads(Form::Method, "Len").iter().find(|method| method.rust == "len");
        let length =
            self.read_local(list, span).wrap(ExprKind::Apply(length.expect("lists have `Len`"), span), Type::Int);
        Statement::If(self.compare_ints("==", length, int(0, span)), vec![Statement::Break(label)], Vec::new())
    }

    fn show_menu(&mut self, kind: ActionKind, arguments: Arguments, span: Span) -> Code {
        let (before, arguments) = self.evaluate_arguments(arguments);
        self.act(before, kind, arguments, Type::Int, span).for_purpose(Purpose::Menu)
    }
}
