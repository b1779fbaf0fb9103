//! `build.rs` and `script!`, as a game's author meets them.

use crate::consumer::{Consumer, PLAY, Way, assert_mentions, copy_folder, fixture};

const WAYS: [Way; 2] = [Way::BuildScript, Way::Macro];

#[test]
fn a_trigger_that_calls_an_entity_function_fails_the_build() {
    for way in WAYS {
        let game = Consumer::new("trap", way);
        copy_folder(&fixture("rejected/scripts"), &game.path("scripts"));
        game.write("src/lib.rs", &game.modules(&["scripts"]));
        let said = game.fail("build");
        assert_mentions(&said, &["scripts/trigger/trap.wait:3:5", "3 |     DropItem('Ore')", "`Entity`", "`Trigger`"]);
        assert!(!said.contains("panicked"), "{said}");
    }
}

#[test]
fn warnings_reach_cargos_output_and_do_not_fail_the_build() {
    for way in WAYS {
        let game = Consumer::new("warned", way);
        game.write("scripts/half.wait", "yield\nWaitSeconds(1 / 2)");
        game.write("src/lib.rs", &format!("#![deny(warnings)]\n{}", game.modules(&["scripts"])));
        // The second build has nothing to do, and still shows them.
        for _ in 0..2 {
            let said = game.succeed("build").stderr;
            assert_mentions(&said, &["warning", "scripts/half.wait:2:", "WaitSeconds(1 / 2)"]);
        }
    }
}

#[test]
fn a_missing_or_empty_folder_is_explained_and_can_be_mended() {
    for way in WAYS {
        let game = Consumer::new("missing", way);
        game.write("src/lib.rs", &game.modules(&["scripts"]));
        assert_mentions(&game.fail("build"), &["the scripts folder `scripts` does not exist"]);
        game.write("scripts/notes.txt", "");
        assert_mentions(&game.fail("build"), &["there are no scripts in `scripts`"]);
        game.write("scripts/first.wait", "yield");
        game.succeed("build");
    }
}

#[test]
fn two_folders_keep_their_own_code() {
    for way in WAYS {
        let game = Consumer::new("two", way);
        game.write("inside/case.wait", "print('inside')");
        game.write("../outside/case.wait", "yield print('outside')");
        assert_eq!(game.play(&["inside", "../outside"], ""), "inside\noutside\n");
    }
}

#[test]
fn including_a_folder_that_was_not_built_is_explained() {
    let game = Consumer::new("unbuilt", Way::BuildScript);
    game.write("scripts/case.wait", "yield");
    game.write("src/lib.rs", "waitscript::include_scripts!(\"other\");");
    assert_mentions(&game.fail("build"), &["needs a build.rs"]);
    game.modules(&["scripts"]);
    assert_mentions(&game.fail("build"), &["does not call `waitscript_compiler::build` with exactly this path: other"]);
}

#[test]
fn an_inline_script_needs_no_build_script() {
    let game = Consumer::new("inline", Way::Macro);
    let script = r#"
        mod tiny {
            waitscript::script! {
                /// Doubles, in its own time.
                function Twice(fn: int) -> int { yield  return fn * 2 }
                for (i in 1..=2) { print("{i} {Twice(i)} {1.0 / 3.0:.2} {{\"}}") }
                var x: int? = none
                print(x ?? -1_000 + 0xFF)
                print(true ? vec2(1e1, 0.5).x : 1)
            }
        }"#;
    game.write("src/main.rs", &format!("#![deny(warnings)]{script}{PLAY} fn main() {{ play!(tiny::main()) }}"));
    assert_eq!(game.succeed("run").stdout, "1 2 0.33 {\"}\n2 4 0.33 {\"}\n-745\n10\n");
}

#[test]
fn a_fault_in_an_inline_script_names_its_line_in_the_rust_file() {
    let game = Consumer::new("faulting", Way::Macro);
    let script = "mod tiny { waitscript::script! {\n    var zero = 0\n    print(1 / zero)\n} }";
    game.write("src/main.rs", &format!("{script}{PLAY} fn main() {{ play!(tiny::main()) }}"));
    assert_mentions(&game.fail("run"), &["division by zero", "src/main.rs:3:13"]);
}

#[test]
fn a_game_ships_no_parser() {
    for way in WAYS {
        let game = Consumer::new("shipped", way);
        game.write("src/lib.rs", "");
        let tree = game.succeed("tree --edges normal,no-proc-macro --prefix none").stdout;
        let mut shipped: Vec<_> = tree.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
        shipped.sort_unstable();
        shipped.dedup();
        assert_eq!(
            shipped,
            [
                "branches",
                "foldhash",
                "hashbrown",
                "itoa",
                "libm",
                "once_cell",
                "rand_core",
                "rand_pcg",
                "triomphe",
                "waitscript",
                "waitscript-core"
            ]
        );
    }
}
