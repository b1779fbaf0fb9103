//! Workloads shaped like games. In a step, each peer finishes animations, starts greetings, runs what is due and then
//! hears the notices. No actor's result depends on the order of other actors' turns, which the peers do not keep.

pub mod battle;
pub mod bullet_hell;
pub mod quests;
pub mod town;

mod players;

use crate::case::{Case, Sample, Target, time};
use crate::peers::{Kind, Peer};
use crate::world::{Notice, World};
use players::Player;

const TARGETS: [Target; 5] = [
    Target::Beside(Peer::BesidePack),
    Target::FasterThan { peer: Peer::Luajit, must: 8.0 },
    Target::FasterThan { peer: Peer::Async, must: 1.0 },
    Target::Beside(Peer::Luau),
    Target::NearLimit { must: f64::INFINITY, goal: 2.0 },
];

pub struct Genre {
    name: &'static str,
    /// Those that have a script from the start.
    cast: usize,
    actors: usize,
    steps: usize,
    /// The part of the game that no script plays.
    direct: fn(usize, &mut Orders),
    player: fn(Kind, World) -> Box<dyn Player>,
}

/// What the game has for its scripts in one step.
#[derive(Default)]
struct Orders {
    greeted: Vec<usize>,
    notices: Vec<Notice>,
}

impl Genre {
    pub fn case(&'static self) -> Case {
        Case::new(self.name, "step", |kind| self.play(kind, self.steps)).with(TARGETS)
    }

    fn play(&self, kind: Kind, steps: usize) -> Sample {
        let (mut player, mut orders) = ((self.player)(kind, World::new(self.actors)), Orders::default());
        (0..self.cast).for_each(|actor| player.start(actor));
        player.end_loading();
        player.with_world(&mut World::end_frame);
        let step = |frame| {
            orders.greeted.clear();
            orders.notices.clear();
            player.with_world(&mut |world| orders.notices.append(&mut world.notices));
            (self.direct)(frame, &mut orders);
            player.step(&orders);
            player.with_world(&mut World::end_frame);
        };
        let (total, mut checksum) = (time(|| (1..=steps).for_each(step)), 0);
        player.with_world(&mut |world| checksum = world.checksum());
        Sample::new(total, steps, checksum)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_peers_play_the_same_games() {
        for genre in [battle::GENRE, bullet_hell::GENRE, town::GENRE, quests::GENRE] {
            let checksums = [Kind::Hand, Kind::Async, Kind::Lua].map(|kind| genre.play(kind, 200).checksum);
            assert_eq!(checksums, [genre.play(Kind::Waitscript, 200).checksum; 3], "{}", genre.name);
        }
    }
}
