use crate::{FRAME, runtimes};
use scripts::{Program, Squad, StandIn, Struck, UnitScript, binding as file};
use std::{collections::BTreeMap, num::NonZeroU64};

mod scripts {
    waitscript::script! {
        #![bind(
            Unit = crate::binding::Id, Zone = crate::binding::Id, Mood = crate::binding::Mood,
            Order = crate::binding::Order, Hit = crate::binding::Hit, vec3 = [f32; 3],
        )]
        "tests/embedding/binding.wait"
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Id(NonZeroU64);

impl Id {
    fn to_bits(self) -> NonZeroU64 {
        self.0
    }

    fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }
}

const SEVEN: Id = Id(NonZeroU64::new(7).unwrap());

#[derive(Clone, Debug, PartialEq)]
pub enum Mood {
    Angry,
    Calm,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Halt,
    Go { pace: f32, to: [f32; 3] },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Health(f32);

impl From<f32> for Health {
    fn from(health: f32) -> Self {
        Self(health)
    }
}

impl From<Health> for f32 {
    fn from(health: Health) -> Self {
        health.0
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hit {
    pub amount: u64,
    pub by: Option<Id>,
    pub tags: Vec<String>,
    pub moods: BTreeMap<String, Mood>,
    pub health: Health,
}

fn hit() -> Hit {
    Hit {
        amount: 3,
        by: Some(SEVEN),
        tags: vec!["hot".into()],
        moods: [("a".into(), Mood::Angry)].into(),
        health: Health(0.5),
    }
}

fn host() -> StandIn<'static> {
    let squad = |members: &[Id], _: Option<&Hit>, orders: Option<&[(Id, Order)]>| Squad {
        name: "Red".into(),
        members: members.into(),
        orders: orders.unwrap_or_default().into(),
    };
    let host = StandIn::default().answer_echo(Hit::clone).answer_split(squad).answer_pick(|_| vec![SEVEN]);
    host.answer_huge(|| Hit { amount: u64::MAX, ..hit() }).answer_place(|_, at| at)
}

#[test]
fn values_cross_both_ways_unchanged() {
    for mut rt in runtimes::<Program>("binding") {
        assert_eq!(rt.call(&mut host(), file::round(hit())).unwrap(), hit());
        let squad = rt.call(&mut host(), file::gather(SEVEN)).unwrap();
        assert_eq!(squad, Squad { name: "Red".into(), members: vec![SEVEN; 2], orders: vec![(SEVEN, Order::Halt)] });
        let json = serde_json::to_string(&squad).unwrap();
        assert_eq!(json, r#"{"name":"Red","members":[7,7],"orders":{"7":"Halt"}}"#);
        assert_eq!(squad, serde_json::from_str(&json).unwrap());
    }
}

#[test]
fn starts_events_tickets_globals_and_state_have_the_games_types() {
    for mut rt in runtimes::<Program>("binding") {
        let (mut host, go) = (host(), Order::Go { to: [1.0, 2.0, 3.0], pace: 2.0 });
        rt.start(file::listen());
        rt.attach(SEVEN, "binding/soldier").unwrap();
        let start = UnitScript::attached_to(&rt, SEVEN).unwrap().on_order(&rt, SEVEN, go.clone()).unwrap();
        rt.start(start);
        (0..2).for_each(|_| rt.step(&mut host, FRAME));
        rt.emit(Struck { target: SEVEN, hit: hit() });
        rt.step(&mut host, FRAME);
        assert_eq!(
            host.calls,
            ["Pick(Angry)", "Place(Id(7), [2.0, 4.0, 6.0])", r#"print("(2, 4, 6)")"#, r#"print("[hot]")"#]
        );
        assert_eq!(
            (rt.globals().leader().unwrap(), file::soldier::state(&rt, SEVEN).last().unwrap()),
            (Some(SEVEN), go)
        );
        rt.globals_mut().set_leader(None);
        assert_eq!(rt.globals().leader().unwrap(), None);
    }
}

#[test]
fn a_type_that_is_bound_to_two_handles_retires_both_and_each_handle_one() {
    for mut rt in runtimes::<Program>("binding") {
        let tasks = [file::soldier::on_order(SEVEN, Order::Halt), file::field::lie(SEVEN)].map(|start| rt.start(start));
        assert_eq!(rt.scripts().last().unwrap().owner.unwrap().get::<scripts::Zone>().unwrap().get(), Some(SEVEN));
        ["binding/soldier", "binding/field"].into_iter().for_each(|file| rt.attach(SEVEN, file).unwrap());
        assert_eq!((rt.attached(SEVEN), rt.attached(scripts::Unit::from(SEVEN))), (Some("binding/field"), None));
        let mut other = rt.clone();
        rt.retire(SEVEN);
        other.retire(scripts::Zone::from(SEVEN));
        assert_eq!([rt, other].map(|rt| tasks.map(|task| rt.is_running(task))), [[false, false], [true, false]]);
    }
}

#[test]
fn what_does_not_fit_is_a_fault_that_names_the_field() {
    for mut rt in runtimes::<Program>("binding") {
        for (call, message) in [
            (file::amount(-3, 0.0), "in `Hit.amount`, -3 does not fit a `u64`"),
            (file::made(-4), "in `Hit.amount`, -4 does not fit a `u64`"),
            (file::amount(1, 1e300), "in `Hit.health`, 1e300 does not fit a `f32`"),
        ] {
            assert_eq!(rt.call(&mut host(), call).unwrap_err().message(), message);
        }
        assert!(
            rt.call(&mut host(), file::too_large())
                .unwrap_err()
                .message()
                .contains("18446744073709551615 does not fit")
        );
        rt.globals_mut().leader = Some(scripts::Unit(0));
        assert!(rt.globals().leader().unwrap_err().message().starts_with("Unit#0 does not fit"));
        let fault = rt.call(&mut StandIn::default(), file::round(hit())).unwrap_err();
        assert_eq!(fault.message(), "`Echo` has a result, so the stand-in needs `answer_echo`");
    }
}

#[test]
fn converting_counts_as_work() {
    for mut rt in runtimes::<Program>("binding") {
        let mut limits = rt.limits();
        limits.work_per_turn = 1_000_000;
        rt.set_limits(limits);
        let mut host = host();
        assert!(rt.call(&mut host, file::hoard(SEVEN)).unwrap_err().message().contains("work"));
        assert!((1..10).contains(&host.calls.len()));
    }
}
