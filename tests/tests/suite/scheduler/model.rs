//! The rules of steps, clocks, owners and covering, written for plainness: every script is looked at in every step.

use super::{
    Entry,
    director::{Clock, Command, Director, Function, Modes},
    model_turn::{Branch, Wait},
};
use std::{
    collections::{HashMap, HashSet, VecDeque},
    mem,
};

pub struct Script {
    pub function: Function,
    pub owner: Option<u64>,
    pub clock: Clock,
    pub modes: Modes,
    pub live: bool,
    pub ended: bool,
    pub returned: bool,
    /// Its owner was retired or its scene ended.
    pub doomed: bool,
    pub covered: bool,
    /// When it had its first turn, among all first turns.
    pub began: Option<usize>,
    /// Its own time, which stands still while it is paused or covered.
    pub frames: i64,
    pub nanos: i64,
    pub racing: bool,
    pub branches: Vec<Branch>,
    /// Those that ever waited for its end.
    pub watchers: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TicketState {
    Open,
    /// By the host; its wait is over only when the job is reached.
    Finished,
    Over,
    Dropped,
}

enum Job {
    Turn(usize),
    Unwind(usize),
    Ticket(usize),
    Event { key: i64, value: i64 },
}

/// One clock's settings, or what they come to in one step.
#[derive(Clone, Copy)]
struct Dial {
    paused: bool,
    scale: f64,
}

pub struct Model {
    pub director: Director,
    pub log: Vec<Entry>,
    /// By id, which is also start order.
    scripts: Vec<Option<Script>>,
    unended: Vec<usize>,
    /// The script that the host got for each id, and the first id for which it got each script.
    pub tasks: HashMap<usize, usize>,
    ids: HashMap<usize, usize>,
    pub tickets: Vec<(usize, TicketState)>,
    pub gone: HashSet<u64>,
    pub first_turns: usize,
    inbox: VecDeque<Job>,
    follow_ups: VecDeque<Job>,
    stepping: bool,
    dials: [Dial; 4],
    /// For each clock, the length of this step, unless it is paused.
    pub step_lengths: [Option<i64>; 4],
}

impl Model {
    pub fn new(director: Director) -> Self {
        Self {
            director,
            log: Vec::new(),
            scripts: Vec::new(),
            unended: Vec::new(),
            tasks: HashMap::new(),
            ids: HashMap::new(),
            tickets: Vec::new(),
            gone: HashSet::new(),
            first_turns: 0,
            inbox: VecDeque::new(),
            follow_ups: VecDeque::new(),
            stepping: false,
            dials: [Dial { paused: false, scale: 1.0 }; 4],
            step_lengths: [None; 4],
        }
    }

    pub fn get(&self, id: usize) -> &Script {
        self.scripts[id].as_ref().unwrap()
    }

    pub fn get_mut(&mut self, id: usize) -> &mut Script {
        self.scripts[id].as_mut().unwrap()
    }

    fn all(&self, wanted: impl Fn(&Script) -> bool) -> Vec<usize> {
        self.unended.iter().copied().filter(|&id| wanted(self.get(id))).collect()
    }

    pub fn is_idle(&self) -> bool {
        self.unended.is_empty() && self.inbox.is_empty()
    }

    pub fn live(&self) -> Vec<(Option<usize>, bool)> {
        self.all(|script| script.live)
            .into_iter()
            .map(|id| (self.ids.get(&id).copied(), self.get(id).covered))
            .collect()
    }

    pub fn close(&mut self) {
        (0..self.director.close()).for_each(|id| self.cancel_task(id));
    }

    pub fn step(&mut self) -> Vec<Entry> {
        (0..self.director.commands_before_step()).for_each(|_| self.obey(None));
        self.advance_clocks();
        self.stepping = true;
        for job in mem::take(&mut self.inbox) {
            self.work(job);
            self.follow_up();
        }
        for id in self.unended.clone() {
            self.turn(id);
            self.follow_up();
        }
        self.stepping = false;
        mem::take(&mut self.log)
    }

    fn advance_clocks(&mut self) {
        let nanos = self.director.step_length().as_nanos() as f64;
        let under =
            |parent: Dial, own: Dial| Dial { paused: parent.paused || own.paused, scale: parent.scale * own.scale };
        let [system, game, entity, ui] = self.dials;
        let game = under(system, game);
        let dials = [system, game, under(game, entity), under(system, ui)];
        self.step_lengths = dials.map(|dial| (!dial.paused).then(|| (nanos * dial.scale).round() as i64));
        for &id in &self.unended {
            let script = self.scripts[id].as_mut().unwrap();
            if let (Some(length), false) = (self.step_lengths[script.clock as usize], script.covered) {
                script.frames += 1;
                script.nanos += length;
            }
        }
    }

    fn follow_up(&mut self) {
        while let Some(job) = self.follow_ups.pop_front() {
            self.work(job);
        }
    }

    fn work(&mut self, job: Job) {
        match job {
            Job::Turn(id) => self.turn(id),
            Job::Unwind(id) => self.unwind(id),
            Job::Ticket(ticket) => {
                if let (id, state @ TicketState::Finished) = &mut self.tickets[ticket] {
                    *state = TicketState::Over;
                    let id = *id;
                    self.turn(id);
                }
            }
            Job::Event { key, value } => {
                let mut woken = self.unended.clone();
                woken.retain(|&id| self.scripts[id].as_mut().unwrap().hear(key, value));
                for id in woken {
                    self.turn(id);
                    self.follow_up();
                }
            }
        }
    }

