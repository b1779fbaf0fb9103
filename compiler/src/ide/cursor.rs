//! What surrounds a place in a file. It goes by the tokens before it, since the statement there is seldom whole.

use super::{stages, view::View};
use crate::check::Role;
use crate::syntax::ast;
use crate::{
    check::{LocalNote, Meaning, Notes},
    hir::{ScopeId, Type, UnitId},
    resolve::{Class, Symbol},
    span::Span,
    syntax::{
        Spanned, Token,
        ast::{Item, ItemKind},
    },
};
use unicode_ident::is_xid_continue;

pub struct Cursor<'a> {
    pub view: &'a View,
    /// The word that the cursor is in or at the end of. It may be empty.
    pub word: Span,
    /// Those before the word.
    pub tokens: Vec<Spanned>,
    /// Whether a name could stand here, and not only in a comment or the text of a string.
    pub is_in_code: bool,
    pub unit: UnitId,
    pub scope: ScopeId,
    pub locals: Vec<LocalNote>,
}

/// A call whose `)` has not come yet.
pub struct OpenCall<'a> {
    /// All the tokens up to its name, and that.
    pub callee: &'a [Spanned],
    /// The last is the one that the cursor is in.
    pub arguments: Vec<&'a [Spanned]>,
}

impl<'a> Cursor<'a> {
    pub fn new(view: &'a View, file: u32, offset: u32) -> Self {
        let text = view.snapshot.text(file);
        let (before, after) = text.split_at(offset as usize);
        let start = before.trim_end_matches(is_xid_continue).len() as u32;
        let end = (text.len() - after.trim_start_matches(is_xid_continue).len()) as u32;
        let (tokens, is_in_code) = tokens_before(&text[..start as usize]);
        // A block that is never closed reaches to the end of the file, and takes in a cursor there.
        let is_before = |end: u32| start < end || end as usize == text.len() && !text.ends_with('}');
        let (program, mut unit_at) = (&view.program, Span { file, start: 0, end: 0 });
        let mut items = &view.snapshot.trees[file as usize].items;
        let function_at = loop {
            match items
                .iter()
                .find(|item: &&Item| item.span.start < start && is_before(item.span.end))
                .map(|item| &item.kind)
            {
                Some(ItemKind::Script { name, items: inner, .. }) => (unit_at, items) = (name.span, inner),
                Some(ItemKind::Function(signature, _)) => break Some(signature.name.span),
                Some(ItemKind::Test(title, _)) => break Some(title.span),
                _ => break None,
            }
        };
        let unit = program.units.iter().position(|unit| unit.span == unit_at).unwrap_or_default();
        let function = program.functions.iter().map(|function| &function.declared).position(|declared| {
            function_at.map_or(declared.unit == unit && declared.span.range().is_empty(), |span| declared.span == span)
        });
        let is_visible = |local: &&LocalNote| {
            local.function == function && local.visible.start <= start && is_before(local.visible.end)
        };
        let mut locals: Vec<_> = view.locals.values().filter(is_visible).cloned().collect();
        locals.sort_by_key(|local| local.name.span);
        let mut cursor = Self {
            view,
            word: Span { file, start, end },
            tokens,
            is_in_code,
            unit,
            scope: program.units[unit].scope,
            locals,
        };
        cursor.add_elements();
        cursor
    }

    /// The `x` of each `x => …` around the cursor, which a syntax error after it hides from the checker.
    fn add_elements(&mut self) {
        let opens: Vec<_> = self.heads().map(<[_]>::len).collect();
        for open in opens.into_iter().rev() {
            if let ([list @ .., (_, Token::Dot, _), _], [_, (start, name, end), (_, Token::Gives, _), ..]) =
                self.tokens.split_at(open)
                && let Some(text) = name.spelling().filter(|name| self.locals.iter().all(|it| *it.name.text != **name))
                && let Some(ty) = self.type_before(list).and_then(|list| list.inner().cloned())
            {
                let name = ast::Name { text: text.into(), span: Span { start: *start, end: *end, ..self.word } };
                self.locals.push(LocalNote { name, ty, role: Role::LoopVariable, function: None, visible: 0..0 });
            }
        }
    }

    /// 1 is the token just before the word.
    pub fn back(&self, count: usize) -> Option<&Token> {
        self.tokens.iter().nth_back(count - 1).map(|(_, token, _)| token)
    }

    pub fn find(&self, name: &str, class: Class) -> Option<Symbol> {
        self.view.symbols.find(&self.view.program, self.unit, self.scope, name, class)
    }

    fn check(&self, tokens: &[Spanned]) -> Option<(Type, Notes)> {
        let snapshot = &self.view.snapshot;
        stages::check_fragment(&snapshot.sources, &snapshot.trees, (self.unit, &self.locals), tokens)
    }

    /// That of the operand that these tokens end with.
    pub fn type_before(&self, tokens: &[Spanned]) -> Option<Type> {
        self.check(last_operand(tokens)?).map(|(ty, _)| ty)
    }

