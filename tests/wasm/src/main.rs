//! Each call of `main` gives the next byte of the output, and then 0. Any other way out of WebAssembly needs `unsafe`.

#[macro_use]
#[path = "../../tests/suite/conformance"]
mod conformance {
    #[macro_use]
    pub mod stage;
}

use conformance::stage::{Stage, play};
use std::{
    process::ExitCode,
    sync::{LazyLock, Mutex},
    vec,
};
use waitscript::{Run, Runtime};

macro_rules! case {
    ($folder:tt) => {{
        mod scripts {
            waitscript::script!($folder);
        }
        host_the_stage!(scripts);
        play(scripts::main::main().into(), &mut save_and_load)
    }};
}

fn save_and_load<P: Run<Stage>>(rt: &mut Runtime<P>) {
    assert_eq!(rt.restore(&rt.snapshot()), Ok(Default::default()));
}

static OUTPUT: LazyLock<Mutex<vec::IntoIter<u8>>> =
    LazyLock::new(|| include!(concat!(env!("OUT_DIR"), "/plays.rs")).concat().into_bytes().into_iter().into());

fn main() -> ExitCode {
    OUTPUT.lock().expect("nothing has panicked").next().unwrap_or(0).into()
}