    fn queue(&mut self, job: Job) {
        if self.stepping { &mut self.follow_ups } else { &mut self.inbox }.push_back(job);
    }

    pub fn obey(&mut self, running: Option<usize>) {
        match self.director.command(running) {
            Command::Start { id, function, owner, modes } => {
                let (owner, clock) = match function {
                    Function::Puppet => (None, Clock::System),
                    Function::Menu => (None, Clock::Ui),
                    Function::Actor | Function::OtherActor => (Some(owner), Clock::Entity),
                };
                let script = self.start(id, function, owner, clock, modes);
                self.tell_of_start(id, Some(script));
            }
            Command::Cancel(id) => self.cancel_task(id),
            Command::Retire(owner) => self.doom(|script| script.owner == Some(owner)),
            Command::SetGone(owner, true) => _ = self.gone.insert(owner),
            Command::SetGone(owner, false) => _ = self.gone.remove(&owner),
            Command::EndScene => self.doom(|_| true),
            Command::Pause(clock, paused) => self.dials[clock as usize].paused = paused,
            Command::Scale(clock, scale) => self.dials[clock as usize].scale = scale,
            Command::Emit { key, value } => self.inbox.push_back(Job::Event { key, value }),
            Command::Finish(ticket) => {
                let accepted = self.tickets[ticket].1 == TicketState::Open;
                if accepted {
                    self.tickets[ticket].1 = TicketState::Finished;
                    self.queue(Job::Ticket(ticket));
                }
                self.log.push(Entry::Finished { ticket, accepted });
            }
        }
    }

    pub fn start(&mut self, id: usize, function: Function, owner: Option<u64>, clock: Clock, modes: Modes) -> usize {
        if modes.once || modes.restart {
            for twin in self.all(|script| script.live && script.function == function && script.owner == owner) {
                if modes.once {
                    return twin;
                }
                self.cancel(twin);
            }
        }
        self.scripts.resize_with(id, || None);
        self.scripts.push(Some(Script {
            function,
            owner,
            clock,
            modes,
            live: true,
            ended: false,
            returned: false,
            doomed: false,
            covered: false,
            began: None,
            frames: 0,
            nanos: 0,
            racing: false,
            branches: Vec::new(),
            watchers: Vec::new(),
        }));
        self.unended.push(id);
        self.queue(Job::Turn(id));
        id
    }

    /// `None` is a spawn that never starts.
    pub fn tell_of_start(&mut self, id: usize, script: Option<usize>) {
        self.tasks.extend(script.map(|script| (id, script)));
        let gave = script.map_or(id, |script| *self.ids.entry(script).or_insert(id));
        self.log.push(Entry::Started { id, gave, live: script.is_some() });
    }

    fn cancel_task(&mut self, id: usize) {
        if let Some(&script) = self.tasks.get(&id) {
            self.cancel(script);
        }
    }

    pub fn cancel(&mut self, id: usize) {
        if mem::take(&mut self.get_mut(id).live) {
            self.queue(Job::Unwind(id));
        }
    }

    fn doom(&mut self, affected: impl Fn(&Script) -> bool) {
        for id in self.all(|script| !script.modes.persistent && affected(script)) {
            self.get_mut(id).doomed = true;
            self.cancel(id);
        }
    }

    pub fn end(&mut self, id: usize) {
        let script = self.get_mut(id);
        (script.live, script.ended) = (false, true);
        let covered_others = script.modes.push || script.modes.interrupt;
        let mut released = mem::take(&mut script.watchers);
        self.unended.remove(self.unended.binary_search(&id).unwrap());
        released.retain(|&watcher| self.get(watcher).branches.iter().any(|branch| branch.waits_for_end_of(id)));
        if covered_others {
            released.extend(self.work_out_covers());
        }
        released.sort();
        released.dedup();
        released.into_iter().for_each(|id| self.queue(Job::Turn(id)));
    }

    /// Decides afresh who is covered, tells the host of changes, and gives those that no longer are.
    pub fn work_out_covers(&mut self) -> Vec<usize> {
        let pushed_at = |script: &Script| script.began.filter(|_| script.modes.push);
        let top = self.unended.iter().filter_map(|&id| pushed_at(self.get(id))).max();
        let mut interrupted = vec![false; self.director.profile.owners + 1];
        let mut uncovered = Vec::new();
        for &id in self.unended.iter().rev() {
            let script = self.scripts[id].as_mut().unwrap();
            let owner = script.owner.map_or(0, |owner| owner as usize + 1);
            let covered = pushed_at(script).is_some_and(|at| Some(at) < top) || interrupted[owner];
            if script.modes.interrupt && script.began.is_some() {
                interrupted[owner] = true;
            }
            if mem::replace(&mut script.covered, covered) == covered || !script.live {
                continue;
            }
            uncovered.extend((!covered).then_some(id));
            for branch in &script.branches {
                if let Branch::Waiting(Wait::Ticket(ticket)) = *branch
                    && self.tickets[ticket].1 == TicketState::Open
                {
                    self.log.push(Entry::Covered { ticket, covered });
                }
            }
        }
        uncovered
    }
}
