//! The game that every peer's scripts act on, so that all do the same work.

use crate::random::scramble;

pub const STEPS_PER_SECOND: f64 = 60.0;
/// Waitscript counts a deadline as reached this early; the peers must wake in the same step.
pub const EARLY_SECONDS: f64 = 0.0001;

#[derive(Clone, Default)]
struct Body {
    position: f64,
    /// The sum of all positions so far, since a patrol ends where it began.
    trail: f64,
    animation: i64,
    score: i64,
}

#[derive(Clone)]
pub struct World {
    bodies: Vec<Body>,
    frame: i64,
}

impl World {
    pub fn new(actors: usize) -> Self {
        // Not zeros, whose pages would first be touched while the clock runs.
        let body = Body { position: 1.0, ..Body::default() };
        Self { bodies: vec![body; actors], frame: 0 }
    }

    #[inline]
    pub fn walk(&mut self, actor: usize, distance: f64) {
        let body = &mut self.bodies[actor];
        body.position += distance;
        body.trail += body.position;
    }

    #[inline]
    pub fn animate(&mut self, actor: usize) -> i64 {
        let body = &mut self.bodies[actor];
        body.animation += 1;
        body.animation
    }

    /// Weighs points by the frame, so that a call in the wrong step changes the checksum.
    #[inline]
    pub fn score(&mut self, actor: usize, points: i64) {
        self.bodies[actor].score += points * (self.frame + 1);
    }

    #[inline]
    pub fn destroy(&mut self, actor: usize) {
        self.bodies[actor].animation = -self.frame;
    }

    pub fn end_frame(&mut self) {
        self.frame += 1;
    }

    /// Seconds since the first step.
    #[inline]
    pub fn now(&self) -> f64 {
        self.frame as f64 / STEPS_PER_SECOND
    }

    /// How many steps pass between this one and the one that reaches `deadline`.
    #[inline]
    pub fn steps_before(&self, deadline: f64) -> usize {
        let last_frame_asleep = ((deadline - EARLY_SECONDS) * STEPS_PER_SECOND) as i64;
        (last_frame_asleep - self.frame).max(0) as usize
    }

    pub fn checksum(&self) -> u64 {
        let words = self
            .bodies
            .iter()
            .flat_map(|body| [body.position.to_bits(), body.trail.to_bits(), body.animation as u64, body.score as u64]);
        words.fold(0, |sum, word| scramble(sum ^ word))
    }
}
