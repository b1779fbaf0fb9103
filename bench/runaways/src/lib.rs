//! A game that plays one runaway beside a bystander.

use scripts::{Context, LevelScope, LevelScript, Runtime, Thing};
use std::time::Duration;
use waitscript::{Fault, Host, Limits, Result, Text, Ticket};

mod scripts {
    waitscript::include_scripts!("scripts");
}

pub const STEPS: usize = 40;
/// The one script that the default limits hold back rather than fault.
pub const NEVER_FAULTS: &str = "interrupted_walkers";

#[derive(Clone, Default, PartialEq, Debug)]
pub struct Log {
    things: u64,
    pub faults: usize,
    pub first_fault: String,
}

impl Host for Log {
    fn on_print(&mut self, _: &str) {}

    fn on_fault(&mut self, fault: &Fault) {
        if self.faults == 0 {
            self.first_fault = fault.message().into();
        }
        self.faults += 1;
    }
}

impl LevelScope for Log {
    fn new_thing(&mut self, _: &mut Context) -> Result<Thing> {
        self.things += 1;
        Ok(Thing(self.things))
    }

    fn name(&mut self, _: &mut Context) -> Result<Text> {
        Ok("Rumpelstiltskin".repeat(8).into())
    }

    fn walk(&mut self, _: &mut Context, _: Ticket<()>) -> Result<()> {
        Ok(())
    }

    fn blink(&mut self, cx: &mut Context, ticket: Ticket<()>) -> Result<()> {
        cx.finish(ticket, ());
        Ok(())
    }
}

pub fn names() -> Vec<String> {
    let rt = Runtime::new();
    let runaways =
        rt.file_names().filter(|name| LevelScript::find(&rt, name).and_then(|script| script.go(&rt)).is_some());
    runaways.filter_map(|name| name.strip_prefix("level/")).map(String::from).collect()
}

pub struct Game {
    rt: Runtime,
    pub log: Log,
    steps: i64,
}

impl Game {
    /// The bystander starts second, so that it runs after the runaway has taken all that it can.
    pub fn new(runaway: &str, limits: Limits, bystanders_words: i64) -> Option<Self> {
        let mut rt = Runtime::new();
        #[cfg(feature = "interpreter")]
        rt.reload(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts")).expect("the scripts reload");
        rt.set_limits(limits);
        let start = LevelScript::find(&rt, &format!("level/{runaway}"))?.go(&rt)?;
        rt.start(start);
        rt.start(scripts::host::bystander(bystanders_words));
        Some(Self { rt, log: Log::default(), steps: 0 })
    }

    pub fn step(&mut self) {
        self.rt.step(&mut self.log, Duration::from_millis(16));
        self.steps += 1;
    }

    pub fn bystander_kept_up(&self) -> bool {
        self.rt.globals().heartbeats == self.steps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A 64th of the defaults, so that it is quick without optimisation. Shares shrink too, so the bystander
    /// only counts.
    fn play(name: &str) -> Game {
        let mut limits = Limits::default();
        for limit in [&mut limits.rounds_per_turn, &mut limits.work_per_turn, &mut limits.work_per_step] {
            *limit /= 64;
        }
        limits.memory /= 64;
        let mut game = Game::new(name, limits, 0).unwrap();
        (0..STEPS).for_each(|_| game.step());
        game
    }

    #[test]
    fn each_runaway_faults_in_the_same_way_each_time_and_the_bystander_plays_on() {
        assert!(names().len() > 30);
        for name in names() {
            let game = play(&name);
            assert!(game.bystander_kept_up(), "{name}: {:?}", game.log);
            assert!(game.log.faults > 0 || name == NEVER_FAULTS, "{name}");
            assert_eq!(game.log, play(&name).log, "{name}");
        }
    }
}
