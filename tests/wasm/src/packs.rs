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
    for (open, close) in [("", " + 1"), ("[", "][0]"), ("Max(1, ", ")"), ("'{", "}'.Len()"), ("S(", ").n")] {
        let chain = |count| (0..count).map(|n| format!("const C{n} = {open}C{}{close}\n", n + 1)).collect::<String>();
        let with = |count| play(&format!("struct S {{ n: int }}  {}const C{count} = 1  print(C0 > 0)", chain(count)));
        assert!(with(60) == "true" && with(600).contains("limit of 256"));
    }
    let chain = |count: usize, depth, open, close| {
        let call =
            |n: usize| format!("function F{n}() {{ {} }}\n", nested(depth, open, &format!("F{}()", n + 1), close));
        play(&format!("{}function F{count}() {{ print('deep') }}  F0()", (0..count).map(call).collect::<String>()))
    };
    assert_eq!(chain(250, 0, "", ""), "deep");
    assert!(chain(500, 0, "", "").contains("limit of 256"));
    assert!(chain(40, 16, "race { ", " } or { yield }").contains("limit of 256"));
    assert!(chain(5, 120, "defer { ", " }").contains("limit of 256"));
    assert!(play("function Dive(n: int) { if (n >= 0) { Dive(n + 1) } yield }  Dive(0)").contains("recursion"));
    assert_eq!(play("function Dive(n: int) { if (n > 0) { Dive(n - 1) } else { Earn(1) } }  Dive(190)"), "");
}
