//! Scripts written inside `script!`, which reach the compiler as Rust tokens.

use std::time::Duration;
use waitscript::Host;

mod tiny {
    waitscript::script! {
        enum Mood { Calm, Angry }
        function Double(n: int) -> int { yield  return n * 2 }

        var x = 1
        for (i in 1..=2) { x += Double(i)  print("{i}: {x / 2.0:.1} {{{Mood.Calm}}}") }
        var maybe: int? = none
        race { WaitForever() } or { print(maybe ?? -0x10) }
    }
}

mod blocks {
    waitscript::script! {
        handle Door
        scope Doors { this: Door  handler OnOpen() }
        const Sound = "creak"
        script cellar in Doors
        {
            function SoundOf() -> string { return Sound }
            function OnOpen() { print("{this} goes {SoundOf()}") }
        }
    }
}

#[derive(Default)]
struct Printed(Vec<String>);

impl Host for Printed {
    fn on_print(&mut self, text: &str) {
        self.0.push(text.into());
    }
}

#[test]
fn top_level_statements_are_main() {
    let (mut rt, mut printed) = (tiny::Runtime::new(), Printed::default());
    rt.start(tiny::main());
    for lines in [0, 1, 3] {
        rt.step(&mut printed, Duration::ZERO);
        assert_eq!(printed.0.len(), lines);
    }
    assert_eq!(printed.0, ["1: 1.5 {Calm}", "2: 3.5 {Calm}", "-16"]);
    assert!(rt.is_idle());
}

#[test]
fn the_unit_type_is_a_host() {
    let mut rt = blocks::Runtime::default();
    assert_eq!(rt.call(&mut (), blocks::cellar::sound_of(blocks::Door(1))).unwrap(), "creak");
}

#[test]
fn a_script_block_is_a_module() {
    let (mut rt, mut printed) = (blocks::Runtime::new(), Printed::default());
    rt.start(blocks::cellar::on_open(blocks::Door(4)));
    rt.step(&mut printed, Duration::ZERO);
    assert_eq!(printed.0, ["Door#4 goes creak"]);
}
