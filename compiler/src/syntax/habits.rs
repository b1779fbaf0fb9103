//! How Lua, GDScript, C#, Python and JavaScript spell things, and what to write in their place.

use super::token::Token;

pub const BITS: &str = "there are no operators on bits: keep flags in `bool` fields, or in a list of an enum";
pub const FUNCTION_VALUE: &str = "a function is declared with a name, and is not a value; a list's methods take \
    `x => x.price`, and `WaitUntil` the condition itself: `WaitUntil(hp > 0)`";
pub const YIELD: &str =
    "`yield` stands alone, and waits for one step; any other wait is a plain call: `WaitSeconds(1)`";
pub const QUOTIENT: &str = "`//` begins a comment; between two `int`s, `/` rounds down";
pub const CONVERSION: &str = "`Floor(x)`, `Ceil(x)` and `Round(x)` give an `int`; an `int` becomes a `float` by itself; \
    `'{x}'` gives a `string`; and `text.ToInt()` and `text.ToFloat()` read one";
pub const POWER: &str = "a power is written `Pow(x, y)`";
pub const DECIMAL_POINT: &str = "a `float` has a point, not a comma: `1.5`";
pub const LIST_TYPE: &str = "the type of a list is written `[int]`, and a list `[1, 2]`";
pub const KEYED: &str = "the type of a map is written `[string: int]`, a map `['ore': 3]`, and an empty one `[:]`";
pub const TYPE_FOLLOWS: &str = "a type follows the name: `var x: int = 1`, `function F(x: int) -> int`";
const SLICE: &str = "an index is one `int`; a part of a list is `xs.Slice(from, to)`, and assigning a list copies it";
const NO_PREFIX: &str = "a string has no prefix, and every string can insert values: `'hello {name}'`";
const ONE_AT_A_TIME: &str = "declare or assign one variable in each statement: `var a = 1  var b = 2`";

/// What to write in place of a word.
pub fn habit(word: &str) -> Option<&'static str> {
    Some(match word {
        "then" | "end" | "begin" => "a block stands in braces: `if (ready) { … }`",
        "do" => "a block stands in braces, with no `do`: `while (ready) { … }`",
        "let" | "auto" => "a variable is declared with `var`: `var x = 1`",
        "local" => "a variable is declared with `var`: `var x = 1`; a function is private to its file without it",
        "int" | "float" | "double" | "long" | "bool" | "string" => TYPE_FOLLOWS,
        "nil" | "null" | "undefined" | "None" => "the empty optional is written `none`",
        "True" | "False" => "write `true` and `false` in lower case",
        "not" => "write `!` for \"not\"",
        "is" => "compare with `==` or `!=`, as in `x == none`",
        "elseif" | "elif" => "write `else if`",
        "self" => "the script's owner is `this`, and its variables are declared with `state`",
        "fn" | "func" | "def" | "void" | "IEnumerator" => {
            "a function is declared with `function`: `function Walk(steps: int) { … }`"
        }
        "lambda" | "delegate" => FUNCTION_VALUE,
        "foreach" | "of" | "ipairs" | "pairs" => "a loop over a list is written `for (x in list) { … }`",
        "repeat" | "until" | "loop" => "write `while (condition) { … }`",
        "match" => "write `switch (value) { case 1 { … } default { … } }`",
        "goto" => "`jump Shop()` goes on in another function, and `break @outer` leaves the loop with that label",
        "pass" => "a block may be empty: `{ }`",
        "await" | "async" => "any call may wait, and nothing marks it",
        "new" => "a struct is made by calling its name, as in `Loot('Ore')`, and a list is written `[1, 2]`",
        "class" | "class_name" | "record" | "interface" => "data is declared with `struct`",
        "extends" => "a file names its scope in a header: `in Door`",
        "signal" => "declare `event Opened`, send it with `Emit(Opened())`, and wait with `WaitFor(Opened)`",
        "try" | "catch" | "except" | "finally" => "a fault cannot be caught; `defer { … }` cleans up after one",
        "assert" => "write `Assert(condition)`",
        "throw" | "raise" => "`Assert(false, 'why')` stops the script with a fault",
        "del" | "delete" => "`xs.RemoveAt(i)` removes an element, and `m.Remove(key)` an entry",
        "static" | "nonlocal" => {
            "a variable that outlives a call is declared at the top level, with `state` or `global`"
        }
        "readonly" => "a constant is declared at the top level: `const Lives = 3`",
        "public" | "export" | "pub" => "`shared` puts a declaration in view of other files",
        "private" => "declarations are private unless they are `shared`",
        "namespace" | "package" => "a file joins a module in its header: `module Mines`",
        "import" | "from" | "require" | "using" | "preload" => {
            "`shared` declarations of other files are in view without it"
        }
        _ => return None,
    })
}

