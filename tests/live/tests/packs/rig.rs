//! The game that the packs are for.

use crate::scripts::{Context, DebugScope, GameScope, GameScript, Runtime, Unit, UnitScope, game::rules};
use std::{mem, time::Duration};
use waitscript::{Fault, Host, Pack, PackReport, Result, Ticket, TicketId};

pub const GAME: &str = "tests/packs/game";

#[derive(Default)]
pub struct Game {
    notes: Vec<String>,
    units: u64,
    pub asked: Vec<Ticket<i64>>,
}

impl Host for Game {
    fn on_print(&mut self, text: &str) {
        self.notes.push(text.into());
    }

    fn on_fault(&mut self, fault: &Fault) {
        let places: Vec<_> = fault.trace().iter().map(|place| format!("{}:{}", place.file(), place.line())).collect();
        self.notes.push(format!("{} at {}", fault.message(), places.join(" ")));
    }

    fn on_ticket_abandoned(&mut self, _: TicketId) {
        self.notes.push("abandoned".into());
    }
}

impl GameScope for Game {
    fn new_unit(&mut self, cx: &mut Context, script: &str) -> Result<Unit> {
        self.units += 1;
        cx.attach(Unit(self.units), script)?;
        Ok(Unit(self.units))
    }

    fn audit(&mut self, cx: &mut Context) -> Result<()> {
        cx.globals_mut().gold *= 2;
        Ok(cx.call(self, rules::earn(1)).map(drop)?)
    }

    fn ask(&mut self, _: &mut Context, ticket: Ticket<i64>) -> Result<()> {
        self.asked.push(ticket);
        Ok(())
    }
}

impl UnitScope for Game {
    fn id(&mut self, _: &mut Context, this: Unit) -> Result<i64> {
        Ok(this.0 as i64)
    }
}

impl DebugScope for Game {
    fn wipe(&mut self, _: &mut Context) -> Result<()> {
        Ok(())
    }
}

pub type Files<'a> = &'a [(&'a str, &'a str)];

pub fn pack(files: Files) -> Pack<crate::scripts::Program> {
    Pack::files(files.iter().copied())
}

#[derive(Default)]
pub struct Rig {
    pub rt: Runtime,
    pub game: Game,
}

/// With the game compiled, and with it interpreted.
pub fn rigs() -> [Rig; 2] {
    let mut all = [Rig::default(), Rig::default()];
    all[1].rt.reload(GAME).unwrap();
    all
}

impl Rig {
    #[track_caller]
    pub fn load(&mut self, name: &str, files: Files) -> PackReport {
        self.rt.load_pack(name, pack(files)).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Starts the `Main` of the pack's `game/main`.
    #[track_caller]
    pub fn start(&mut self, name: &str) -> waitscript::TaskId {
        let file = GameScript::find(&self.rt, &format!("{name}:game/main")).unwrap();
        self.rt.start(file.main(&self.rt).unwrap())
    }

    /// Gives what was printed, and the faults.
    pub fn play(&mut self, steps: usize) -> Vec<String> {
        (0..steps).for_each(|_| self.rt.step(&mut self.game, Duration::from_millis(100)));
        mem::take(&mut self.game.notes)
    }

    /// The same, with the runtime loaded from a save before each step.
    pub fn play_through_saves(&mut self, steps: usize) -> Vec<String> {
        let step = |_| {
            let (snapshot, checksum) = (self.rt.snapshot(), self.rt.checksum());
            assert_eq!(self.rt.restore(&snapshot), Ok(Default::default()));
            assert_eq!(self.rt.checksum(), checksum);
            self.rt = self.rt.clone();
            self.play(1)
        };
        (0..steps).flat_map(step).collect()
    }
}

/// What a pack with this `game/main` and these other files prints, which must be the same however it is played.
#[track_caller]
pub fn output(main: &str, others: Files) -> Vec<String> {
    let files = [&[("game/main.wait", main)], others].concat();
    let mut outputs = Vec::new();
    for play in [Rig::play, Rig::play_through_saves] {
        for mut rig in rigs() {
            rig.load(
                "first",
                &[("filler.wait", "global a = 1  event B  struct C { d: int }  state e = 2  function F() { }")],
            );
            rig.load("mod", &files);
            rig.start("mod");
            outputs.push((play(&mut rig, 20), rig.rt.checksum()));
        }
    }
    assert!(outputs.iter().all(|output| *output == outputs[0]), "{outputs:#?}");
    outputs.remove(0).0
}
