//! A GGRS sync test, which rolls back in every frame and compares the checksums of the frames it plays again.

use crate::{conformance::stage::Stage, playing::step};
use ggrs::{Config, GgrsRequest, PredictRepeatLast, SessionBuilder};
use std::marker::PhantomData;
use waitscript::{Run, Runtime, Snapshot, Start};

const FRAMES: u32 = 200;

struct Session<P>(PhantomData<fn() -> P>);

impl<P: Run<Stage>> Config for Session<P> {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = (Runtime<P>, Snapshot, Stage);
    type Address = ();
}

/// `roll` starts a script that draws random numbers. Frames are brought back by cloning and by restoring in turn.
pub fn check<P: Run<Stage>>(main: Start<P>, roll: fn(i64) -> Start<P>) {
    let input = |frame: u32| (frame * frame % 11) as u8;
    let advance = |rt: &mut Runtime<P>, stage: &mut Stage, input: u8| {
        if input > 3 {
            rt.start(roll(input.into()));
        }
        step(rt, stage);
    };
    let (mut rt, mut stage) = (Runtime::with_seed(11), Stage::default());
    rt.start(main);
    let (mut straight, mut straight_stage) = (rt.clone(), stage.clone());
    let builder = SessionBuilder::<Session<P>>::new().with_num_players(1).unwrap();
    let (mut session, mut rollbacks) = (builder.with_check_distance(3).start_synctest_session().unwrap(), 0);
    for frame in 0..FRAMES {
        session.add_local_input(0, input(frame)).unwrap();
        for request in session.advance_frame().expect("no desync") {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some((rt.clone(), rt.snapshot(), stage.clone())), Some(rt.checksum().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let (copy, snapshot, saved_stage) = cell.load().unwrap();
                    (stage, rollbacks) = (saved_stage, rollbacks + 1);
                    if frame % 2 == 0 {
                        rt.clone_from(&copy);
                    } else {
                        assert!(rt.restore(&snapshot).unwrap().is_clean());
                    }
                }
                GgrsRequest::AdvanceFrame { inputs } => advance(&mut rt, &mut stage, inputs[0].0),
            }
        }
        advance(&mut straight, &mut straight_stage, input(frame));
        assert_eq!(rt.checksum(), straight.checksum(), "frame {frame}");
    }
    assert!(rollbacks > FRAMES - 10);
    assert_eq!(stage.output, straight_stage.output);
}
