use crate::{LEVEL, scripts};
use engine::{Damage, Engine, FRAME};
use glam::Vec2;
use hecs::Entity;

#[test]
fn armour_softens_hits_from_inside_the_engine() {
    let log = Engine::play(scripts::Runtime::new(), LEVEL).unwrap();
    let expected = ["a scout takes 4", "*clang*", "a knight takes 2", "*clang*", "a knight takes 3"];
    assert_eq!(log, [&expected[..], &["the tower stands, with 20 points"]].concat());
}

#[test]
fn the_tower_turns_to_its_target_and_shoots() {
    let (tower, raider) = (Entity::DANGLING, hecs::World::new().spawn(()));
    let mut host = scripts::StandIn::default()
        .answer_nearest(|_, _| Some(raider))
        .answer_name(|_| "Bo".into())
        .answer_position(|who| if who == raider { Vec2::X } else { Vec2::ZERO })
        .answer_hurt(|_, &hit| Damage { amount: 9, ..hit });
    let mut rt = scripts::Runtime::new();
    rt.start(scripts::entity::tower::on_spawn(tower));
    (0..=10).for_each(|_| rt.step(&mut host, FRAME));
    assert!(host.calls.contains(&format!("Face({tower:?}, {:?})", Vec2::X)));
    assert_eq!(host.calls.last().unwrap(), r#"Log("Bo takes 9")"#);
}

#[test]
fn the_engine_can_name_an_owner_by_its_own_handle() {
    fn retire(cx: &mut waitscript::Context<impl engine::scripts::Game>, entity: Entity) {
        cx.retire(engine::scripts::Entity::from(entity));
    }
    let mut rt = scripts::Runtime::new();
    let task = rt.start(scripts::entity::tower::on_spawn(Entity::DANGLING));
    retire(&mut rt, Entity::DANGLING);
    assert!(!rt.is_running(task));
}
