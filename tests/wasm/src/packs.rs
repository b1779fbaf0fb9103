//! Packs are compiled and run where there are no threads and little stack, and in a game without `hot-reload`.

use scripts::{GameScript, Runtime};
use std::time::Duration;
use waitscript::{Fault, Host, Pack};

mod scripts {
    waitscript::script! {
        in Game
        scope Game { handler Main() }
        global gold = 0
        shared function Earn(amount: int) -> int { WaitFrames(1)  var only_in_the_source = amount  gold += only_in_the_source  return gold }
    }
}

struct Game(Vec<String>);

impl Host for Game {
    fn on_print(&mut self, text: &str) {
        self.0.push(text.into());
    }

    fn on_fault(&mut self, fault: &Fault) {
        self.0.push(fault.message().into());
    }
}

/// Gives what it prints, or why it is refused.
fn play(text: &str) -> String {
    let (mut rt, mut game) = (Runtime::new(), Game(Vec::new()));
    if let Err(refusal) = rt.load_pack("mod", Pack::files([("game/main.wait", text)])) {
        return refusal.errors.concat();
    }
    rt.start(GameScript::find(&rt, "game/main").and_then(|file| file.main(&rt)).unwrap());
    for _ in 0..4 {
        rt.step(&mut game, Duration::from_millis(10));
        assert!(rt.restore(&rt.snapshot()).unwrap().is_clean());
    }
    game.0.join(" ")
}

fn nested(depth: usize, open: &str, middle: &str, close: &str) -> String {
    [open.repeat(depth), middle.into(), close.repeat(depth)].concat()
}

fn main() {
    assert_eq!(play("global.gold = 2  print(Earn(3))  print(Earn(gold))"), "5 10");
    assert!(play("Earn('x')").contains("mod/game/main.wait:1:6"));
    assert!(Runtime::new().load_pack("mod", "folder").is_err());

    // The deepest that the limits allow, and past them.
    assert_eq!(play(&format!("print({})", nested(120, "(1 + ", "gold", ")"))), "120");
    assert_eq!(play(&nested(120, "if (gold == 0) { ", "print(Earn(1))", " }")), "1");
    assert_eq!(play(&format!("print({})", ["gold"; 5000].join(" + "))), "0");
    assert!(play(&nested(5000, "(", "1", ")")).contains("limit"));
    let constants = |count: usize| (0..count).map(|n| format!("const C{n} = C{} + 1\n", n + 1)).collect::<String>();
    assert_eq!(play(&format!("{}const C500 = 0  print(C0)", constants(500))), "500");
    assert!(play(&format!("{}const C5000 = 0  print(C0)", constants(5000))).contains("limit"));
    let chain: String = (0..500).map(|n| format!("function F{n}() {{ F{}() }}\n", n + 1)).collect();
    assert_eq!(play(&format!("{chain}function F500() {{ print(Earn(1)) }}  F0()")), "1");
    assert!(
        play("function Dive(n: int) { if (n >= 0) { race { Dive(n + 1) } or { yield } } }  Dive(0)")
            .contains("recursion")
    );
}
