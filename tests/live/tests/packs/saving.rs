//! Saves with packs that are there, updated, missing and back.

use crate::{
    rig::{GAME, Rig, pack, rigs},
    scripts::{Unit, game::rules},
};
use std::{fs, path::Path};
use waitscript::{Cause, Mapped, Owner, Setting};

const HOARD: [(&str, &str); 2] = [
    (
        "game/main.wait",
        "shared struct Cache { owner: Unit, loot: [string: Loot] }
         @was(stash) global caches: [Cache] = []
         print(caches)
         caches.Push(Cache(NewUnit('unit/chest'), ['a': Loot.Thing(Item(name: 'gem'))]))
         Open('box', 9)",
    ),
    ("unit/chest.wait", "param size = 1  state visits = 0  function OnUse(by: string) { visits += 1  print(visits) }"),
];

fn owner(id: u64) -> Option<Owner> {
    Some(Unit(id).into())
}

#[test]
fn a_missing_pack_is_reported_and_its_values_wait_for_it() {
    for (mut rig, mut without) in rigs().into_iter().zip(rigs()) {
        rig.load("hoard", &HOARD);
        rig.start("hoard");
        rig.rt.start(rules::count(50));
        rig.play(1);
        rig.rt.attach(Unit(2), "unit/chest").unwrap();
        rig.rt.set_param(Unit(1), "size", 1).unwrap();
        [1, 2].into_iter().for_each(|id| rig.rt.set_state("unit/chest", owner(id), "visits", 4).unwrap());

        let shift = |old: Owner| Mapped::To(Unit(old.id() + 10).into());
        let report = without.rt.restore_mapped(&rig.rt.snapshot(), shift).unwrap();
        assert_eq!(report.missing_packs, ["hoard"]);
        assert!(
            report.to_string().starts_with("the pack `hoard` is missing\ndropped `Main` of `hoard:game/main`"),
            "{report}"
        );
        assert_eq!(
            (report.dropped.len(), report.dropped[0].reason.cause(), report.lost.len()),
            (1, Cause::PackMissing, 0)
        );
        assert_eq!(without.play(2), ["closed box"]);
        assert_eq!(without.rt.globals().gold, 3);
        assert!(without.rt.file_names().all(|name| !name.contains("chest")) && without.rt.packs().next().is_none());
        without.rt.retire(Unit(12));
        without.play(1);

        // Through a second save, in which it is still missing, and then with a new default.
        let (mut back, mut patched) = (Rig::default(), HOARD);
        let report = back.rt.restore(&without.rt.snapshot()).unwrap();
        assert!(report.is_clean() && report.missing_packs == ["hoard"]);
        let chest = HOARD[1].1.replace("size = 1", "size = 5");
        patched[1].1 = &chest;
        assert!(back.load("hoard", &patched).carried.is_clean());
        let state = |id, name| back.rt.state("unit/chest", owner(id), name).unwrap();
        assert_eq!([state(11, "visits"), state(11, "size"), state(12, "visits")], [4, 1, 0].map(Setting::Int));
        assert_eq!(back.rt.attached(Unit(11)), Some("hoard:unit/chest"));
        back.start("hoard");
        assert_eq!(back.play(1), ["[Cache(owner: Unit#11, loot: [a: Thing(item: Item(name: gem, weight: 9))])]"]);
        assert!(back.rt.restore(&back.rt.snapshot()).unwrap().missing_packs.is_empty());
    }
}

#[test]
fn a_pack_that_leaves_nothing_is_forgotten() {
    let mut rig = Rig::default();
    let before = rig.rt.checksum();
    rig.load("mod", &[("game/main.wait", "print(1)")]);
    assert_ne!(rig.rt.checksum(), before);
    assert!(rig.rt.unload_pack("mod").is_some() && rig.rt.unload_pack("mod").is_none());
    assert_eq!(rig.rt.checksum(), before);
}

#[test]
fn the_order_of_packs_does_not_matter_to_a_save() {
    let counter = |step: i64| {
        format!("global n = 0  event Tick  while (true) {{ n += {step}  Emit(Tick())  Count(1)  print(n) }}")
    };
    let (one, ten) = (counter(1), counter(10));
    let (mut rig, mut other) = (Rig::default(), Rig::default());
    for (name, main) in [("one", &one), ("ten", &ten)] {
        rig.load(name, &[("game/main.wait", main)]);
        rig.start(name);
    }
    rig.play(2);
    [("ten", &ten), ("one", &one)]
        .into_iter()
        .for_each(|(name, main)| _ = other.load(name, &[("game/main.wait", main)]));
    assert_eq!(other.rt.restore(&rig.rt.snapshot()), Ok(Default::default()));
    assert_eq!(other.play(2), ["2", "20", "3", "30"]);
}

