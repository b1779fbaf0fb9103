//! Words a syntax error in terms of the script, with a hint where it looks like a habit from another language.

use super::{Failure, repair::Repairer, token::Token};
use crate::{diagnostic::Diagnostic, sources::Span};

/// What to write in place of a word from Lua, C#, JavaScript or Python.
pub fn habit(word: &str) -> Option<&'static str> {
    Some(match word {
        "then" | "do" | "end" | "begin" => "a block stands in braces: `if (ready) { … }`",
        "let" | "local" | "auto" => "a variable is declared with `var`: `var x = 1`",
        "int" | "float" | "double" | "bool" | "string" => {
            "a type follows the name: `var x: int = 1`, `function F(x: int) -> int`"
        }
        "nil" | "null" | "undefined" | "None" => "the empty optional is written `none`",
        "True" | "False" => "write `true` and `false` in lower case",
        "not" => "write `!` for \"not\"",
        "elseif" | "elif" => "write `else if`",
        "self" => "the script's owner is `this`",
        "fn" | "func" | "def" | "void" => "a function is declared with `function`: `function Walk(steps: int) { … }`",
        "foreach" | "of" | "ipairs" | "pairs" => "a loop over a list is written `for (x in list) { … }`",
        "repeat" | "until" | "loop" => "write `while (condition) { … }`",
        "await" | "async" => "any call may wait, and nothing marks it",
        "new" => "a struct is made by calling its name: `Loot('Ore')`",
        "class" => "data is declared with `struct`",
        "public" | "export" | "pub" => "`shared` puts a declaration in view of other files",
        "private" => "declarations are private unless they are `shared`",
        "import" | "require" | "using" => "`shared` declarations of other files are in view without it",
        _ => return None,
    })
}

/// The word that does the same job here, for the habits that need no other change.
pub fn respelling(word: &str) -> Option<&'static str> {
    Some(match word {
        "let" | "local" | "auto" => "var",
        "nil" | "null" | "undefined" | "None" => "none",
        "True" => "true",
        "False" => "false",
        "not" => "!",
        "elseif" | "elif" => "else if",
        "self" => "this",
        "fn" | "func" | "def" | "void" => "function",
        "foreach" => "for",
        "of" => "in",
        "public" | "export" | "pub" => "shared",
        "await" | "async" | "new" | "private" => "",
        _ => return None,
    })
}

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
        return Some(Diagnostic::error(span_of(open), format!("this `{bracket}` is never closed")));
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
            (Token::Minus, Some(twin)) if repairer.starts_line(index) => (twin.2, "//"),
            (Token::Minus, Some(twin)) if repairer.starts_line(index + 2) => (twin.2, " -= 1"),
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
    let line: Vec<_> = near(tokens, place).into_iter().map(|index| &tokens.tokens[index].1).collect();
    let has = |token: Token| line.contains(&&token);
    let doubled = |token: Token| line.windows(2).any(|pair| *pair[0] == token && *pair[1] == token);
    let (found, before) = (tokens.token(at), at.checked_sub(1).and_then(|before| tokens.token(before)));
    let foreign_word = line
        .iter()
        .filter_map(|token| token.spelling())
        .filter(|word| !["int", "float", "bool", "string"].contains(word));
    let hint = match (before, found) {
        _ if has(Token::For) => "a loop is written `for (i in 0..n) { … }` or `for (x in list) { … }`",
        _ if doubled(Token::Plus) => "there is no `++`; write `i += 1`",
        _ if doubled(Token::Minus) => "there is no `--`; write `i -= 1`, or `//` for a comment",
        _ if doubled(Token::Star) => "a power is written `Pow(x, y)`",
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
            "`yield` stands alone, with no brackets or value"
        }
        (Some(Token::Name(word)), Some(Token::Name(_))) if habit(word).is_some() => habit(word)?,
        _ if let Some(hint) = foreign_word.filter_map(habit).next() => hint,
        (_, Some(Token::UpTo)) => {
            "insert values in a string, as in `'hello {name}'`, or join two strings with `+`; `..` is only for `for` loops"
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
            "a list is written `[1, 2]`, and a struct `Loot(item: 'Ore')`"
        }
        (_, Some(Token::Equal)) if failure.expects("broken statement") => "`==` compares; write `=` to set a variable",
        (_, Some(Token::Function | Token::Const | Token::Struct | Token::Enum)) if failure.expects("var") => {
            "this can be declared only at the top level of a file; in a block, use `var`"
        }
        (Some(word), Some(Token::Name(_)))
            if let Some(word @ ("global" | "state")) = word.spelling()
                && !tokens.starts_line(at) =>
        {
            return Some(format!("`{word}` is declared only at the top level of a file; in a block, use `var`"));
        }
        (_, Some(Token::CloseBrace)) if failure.expects("broken statement") => "there is no `{` for it to close",
        _ if failure.expects("or") || failure.expects("and") && !failure.expects("var") => {
            "`race` and `sync` need two or more branches: `race { … } or { … }`, `sync { … } and { … }`"
        }
        _ if follows_return(tokens, failure) => "`return` must be the last statement of its block",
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

fn follows_return(tokens: &Repairer<'_>, failure: &Failure) -> bool {
    let in_block = tokens.tokens[..failure.at]
        .iter()
        .rev()
        .take_while(|token| !matches!(token.1, Token::OpenBrace | Token::CloseBrace));
    failure.expects(";") && !failure.expects("var") && in_block.into_iter().any(|token| token.1 == Token::Return)
}
