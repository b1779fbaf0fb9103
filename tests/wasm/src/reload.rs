//! WebAssembly has no files, threads or sockets. A game that asks for them gets errors, and runs on.

use std::time::Duration;
use waitscript::{Host, ReloadError, ReloadReport, Result};

mod scripts {
    waitscript::script! { print("runs on") }
}

struct Game(Vec<String>);

impl Host for Game {
    fn on_print(&mut self, text: &str) {
        self.0.push(text.into());
    }

    fn on_reload(&mut self, outcome: Result<ReloadReport, ReloadError>) {
        self.0.extend(outcome.unwrap_err().errors);
    }
}

fn main() {
    let (mut rt, mut game) = (scripts::Runtime::new(), Game(Vec::new()));
    rt.start(scripts::main());
    assert!(rt.reload("scripts").unwrap_err().to_string().starts_with("error: could not read `scripts`"));
    assert!(rt.debug("scripts", 0).is_err());
    rt.watch("scripts");
    (0..2).for_each(|_| rt.step(&mut game, Duration::ZERO));
    let [refusal, printed] = &game.0[..] else { panic!("{:?}", game.0) };
    assert!(refusal.starts_with("error: could not start a thread to watch `scripts`"));
    assert_eq!(printed, "runs on");
}
