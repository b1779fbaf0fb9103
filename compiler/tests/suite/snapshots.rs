//! Scripts above the IR and the Rust that they become. Review a change with `cargo insta review`.

use crate::support::{accepted, one_file};
use waitscript_compiler::__private::{Passes, dump_ir, formatted};

/// The text of the module that holds the one file's code.
fn code(rust: &str) -> String {
    let start = rust.find("pub mod part_").unwrap();
    let indent = &rust[rust[..start].rfind('\n').unwrap() + 1..start];
    let end = start + rust[start..].find(&format!("\n{indent}}}")).unwrap();
    rust[start..end].replace(&format!("\n{indent}"), "\n") + "\n}"
}

fn check(name: &str, script: &str) {
    let script = script.trim().replace("\n        ", "\n");
    let sources = one_file(&script);
    let ir = dump_ir(&sources, Passes { without: &[], validate: true }).1.unwrap();
    let rust = code(&formatted(&accepted(&sources)));
    let shown = format!("{script}\n\n----- is lowered to -----\n\n{ir}\n----- and becomes -----\n\n{rust}");
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, shown);
    });
}

#[test]
fn sequence() {
    let script = "
        in Game
        scope Game { wait function Say(line: string) }
        function Greet(visits: int) {
            if (visits > 0) { Say('Back again?') } else { Say('Who are you?') }
            WaitSeconds(1)
            Say('That makes {visits + 1}.')
        }";
    check("sequence", script);
}

#[test]
fn plain_function() {
    let script = "
        /// What is left of a blow after armour.
        function Damage(blow: int, armour: int) -> int {
            if (armour >= blow) { return 1 }
            return blow - armour
        }";
    check("plain_function", script);
}

#[test]
fn loop_with_a_wait() {
    let script = "
        function Countdown(from: int) {
            while (from > 0) {
                print(from)
                WaitSeconds(1)
                from -= 1
            }
        }";
    check("loop_with_a_wait", script);
}

#[test]
fn call() {
    let script = "
        function Roll() -> int { yield  return RandomInt(1, 6) }
        function RollTwice() -> int { return Roll() + Roll() }";
    check("call", script);
}

#[test]
fn race_with_defer() {
    let script = "
        event Alarm
        function Guard() {
            defer { print('off duty') }
            race { WaitFor(Alarm) } or { WaitSeconds(30) }
        }";
    check("race_with_defer", script);
}

#[test]
fn ticket() {
    let script = "
        in Game
        scope Game { wait function Choose(options: [string]) -> int }
        function Greet() {
            if (Choose(['Hello', 'Go away']) == 0) { print('Welcome') }
        }";
    check("ticket", script);
}

#[test]
fn events() {
    let script = "
        event Hit(team: int, damage: int)
        function Tally(team: int) {
            for (hit in Events(Hit, team: team)) { print(hit.damage) }
        }";
    check("events", script);
}
