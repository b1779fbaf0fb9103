//! Quests that do nothing but listen to what the players do.

use std::rc::Rc;

use super::players::{self, Engine, Machines};
use super::{Genre, Orders};
use crate::peers::Kind;
use crate::peers::executor::Task;
use crate::peers::racing::{Track, race};
use crate::peers::scripted::handle;
use crate::world::{About, Notice};
use crate::{random, scripts};

const QUESTS: usize = 2_000;
const NOTICES_PER_STEP: usize = 100;
const REGIONS: usize = 100;
const MONSTERS: usize = 250;
const ITEMS: usize = 400;

pub const GENRE: Genre = Genre {
    name: "quests",
    cast: QUESTS,
    actors: QUESTS,
    steps: 3_000,
    direct,
    player: |kind, world| match kind {
        Kind::Waitscript => players::scripted(world, |actor| {
            let [region, monster, item] = goals(actor).map(|goal| goal as i64);
            scripts::actor::quests::hunt(handle(actor), region, monster, item)
        }),
        Kind::Hand => players::by_hand::<Journal>(world),
        Kind::Async => players::futures(world, hunt, None),
        Kind::Lua => players::coroutines(world, include_str!("../../lua/games/quests.lua")),
    },
};

fn goals(actor: usize) -> [usize; 3] {
    [actor % REGIONS, actor * 7 % MONSTERS, actor * 13 % ITEMS]
}

fn direct(frame: usize, orders: &mut Orders) {
    orders.notices.extend((0..NOTICES_PER_STEP).map(|index| {
        let bits = random::scramble((frame * NOTICES_PER_STEP + index) as u64) as usize;
        let (kind, key) = (bits % 100, bits >> 16);
        let (about, key) = match kind {
            0..4 => (About::Entered, key % REGIONS),
            4..6 => (About::Left, key % REGIONS),
            6..56 => (About::Killed, key % MONSTERS),
            _ => (About::Collected, key % ITEMS),
        };
        Notice { about, key, amount: 1 + (bits >> 8) as i64 % 3 }
    }));
}

#[derive(Default)]
struct Quest {
    is_begun: bool,
    kills: i64,
    found: i64,
    completed: i64,
}

#[derive(Default)]
struct Journal {
    quests: Vec<Quest>,
    /// For regions, monsters and items: the quests that are about each.
    about: [Vec<Vec<u32>>; 3],
}

impl Machines for Journal {
    fn start(&mut self, actor: usize, _: &mut Engine) {
        self.quests.push(Quest::default());
        for (table, goal) in self.about.iter_mut().zip(goals(actor)) {
            table.resize(ITEMS, Vec::new());
            table[goal].push(actor as u32);
        }
    }

    #[inline]
    fn hear(&mut self, notice: Notice, Engine { world, .. }: &mut Engine) {
        let table = match notice.about {
            About::Killed => 1,
            About::Collected => 2,
            _ => 0,
        };
        for &actor in &self.about[table][notice.key] {
            let (quest, actor) = (&mut self.quests[actor as usize], actor as usize);
            match (notice.about, quest.is_begun) {
                (About::Entered, false) => (quest.is_begun, quest.kills, quest.found) = (true, 0, 0),
                (About::Left, true) => {
                    quest.is_begun = false;
                    world.score(actor, -1);
                }
                (About::Killed, true) if quest.kills < 3 => {
                    quest.kills += 1;
                    world.score(actor, quest.kills);
                }
                (About::Collected, true) if quest.kills == 3 => {
                    quest.found += notice.amount;
                    if quest.found >= 5 {
                        (quest.is_begun, quest.completed) = (false, quest.completed + 1);
                        world.score(actor, 100 * quest.completed);
                    }
                }
                _ => {}
            }
        }
    }
}

fn hunt(track: Rc<Track>, actor: usize) -> Task {
    let [region, monster, item] = goals(actor);
    Box::pin(async move {
        let mut completed = 0;
        loop {
            track.next(About::Entered, region).await;
            let quest = async {
                for kill in 1..=3 {
                    track.next(About::Killed, monster).await;
                    track.world().score(actor, kill);
                }
                let mut found = 0;
                while found < 5 {
                    found += track.next(About::Collected, item).await;
                }
                completed += 1;
                track.world().score(actor, 100 * completed);
            };
            let leaving = async {
                track.next(About::Left, region).await;
                track.world().score(actor, -1);
            };
            race(quest, leaving).await;
        }
    })
}
