//! Each compile-time limit just inside, just past and far past.

use crate::support::{accepted, assert_one_error, capped, numbered, one_file, rejected};

fn check(limit: usize, far_past: usize, script: impl Fn(usize) -> String) {
    capped(|| {
        accepted(&one_file(&script(limit)));
        assert_one_error(&one_file(&script(limit + 1)), &format!("limit of {limit}"));
        let errors = rejected(&one_file(&script(far_past)));
        assert!(errors.iter().any(|error| error.contains("limit of")), "{}", errors[0]);
        assert!(errors.iter().all(|error| error.len() < 2000), "an error is too long to read");
    });
}

fn nested(depth: usize, open: &str, middle: &str, close: &str) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

#[test]
fn file_size() {
    capped(|| {
        let file = |bytes: usize| one_file(&format!("print(1) //{}", "x".repeat(bytes - 11)));
        accepted(&file(16 << 20));
        assert_one_error(&file((16 << 20) + 1), "`case.wait` is larger than the limit of 16 MiB");
    });
}

#[test]
fn a_huge_file_is_not_read_whole() {
    capped(|| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::File::create(folder.path().join("huge.wait")).unwrap().set_len(3 << 30).unwrap();
        assert_one_error(&waitscript_compiler::__private::Sources::load(folder.path()), "huge.wait` is larger");
    });
}

#[test]
fn nested_blocks() {
    check(128, 100_000, |n| format!("var c = true {}", nested(n, "if (c) {\n", "yield", "}")));
}

#[test]
fn nested_parentheses() {
    check(128, 100_000, |n| format!("var x = 1 x = {} print(x)", nested(n, "(x + ", "1", ")")));
}

#[test]
fn nested_calls() {
    check(128, 100_000, |n| format!("function F(x: int) -> int {{ yield return x }} {}", nested(n, "F(", "1", ")")));
}

#[test]
fn nested_conditionals() {
    check(128, 100_000, |n| format!("var c = true var x = {} print(x)", nested(n, "c ? ", "1", " : 2")));
}

#[test]
fn nested_list_types() {
    check(16, 100, |n| format!("global x: {} = []", nested(n, "[", "int", "]")));
}

#[test]
fn nested_inferred_types() {
    check(16, 10_000, |n| format!("var x0 = 1\n{}", numbered(n, "var x^ = [x#]\n")));
}

#[test]
fn nested_structs() {
    check(16, 10_000, |n| format!("struct S0 {{ x: int }}\n{}", numbered(n - 1, "struct S^ { x: S# }\n")));
}

#[test]
fn nested_structs_declared_outermost_first() {
    check(16, 10_000, |n| format!("{}struct S{} {{ x: int }}", numbered(n - 1, "struct S# { x: S^ }\n"), n - 1));
}

#[test]
fn nested_races() {
    check(16, 120, |n| nested(n, "race { yield } or {\n", "yield", "}"));
}

#[test]
fn chain_of_calls() {
    check(512, 20_000, |n| format!("function F0() {{ yield }}\n{}", numbered(n - 1, "function F^() { F#() }\n")));
}

#[test]
fn chain_of_constants_used_before_they_are_declared() {
    check(2048, 20_000, |n| format!("{}const C{} = 1", numbered(n - 1, "const C# = C^\n"), n - 1));
}

#[test]
fn fields_of_a_struct() {
    check(1024, 50_000, |n| format!("struct S {{ {} }}", numbered(n, "f#: int,\n")));
}

#[test]
fn values_of_structs_within_a_struct() {
    let half = numbered(512, "f#: int,\n");
    check(1024, 1500, |n| format!("struct A {{ {half} }} struct B {{ a: A, {} }}", numbered(n - 512, "f#: int,\n")));
}

#[test]
fn values_of_a_constant() {
    // The list is a value too.
    let row = "1,".repeat(1023);
    let rows = |n: usize| "Row,".repeat((n - 1) / 1024) + &"[],".repeat((n - 1) % 1024);
    check(1 << 20, 1 << 26, |n| format!("const Row = [{row}]\nconst C = [{}]", rows(n)));
}

#[test]
fn work_of_all_constants() {
    capped(|| {
        let doubled = format!("const L0 = [1]\n{}", numbered(19, "const L^ = L# + L#\n"));
        let errors = rejected(&one_file(&(doubled + &numbered(100_000, "const N# = (L19 + L19).Len()\n"))));
        assert!(errors[0].contains("more work than the limit"), "{}", errors[0]);
    });
}

#[test]
fn values_of_all_constants() {
    // A copy of a text costs only its characters to compile, and 65,536 towards the limit.
    let text = "x".repeat(65_536);
    let copies = |n: usize| numbered(n.div_ceil(65_536), "const C# = Text\n");
    check(1 << 22, 1 << 29, |n| format!("const Text = '{text}'\n{}", copies(n)));
}

#[test]
fn fields_of_an_event() {
    check(64, 50_000, |n| format!("event E({})\nWaitFor(E, f{}: 1)", numbered(n, "f#: int,\n"), n.min(64) - 1));
}

#[test]
fn parameters() {
    check(255, 50_000, |n| format!("function F({}) {{ yield }}", numbered(n, "p#: int,\n")));
}

#[test]
fn scopes() {
    // `None` is one of them.
    check(255, 20_000, |n| format!("scope S0 {{ }}\n{}", numbered(n - 1, "scope S^ : S# { }\n")));
}

#[test]
fn handle_types() {
    check(255, 20_000, |n| numbered(n, "handle H#\n"));
}

#[test]
fn decimals() {
    capped(|| {
        let script = |decimals: &str| one_file(&format!("print('{{Random():.{decimals}}}')"));
        accepted(&script("100"));
        assert_one_error(&script("101"), "from 0 to 100");
        assert_one_error(&script("99999999999999999999999"), "from 0 to 100");
    });
}

#[test]
fn errors_in_one_run() {
    capped(|| {
        let errors = |count: usize| rejected(&one_file(&numbered(count, "print(missing#)\n")));
        assert_eq!(errors(500).len(), 500);
        for past in [errors(501), errors(20_000)] {
            assert_eq!(past[500..], ["error: only 500 of the errors are shown"]);
        }
    });
}
