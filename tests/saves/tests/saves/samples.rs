//! The scripts in `scripts/samples`, and a host for them that accepts whatever it is told.

use crate::conformance::stage::STEP;
use scripts::{Context, Entity, Runtime};
use std::mem;
use waitscript::{Fault, Host, Result, Ticket, TicketId};

pub mod scripts {
    waitscript::include_scripts!("scripts/samples");
}

#[derive(Clone, Default)]
pub struct Game {
    pub log: Vec<String>,
    pub tickets: Vec<Ticket<f64>>,
}

impl Game {
    /// Gives what the host is told in these steps.
    pub fn play(&mut self, rt: &mut Runtime, steps: usize) -> Vec<String> {
        (0..steps).for_each(|_| rt.step(self, STEP));
        mem::take(&mut self.log)
    }

    /// Answers every ticket, lets the scripts go on, and ends the scene.
    pub fn play_out(&mut self, rt: &mut Runtime) -> Vec<String> {
        mem::take(&mut self.tickets).into_iter().for_each(|ticket| _ = rt.finish(ticket, 0.5));
        let log = self.play(rt, 14);
        rt.end_scene();
        [log, self.play(rt, 1)].concat()
    }
}

/// A game in `busy.wait` after some steps, with something of each kind in its inbox.
pub fn busy(steps: usize) -> (Runtime, Game) {
    let (mut rt, mut game) = (Runtime::with_seed(7), Game::default());
    rt.start(scripts::busy::run(Entity(1), Entity(2)));
    let ticker = rt.start(scripts::small::tick("cancelled".into()));
    rt.start(scripts::small::pet::follow(Entity(3), Entity(9)));
    rt.set_time_scale(scripts::Scope::Entity, 0.5);
    game.play(&mut rt, steps);
    rt.start(scripts::small::tick("late".into()));
    rt.cancel(ticker);
    rt.retire(Entity(3));
    rt.finish(game.tickets[1], 2.5);
    (rt, game)
}

impl Host for Game {
    fn on_print(&mut self, text: &str) {
        self.log.push(text.into());
    }

    fn on_fault(&mut self, fault: &Fault) {
        self.log.push(format!("fault: {}", fault.message()));
    }

    fn on_ticket_abandoned(&mut self, _: TicketId) {
        self.log.push("abandoned".into());
    }

    fn on_ticket_covered(&mut self, _: TicketId, covered: bool) {
        self.log.push(format!("covered: {covered}"));
    }
}

impl scripts::GameScope for Game {
    fn panic(&mut self, _: &mut Context) -> Result<()> {
        panic!("as the script asked")
    }

    fn ask(&mut self, _: &mut Context, ticket: Ticket<f64>) -> Result<()> {
        self.tickets.push(ticket);
        Ok(())
    }
}
