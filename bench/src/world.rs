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

/// More than a turret has in the air. They take the numbers after all turrets'.
pub const BULLETS_PER_TURRET: usize = 16;

#[derive(Clone, Copy)]
pub enum About {
    Hit,
    Bomb,
    Entered,
    Left,
    Killed,
    Collected,
}

/// An event, with the field that scripts filter on and the other.
#[derive(Clone, Copy)]
pub struct Notice {
    pub about: About,
    pub key: usize,
    pub amount: i64,
}

#[derive(Clone)]
pub struct World {
    bodies: Vec<Body>,
    frame: i64,
    /// For the next step.
    pub notices: Vec<Notice>,
}

impl World {
    pub fn new(actors: usize) -> Self {
        // Not zeros, whose pages would first be touched while the clock runs.
        let body = Body { position: 1.0, ..Body::default() };
        Self { bodies: vec![body; actors], frame: 0, notices: Vec::new() }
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

    #[inline]
    pub fn roll(&mut self, actor: usize, sides: usize) -> usize {
        let bits = scramble((actor as u64) << 32 | self.animate(actor) as u64) >> 32;
        ((bits * sides as u64) >> 32) as usize
    }

    #[inline]
    pub fn pick_foe(&mut self, actor: usize) -> usize {
        self.roll(actor, self.bodies.len())
    }

    #[inline]
    pub fn strike(&mut self, foe: usize, damage: i64) {
        self.notices.push(Notice { about: About::Hit, key: foe, amount: damage });
    }

    /// A turret's score counts its shots.
    #[inline]
    pub fn make_bullet(&mut self, turret: usize) -> usize {
        let turrets = self.bodies.len() / (1 + BULLETS_PER_TURRET);
        self.bodies[turret].score += 1;
        turrets + turret * BULLETS_PER_TURRET + self.bodies[turret].score as usize % BULLETS_PER_TURRET
    }

    pub fn actors(&self) -> usize {
        self.bodies.len()
    }

    #[inline]
    pub fn frame(&self) -> usize {
        self.frame as usize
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
