//! Words a syntax error in terms of the script, with a hint where it looks like a habit from another language.

use super::{
    Failure,
    habits::{self, habit, respelling},
    repair::Repairer,
    token::Token,
};
use crate::{diagnostic::Diagnostic, span::Span};

/// Gives nothing for an error that follows from one already reported.
pub(super) fn explain(file: u32, tokens: &Repairer<'_>, failure: &Failure) -> Option<Diagnostic> {
    let at = failure.at;
    let span_of = |index: usize| Span { file, start: tokens.tokens[index].0, end: tokens.tokens[index].2 };
    let (found, before) = (tokens.token(at), at.checked_sub(1).and_then(|before| tokens.token(before)));
    let mended = |token| matches!(token, Some(&(Token::BrokenStatement | Token::Unknown)));
    if let Some(end) = tokens.end_for_brace(failure) {
        return Some(
            Diagnostic::error(span_of(end), "`end` does not close a block").note("write `}`").replace_with("}"),
        );
    }
    if tokens.lacks_comma(failure) {
        let last = span_of(at - 1);
        let error = Diagnostic::error(last, "a comma is missing after this").note("commas part fields, and variants");
        return Some(error.replace(Span { start: last.end, ..last }, ","));
    }
    if tokens.lacks_brace(failure) {
        let error = Diagnostic::error(span_of(tokens.open_brace(at)?), "this `{` is never closed");
        return Some(error.note("add the missing `}`"));
    }
    if mended(found) || mended(before) && !failure.expects("broken statement") {
        return None;
    }
    if let Some(meant) = tokens.meant_operator(failure) {
        let (written, meant) = (found?.spelling()?, meant.spelling()?);
        let purpose = if written == "=" { "sets a variable" } else { "only joins the branches of a `sync` or `race`" };
        let error = Diagnostic::error(span_of(at), format!("`{written}` {purpose}, and cannot stand in an expression"));
        return Some(error.note(format!("write `{meant}`")).replace_with(meant));
    }
    let unfinished = !failure.expects("broken statement") && at > 0 && tokens.starts_line(at);
    if unfinished && let Some(open) = tokens.open_bracket(at).filter(|&open| tokens.closing_bracket(open).is_none()) {
        let bracket = tokens.token(open)?.spelling()?;
        let rest = &tokens.source.text[span_of(at - 1).end as usize..];
        let comment = rest.trim_start_matches(' ').strip_prefix("//").and_then(|comment| comment.lines().next());
        let quotient = comment.is_some_and(|comment| comment.contains([')', ']'])).then_some(habits::QUOTIENT);
        return Some(
            Diagnostic::error(span_of(open), format!("this `{bracket}` is never closed")).maybe_note(quotient),
        );
    }
    if let Some(keyword) = return_before(tokens, failure)
        && keyword > 0
        && tokens.token(keyword - 1) == Some(&Token::Yield)
        && !tokens.starts_line(keyword)
    {
        let error = Diagnostic::error(span_of(keyword), "this `return` leaves the function, but more follows it");
        return Some(error.note(habits::YIELD));
    }
    let place = if unfinished || found.is_none() { at.checked_sub(1)? } else { at };
    let message = match wanted(failure) {
        Some(wanted) => format!("expected {wanted}, but found {}", describe(found)),
        None => format!("{} cannot stand here", describe(found)),
    };
    let error = Diagnostic::error(span_of(place), message).maybe_note(hint(tokens, failure, place));
    Some(match mend(tokens, at, &near(tokens, place)) {
        Some((start, end, text)) => error.replace(Span { file, start, end }, text),
        None => error,
    })
}

/// The tokens on the line of the one at `place`, or on a long line those close to it.
fn near(tokens: &Repairer<'_>, place: usize) -> Vec<usize> {
    const NEAR: usize = 32;
    let near = place.saturating_sub(NEAR)..tokens.tokens.len().min(place + NEAR);
    near.filter(|&index| tokens.line(index) == tokens.line(place)).collect()
}

fn opens_lua_block(token: &Token) -> bool {
    matches!(token.spelling(), Some("then" | "do"))
}

/// The start, end and text of an edit to the line that would mend a habit.
fn mend(repairer: &Repairer<'_>, at: usize, line: &[usize]) -> Option<(u32, u32, String)> {
    let tokens = &repairer.tokens;
    let opener =
        line.iter().copied().find(|&index| opens_lua_block(&tokens[index].1) || tokens[index].1 == Token::OpenBrace);
    if let Some(opener) = opener.filter(|&opener| opener > at && at > 0)
        && matches!(tokens[at - 1].1, Token::If | Token::While | Token::Switch)
    {
        let ((start, ..), (.., end)) = (&tokens[at], &tokens[opener - 1]);
        let condition = &repairer.source.text[*start as usize..*end as usize];
        let (end, brace) = if opens_lua_block(&tokens[opener].1) { (tokens[opener].2, " {") } else { (*end, "") };
        return Some((*start, end, format!("({condition}){brace}")));
    }
    line.iter().find_map(|&index| {
        let (start, token, end) = &tokens[index];
        let twin = tokens.get(index + 1).filter(|next| next.0 == *end && next.1 == *token);
        let (end, text) = match (token, twin) {
            (Token::Plus, Some(twin)) if repairer.starts_line(index + 2) => (twin.2, " += 1"),
            _ if index == at && opens_lua_block(token) && index > 0 && tokens[index - 1].1 == Token::CloseParen => {
                (*end, "{")
            }
            _ => (*end, respelling(token.spelling()?)?),
        };
        Some((*start, end, text.into()))
    })
}

