use std::sync::Arc;

/// A name, in Unicode's composed form.
pub type Word = Arc<str>;

/// How an insertion asks for a number to be shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digits {
    /// It is padded with zeros to this many characters.
    pub width: u8,
    pub grouped: bool,
    pub decimals: Option<u8>,
}

/// A token with the offsets of its start and end.
pub type Spanned = (u32, Token, u32);

macro_rules! tokens {
    (reserved { $($reserved:ident $r:literal)+ } special { $($special:ident $s:literal)+ } marks { $($mark:ident $m:literal)+ }) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Token {
            Name(Word),
            /// Without its sign, so that the lowest int can be written.
            Int(u64),
            Float(f64),
            /// A string is its pieces of text and its insertions between two quotes.
            OpenQuote,
            Text(Word),
            OpenInsertion,
            CloseInsertion(Digits),
            CloseQuote,
            /// The `=>` of a method's argument, the `?` of `?.`, and the `@` of `break @outer`.
            Gives,
            IfPresent,
            AtLoop,
            /// The `$` before a line's quote, with the name that follows it.
            Line(Word),
            /// The `:plural` in an insertion.
            Plural,
            /// The name `skippable`, where its brackets and a block follow.
            Skippable,
            /// Something that the lexer has reported.
            Unknown,
            /// What stands in for tokens with a syntax error among them.
            BrokenExpression,
            BrokenStatement,
            $($reserved,)+
            $($special,)+
            $($mark,)+
        }

        /// Longer ones come before their prefixes.
        pub const MARKS: &[(&str, Token)] = &[$(($m, Token::$mark)),+];

        impl Token {
            pub fn keyword(word: &str) -> Option<Self> {
                match word {
                    $($r => Some(Self::$reserved),)+
                    $($s => Some(Self::$special),)+
                    _ => None,
                }
            }

            pub fn is_reserved(&self) -> bool {
                matches!(self, $(Self::$reserved)|+)
            }

            /// Whether it is a name, or a special word, which may stand as one.
            pub fn is_name(&self) -> bool {
                matches!(self, Self::Name(_) $(| Self::$special)+)
            }

            /// How a name, keyword or mark is written.
            pub fn spelling(&self) -> Option<&str> {
                match self {
                    Self::Name(word) | Self::Line(word) => Some(word),
                    Self::Plural => Some(":plural"),
                    Self::Skippable => Some("skippable"),
                    $(Self::$reserved => Some($r),)+
                    $(Self::$special => Some($s),)+
                    $(Self::$mark => Some($m),)+
                    Self::Gives => Some("=>"),
                    Self::IfPresent => Some("?"),
                    Self::AtLoop => Some("@"),
                    _ => None,
                }
            }
        }
    };
}

tokens! {
    reserved {
        Function "function" Var "var" Const "const" Global "global" If "if" Else "else" While "while" For "for" In "in"
        Switch "switch" Case "case" Default "default" Break "break" Continue "continue" Return "return" Yield "yield"
        Defer "defer" Spawn "spawn" As "as" Struct "struct" Enum "enum" This "this" True "true" False "false"
        None "none" And "and" Or "or"
    }
    special {
        Scope "scope" Handle "handle" Handler "handler" Event "event" State "state" Shared "shared" Script "script"
        Wait "wait" Race "race" Sync "sync" Persistent "persistent" Once "once" Restart "restart" Push "push"
        Interrupt "interrupt" By "by" Module "module" Child "child" Choose "choose" Choice "option" Jump "jump"
        Test "test" Mock "mock" Param "param"
    }
    marks {
        OpenParen "(" CloseParen ")" OpenBrace "{" CloseBrace "}" Comma "," OpenBracket "[" CloseBracket "]"
        Through "..=" UpTo ".." Arrow "->" Equal "==" NotEqual "!=" AtMost "<=" AtLeast ">=" AndAnd "&&" OrOr "||"
        Otherwise "??" PlusAssign "+=" MinusAssign "-=" StarAssign "*=" SlashAssign "/=" PercentAssign "%="
        Assign "=" Less "<" Greater ">" Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Not "!" Question "?"
        Colon ":" Semicolon ";" Dot "." At "@"
    }
}
