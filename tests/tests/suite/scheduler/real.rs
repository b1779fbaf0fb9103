//! The runtime under test, with a host that does as the director says.

use super::{
    Entry,
    director::{Clock, Command, Director, Function, Modes},
    scripts::{self, Context, Entity, Kind, Ping, Runtime, Scope, Shape, Start, puppet},
};
use crate::conformance::formats::reloaded;
use std::{
    collections::{HashMap, HashSet},
    mem,
};
use waitscript::{Error, Fault, Host, Owner, Result, TaskId, Ticket, TicketId};

pub struct Real {
    rt: Runtime,
    host: Puppeteer,
    steps: usize,
    saves_every: usize,
}

struct Puppeteer {
    director: Director,
    log: Vec<Entry>,
    /// Has no entry for a script called with `as`, whose task the host never sees.
    tasks: HashMap<usize, TaskId>,
    ids: HashMap<TaskId, usize>,
    tickets: Vec<Ticket<i64>>,
    ticket_numbers: HashMap<TicketId, usize>,
    gone: HashSet<u64>,
}

impl Real {
    pub fn new(director: Director, saves_every: usize) -> Self {
        let host = Puppeteer {
            director,
            log: Vec::new(),
            tasks: HashMap::new(),
            ids: HashMap::new(),
            tickets: Vec::new(),
            ticket_numbers: HashMap::new(),
            gone: HashSet::new(),
        };
        Self { rt: Runtime::new(), host, steps: 0, saves_every }
    }

    pub fn step(&mut self) -> Vec<Entry> {
        for _ in 0..self.host.director.commands_before_step() {
            self.host.obey(&mut self.rt, None);
        }
        self.steps += 1;
        if self.steps.is_multiple_of(37) {
            self.rt = self.rt.clone();
        }
        if self.steps.is_multiple_of(self.saves_every) {
            self.rt = reloaded(&self.rt);
        }
        let dt = self.host.director.step_length();
        self.rt.step(&mut self.host, dt);
        mem::take(&mut self.host.log)
    }

    /// Cancels all that the host can name, which must take the rest with it.
    pub fn close(&mut self) {
        (0..self.host.director.close()).for_each(|id| self.rt.cancel(self.host.task(id)));
    }

    pub fn is_idle(&self) -> bool {
        self.rt.is_idle()
    }

    /// Each live script's id, if the host knows it, and whether it is covered.
    pub fn live(&self) -> Vec<(Option<usize>, bool)> {
        self.rt.scripts().map(|script| (self.host.ids.get(&script.task).copied(), script.covered)).collect()
    }
}

impl Puppeteer {
    fn task(&self, id: usize) -> TaskId {
        self.tasks.get(&id).copied().unwrap_or_default()
    }

    fn obey(&mut self, cx: &mut Context, running: Option<usize>) {
        match self.director.command(running) {
            Command::Start { id, function, owner, modes } => {
                let task = cx.start(start_of(id as i64, function, Entity(owner), modes));
                self.started(cx, id, task);
            }
            Command::Cancel(id) => cx.cancel(self.task(id)),
            Command::Retire(owner) => cx.retire(Entity(owner)),
            Command::SetGone(owner, true) => _ = self.gone.insert(owner),
            Command::SetGone(owner, false) => _ = self.gone.remove(&owner),
            Command::EndScene => cx.end_scene(),
            Command::Pause(clock, paused) => cx.set_paused(scope_of(clock), paused),
            Command::Scale(clock, scale) => cx.set_time_scale(scope_of(clock), scale),
            Command::Emit { key, value } => cx.emit(Ping { key, value }),
            Command::Finish(ticket) => self.finish(cx, ticket),
        }
    }

    fn meddle(&mut self, cx: &mut Context, id: i64) {
        (0..self.director.commands_in_turn()).for_each(|_| self.obey(cx, Some(id as usize)));
    }

    fn started(&mut self, cx: &Context, id: usize, task: TaskId) {
        self.tasks.insert(id, task);
        let gave = *self.ids.entry(task).or_insert(id);
        self.log.push(Entry::Started { id, gave, live: cx.is_running(task) });
    }

