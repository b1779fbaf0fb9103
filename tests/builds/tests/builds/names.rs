//! Rust's keywords, its prelude and the generated code's own names, as every kind of name that a script has.

use crate::consumer::{Consumer, Way};

const KEYWORDS: &str = "abstract async await become box do dyn extern final fn gen impl let loop macro match mod move mut \
    override priv pub ref static trait try type typeof unsafe unsized use virtual where";
const UNESCAPABLE: &str = "self super crate waitscript";
const LOWER: &str = "union i64 f64 f32 u8 u32 u64 usize str core std alloc serde rt api types code program \
    prelude exports cx host vars at timer wait callee branches branch_1 exit ticket cancelled outcome call start reached \
    arguments body run_defers defer_0 resume resume_0_0 unwind new clone into drop eq fmt hash find show blank inspect \
    to_value serialize deserialize state set_state read_state on_print on_fault owner_exists value result fields frame \
    node door matches id machine";
const UPPER: &str = "Self Option Some None Result Ok Err Box Clone Copy Sized Send Default Debug PartialEq From Vec \
    String Text List Vec2 Vec3 TaskId Ticket Step Stop Exit At Vars Context Scope Scopes Program Machine Resume Branch \
    Branch1 Globals Constants Host H R ID Runtime Start Call State Done Vacant Live Kind Field Literal Error Output \
    CATALOG Serialize __Mirror __generated This";

/// Each has a name, what the file starts with, and a part for each name, which `#` stands for. `%` is its number.
const KINDS: [(&str, &str, &str); 13] = [
    ("locals", "", "var # = % defer { Assert(# == %) } race { yield Assert(# == %) } or { WaitForever() }"),
    (
        "parameters",
        "",
        "function P%(#: int) -> int { # += 1 return # } function W%(#: int) -> int { yield return P%(#) } Assert(W%(1) == 2)",
    ),
    ("functions", "state n = 1", "function #() -> int { yield return % * n } Assert(#() == %)"),
    ("plain", "", "function #() -> int { defer { } return % } Assert(#() == %)"),
    ("structs", "", "shared struct # { #: int } Assert('{#(%)}' == '#(#: %)')"),
    ("enums", "state n = 1", "enum # { #, Other } Assert('{#.#}' == '#')"),
    ("handles", "", "handle # function F%(#: #?) -> bool { yield return # == none } Assert(F%(none))"),
    ("events", "", "event #(#: int) Emit(#(%)) Assert(WaitFor(#, #: %).# == %)"),
    ("globals", "", "global # = % # += 1 Assert(global.# == % + 1)"),
    ("state", "", "state # = % # += 1 Assert(# == % + 1)"),
    ("constants", "", "const # = [%] Assert(#[0] == %)"),
    ("labels", "", "@# yield"),
    ("blocks", "", "script # { state n = % shared function F%() -> int { yield return n } } Assert(F%() == %)"),
];

fn for_each(names: &str, template: &str) -> String {
    let part = |(index, name)| template.replace('#', name).replace('%', &format!("{index}")) + "\n";
    names.split(' ').enumerate().map(part).collect()
}

fn check(crate_name: &str, names: &str, features: &[&str]) {
    let game = Consumer::new(crate_name, Way::BuildScript);
    game.configure("2024", features);
    for (kind, start, template) in KINDS {
        game.write(&format!("{kind}/case.wait"), &format!("{start}\n{}print('{kind}')", for_each(names, template)));
    }
    for (index, name) in names.split(' ').enumerate() {
        let script = format!("state n = {index} shared function F{index}() -> int {{ yield return n }}");
        game.write(&format!("files/{name}.wait"), &script);
        game.write(&format!("folders/{name}/{name}.wait"), &script);
    }
    for kind in ["files", "folders"] {
        game.write(&format!("{kind}/case.wait"), &format!("{}print('{kind}')", for_each(names, "Assert(F%() == %)")));
    }
    let scopes = for_each(&names.replace(" None", ""), "scope # { handler On() } script s% in # { function On() { } }");
    game.write("scopes/case.wait", &format!("{scopes}print('scopes')"));
    let kinds: Vec<_> = KINDS.iter().map(|kind| kind.0).chain(["files", "folders", "scopes"]).collect();
    assert_eq!(game.play(&kinds, "").lines().collect::<Vec<_>>(), kinds);
}

#[test]
fn lower_case_names() {
    check("lower", &format!("{KEYWORDS} {UNESCAPABLE} {LOWER}"), &["std", "save"]);
}

#[test]
fn upper_case_names() {
    check("upper", UPPER, &["std", "save"]);
}

#[test]
fn host_functions_and_handlers() {
    let (game, names) = (Consumer::new("hosts", Way::BuildScript), format!("{KEYWORDS} {UNESCAPABLE} {LOWER}"));
    let (functions, handlers) = (for_each(&names, "function #(#: int) -> int"), for_each(&names, "handler #(#: int)"));
    game.write(
        "scripts/api.wait",
        &format!("handle gate scope A {{ this: gate {functions} }} scope B {{ this: gate handler Open(gate: gate) {handlers} }}"),
    );
    game.write("scripts/b/handlers.wait", &for_each(&names, "function #(#: int) { print(#) }"));
    game.write("scripts/a/calls.wait", &format!("{}print('done')", for_each(&names, "Assert(#(#: 1) == % + 1)")));
    let raw = for_each(KEYWORDS, "r&#").replace('&', "#");
    let spelled = [raw, for_each(UNESCAPABLE, "#_"), for_each(LOWER, "#")];
    let spelled = spelled.concat().trim().replace('\n', " ");
    let method =
        "fn #(&mut self, _: &mut scripts::Context, _: scripts::gate, n: i64) -> waitscript::Result<i64> { Ok(n + %) }";
    let main = format!(
        "#![deny(warnings)]\n{}{}impl scripts::AScope for Game {{ {} }}
        fn main() {{
            play!(scripts::a::calls::main(scripts::gate(1)));
            let rt = scripts::Runtime::new();
            let handlers = scripts::BScript::find(&rt, \"b/handlers\").unwrap();
            play!(handlers.r#match(&rt, scripts::gate(1), 7).unwrap());
        }}",
        game.modules(&["scripts"]),
        crate::consumer::PLAY,
        for_each(&spelled, method),
    );
    game.write("src/main.rs", &main);
    assert_eq!(game.succeed("run").stdout, "done\n7\n");
}
