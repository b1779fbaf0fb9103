//! A game, and a copy of its scripts to edit.

use crate::scripts::{Context, GameScope, Runtime};
use std::{fs, mem, path::PathBuf, time::Duration};
use waitscript::{Fault, Host, ReloadError, ReloadReport, Result, Text, Ticket, TicketId};

pub const API: &str = "api.wait";
pub const GUARD: &str = "entity/guard.wait";
pub const SHOP: &str = "shop.wait";

#[derive(Default)]
pub struct Game {
    notes: Vec<String>,
    pub choices: Vec<Ticket<i64>>,
    pub reloads: Vec<Result<ReloadReport, ReloadError>>,
}

impl Host for Game {
    fn on_print(&mut self, text: &str) {
        self.notes.push(text.into());
    }

    fn on_fault(&mut self, fault: &Fault) {
        self.notes.push(format!("{}:{}: {}", fault.file(), fault.line(), fault.message()));
    }

    fn on_ticket_abandoned(&mut self, _: TicketId) {
        self.notes.push("abandoned".into());
    }

    fn on_reload(&mut self, outcome: Result<ReloadReport, ReloadError>) {
        self.reloads.push(outcome);
    }
}

impl GameScope for Game {
    fn audit(&mut self, cx: &mut Context) -> Result<i64> {
        let gold = cx.globals().gold;
        cx.globals_mut().gold *= 2;
        Ok(gold)
    }

    fn choose(&mut self, _: &mut Context, _: &[Text], ticket: Ticket<i64>) -> Result<()> {
        self.choices.push(ticket);
        Ok(())
    }
}

pub struct Rig {
    pub rt: Runtime,
    pub game: Game,
    pub folder: PathBuf,
    _around: tempfile::TempDir,
}

impl Rig {
    pub fn new() -> Self {
        let around = tempfile::tempdir().unwrap();
        let rig =
            Self { rt: Runtime::new(), game: Game::default(), folder: around.path().join("scripts"), _around: around };
        rig.copy_scripts();
        rig
    }

    pub fn copy_scripts(&self) {
        for file in [API, GUARD, SHOP] {
            self.write(file, &fs::read_to_string(PathBuf::from("scripts").join(file)).unwrap());
        }
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.folder.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn edited(&self, file: &str, old: &str, new: &str) -> String {
        let text = fs::read_to_string(self.folder.join(file)).unwrap();
        assert!(text.contains(old), "{file} has no `{old}`");
        text.replace(old, new)
    }

    pub fn edit(&self, file: &str, old: &str, new: &str) {
        self.write(file, &self.edited(file, old, new));
    }

    pub fn reload(&mut self) -> ReloadReport {
        self.rt.reload(&self.folder).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Gives what the host was told in these steps.
    pub fn steps(&mut self, count: usize) -> Vec<String> {
        (0..count).for_each(|_| self.rt.step(&mut self.game, Duration::from_millis(20)));
        mem::take(&mut self.game.notes)
    }
}
