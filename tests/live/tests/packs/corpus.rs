//! Each conformance case that a pack can be gives its expected output as one.

use crate::conformance::stage::{STEP, Stage};
use scripts::{Runtime, SystemScript};
use std::{fs, path::Path};
use waitscript::Pack;

/// `stage.wait`, with a handler by which the host can start a case.
mod scripts {
    waitscript::script! {
        handle Entity
        scope System { handler Main() }
        scope Game : System {
            function NewEntity() -> Entity
            function Destroy(entity: Entity)
            function EndScene()
            function PauseEntities(paused: bool)
            function ScaleEntities(scale: float)
            function Fail(message: string)
            wait function Ask(frames: int, answer: int) -> int
        }
        scope Entity : Game { this: Entity  handler OnLift() }
        global games_own = 0
        event GamesOwn
    }
}

host_the_stage!(scripts);

fn play(mut rt: Runtime, through_saves: bool) -> Option<String> {
    let mut stage = Stage::default();
    rt.start(SystemScript::find(&rt, "main")?.main(&rt)?);
    while !rt.is_idle() && stage.step < 2_000 {
        stage.answer_what_is_due(&mut rt);
        if through_saves && stage.step < 60 {
            assert_eq!(rt.restore(&rt.snapshot()), Ok(Default::default()));
        }
        rt.step(&mut stage, STEP);
        stage.step += 1;
    }
    Some(stage.output)
}

#[test]
fn cases_play_as_packs() {
    let folders = ["cases", "scenarios"].map(|group| fs::read_dir(Path::new("../conformance").join(group)).unwrap());
    let paths = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut played = 0;
    for path in paths.filter(|path| path.extension().is_none_or(|ending| ending == "wait")) {
        let pack =
            if path.is_dir() { Pack::folder(&path) } else { Pack::files([("main.wait", fs::read(&path).unwrap())]) };
        let mut rt = Runtime::new();
        if let Err(refusal) = rt.load_pack("case", pack) {
            assert!(refusal.to_string().contains("a pack cannot declare"), "{}: {refusal}", path.display());
            continue;
        }
        let expected = fs::read_to_string(path.with_extension("out")).unwrap();
        for output in [false, true].into_iter().filter_map(|through_saves| play(rt.clone(), through_saves)) {
            assert_eq!(output, expected, "{}", path.display());
            played += 1;
        }
    }
    assert!(played >= 2 * 130, "{played}");
}