/// The help for the first foreign word in a line, passing over those that stand as names.
pub(super) fn word_in(line: &[&Token]) -> Option<&'static str> {
    line.iter().enumerate().find_map(|(at, token)| {
        let word = token.spelling().filter(|word| !["int", "float", "bool", "string"].contains(word))?;
        let (before, after) = (at.checked_sub(1).map(|before| line[before]), line.get(at + 1));
        let is_name = matches!(before, Some(Token::Dot | Token::Var))
            || matches!(after, Some(Token::Colon | Token::Assign | Token::Comma | Token::CloseParen));
        habit(word).filter(|_| !is_name || word == "try")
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

/// Runs of tokens, of which the first that occurs gives the help. `»` marks the token that the parser refused, `¦`
/// parts alternatives, and `…` is any number of tokens.
const PHRASES: &[(&str, &str)] = &[
    ("f¦r¦b¦u »QUOTE", NO_PREFIX),
    ("@ QUOTE", NO_PREFIX),
    ("UNQUOTE »QUOTE", "join two strings with `+`; within a string, write a quote as `\\'`"),
    ("yield return null¦new", YIELD),
    ("yield¦function »*", YIELD),
    ("yield »VALUE¦QUOTE¦[", YIELD),
    ("NAME [ ]", LIST_TYPE),
    ("List¦Array¦list »<¦[", LIST_TYPE),
    ("List < NAME >", LIST_TYPE),
    ("Dictionary <¦[", KEYED),
    ("Map¦dict »<¦[", KEYED),
    (":¦-> Optional¦Nullable »<¦[", "an optional is written `int?`"),
    ("( int¦float¦double¦string ) »VALUE¦(", CONVERSION),
    ("»* *=", POWER),
    ("coroutine . »yield", YIELD),
    ("? »[", "open an optional with `if (var v = x)`, or give a fallback with `??`"),
    ("??¦||¦&& =", "write it out: `x = x ?? 1`"),
    ("< »<", "there are no operators on bits: multiply by a power of two"),
    ("> »>", "there are no operators on bits: divide by a power of two"),
    ("= <", "\"at most\" is written `<=`"),
    (".. .", "a function takes a fixed number of arguments, of which one can be a list; `a + b` joins two lists"),
    ("not in", "write `!xs.Contains(x)`"),
    ("VALUE¦UNQUOTE »in", "write `xs.Contains(x)`"),
    ("VALUE¦UNQUOTE if … else VALUE¦QUOTE", "a choice between values is written `condition ? a : b`"),
    ("=¦(¦,¦return »if", "a choice between values is written `condition ? a : b`"),
    ("=¦(¦,¦return »function", FUNCTION_VALUE),
    ("=¦(¦,¦return func (", FUNCTION_VALUE),
    ("=¦(¦,¦return »yield", "`yield` gives nothing; `WaitFor(Event)` and a function with a result do"),
    ("function NAME ».¦:", "a function belongs to no type; pass the value: `function Heal(hero: Hero)`"),
    ("function NAME ( … NAME »=¦,¦)", "a parameter needs a type: `function Walk(steps: int)`"),
    ("(¦, NAME »=", "an argument is named with a colon: `Walk(steps: 3)`"),
    ("NAME [ INT¦NAME »:", SLICE),
    ("NAME [ »:", SLICE),
    ("NAME [ INT¦NAME »,", "a list of lists takes one index at a time: `grid[y][x]`"),
    ("return VALUE »,", "a function gives one value, which can be a struct or a list"),
    ("NAME », NAME … =", ONE_AT_A_TIME),
    ("var NAME = VALUE »,", ONE_AT_A_TIME),
    ("var »[¦{¦(", ONE_AT_A_TIME),
    ("= NAME »=", ONE_AT_A_TIME),
    ("= ( VALUE »,", "values are grouped in a list, `[1, 2]`, a struct, or a `vec2(1, 2)`"),
    ("NAME »: NAME =", "a variable is declared with `var`: `var x: int = 1`"),
    ("=¦(¦, »+", "a number takes no `+` before it"),
    ("NAME »-> NAME", "a field or method follows a dot: `loot.count`"),
    ("= NAME »{", "a struct is made by calling its name: `Loot(item: 'Ore')`"),
    ("enum »{", "an enum has a name: `enum Mood { Calm, Angry }`"),
    ("print »VALUE¦QUOTE", "arguments stand in brackets: `print('hello')`"),
];

/// The help for a line with a syntax error. `refused` is the position of the token at fault, if it is in the line.
pub(super) fn phrase(line: &[&Token], refused: Option<usize>) -> Option<&'static str> {
    let occurs = |pattern: &str| {
        pattern.split(" … ").try_fold(0, |from, run| {
            let run: Vec<_> = run.split(' ').collect();
            let fits_at = |start: &usize| {
                let mut wanted = run.iter().zip(*start..);
                wanted.all(|(wanted, at)| line.get(at).is_some_and(|token| fits(wanted, token, refused == Some(at))))
            };
            (from..line.len()).find(fits_at).map(|start| start + run.len())
        })
    };
    PHRASES.iter().find(|(pattern, _)| occurs(pattern).is_some()).map(|(_, help)| *help)
}

fn fits(wanted: &str, token: &Token, is_refused: bool) -> bool {
    let Some(wanted) = wanted.strip_prefix('»').map_or(Some(wanted), |wanted| is_refused.then_some(wanted)) else {
        return false;
    };
    wanted.split('¦').any(|alternative| match alternative {
        "NAME" => token.is_name(),
        "INT" => matches!(token, Token::Int(_)),
        "VALUE" => {
            token.is_name()
                || matches!(token, Token::Int(_) | Token::Float(_) | Token::True | Token::False | Token::None)
        }
        "QUOTE" => *token == Token::OpenQuote,
        "UNQUOTE" => *token == Token::CloseQuote,
        spelling => token.spelling() == Some(spelling),
    })
}
