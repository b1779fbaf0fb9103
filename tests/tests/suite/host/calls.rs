//! `Runtime::call`, globals, and the values that pass between scripts and the host.

use super::{
    game::Rig,
    scripts::{Entity, Loot, Runtime, Scope, game::story, ui::hud},
};
use std::collections::{BTreeSet, HashSet};

#[test]
fn a_call_gives_its_result_without_a_step_even_while_paused() {
    let mut rig = Rig::default();
    rig.rt.set_paused(Scope::None, true);
    rig.step(&[]);
    assert_eq!(rig.rt.call(&mut rig.game, hud::health_label(80, 120)).unwrap(), "80/120");
    assert!(rig.rt.is_idle());
}

#[test]
fn a_fault_in_a_call_is_returned_after_its_defers() {
    let mut rig = Rig::default();
    let fault = rig.rt.call(&mut rig.game, hud::share(0)).unwrap_err();
    assert_eq!((fault.message(), fault.trace()[0].function()), ("division by zero", "Share"));
    assert_eq!(rig.rt.call(&mut rig.game, hud::share(4)), Ok(25));
    assert_eq!(rig.game.notes, ["tidied true", "tidied false"]);
}

#[test]
fn a_fault_in_the_defer_of_a_call_goes_to_the_host() {
    let mut rig = Rig::default();
    assert_eq!(rig.rt.call(&mut rig.game, hud::untidy()), Ok(1));
    assert_eq!(rig.game.notes, ["fault"]);
}

#[test]
fn what_a_call_spawns_and_emits_happens_in_the_next_step() {
    let mut rig = Rig::default();
    rig.rt.start(story::morning());
    rig.step(&[]);
    let task = rig.rt.call(&mut rig.game, hud::alert()).unwrap();
    rig.rt.call(&mut rig.game, story::announce(4)).unwrap();
    assert!(rig.rt.is_running(task) && rig.game.notes.is_empty());
    rig.step(&["blink", "day 4"]);

    rig.rt.set_paused(Scope::UI, true);
    rig.step(&[]);
}

#[test]
fn a_call_can_be_started_too() {
    let mut rig = Rig::default();
    let task = rig.rt.start(hud::share(4).once());
    assert_eq!(rig.rt.start(hud::share(0).once()), task);
    rig.step(&["tidied false"]);
}

#[test]
fn globals_are_shared_with_the_host() {
    let mut rig = Rig::default();
    assert_eq!(rig.rt.globals().gold, 5);
    rig.rt.globals_mut().gold = 20;
    let bag_before = rig.rt.globals().bag.clone();
    assert_eq!(rig.rt.call(&mut rig.game, story::pay(3)), Ok(17));
    assert_eq!(rig.rt.globals().bag[1], Loot { item: "receipt".into(), count: 3 });
    assert_eq!(bag_before.len(), 1);
}

#[test]
fn each_type_passes_to_the_host_and_back() {
    let mut rig = Rig::default();
    let task = rig.rt.start(story::nap());
    let loot = rig.rt.call(&mut rig.game, story::trade(task)).unwrap();
    assert_eq!(rig.game.notes, ["true", r#"rope None Some("Odile") [1.0, 2.5] Angry [1.0, 2.0, 3.0]"#]);
    assert_eq!(*loot, [Loot { item: "coin".into(), count: 3 }, Loot { item: "rope".into(), count: 1 }]);
}

#[test]
fn handles_serve_as_keys() {
    let handles = [Entity(2), Entity(1), Entity(2)];
    assert_eq!(HashSet::from(handles).len(), 2);
    assert_eq!(format!("{:?}", BTreeSet::from(handles)), "{Entity(1), Entity(2)}");
}

#[test]
fn the_seed_decides_the_random_numbers() {
    let dice = |seed| {
        let mut rig = Rig { rt: Runtime::with_seed(seed), ..Rig::default() };
        [(); 2].map(|()| rig.rt.call(&mut rig.game, story::dice()).unwrap())
    };
    assert_eq!(dice(1), dice(1));
    assert_ne!(dice(1), dice(2));
    assert_ne!(dice(1)[0], dice(1)[1]);
}

#[test]
fn the_host_is_borrowed_only_for_the_step() {
    mod scripts {
        waitscript::script! {
            scope Game { function Count() }
            script counter in Game { function Twice() { Count()  yield  Count() } }
        }
    }
    struct Borrowing<'w>(&'w mut u32);
    impl waitscript::Host for Borrowing<'_> {}
    impl scripts::GameScope for Borrowing<'_> {
        fn count(&mut self, _: &mut scripts::Context) -> waitscript::Result<()> {
            *self.0 += 1;
            Ok(())
        }
    }
    fn step(rt: &mut scripts::Runtime, host: &mut impl scripts::Scopes) {
        rt.step(host, super::game::STEP);
    }

    let (mut rt, mut world) = (scripts::Runtime::new(), 0);
    rt.start(scripts::counter::twice());
    for count in 1..=2 {
        step(&mut rt, &mut Borrowing(&mut world));
        assert_eq!(world, count);
    }
}
