//! Writes the first inputs of the save fuzzer to a folder.

use std::{env, fs, path::Path};
use waitscript_fuzz::{Game, body_of, runtime, sample_pack, start_each_main};

fn main() {
    let folder = env::args().nth(1).expect("name a folder");
    for has_pack in [false, true] {
        let (mut rt, mut game) = (runtime(), Game::default());
        if has_pack {
            rt.load_pack("mod", sample_pack()).unwrap_or_else(|error| panic!("{error}"));
        }
        start_each_main(&mut rt);
        for step in 0..12 {
            for choice in 0..2 {
                let path = Path::new(&folder).join(format!("{has_pack}-{step}-{choice}"));
                fs::write(path, [vec![choice], body_of(&rt.snapshot())].concat()).unwrap();
            }
            game.play(&mut rt, 1);
        }
    }
}
