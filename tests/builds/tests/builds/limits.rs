//! Each documented compile-time limit, at the limit. What the compiler accepts, rustc must build and the game must save.

use crate::{
    consumer::{Consumer, Way},
    large::numbered,
};

/// Goes on from a snapshot and a clone in every step.
const PLAY_SAVING: &str = "
struct Game;
impl waitscript::Host for Game {
    fn on_fault(&mut self, fault: &waitscript::Fault) { panic!(\"{fault}\") }
}
fn main() {
    let mut rt = waitscript::Runtime::new();
    rt.start(scripts::case::main());
    while !rt.is_idle() {
        rt.step(&mut Game, std::time::Duration::from_millis(10));
        assert!(rt.scripts().count() <= 1);
        let snapshot = rt.clone().snapshot();
        assert!(rt.restore(&snapshot).unwrap().is_clean());
    }
}";

/// `script` is given the limit, and then one more, which must be refused.
#[track_caller]
fn check(name: &str, limit: usize, script: impl Fn(usize) -> String, printed: &str) {
    let game = Consumer::new(&format!("limit-{name}"), Way::BuildScript);
    game.configure("2024", &["std", "save"]);
    game.write("src/main.rs", &(game.modules(&["scripts"]) + PLAY_SAVING));
    game.write("scripts/case.wait", &script(limit));
    assert_eq!(game.succeed("run").stdout.trim_end(), printed);
    game.write("scripts/case.wait", &script(limit + 1));
    crate::consumer::assert_mentions(&game.fail("check"), &["error: ", "could not compile `scripts`"]);
}

fn listed(count: usize, template: &str) -> String {
    numbered(count, &format!("{template},"))
}

#[test]
fn size_of_a_file() {
    check("file", 16 << 20, |bytes| format!("print(1) //{}", "x".repeat(bytes - 11)), "1");
}

#[test]
fn nesting_of_blocks() {
    let script =
        |depth| format!("var n = 0 {} yield n += 1 {} print(n)", "if (n == 0) {".repeat(depth), "}".repeat(depth));
    check("blocks", 128, script, "1");
}

#[test]
fn nesting_of_types() {
    let script = |depth| format!("var deep = {}1{} yield print(deep == deep)", "[".repeat(depth), "]".repeat(depth));
    check("lists", 16, script, "true");
    let script = |depth: usize| {
        let structs = numbered(depth - 1, "struct S^ { inner: S# = S#() }");
        format!("struct S0 {{ text: string = 'a' }} {structs} var deep = S{}() yield print(deep == deep)", depth - 1)
    };
    check("structs", 16, script, "true");
}

#[test]
fn nesting_of_branches() {
    check(
        "forks",
        16,
        |depth| format!("{} yield print(1) {}", "sync { yield } and {".repeat(depth), "}".repeat(depth)),
        "1",
    );
}

/// No limit is stated, but a list of more than ten takes several lines of Rust.
#[test]
fn number_of_branches() {
    let game = Consumer::new("limit-branches", Way::BuildScript);
    game.configure("2024", &["std", "save"]);
    game.write("src/main.rs", &(game.modules(&["scripts"]) + PLAY_SAVING));
    let (sync, race) = ("and { yield n += 1 }".repeat(10), numbered(300, "or { WaitFrames(302 - #) n += # }"));
    game.write(
        "scripts/case.wait",
        &format!("var n = 0 sync {{ yield }} {sync} race {{ WaitForever() }} {race} print(n)"),
    );
    assert_eq!(game.succeed("run").stdout, "309\n");
}

#[test]
fn chain_of_calls() {
    // The first is small enough to be held inline, and the second is boxed at every level.
    for (name, locals) in [("chain", ""), ("boxes", "var _a = [vec3(0, 0, 0)] var _w = Wide()")] {
        let script = |length: usize| {
            let chain = numbered(length - 2, &format!("function F^() -> int {{ {locals} var n = F#() return n + 1 }}"));
            let wide = listed(16, "f#: int = 0");
            format!(
                "struct Wide {{ {wide} }} function F0() -> int {{ yield return 1 }} {chain} print(F{}())",
                length - 2
            )
        };
        check(name, 512, script, "511");
    }
}

#[test]
fn nesting_of_constants() {
    let script = |depth: usize| format!("{} const C{} = 7 print(C0)", numbered(depth - 1, "const C# = C^"), depth - 1);
    check("constants", 2048, script, "7");
}

#[test]
fn values_in_a_struct() {
    let script =
        |count| format!("struct S {{ {} }} var s = S() yield print(s == s)", listed(count, "f#: string = '#'"));
    check("fields", 1024, script, "true");
}

#[test]
fn values_in_a_constant() {
    check("constant", 1 << 20, |count| format!("const C = [{}] print(C.Len())", listed(count - 1, "7")), "1048575");
}

#[test]
fn values_in_all_constants() {
    let script = |count: usize| {
        let half = format!("const Half = '{}'", "x".repeat(1 << 15));
        let last = "x".repeat(count - 63 * (1 << 16) - (1 << 15));
        let wholes = numbered(63, "global g# = Half + Half");
        format!("{half} {wholes} global last = Half + '{last}' yield print(g62.Len() + last.Len())")
    };
    check("all-constants", 1 << 22, script, "131072");
}

#[test]
fn fields_of_an_event() {
    let script = |count| {
        let (fields, filter) = (listed(count, "f#: int = #"), listed(count, "f#: #"));
        format!("event E({fields}) Emit(E()) print(WaitFor(E, {filter}).f63)")
    };
    check("event", 64, script, "63");
}

#[test]
fn parameters_of_a_function() {
    let script = |count| {
        let (parameters, arguments) = (listed(count, "p#: int"), listed(count, "#"));
        format!(
            "function Plain({parameters}) -> int {{ return p254 }}
             function Waits({parameters}) -> int {{ yield return p254 }}
             print(Plain({arguments}) + Waits({arguments}))"
        )
    };
    check("parameters", 255, script, "508");
}

#[test]
fn scopes() {
    check(
        "scopes",
        255,
        |count| format!("in S254 scope S0 {{ }} {} yield print(1)", numbered(count - 1, "scope S^ : S# { }")),
        "1",
    );
}

#[test]
fn handle_types() {
    check(
        "handles",
        255,
        |count| format!("{} var h: H254? = none yield print(h)", numbered(count, "handle H#")),
        "none",
    );
}

#[test]
fn decimals() {
    check("decimals", 100, |count| format!("var x = RandomFloat(1, 1) print('{{x:.{count}}}'.Len())"), "102");
}