    fn finish(&mut self, cx: &mut Context, ticket: usize) {
        let accepted = cx.finish(self.tickets[ticket], ticket as i64);
        self.log.push(Entry::Finished { ticket, accepted });
    }
}

fn start_of(id: i64, function: Function, owner: Entity, modes: Modes) -> Start {
    let start = match function {
        Function::Puppet => puppet::strings::puppet(id),
        Function::Menu => puppet::menu::run(id),
        Function::Actor => puppet::actor::run(owner, id),
        Function::OtherActor => puppet::actor::other(owner, id),
    };
    let chosen = [modes.persistent, modes.once, modes.restart, modes.push, modes.interrupt];
    let methods = [Start::persistent, Start::once, Start::restart, Start::push, Start::interrupt];
    chosen.into_iter().zip(methods).fold(start, |start, (chosen, mode)| if chosen { mode(start) } else { start })
}

fn scope_of(clock: Clock) -> Scope {
    match clock {
        Clock::System => Scope::System,
        Clock::Game => Scope::Game,
        Clock::Entity => Scope::Entity,
        Clock::Ui => Scope::UI,
    }
}

impl Host for Puppeteer {
    fn on_fault(&mut self, fault: &Fault) {
        assert_eq!(fault.message(), "as directed");
        self.log.push(Entry::Fault);
    }

    fn on_ticket_abandoned(&mut self, ticket: TicketId) {
        self.log.push(Entry::Abandoned { ticket: self.ticket_numbers[&ticket] });
    }

    fn on_ticket_covered(&mut self, ticket: TicketId, covered: bool) {
        self.log.push(Entry::Covered { ticket: self.ticket_numbers[&ticket], covered });
    }

    fn owner_exists(&self, owner: Owner) -> bool {
        !self.gone.contains(&owner.get::<Entity>().unwrap().0)
    }
}

impl scripts::SystemScope for Puppeteer {
    fn next_shape(&mut self, _: &mut Context) -> Result<Shape> {
        Ok(self.director.shape())
    }

    fn next_order(&mut self, _: &mut Context) -> Result<scripts::Order> {
        let order = self.director.order();
        Ok(scripts::Order {
            kind: order.kind,
            number: order.number as i64,
            seconds: order.number as f64 / 1e6,
            target: if order.kind == Kind::Task { self.task(order.number) } else { TaskId::default() },
            owner: Entity(order.owner),
        })
    }

    fn reached(&mut self, _: &mut Context, id: i64, branch: i64) -> Result<()> {
        self.log.push(Entry::Reached { id: id as usize, branch: branch as usize });
        Ok(())
    }

    fn heard(&mut self, _: &mut Context, id: i64, value: i64) -> Result<()> {
        self.log.push(Entry::Heard { id: id as usize, value });
        Ok(())
    }

    fn woke(&mut self, cx: &mut Context, id: i64, branch: i64, value: i64) -> Result<()> {
        self.log.push(Entry::Woke { id: id as usize, branch: branch as usize, value });
        self.meddle(cx, id);
        if self.director.faults() { Err(Error::msg("as directed")) } else { Ok(()) }
    }

    fn left(&mut self, cx: &mut Context, id: i64, branch: i64, cancelled: bool) -> Result<()> {
        self.log.push(Entry::Left { id: id as usize, branch: branch as usize, cancelled });
        self.meddle(cx, id);
        Ok(())
    }

    fn spawned(&mut self, cx: &mut Context, id: i64, t: TaskId) -> Result<()> {
        self.started(cx, id as usize, t);
        Ok(())
    }

    fn ask(&mut self, cx: &mut Context, at_once: bool, ticket: Ticket<i64>) -> Result<()> {
        let number = self.director.new_ticket();
        self.tickets.push(ticket);
        assert!(self.ticket_numbers.insert(ticket.id(), number).is_none(), "a ticket id came twice");
        self.log.push(Entry::Asked { ticket: number });
        if at_once {
            self.finish(cx, number);
        }
        Ok(())
    }
}