    /// That of the name that these tokens end with.
    pub fn meaning_before(&self, tokens: &[Spanned], is_called: bool) -> Option<Meaning> {
        let (start, name, end) = tokens.last()?;
        if let Some((_, meaning)) = self.view.use_at(self.word.file, *start).filter(|(span, _)| span.start == *start) {
            return Some(meaning.clone());
        }
        let mut operand = last_operand(tokens)?.to_vec();
        let is_lone = operand.len() == 1;
        if is_called {
            operand.extend(
                [Token::OpenParen, Token::BrokenExpression, Token::CloseParen].map(|token| (*end, token, *end)),
            );
        }
        let noted = self.check(&operand)?.1.uses.into_iter().rfind(|(span, _)| span.start == *start);
        noted.map(|(_, meaning)| meaning).or_else(|| {
            // Types and events are no values, and `as` can call the shared functions of any scope.
            let name = name.spelling().filter(|_| is_lone)?;
            let shared = || self.view.symbols.shared.get(name)?.first().copied();
            self.find(name, Class::Type).or_else(shared).map(Meaning::Symbol)
        })
    }

    /// The innermost around the cursor.
    pub fn open_call(&self) -> Option<OpenCall<'_>> {
        let mut end = self.tokens.len();
        loop {
            let open = unclosed(&self.tokens[..end]).filter(|&open| self.tokens[open].1 != Token::OpenBrace)?;
            if let (Token::OpenParen, [.., (_, name, _)]) = (&self.tokens[open].1, &self.tokens[..open])
                && name.is_name()
            {
                let mut depth = 0;
                let arguments = self.tokens[open + 1..].split(|(_, token, _)| {
                    depth += nesting(token);
                    depth == 0 && *token == Token::Comma
                });
                return Some(OpenCall { callee: &self.tokens[..open], arguments: arguments.collect() });
            }
            end = open;
        }
    }

    /// For each open brace or bracket, innermost first, all the tokens before it.
    pub fn heads(&self) -> impl Iterator<Item = &[Spanned]> {
        std::iter::successors(Some(&self.tokens[..]), |tokens| Some(&tokens[..unclosed(tokens)?])).skip(1)
    }
}

/// The name at an offset, and what it stands for, even in a statement with a syntax error.
pub fn meaning_at(view: &View, file: u32, offset: u32) -> Option<(Span, Meaning)> {
    view.use_at(file, offset).cloned().or_else(|| {
        let cursor = Some(Cursor::new(view, file, offset)).filter(|cursor| cursor.is_in_code)?;
        let (word, text) = (cursor.word, view.snapshot.text(file));
        let (_, name, _) = stages::lex(&text[word.range()]).tokens.pop()?;
        // A name that parsed and has no meaning is a mistake, or is declared here.
        name.spelling().filter(|name| view.snapshot.trees[file as usize].doubtful.contains(*name))?;
        let tokens = [&cursor.tokens[..], &[(word.start, name, word.end)]].concat();
        Some((word, cursor.meaning_before(&tokens, text[word.end as usize..].trim_start().starts_with('('))?))
    })
}

/// The name of the parameter that an argument is given for, if it has one.
pub fn argument_name(argument: &[Spanned]) -> Option<&str> {
    match argument {
        [(_, name, _), (_, Token::Colon, _), ..] => name.spelling(),
        _ => None,
    }
}

/// The tokens of a text, and whether a name after it would be one more.
fn tokens_before(text: &str) -> (Vec<Spanned>, bool) {
    let with_ending = |ending: &str| {
        let mut tokens = stages::lex(&format!("{text}{ending}")).tokens;
        let name = tokens.iter().rposition(|(start, token, _)| *start as usize == text.len() && token.is_name());
        tokens.truncate(name.unwrap_or(tokens.len()));
        (tokens, name.is_some())
    };
    let plain = with_ending("_");
    // In an insertion, the string has to be closed before it has tokens.
    let is_in_string = !plain.1 && matches!(plain.0.last(), Some((_, Token::Unknown, _)));
    let closed =
        ["_}'", "_}\""].into_iter().filter(|_| is_in_string).map(with_ending).find(|(_, is_in_code)| *is_in_code);
    closed.unwrap_or(plain)
}

fn nesting(token: &Token) -> i32 {
    match token {
        Token::OpenParen | Token::OpenBracket | Token::OpenBrace | Token::OpenQuote => 1,
        Token::CloseParen | Token::CloseBracket | Token::CloseBrace | Token::CloseQuote => -1,
        _ => 0,
    }
}

/// The innermost brace, bracket or quote that is still open at the end.
pub fn unclosed(tokens: &[Spanned]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().rposition(|(_, token, _)| {
        depth += nesting(token);
        depth > 0
    })
}

/// A name, literal or bracket with its calls, fields and indexes.
fn last_operand(tokens: &[Spanned]) -> Option<&[Spanned]> {
    let mut start = tokens.len();
    loop {
        let (last, rest) = tokens[..start].split_last()?;
        start = if nesting(&last.1) < 0 { unclosed(rest)? } else { rest.len() };
        match (tokens[..start].last().map(|(_, token, _)| token), &tokens[start].1) {
            (Some(Token::Dot), _) => {
                start -= if matches!(tokens[..start], [.., (_, Token::IfPresent, _), _]) { 2 } else { 1 }
            }
            (Some(before), Token::OpenParen | Token::OpenBracket) if before.is_name() => {}
            (Some(Token::CloseParen | Token::CloseBracket), Token::OpenBracket) => {}
            _ => return Some(&tokens[start..]),
        }
    }
}