#[test]
fn an_update_is_a_patch() {
    let old = "global score = 0  score = 7  var name = 'a'  Open('box', 0.3)  print('old {name} {score}')";
    let new =
        "@was(score) global points = 0  points = 7  var name = 'a'  Open('box', 0.3)  print('new {name} {points}')";
    let other = "global score = 0  WaitFrames(9)";
    for mut rig in rigs() {
        rig.load("mod", &[("game/main.wait", old)]);
        rig.start("mod");
        rig.play(1);
        let mut twin = Rig { rt: rig.rt.clone(), ..Rig::default() };
        let mut kept = Rig { rt: rig.rt.clone(), ..Rig::default() };

        assert!(rig.load("mod", &[("game/main.wait", new)]).carried.is_clean());
        assert_eq!(rig.play(4), ["closed box", "new a 7"]);

        assert_eq!(twin.load("mod", &[("game/main.wait", other)]).carried.dropped.len(), 1);
        assert_eq!(twin.play(4), ["closed box"]);

        let carried = kept.load("mod", &[("game/main.wait", other), (".releases/001-1.0/game/main.wait", old)]).carried;
        assert!(carried.is_clean() && carried.kept[0].release == "1.0", "{carried}");
        kept.rt = {
            let mut copy = kept.rt.clone();
            assert!(copy.restore(&kept.rt.snapshot()).unwrap().is_clean());
            copy
        };
        assert_eq!(kept.play(4), ["closed box", "old a 7"]);
    }
}

#[test]
fn the_children_of_a_script_whose_code_is_gone_are_cancelled() {
    for mut rig in rigs() {
        rig.load("mod", &[("game/main.wait", "spawn child Open('child', 9)  spawn Open('free', 0.3)  WaitForever()")]);
        rig.start("mod");
        rig.play(1);
        assert_eq!(rig.rt.unload_pack("mod").unwrap().dropped[0].lost_defers, [""; 0]);
        assert_eq!(rig.play(4), ["closed child", "closed free"]);
    }
}

#[test]
fn a_kept_release_that_no_longer_fits_the_game_is_left_out() {
    let files = [("game/main.wait", "Count(1)"), (".releases/001-1.0/game/main.wait", "CountUp(1)")];
    let warnings = Rig::default().load("mod", &files).warnings.concat();
    assert!(warnings.contains("kept releases are not used") && warnings.contains("`CountUp`"), "{warnings}");
}

#[test]
fn a_pack_cannot_claim_what_is_the_games() {
    let thief = "@was(gold) global mine = 0  @was('unit/door'.uses) state taken = 0  print('{mine} {gold}')";
    let mut rig = Rig::default();
    rig.rt.globals_mut().gold = 5;
    rig.rt.set_state("unit/door", owner(1), "uses", 2).unwrap();
    assert!(
        rig.load("mod", &[("game/main.wait", thief), ("unit/a.wait", "@was('unit/door') in Unit  state uses = 0")])
            .carried
            .is_clean()
    );
    rig.start("mod");
    assert_eq!(rig.play(1), ["0 5"]);
    assert_eq!(rig.rt.state("unit/door", owner(1), "uses").unwrap(), Setting::Int(2));
}

fn copy_with(from: &Path, to: &Path, edit: &dyn Fn(String) -> String) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_with(&from, &to, edit)
        } else {
            fs::write(to, edit(fs::read_to_string(from).unwrap())).unwrap()
        }
    }
}

#[test]
fn a_pack_follows_an_edit_of_the_game() {
    let (folder, mut rig) = (tempfile::tempdir().unwrap(), Rig::default());
    rig.load("mod", &[("game/main.wait", "global n = 1  n = Ask()  Open('box', 0.2)  print(n + Earn(1))")]);
    rig.start("mod");
    rig.play(1);
    rig.rt.finish(rig.game.asked[0], 4);
    rig.play(1);

    copy_with(GAME.as_ref(), folder.path(), &|text| {
        text.replace("function Earn(amount: int)", "function Earn(amount: int, b: int)")
    });
    let error = rig.rt.reload(folder.path()).unwrap_err().to_string();
    assert!(error.contains("mod/game/main.wait:1"), "{error}");

    let edit = |text: String| {
        text.replace("closed", "shut").replace("shared function Earn", "global a = 0 event B shared function Earn")
    };
    copy_with(GAME.as_ref(), folder.path(), &edit);
    assert!(rig.rt.reload(folder.path()).unwrap().carried.is_clean());
    assert_eq!(rig.play(3), ["shut box", "5"]);
}

#[test]
fn its_script_finishes_in_a_kept_release_of_the_game() {
    let (folder, mut rig, mut patched) = (tempfile::tempdir().unwrap(), Rig::default(), Rig::default());
    copy_with(GAME.as_ref(), folder.path(), &|text| {
        text.replace("WaitSeconds(seconds)", "Ask()").replace("closed", "shut")
    });
    copy_with(GAME.as_ref(), &folder.path().join(".releases/001-1.0"), &|text| text);
    patched.rt.reload(folder.path()).unwrap();
    let files = [("game/main.wait", "Open('box', 0.2)  print('done')")];
    [&mut rig, &mut patched].into_iter().for_each(|rig| _ = rig.rt.load_pack("mod", pack(&files)).unwrap());
    rig.start("mod");
    rig.play(1);
    let report = patched.rt.restore(&rig.rt.snapshot()).unwrap();
    assert!(report.is_clean() && report.kept.len() == 1, "{report}");
    assert_eq!(patched.play(3), ["closed box", "done"]);
}
