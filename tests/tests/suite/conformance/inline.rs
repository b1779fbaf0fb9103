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

macro_rules! with_fragments {
    (
        $sum:expr, $negative:literal, $either:expr, $less:expr, $range:expr, $call:expr,
        $number:ty, $list:ty, $block:block, $statement:stmt, $(#[$doc:meta])* $name:ident
    ) => {
        waitscript::script! {
            $(#[$doc])*
            function $name(n: $number?) -> $list { return [n ?? 0] }
            function Seven() -> $number { return 7 }

            print([$sum * 2, 2 * $sum, 10 - $sum, $sum - 1, -$sum, $sum])
            print([-$negative, 1 -$negative, $negative * 2])
            print([!$either, $either && false, $less == true])
            print($call ?? 0)
            var total = 0
            for (i in $range) { total += i }
            $statement
            if (total > 0) $block
            print($name(total))
            while (true)
            {
                yield
                break
            }
        }
    };
}

macro_rules! passed_on {
    ($sum:expr) => {
        with_fragments!(
            $sum, -4, true || false, 1 < 2, 1 + 1..2 + 2, Seven() as none,
            int, [int], { print("block") }, total += 1 + 1,
            /// Makes a list.
            Listed
        );
    };
}

mod fragments {
    passed_on!(1 + 2);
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

#[test]
fn the_fragments_of_a_macro_stay_whole() {
    let (mut rt, mut printed) = (fragments::Runtime::new(), Printed::default());
    rt.start(fragments::main());
    (0..3).for_each(|_| rt.step(&mut printed, Duration::ZERO));
    assert_eq!(printed.0, ["[6, 6, 7, 2, -3, 3]", "[4, 5, -8]", "[false, false, true]", "7", "block", "[7]"]);
    assert!(rt.is_idle());
}
