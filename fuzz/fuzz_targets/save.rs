//! No save makes the game panic or hang, as it is loaded, played on and saved again.
#![no_main]

use std::sync::LazyLock;
use waitscript_fuzz::{Game, runtime, sample_pack, scripts::Runtime, sealed};

static RUNTIMES: LazyLock<[Runtime; 2]> = LazyLock::new(|| {
    let mut all = [runtime(), runtime()];
    all[1].load_pack("mod", sample_pack()).unwrap();
    all
});

// The first byte chooses whether the pack is there, and the format.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, body)) = bytes.split_first() else { return };
    let (mut rt, mut game) = (RUNTIMES[usize::from(choice & 1)].clone(), Game::default());
    let Ok(report) = rt.restore(&sealed(2 - u32::from(choice >> 1 & 1), body)) else { return };
    assert!(!report.to_string().is_empty());
    rt.scripts().for_each(drop);
    rt.clone().restore(&rt.snapshot()).unwrap();
    game.play(&mut rt, 4);
    rt.unload_pack("mod");
    rt.restore(&rt.snapshot()).unwrap();
});