fn describe(token: Option<&Token>) -> String {
    match token {
        None => "the end of the file".into(),
        Some(Token::Int(_) | Token::Float(_)) => "a number".into(),
        Some(Token::OpenQuote | Token::Text(_)) => "a string".into(),
        Some(Token::CloseInsertion(_)) => "`}`".into(),
        Some(token) => token.spelling().map_or("a value".into(), |spelling| format!("`{spelling}`")),
    }
}

/// What would have let the script go on, leaving out operators, which nearly always could.
fn wanted(failure: &Failure) -> Option<String> {
    if failure.expects("broken statement") {
        return Some(if failure.expects("var") { "a statement" } else { "a declaration" }.into());
    }
    if failure.expects("int") {
        return Some("a value".into());
    }
    if failure.expects("name") {
        return Some(if failure.expects("[") { "a type" } else { "a name" }.into());
    }
    let after_value = failure.expects("+");
    let marks =
        [")", "]", "close insertion", "{", "(", ",", ":", "=", "in", "or", "and", "case", "default", "function", "}"];
    let marks = marks.into_iter().filter(|&mark| failure.expects(mark) && !(after_value && matches!(mark, "(" | "=")));
    let marks: Vec<_> = marks.map(|mark| format!("`{}`", if mark == "close insertion" { "}" } else { mark })).collect();
    (!marks.is_empty()).then(|| marks[..marks.len().min(3)].join(" or "))
}

fn hint(tokens: &Repairer<'_>, failure: &Failure, place: usize) -> Option<String> {
    let at = failure.at;
    let indexes = near(tokens, place);
    let line: Vec<_> = indexes.iter().map(|&index| &tokens.tokens[index].1).collect();
    let has = |token: Token| line.contains(&&token);
    let doubled = |token: Token| line.windows(2).any(|pair| *pair[0] == token && *pair[1] == token);
    let (found, before) = (tokens.token(at), at.checked_sub(1).and_then(|before| tokens.token(before)));
    let has_range = has(Token::UpTo) || has(Token::Through);
    let hint = match (before, found) {
        _ if is_inserted(tokens, &indexes, at) => {
            "an insertion is `{value}`, or for a number `{x:.2}`, `{n:02}` or `{n:,}`; write `{{` and `}}` for braces"
        }
        _ if let Some(help) = story_form(&line[..indexes.partition_point(|&index| index <= at)]) => help,
        _ if has(Token::For) && has_range && (has(Token::Comma) || found.is_some_and(Token::is_name)) => {
            "a range's step follows `by`: `for (i in 10..=0 by -2) { … }`"
        }
        _ if has(Token::For) => "a loop is written `for (i in 0..n) { … }` or `for (x in list) { … }`",
        _ if doubled(Token::Plus) => "there is no `++`; write `i += 1`",
        _ if doubled(Token::Star) => habits::POWER,
        _ if is_decimal_comma(tokens, at) => habits::DECIMAL_POINT,
        _ if let Some(help) = habits::phrase(&line, indexes.iter().position(|&index| index == at)) => help,
        (Some(Token::If | Token::While), _) if line.iter().copied().any(opens_lua_block) => {
            "the condition stands in brackets, and braces take the place of `then`, `do` and `end`: `if (ready) { … }`"
        }
        (Some(Token::If | Token::While | Token::Switch), _) => {
            "the condition stands in brackets and the block in braces: `if (ready) { … }`"
        }
        (_, Some(word))
            if word.is_reserved()
                && failure.expects("name")
                && !failure.expects("int")
                && !failure.expects("broken statement") =>
        {
            return Some(format!("`{}` is a reserved word, and cannot be a name", word.spelling()?));
        }
        (Some(Token::Yield), _) | (_, Some(Token::Yield)) if has(Token::OpenParen) && !tokens.starts_line(at) => {
            habits::YIELD
        }
        (Some(Token::Name(word)), Some(Token::Name(_))) if habit(word).is_some() => habit(word)?,
        _ if let Some(hint) = habits::word_in(&line) => hint,
        (Some(before), Some(Token::Assign)) if before.is_name() && failure.expects("}") && failure.expects(",") => {
            "a variant has no number; for numbers with names, declare `const Calm = 1`"
        }
        (_, Some(Token::Semicolon)) if failure.expects("}") && failure.expects(",") => {
            "commas part fields, and variants"
        }
        (_, Some(Token::UpTo)) => {
            "insert values in a string, as in `'hello {name}'`, or join two strings with `+`; `..` is only for ranges"
        }
        (_, Some(Token::Dot)) if failure.expects("int") => "a number needs a digit before its point: `0.5`",
        (Some(Token::Dot), _) if matches!(tokens.token(at.wrapping_sub(2)), Some(Token::Int(_))) => {
            "a number needs a digit after its point: `5.0`"
        }
        (_, Some(Token::Colon)) if has(Token::Case) || has(Token::Default) => {
            "a case has a block and no colon: `case 1 { … }`"
        }
        (Some(Token::CloseParen), Some(Token::Colon)) if has(Token::Function) => {
            "a result follows an arrow: `function F() -> int`"
        }
        (_, Some(Token::Colon)) if failure.expects("broken statement") => "a method is called with a dot: `xs.Len()`",
        (_, Some(Token::OpenBrace)) if failure.expects("int") => {
            "a list is written `[1, 2]`, a map `['ore': 3]`, and a struct `Loot(item: 'Ore')`"
        }
        (_, Some(Token::Equal)) if failure.expects("broken statement") => "`==` compares; write `=` to set a variable",
        (_, Some(Token::Function | Token::Const | Token::Struct | Token::Enum)) if failure.expects("var") => {
            "this can be declared only at the top level of a file; in a block, use `var`"
        }
        (Some(word), Some(Token::Name(_)))
            if let Some(word @ ("global" | "state" | "param")) = word.spelling()
                && !tokens.starts_line(at) =>
        {
            return Some(format!(
                "`{word}` is declared only at the top level of a file; \
                a block just assigns it, or declares a local with `var`"
            ));
        }
        (_, Some(Token::CloseBrace)) if failure.expects("broken statement") => "there is no `{` for it to close",
        _ if failure.expects("or") || failure.expects("and") && !failure.expects("var") => {
            "`race` and `sync` need two or more branches: `race { … } or { … }`, `sync { … } and { … }`"
        }
        _ if return_before(tokens, failure).is_some() => "`return` must be the last statement of its block",
        _ if failure.expects(":") && has(Token::Function) => "a parameter needs a type: `function Walk(steps: int)`",
        _ if failure.expects("=") && has(Token::Var) => "a variable needs a first value: `var x = 0`",
        _ if failure.expects("{") && !failure.expects("+") => {
            "a block always stands in braces, even a single statement"
        }
        _ if failure.expects("broken statement") => "a statement is a call or an assignment, or starts with a keyword",
        _ => return None,
    };
    Some(hint.into())
}

