use crate::{
    rig::Rig,
    scripts::{Runtime, api::clock},
};
use bevy_app::{App, FixedUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, Virtual};
use waitscript_bevy::{ScriptsPlugin, StepScripts};

#[test]
fn scripts_follow_virtual_time() {
    let mut rig = Rig::new();
    rig.start(clock::tick());
    rig.expect(&["0"]);
    rig.expect(&["100"]);
    rig.world().resource_mut::<Time<Virtual>>().set_relative_speed(0.5);
    rig.expect(&["150"]);
    rig.world().resource_mut::<Time<Virtual>>().pause();
    rig.expect(&["150"]);
}

#[test]
fn a_fixed_schedule_steps_once_for_each_timestep() {
    let mut rig = Rig::in_schedule(FixedUpdate);
    rig.world().insert_resource(Time::<Fixed>::from_hz(25.0));
    rig.start(clock::tick());
    rig.expect(&[]);
    rig.expect(&["40", "80"]);
    rig.expect(&["120", "160", "200"]);
}

#[test]
fn a_run_condition_holds_the_scripts_and_their_time() {
    #[derive(Resource)]
    struct Playing;

    let mut rig = Rig::new();
    rig.0.configure_sets(Update, StepScripts.run_if(resource_exists::<Playing>));
    rig.start(clock::tick());
    (0..3).for_each(|_| rig.expect(&[]));
    rig.world().insert_resource(Playing);
    rig.expect(&["100"]);
}

#[test]
#[should_panic = "ScriptsPlugin needs TimePlugin"]
fn an_app_without_time_is_told_what_it_lacks() {
    App::new().add_plugins(ScriptsPlugin::new(Update, Runtime::new())).update();
}

#[cfg(feature = "hot-reload")]
#[test]
fn reloads_and_refusals_are_logged() {
    use std::{fs, path::Path, thread, time::Duration};

    fn next_report(rig: &mut Rig) -> String {
        let mut lines = (0..3000).flat_map(|_| {
            thread::sleep(Duration::from_millis(10));
            rig.update()
        });
        lines.find(|line| line != "old" && line != "new old").expect("the edit is noticed")
    }

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scripts");
    fs::create_dir_all(folder.join("creature")).unwrap();
    for file in ["api.wait", "creature/bird.wait", "creature/egg.wait", "creature/tricks.wait"] {
        fs::copy(Path::new("tests/plugin/scripts").join(file), folder.join(file)).unwrap();
    }
    let bird = folder.join("creature/bird.wait");
    let edited = fs::read_to_string(&bird).unwrap().replace("print(song)", "print('new {song}')");
    fs::write(&bird, edited).unwrap();

    let mut rig = Rig::new();
    rig.bird("old");
    rig.expect(&["old"]);
    rig.scripts().watch(&folder);
    assert_eq!(next_report(&mut rig), "scripts reloaded: everything was carried over");
    rig.expect(&["new old"]);

    fs::write(&bird, "function OnSpawn() { Chirp() }").unwrap();
    let refusal = next_report(&mut rig);
    assert!(refusal.starts_with("ERROR") && refusal.contains("`Chirp`"), "{refusal}");
    rig.expect(&["new old"]);
}
