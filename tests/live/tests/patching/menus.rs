//! Patches to lines, menus, `once`, jumps and skips.

use crate::cases::{goes_on, loses};

/// The save is made while the menu is open. The player picks from what was shown before the patch.
fn menu(options: &[&str]) -> String {
    let options: String = options.iter().map(|text| format!("option '{text}' {{ print('picked {text}') }} ")).collect();
    format!("print('menu') choose Choose {{ {options}}} print('end')")
}

#[test]
fn an_answer_picks_the_option_that_was_shown() {
    let all = ["a", "m", "b", "z"];
    for old in [["a", "m", "b"], ["m", "a", "b"], ["a", "b", "m"]] {
        for order in 0..4usize.pow(4) {
            let mut new = Vec::new();
            for option in (0..4).map(|place| all[order >> (2 * place) & 3]) {
                new.extend((!new.contains(&option)).then_some(option));
            }
            if new.contains(&"m") && order % 5 == 0 {
                goes_on(&menu(&old), "menu", &menu(&new), &["picked m", "end"]);
            }
        }
    }
}

#[test]
fn the_menu_is_shown_again_if_the_picked_option_is_gone() {
    goes_on(&menu(&["a", "z", "b"]), "menu", &menu(&["b", "a"]), &["picked b", "end"]);
}

#[test]
fn a_label_follows_a_reworded_option_and_hidden_ones_do_not_count() {
    let old =
        "print('menu') choose Choose { option 'x' if (Flag(0)) { Pay() } @go option 'z' { Reward() } option 'a' { } }";
    let new =
        "print('menu') choose Choose { option 'x' { Pay() } option 'a' { } @go option 'b' if (Flag(0)) { Reward() } }";
    goes_on(old, "menu", new, &["Reward"]);
}

#[test]
fn once_is_remembered_by_label_name_or_text() {
    let twice = |first: &str| format!("for (_ in 0..2) {{ {first} else {{ print('again') }} Say('a') }}");
    for (old, new) in [
        ("@met once { print('Hi') }", "@met once { print('Hello') }"),
        ("once { print($met 'Hi') }", "once { Flag(1) print($met 'Hello') }"),
        ("once { print($'Hi') }", "once { Flag(1) print($'Hi') }"),
    ] {
        goes_on(&twice(old), "a", &twice(new), &["again", "a"]);
    }
    let old = twice("@met once { print('Hi') }");
    loses(&old, "a", &twice("@greeted once { print('Hi') }"), "@was(once_met)");
    goes_on(&old, "a", &twice("@greeted @was(once_met) once { print('Hi') }"), &["again", "a"]);
}

#[test]
fn a_named_line_labels_its_wait() {
    let old = "Speak($one 'First') Speak($two 'Second') Speak($three 'Third')";
    let new = "Speak($zero 'New') Speak($one 'Erst') Speak($two 'Zweit') Speak($three 'Dritt')";
    goes_on(old, "Second", new, &["Dritt"]);
    let twice = |more| format!("{more} Speak($hm 'Hm') Pay() Speak($hm 'Hm') Reward()");
    goes_on(&twice(""), "Hm", &twice("Say('new')"), &["Pay", "Hm", "Reward"]);
    goes_on(&twice(""), "Pay", &twice("Say('new')"), &["Reward"]);
}

#[test]
fn a_saved_string_becomes_a_line() {
    let old = "global motto = 'a' motto = 'Onward' Say('a') print(motto)";
    goes_on(old, "a", "global motto = $'a' motto = $'Forward' Say('a') print(motto)", &["Onward"]);
}

#[test]
fn a_script_that_has_jumped_goes_on_in_the_scene_that_it_is_in() {
    let story = |way: &str, more: &str| {
        format!(
            "function Hall() {{ jump {way}() }} function Stairs() {{ jump Cellar() }}
            function Cellar() {{ Say('dark') {more} }} Hall() print('end')"
        )
    };
    goes_on(&story("Stairs", ""), "dark", &story("Cellar", "Say('damp')"), &["damp", "end"]);
    goes_on(&story("Cellar", ""), "dark", &story("Stairs", ""), &["end"]);
}

#[test]
fn a_skip_goes_on_after_a_patch() {
    let scene =
        |more| format!("Emit(Skip()) skippable (Skip) {{ yield Say('a') {more} WaitSeconds(900) print(Skipping()) }}");
    goes_on(&scene(""), "a", &scene("Pay()"), &["Pay", "true"]);
}
