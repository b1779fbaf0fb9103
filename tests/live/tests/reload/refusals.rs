//! Edits that are refused, and what a game without the feature links.

use crate::{
    rig::{API, GUARD, Rig, SHOP},
    scripts::{Entity, Mood, entity::guard, shop},
};
use std::process::Command;

#[track_caller]
fn check_refused(file: &str, old: &str, new: &str, expected: &[&str]) {
    let mut rig = Rig::new();
    rig.rt.start(guard::on_talk(Entity(1), Mood::Calm));
    assert_eq!(rig.rt.call(&mut rig.game, shop::price(1)), Ok(2));
    rig.steps(1);
    let before = rig.rt.checksum();
    rig.edit(GUARD, "{greeting}", "edited");
    rig.edit(file, old, new);
    let error = rig.rt.reload(&rig.folder).unwrap_err().to_string();
    assert!(expected.iter().all(|words| error.contains(words)), "{error}");
    assert_eq!(rig.rt.checksum(), before);
    assert_eq!(rig.steps(2), ["Halt Calm 3", "left"]);
}

#[test]
fn an_edit_with_errors() {
    check_refused(GUARD, "WaitFrames(2)", "WaitFrames(2", &["scripts/entity/guard.wait:"]);
    check_refused(SHOP, "return 2", "return Makrup()", &["shop.wait:5", "did you mean `Markup`"]);
    let twice = "script till { state n = 1 }  script till { state n = 2 }  function Price";
    check_refused(SHOP, "function Price", twice, &["two scripts have the name `shop/till`", "shop.wait:"]);
}

#[test]
fn an_edit_to_what_the_host_implements() {
    check_refused(
        API,
        "function Audit",
        "function Jump() function Audit",
        &["adds the host function `Jump`", "api.wait:11"],
    );
    check_refused(API, "Audit() -> int", "Audit() -> float", &["changes the host function `Audit` of scope `Game`"]);
    check_refused(API, "function Audit", "wait function Audit", &["changes the host function `Audit`"]);
    check_refused(API, "function Audit() -> int", "", &["removes the host function `Audit`", "build the game again"]);
    check_refused(API, "handler OnTalk", "handler OnHit() handler OnTalk", &["adds the handler `OnHit`"]);
    check_refused(API, "scope Entity", "scope Menu { } scope Entity", &["adds the scope `Menu`"]);
    check_refused(API, "handle Entity", "handle Entity handle Zone", &["adds the handle `Zone`"]);
}

#[test]
fn an_edit_to_the_types_that_the_host_has() {
    check_refused(API, "Calm, Angry", "Angry, Calm", &["changes the type `Mood`", "changes the handler `OnTalk`"]);
    check_refused(API, "times: int", "times: int, loud: bool", &["changes the type `Bell`"]);
    check_refused(API, "gold = 10", "gold = 1.5", &["changes the global `gold`"]);
    check_refused(API, "global gold = 10", "", &["removes the global `gold`"]);
    check_refused(GUARD, "talks = 0", "talks = 0.5", &["changes the state `talks` of `entity/guard`"]);
}

#[test]
fn an_edit_to_a_function_that_the_host_has_used() {
    check_refused(SHOP, "count: int", "count: int, tax: int", &["the game runs `Price`", "changes its parameters"]);
    check_refused(SHOP, "return 2", "yield  return 2", &["the game runs `Price`", "makes it wait"]);
}

#[test]
fn without_the_feature_a_game_links_no_parser_interpreter_or_debugger() {
    let tree = |features: &str| {
        let arguments =
            ["tree", "--offline", "--package=waitscript", "--edges=normal,no-proc-macro", "--features", features];
        let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let (shipped, development) = (tree("save"), tree("hot-reload"));
    for package in ["waitscript-compiler", "lalrpop-util", "notify", "serde_json", "stacker"] {
        assert!(development.contains(package) && !shipped.contains(package), "{package} in\n{shipped}");
    }
}
