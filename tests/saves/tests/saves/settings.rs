//! `state` that is set from level data, in the forms that people write and that our own types serialize to.

use scripts::{Chest, Element, Entity, Order, Runtime, Spell};
use serde::Serialize;
use waitscript::{Map, Rng, Setting, Vec2, Vec3};

mod scripts {
    waitscript::script! {
        handle Entity
        shared enum Element { Fire, Ice, None }
        shared struct Spell { element: Element, at: vec2, caster: Entity?, then: Element? = none }
        shared struct Chest { gold: int = 5, spells: [Spell] = [] }

        shared enum Order { Cast(spell: Spell, times: int = 1), Flee }

        script level
        {
            state count: int? = none
            state scale = 1.0
            state element: Element? = Element.Fire
            state at = vec2(0, 0)
            state place = vec3(0, 0, 0)
            state target: Entity? = none
            state job: task? = none
            state chest: Chest? = none
            state orders: [int: Order] = [:]
            state weakness: [Element: [string: bool]] = [:]
            state dice = rng(0)
        }

        function Idle() { WaitForever() }
    }
}

use scripts::level::{State, state};

fn set(name: &str, setting: Setting) -> Result<State, String> {
    let mut rt = Runtime::new();
    rt.set_state("level", None, name, setting).map_err(|error| error.to_string())?;
    Ok(state(&rt))
}

#[track_caller]
fn from_ron(name: &str, text: &str) -> State {
    set(name, ron::from_str(text).unwrap()).unwrap()
}

/// The `state` after setting a variable from each of the ways in which the value is written.
fn from_each_form(name: &str, value: &impl Serialize) -> [State; 5] {
    let with_names = ron::ser::PrettyConfig::new().struct_names(true);
    let settings = [
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(value).unwrap()).unwrap(),
        ron::from_str(&ron::ser::to_string_pretty(value, with_names).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(value).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(value).unwrap()).unwrap(),
    ];
    settings.map(|setting| set(name, setting).unwrap())
}

#[test]
fn a_value_sets_state_in_every_form_that_it_serializes_to() {
    let (at, place, target) = (Vec2::new(0.1, -2.0), Vec3::new(1.0, 2.0, 3.5), Some(Entity(u64::MAX)));
    let spell = Spell { element: Element::Ice, at, caster: Some(Entity(3)), then: None };
    let other = Spell { element: Element::None, caster: None, then: Some(Element::None), ..spell.clone() };
    let chest = Some(Chest { gold: -1, spells: vec![spell, other].into() });
    let job = Some(Runtime::new().start(scripts::idle()));
    assert_eq!(from_each_form("count", &Some(3)).map(|state| state.count), [Some(3); 5]);
    assert_eq!(from_each_form("at", &at).map(|state| state.at), [at; 5]);
    assert_eq!(from_each_form("place", &place).map(|state| state.place), [place; 5]);
    assert_eq!(from_each_form("target", &target).map(|state| state.target), [target; 5]);
    assert_eq!(from_each_form("job", &job).map(|state| state.job), [job; 5]);
    for element in [Some(Element::Ice), None] {
        assert_eq!(from_each_form("element", &element).map(|state| state.element), [element; 5]);
    }
    from_each_form("chest", &chest).iter().for_each(|state| assert_eq!(state.chest, chest));
}

#[test]
fn maps_and_variants_set_state_in_every_form_and_keep_their_order() {
    let spell = Spell { element: Element::Ice, at: Vec2::new(1.0, 2.0), caster: None, then: None };
    let orders = Map::from([(7, Order::Cast { spell, times: 2 }), (-1, Order::Flee)]);
    for state in from_each_form("orders", &orders) {
        assert!(state.orders.iter().eq(&orders), "{:?}", state.orders);
    }
    let weakness = Map::from([(Element::Ice, Map::from([("z".into(), true), ("a".into(), false)]))]);
    for state in from_each_form("weakness", &weakness) {
        assert!(
            state.weakness[&Element::Ice].iter().eq(&weakness[&Element::Ice]) && state.weakness[&Element::Ice]["z"]
        );
    }
    assert_eq!(from_each_form("dice", &Rng::new(-3)).map(|state| state.dice), [Rng::new(-3); 5]);

    let mut rt = Runtime::new();
    rt.set_state(
        "level",
        None,
        "orders",
        ron::from_str::<Setting>("{2: Flee, 1: Cast(spell: (element: Fire, at: (0, 0), caster: None))}").unwrap(),
    )
    .unwrap();
    let (before, read) = (state(&rt), rt.state("level", None, "orders").unwrap());
    assert!(matches!(before.orders[&1], Order::Cast { times: 1, .. }));
    assert_eq!(set("orders", read).unwrap(), before);
    let refusal = set("orders", serde_json::from_str(r#"{"one": "Flee"}"#).unwrap()).unwrap_err();
    assert!(refusal.contains("has type [int: Order], so it cannot be (one: 'Flee')"), "{refusal}");
}

#[test]
fn ron_may_be_written_as_a_script_would() {
    assert_eq!(from_ron("element", "Ice").element, Some(Element::Ice));
    assert_eq!(from_ron("at", "vec2(1, 2.5)").at, Vec2::new(1.0, 2.5));
    assert_eq!(from_ron("target", "Entity(7)").target, Some(Entity(7)));
    assert_eq!(from_ron("scale", "18446744073709551615").scale, u64::MAX as f64);
    for (text, gold) in [("Chest(gold: 2)", 2), ("Chest(2, [])", 2), ("Chest()", 5), ("()", 5)] {
        assert_eq!(from_ron("chest", text).chest, Some(Chest { gold, spells: Default::default() }), "{text}");
    }
}

#[test]
fn a_name_that_ron_has_lost_is_refused_and_not_taken_for_none() {
    let through_value = |text| ron::from_str::<ron::Value>(text).unwrap().into_rust::<Setting>().unwrap();
    let error = set("element", through_value("Ice")).unwrap_err();
    assert!(error.contains("has type Element?, so it cannot be (); `ron::Value`"), "{error}");
    assert_eq!(set("element", through_value(r#""Ice""#)).unwrap().element, Some(Element::Ice));
    assert_eq!(set("element", through_value("None")).unwrap().element, None);
}

#[test]
fn a_form_of_another_type_is_refused() {
    for (name, text) in [
        ("count", "18446744073709551615"),
        ("element", "Mud"),
        ("at", "(x: 1)"),
        ("at", "(x: 1, y: 2, z: 3)"),
        ("at", "Vec3(1, 2)"),
        ("target", "-1"),
        ("target", "1.0"),
        ("target", "Zone(1)"),
        ("chest", "Spell(gold: 2)"),
        ("chest", "[2]"),
    ] {
        let error = set(name, ron::from_str(text).unwrap()).unwrap_err();
        assert!(error.starts_with(&format!("`{name}` in `level` has type")), "{text}: {error}");
    }
}
