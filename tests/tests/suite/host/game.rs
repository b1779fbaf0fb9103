//! A host that notes all it hears, and a rig that holds it beside a runtime.

use super::scripts::{self, Context, Entity, Loot, Mood, Runtime};
use std::{cell::Cell, mem, panic, time::Duration};
use waitscript::{Error, Fault, Host, List, Owner, Result, TaskId, Text, Ticket, TicketId, Vec2, Vec3};

pub const STEP: Duration = Duration::from_millis(125);

type Action = Box<dyn FnMut(&mut Context)>;

#[derive(Default)]
pub struct Game {
    pub notes: Vec<String>,
    pub faults: Vec<Fault>,
    pub held: &'static str,
    pub gone: Vec<Owner>,
    pub choices: Vec<Ticket<i64>>,
    pub walks: Vec<(Ticket<()>, String)>,
    pub names: Vec<Ticket<Text>>,
    /// What `Act` does next, once.
    pub action: Option<Action>,
    /// The host panics, once, instead of making this note.
    pub panic_at: Cell<Option<&'static str>>,
}

impl Game {
    fn note(&mut self, note: String) {
        self.panic_if_at(&note);
        self.notes.push(note);
    }

    fn panic_if_at(&self, note: &str) {
        if self.panic_at.get() == Some(note) {
            self.panic_at.set(None);
            // Unlike `panic!`, this prints nothing.
            panic::resume_unwind(Box::new(HostPanic));
        }
    }

    fn name_of(&self, ticket: TicketId) -> &str {
        self.walks.iter().find(|(walk, _)| walk.id() == ticket).map_or("another", |(_, to)| to)
    }
}

struct HostPanic;

impl Host for Game {
    fn on_print(&mut self, text: &str) {
        self.note(text.into());
    }

    fn on_fault(&mut self, fault: &Fault) {
        self.faults.push(fault.clone());
        self.note("fault".into());
    }

    fn on_ticket_abandoned(&mut self, ticket: TicketId) {
        self.note(format!("abandoned {}", self.name_of(ticket)));
    }

    fn on_ticket_covered(&mut self, ticket: TicketId, covered: bool) {
        self.note(format!("{} {}", if covered { "covered" } else { "uncovered" }, self.name_of(ticket)));
    }

    fn owner_exists(&self, owner: Owner) -> bool {
        self.panic_if_at("owner_exists");
        !self.gone.contains(&owner)
    }
}

impl scripts::SystemScope for Game {
    fn act(&mut self, cx: &mut Context, name: &str) -> Result<()> {
        if let Some(mut action) = self.action.take() {
            action(cx);
        }
        self.note(format!("act {name}"));
        Ok(())
    }

    fn parse(&mut self, _: &mut Context, text: &str) -> Result<i64> {
        Ok(text.strip_prefix('#').ok_or("no # in front")?.parse()?)
    }
}

impl scripts::GameScope for Game {
    fn held_item(&mut self, _: &mut Context) -> Result<Text> {
        Ok(self.held.into())
    }

    fn appraise(
        &mut self,
        _: &mut Context,
        loot: &Loot,
        spare: Option<&Loot>,
        name: Option<&str>,
        sizes: &[f64],
        mood: Mood,
        at: Vec3,
    ) -> Result<List<Loot>> {
        self.note(format!("{} {spare:?} {name:?} {sizes:?} {mood:?} {:?}", loot.item, <[f32; 3]>::from(at)));
        Ok(vec![Loot { item: "coin".into(), count: 3 }, loot.clone()].into())
    }

    fn remember(&mut self, _: &mut Context, t: TaskId, on: bool) -> Result<Option<TaskId>> {
        Ok(on.then_some(t))
    }

    fn choose(&mut self, _: &mut Context, options: &[Text], ticket: Ticket<i64>) -> Result<()> {
        self.choices.push(ticket);
        self.note(format!("choose {}", options.join("/")));
        Ok(())
    }

    fn walk(&mut self, _: &mut Context, to: &str, ticket: Ticket<()>) -> Result<()> {
        self.walks.push((ticket, to.into()));
        self.note(format!("walk {to}"));
        if to == "nowhere" { Err(Error::msg("no path")) } else { Ok(()) }
    }

    fn name(&mut self, _: &mut Context, ticket: Ticket<Text>) -> Result<()> {
        self.names.push(ticket);
        Ok(())
    }
}

impl scripts::EntityScope for Game {
    fn drop_item(&mut self, _: &mut Context, this: Entity, item: &str, count: i64, at: Vec2) -> Result<()> {
        self.note(format!("{} drops {count} {item} at {} {}", this.0, at.x, at.y));
        Ok(())
    }
}

#[derive(Default)]
pub struct Rig {
    pub rt: Runtime,
    pub game: Game,
}

impl Rig {
    /// Gives what the host noted since the last time.
    pub fn step_by(&mut self, dt: Duration) -> Vec<String> {
        self.rt.step(&mut self.game, dt);
        mem::take(&mut self.game.notes)
    }

    /// Steps once, and checks what the host noted.
    #[track_caller]
    pub fn step(&mut self, notes: &[&str]) {
        assert_eq!(self.step_by(STEP), notes);
    }

    /// As `step`, with a panic in place of the note `at`.
    #[track_caller]
    pub fn step_into_panic(&mut self, at: &'static str, notes: &[&str]) {
        self.panic_in(at, |rig| rig.rt.step(&mut rig.game, STEP));
        assert_eq!(mem::take(&mut self.game.notes), notes);
    }

    #[track_caller]
    pub fn panic_in(&mut self, at: &'static str, run: impl FnOnce(&mut Self)) {
        self.game.panic_at.set(Some(at));
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| run(self)));
        assert!(outcome.is_err_and(|payload| payload.is::<HostPanic>()), "the host's own panic must pass through");
    }

    pub fn on_act(&mut self, action: impl FnMut(&mut Context) + 'static) {
        self.game.action = Some(Box::new(action));
    }

    pub fn finish_walk(&mut self, index: usize) -> bool {
        self.rt.finish(self.game.walks[index].0, ())
    }
}
