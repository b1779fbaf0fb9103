//! One script whose host functions take the game's own types: converted by hand, and bound.

use std::num::NonZeroU64;

use waitscript::{Host, Result, Run, Runtime, Start};

use crate::case::{Case, FRAME, Sample, Target, time};

const SCRIPTS: u64 = 10_000;
const STEPS: usize = 200;

mod plain {
    waitscript::script!("bound");
}

mod bound {
    waitscript::script! {
        #![bind(Fighter = crate::workloads::binding::Id, Blow = crate::workloads::binding::Blow, vec2 = [f32; 2])]
        "bound"
    }
}

/// As an engine's id is: not every number is one.
#[derive(Clone, Copy)]
pub struct Id(NonZeroU64);

impl Id {
    fn to_bits(self) -> u64 {
        self.0.get()
    }

    fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }
}

pub struct Blow {
    amount: u32,
    from: Id,
    push: [f32; 2],
}

/// By id: a position, and the damage taken.
struct Arena(Vec<([f32; 2], u64)>);

impl Host for Arena {}

impl Arena {
    fn foe_of(id: Id) -> Id {
        Id(NonZeroU64::MIN.saturating_add(id.to_bits() % SCRIPTS))
    }

    fn push(&mut self, id: Id, step: [f32; 2]) {
        let at = &mut self.0[id.to_bits() as usize].0;
        *at = [at[0] + step[0], at[1] + step[1]];
    }

    fn hit(&mut self, id: Id, blow: &Blow) -> i64 {
        self.push(id, blow.push);
        let damage = &mut self.0[id.to_bits() as usize].1;
        *damage += u64::from(blow.amount) + blow.from.to_bits() % 2;
        damage.cast_signed()
    }
}

fn id(handle: plain::Fighter) -> Result<Id> {
    Ok(Id::from_bits(handle.0).ok_or("no such fighter")?)
}

impl plain::FighterScope for Arena {
    #[inline]
    fn foe(&mut self, _: &mut plain::Context, this: plain::Fighter) -> Result<plain::Fighter> {
        Ok(plain::Fighter(Self::foe_of(id(this)?).to_bits()))
    }

    #[inline]
    fn shift(&mut self, _: &mut plain::Context, this: plain::Fighter, step: waitscript::Vec2) -> Result<()> {
        self.push(id(this)?, step.into());
        Ok(())
    }

    #[inline]
    fn strike(
        &mut self,
        _: &mut plain::Context,
        _: plain::Fighter,
        foe: plain::Fighter,
        blow: &plain::Blow,
    ) -> Result<i64> {
        Ok(self.hit(id(foe)?, &Blow { amount: blow.amount.try_into()?, from: id(blow.from)?, push: blow.push.into() }))
    }
}

impl bound::FighterScope for Arena {
    #[inline]
    fn foe(&mut self, _: &mut bound::Context, this: Id) -> Result<Id> {
        Ok(Self::foe_of(this))
    }

    #[inline]
    fn shift(&mut self, _: &mut bound::Context, this: Id, step: [f32; 2]) -> Result<()> {
        self.push(this, step);
        Ok(())
    }

    #[inline]
    fn strike(&mut self, _: &mut bound::Context, _: Id, foe: Id, blow: &Blow) -> Result<i64> {
        Ok(self.hit(foe, blow))
    }
}

fn sample<P: Run<Arena>>(fight: fn(Id) -> Start<P>) -> Sample {
    let (mut runtime, mut arena) = (Runtime::new(), Arena(vec![([1.0; 2], 1); SCRIPTS as usize + 1]));
    (1..=SCRIPTS).filter_map(Id::from_bits).for_each(|id| _ = runtime.start(fight(id)));
    runtime.step(&mut arena, FRAME);
    let time = time(|| (0..STEPS).for_each(|_| runtime.step(&mut arena, FRAME)));
    Sample::new(time, SCRIPTS as usize * STEPS, arena.0.iter().map(|(at, damage)| at[0] as u64 + damage).sum())
}

fn by_hand() -> Sample {
    sample(|id| plain::fighter::fight(plain::Fighter(id.to_bits())))
}

pub fn cases() -> Vec<Case> {
    let plain = Case::solo("types converted by hand", "turn", by_hand);
    let bound = Case::solo("types bound", "turn", || sample(bound::fighter::fight));
    let target = Target::NearCase { other: plain.name, must: 1.1 };
    vec![plain, bound.with([target])]
}

#[test]
fn both_do_the_same() {
    assert_eq!(by_hand().checksum, sample(bound::fighter::fight).checksum);
}