/// The form of the statement that a line with a mistake begins like, unless its word is a variable's name there.
fn story_form(line: &[&Token]) -> Option<&'static str> {
    let form = |pair: &[&Token]| match (pair[0].spelling()?, pair[1]) {
        ("option", Token::Line(_) | Token::OpenQuote) => Some(
            "an option stands in a `choose`, and has its parts in this order: `option $'Buy' if (rich) once { … }`",
        ),
        ("choose", Token::OpenBrace | Token::Name(_)) => Some(
            "a `choose` names the function that shows it, and holds only options: `choose Menu { option $'Yes' { … } }`",
        ),
        ("skippable", Token::OpenBrace | Token::Name(_)) => {
            Some("name the event that skips it: `skippable (Skip) { … }`")
        }
        ("jump", Token::Name(_)) => Some("a call follows `jump`: `jump Shop()`"),
        ("mock", Token::Name(_)) => {
            Some("a mock names its parameters, with no types and no result: `mock Price(item) { … }`")
        }
        _ => None,
    };
    line.windows(2).filter_map(form).next_back()
}

/// The `return` that should have ended the block.
fn return_before(tokens: &Repairer<'_>, failure: &Failure) -> Option<usize> {
    let is_brace = |index: &usize| matches!(tokens.tokens[*index].1, Token::OpenBrace | Token::CloseBrace);
    let mut in_block = (0..failure.at).rev().take_while(|index| !is_brace(index));
    let block_must_end = !failure.expects("var") && !failure.expects("name") && !failure.expects(")");
    in_block.find(|&index| block_must_end && tokens.tokens[index].1 == Token::Return)
}

fn is_decimal_comma(tokens: &Repairer<'_>, at: usize) -> bool {
    let around = at.checked_sub(1).and_then(|before| tokens.tokens.get(before..at + 2));
    matches!(around, Some([(_, Token::Int(_), end), (_, Token::Comma, _), (start, Token::Int(_), _)]) if end + 1 == *start)
}

/// Whether the token at `index` is between the `{` and `}` of an insertion.
fn is_inserted(tokens: &Repairer<'_>, line: &[usize], index: usize) -> bool {
    let mut before = line.iter().rev().filter(|&&other| other < index).map(|&other| &tokens.tokens[other].1);
    before.find(|token| matches!(token, Token::OpenInsertion | Token::CloseInsertion(_))) == Some(&Token::OpenInsertion)
}
