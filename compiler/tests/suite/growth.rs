//! Long and repetitive scripts, on which a careless stage would take quadratic or exponential time or space.

use crate::support::{accepted, capped, numbered, one_file, rejected};
use waitscript_compiler::__private::Sources;

/// The Rust for a script twice as long is about twice as long.
fn grows_in_proportion(size: usize, script: impl Fn(usize) -> String) {
    capped(|| {
        let [small, large] = [size / 8, size].map(|size| accepted(&one_file(&script(size))).len());
        assert!(large < small * 12, "8 times the script took the Rust from {small} to {large} bytes");
    });
}

fn is_rejected_briefly(script: String) {
    capped(|| {
        let errors = rejected(&one_file(&script));
        assert!(errors.len() <= 501 && errors.iter().all(|error| error.len() < 2000), "{}", errors[0]);
    });
}

macro_rules! accepts {
    ($($name:ident: $size:literal, $before:literal, $repeated:literal, $after:literal;)*) => {$(
        #[test]
        fn $name() {
            grows_in_proportion($size, |size| [$before, &numbered(size, $repeated), $after].concat());
        }
    )*};
}

macro_rules! rejects {
    ($($name:ident: $size:literal, $before:literal, $repeated:literal, $after:literal;)*) => {$(
        #[test]
        fn $name() {
            is_rejected_briefly([$before, &numbered($size, $repeated), $after].concat());
        }
    )*};
}

accepts! {
    locals_across_waits: 1000, "var v0 = 0\n", "var v^ = v# + 1 yield\n", "print(v0)";
    unread_locals: 4000, "", "var _unread# = 1\n", "";
    defers_between_waits_and_returns: 500, "var x = 1\n", "defer { print(x) } yield if (x == #) { return }\n", "";
    waits_in_else_ifs: 1000, "var x = 1 if (x < 0) { }", " else if (x == #) { yield }", "";
    cases: 1000, "switch (RandomInt(0, 9)) {", " case # { yield }", " default { } }";
    race_branches: 500, "race { yield }", " or { yield return }", "";
    breaks: 1000, "var x = 1 while (true) { yield", " if (x == #) { break }", " }";
    waiting_terms: 1000, "function F() -> int { yield return 1 } print(0", " + F()", ")";
    waiting_elements: 1000, "function F() -> int { yield return 1 } print([", "F(), ", "])";
    conjunctions: 2000, "var x = 1 print(true", " && x != #", ")";
    fallbacks: 1000, "var x: int? = none print(", "x ?? ", "1)";
    conditionals: 1000, "var x = 1 print(", "x == # ? # : ", "1)";
    negations: 4000, "var x = 1 print(", "- ", "x)";
    methods: 2000, "var v = vec2(Random(), 1) print(v", ".Normalized()", ")";
    insertions: 2000, "var x = 1 print('", "{x}", "')";
    variants: 4000, "enum E { ", "V#, ", "} print(E.V0)";
    globals: 2000, "", "global g# = #\n", "";
    constants: 4000, "const C0 = 0\n", "const C^ = C# + 1\n", "";
    one_large_recursion: 400, "function Hub() { yield F0() }\n", "function F#() { Hub() }\n", "";
    blanks: 2000, "", "var _ = # _ = '#'\n", "yield";
    assignments_beside_a_long_main: 2000, "", "var _v# = 1 function F#() { _w = 1 }\n", "";
    changed_copies: 2000, "global g = [1]\n", "var c# = g c#.Push(1) print(c#[0]) // 2\n", "";
    script_blocks: 400, "const C = 1\n", "script s# { state x = C }\n", "";
}

rejects! {
    stray_characters: 1_000_000, "", "$", "";
    closing_braces: 200_000, "", "}", "";
    unclosed_strings: 100_000, "", "'{\n", "";
    unclosed_comments: 200_000, "", "/* ", "";
    double_minuses: 200_000, "", "a--", "";
    long_lua_comments: 200_000, "", "--[[", "";
    apostrophes: 200_000, "print('", "a'", "";
    opening_tags: 200_000, "print('", "{{/", "{/i}')";
    reads_after_blocks: 5000, "", "if (true) { v = # } print(v)\n", "";
    bare_names: 50_000, "", "name ", "";
    half_statements: 20_000, "", "if (x {\n}\n", "";
    one_name_declared_often: 20_000, "", "function F() { }\n", "";
    typos_among_many_names: 600, "", "global name# = 1 print(nmae#)\n", "";
    colliding_names: 2000, "", "function a_b#() { } function AB#() { } function aB#() { }\n", "";
    doubling_strings: 60, "const C0 = 'ab'\n", "const C^ = C# + C#\n", "";
    doubling_lists: 15, "const C0 = 1\n", "const C^ = [C#, C#, C#, C#, C#, C#, C#, C#]\n", "";
    doubling_structs: 60, "struct S0 { x: int }\n", "struct S^ { a: S#, b: S# }\n", "";
    a_very_long_name: 500_000, "print(", "ab", ")";
    a_very_long_number: 500_000, "print(", "99", ")";
}

#[test]
fn a_large_constant_is_written_once() {
    grows_in_proportion(8000, |n| format!("const C = '{}'\n{}", "text ".repeat(n), "print(C)\n".repeat(n)));
}

#[test]
fn a_large_default_is_written_once() {
    grows_in_proportion(800, |n| format!("function F(x: [int] = [{}]) {{ }}\n{}", "1, ".repeat(n), "F()\n".repeat(n)));
}

#[test]
fn many_files() {
    capped(|| {
        let file = |n: usize| (format!("folder{}/file{n}.wait", n % 50), format!("shared function F{n}() {{ F0() }}"));
        assert!(accepted(&Sources::from_texts((0..1000).map(file))).contains("pub mod file999"));
    });
}
