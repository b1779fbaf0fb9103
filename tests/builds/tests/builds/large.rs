//! Scripts far longer or deeper than a person writes, which rustc must still build and a thread's stack still hold.

use crate::consumer::{Consumer, Way};

/// `template` once for each number below `count`, with the number for `#` and the next one for `^`.
pub fn numbered(count: usize, template: &str) -> String {
    (0..count).map(|n| template.replace('#', &n.to_string()).replace('^', &(n + 1).to_string()) + "\n").collect()
}

#[track_caller]
fn check(name: &str, script: &str, printed: &str) {
    let game = Consumer::new(name, Way::BuildScript);
    game.write("scripts/case.wait", script);
    let shareable = "const fn shareable<T: Send + Sync + Clone>() {} const _: () = shareable::<scripts::Runtime>();";
    assert_eq!(game.play(&["scripts"], shareable).trim_end(), printed);
}

#[test]
fn else_ifs() {
    let arms = numbered(5000, "else if (x == #) { print('is #') }");
    check(
        "else-ifs",
        &format!("for (x in [4999, 5000]) {{ if (x < 0) {{ }} {arms} else {{ print('no') }} }}"),
        "is 4999\nno",
    );
}

#[test]
fn a_long_sum() {
    check("sum", &format!("var x = RandomInt(2, 2) print(0 {})", "+ x ".repeat(20_000)), "40000");
}

#[test]
fn many_locals() {
    let locals = numbered(3000, "var v^ = v# + 1");
    check("locals", &format!("var v0 = RandomInt(0, 0) {locals} print(v3000)"), "3000");
}

#[test]
fn many_locals_across_a_wait() {
    let locals = numbered(2000, "var v^ = v#");
    check("kept", &format!("var v0 = 'kept' {locals} yield print(v2000)"), "kept");
}

#[test]
fn long_blocks_with_defers_and_jumps() {
    let long = numbered(450, "if (s != '') { n += (s + '#').Len() > 0 ? 1 : 0 }");
    let script = format!(
        "function Long(s: string, n: int) -> string {{
            defer {{ {long} print('{{s + s}} {{n}} {{Cancelled()}}') }}
            while (true) {{ {long} if (n > 450) {{ break }} }}
            return '{{s}} {{n}}'
        }}
        print(Long('a', 0))"
    );
    check("long", &script, "aa 1350 false\na 900");
}

#[test]
fn wide_values() {
    let (constants, variables, insertions) = (numbered(20_000, "#,"), "x + 1, ".repeat(2000), "{x}".repeat(2000));
    let script =
        format!("const C = [{constants}] var x = C[1] print([C.Len(), [{variables}].Len(), '{insertions}'.Len()])");
    check("wide", &script, "[20000, 2000, 2000]");
}

#[test]
fn many_waits() {
    check("waits", &format!("var n = 0 {} print(n)", numbered(1000, "yield n += 1")), "1000");
}

#[test]
fn deep_nesting() {
    let nested =
        |depth: usize, open: &str, middle: &str, close: &str| numbered(depth, open) + middle + &close.repeat(depth);
    let script = [
        "var n = 0 var c = true function Next(n: int) -> int { return n + 1 }".into(),
        nested(128, "if (c) {", "n += 1", "}"),
        nested(128, "if (c) { yield", "n += 1", "}"),
        nested(128, "for (i# in 0..1) {", "n += 1", "}"),
        nested(128, "for (i# in 0..1) {", "yield n += 1", "}"),
        nested(
            128,
            "if (!c) { } else if (!c) { } else if (!c) { } else if (!c) { } else if (!c) { } else if (c) {",
            "n += 1",
            "}",
        ),
        nested(16, "race { WaitForever() } or {", "yield n += 1", "}"),
        format!("n = {}", nested(128, "(1 +", "n", ")")),
        format!("n = {}", nested(128, "Next(", "n", ")")),
        format!("n = {}", nested(128, "c ?", "n", " : 0")),
        nested(127, "defer {", "print(n)", "}"),
    ];
    check("deep", &script.join("\n"), "262");
}
