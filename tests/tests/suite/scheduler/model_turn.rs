//! What `puppet.wait` must do in a turn, by the rules of waits, branches and defers.

use super::{
    Entry,
    director::{Clock, Function, Modes, Order},
    model::{Model, Script, TicketState},
    scripts::{Kind, Shape},
};
use std::{collections::VecDeque, mem};

const TOLERANCE: i64 = 100_000;

pub enum Branch {
    Unstarted,
    Waiting(Wait),
    /// Running, or over.
    Gone,
}

pub enum Wait {
    Frame(i64),
    Time { begun_in_frame: i64, deadline: i64 },
    Forever,
    Event { key: Option<i64>, value: Option<i64> },
    Listen { key: i64, queue: VecDeque<i64>, heard: i64, resting_until: Option<i64> },
    Ticket(usize),
    Task(usize),
    Call(usize),
}

/// The value that a wait gave, and the lateness that the code after it carries.
type Over = (i64, i64);

impl Branch {
    pub fn waits_for_end_of(&self, script: usize) -> bool {
        matches!(self, Self::Waiting(Wait::Task(id) | Wait::Call(id)) if *id == script)
    }
}

impl Script {
    /// Says whether the event ended a wait.
    pub fn hear(&mut self, sent_key: i64, sent: i64) -> bool {
        let mut woken = false;
        for branch in &mut self.branches {
            match branch {
                Branch::Waiting(Wait::Event { key, value: value @ None }) if key.is_none_or(|key| key == sent_key) => {
                    *value = Some(sent);
                    woken = true;
                }
                Branch::Waiting(Wait::Listen { key, queue, resting_until, .. }) if *key == sent_key => {
                    woken |= queue.is_empty() && resting_until.is_none();
                    queue.push_back(sent);
                }
                _ => {}
            }
        }
        woken
    }
}

impl Model {
    /// Does nothing where no wait is over.
    pub fn turn(&mut self, id: usize) {
        let script = self.get(id);
        if !script.live || script.covered || self.step_lengths[script.clock as usize].is_none() {
            return;
        }
        if script.began.is_none() && !self.begin(id) {
            return;
        }
        let mut lateness = 0;
        loop {
            if self.get(id).branches.is_empty() && !self.choose_shape(id) {
                self.get_mut(id).returned = true;
                self.leave(id, 0, false);
                return self.end(id);
            }
            match self.go_on_in_branches(id, lateness) {
                Some(carried) => lateness = carried,
                None => return,
            }
        }
    }

    fn begin(&mut self, id: usize) -> bool {
        let Script { modes, owner, .. } = *self.get(id);
        if !modes.persistent && owner.is_some_and(|owner| self.gone.contains(&owner)) {
            self.end(id);
            return false;
        }
        self.first_turns += 1;
        self.get_mut(id).began = Some(self.first_turns);
        if modes.push || modes.interrupt {
            self.work_out_covers();
        }
        self.log.push(Entry::Reached { id, branch: 0 });
        true
    }

    fn choose_shape(&mut self, id: usize) -> bool {
        let (count, racing) = match self.director.shape() {
            Shape::End => return false,
            Shape::Single => (1, false),
            Shape::Race => (3, true),
            Shape::Sync => (2, false),
        };
        let script = self.get_mut(id);
        script.racing = racing;
        script.branches.resize_with(count, || Branch::Unstarted);
        true
    }

    /// Gives the lateness to go on with, once the statement is over.
    fn go_on_in_branches(&mut self, id: usize, lateness: i64) -> Option<i64> {
        let mut carried = 0;
        for index in 0..self.get(id).branches.len() {
            let outcome = match mem::replace(&mut self.get_mut(id).branches[index], Branch::Gone) {
                Branch::Gone => continue,
                Branch::Unstarted => {
                    self.log.push(Entry::Reached { id, branch: index + 1 });
                    let order = self.director.order();
                    self.begin_wait(id, order, lateness).map(|value| (value, lateness))
                }
                Branch::Waiting(mut wait) => self.look_at(id, &mut wait).ok_or(wait),
            };
            let value;
            (value, carried) = match outcome {
                Ok(over) => over,
                Err(wait) => {
                    self.get_mut(id).branches[index] = Branch::Waiting(wait);
                    continue;
                }
            };
            self.log.push(Entry::Woke { id, branch: index + 1, value });
            self.meddle(id);
            if self.director.faults() {
                self.get_mut(id).live = false;
                self.log.push(Entry::Fault);
                self.leave(id, index + 1, true);
                self.unwind(id);
                return None;
            }
            self.leave(id, index + 1, false);
            if self.get(id).racing {
                self.cancel_branches(id);
            }
        }
        let branches = &mut self.get_mut(id).branches;
        branches.iter().all(|branch| matches!(branch, Branch::Gone)).then(|| {
            branches.clear();
            carried
        })
    }

    /// Gives a value if the order is over at once.
    fn begin_wait(&mut self, id: usize, Order { kind, number, owner }: Order, lateness: i64) -> Result<i64, Wait> {
        let (Script { frames, nanos, .. }, n) = (self.get(id), number as i64);
        Err(match kind {
            Kind::Yield | Kind::Frames => Wait::Frame(frames + n.max(1)),
            Kind::Seconds => Wait::Time { begun_in_frame: *frames, deadline: nanos + n * 1000 - lateness },
            Kind::Forever => Wait::Forever,
            Kind::Event => Wait::Event { key: Some(n), value: None },
            Kind::AnyEvent => Wait::Event { key: None, value: None },
            Kind::Listen => Wait::Listen { key: n, queue: VecDeque::new(), heard: 0, resting_until: None },
            Kind::Ticket => {
                let (ticket, at_once) = (self.director.new_ticket(), n == 1);
                self.tickets.push((id, if at_once { TicketState::Over } else { TicketState::Open }));
                self.log.push(Entry::Asked { ticket });
                if at_once {
                    self.log.push(Entry::Finished { ticket, accepted: true });
                    return Ok(ticket as i64);
                }
                Wait::Ticket(ticket)
            }
            Kind::Task => match self.tasks.get(&number) {
                Some(&target) if !self.get(target).ended => {
                    self.get_mut(target).watchers.push(id);
                    Wait::Task(target)
                }
                _ => return Ok(0),
            },
            Kind::Call => {
                self.start(number, Function::Puppet, Some(owner), Clock::System, Modes::default());
                self.get_mut(number).watchers.push(id);
                Wait::Call(number)
            }
            _ => {
                let script = self.spawn(id, kind, number, owner);
                self.tell_of_start(number, script);
                return Ok(0);
            }
        })
    }

    fn spawn(&mut self, id: usize, kind: Kind, child: usize, named_owner: u64) -> Option<usize> {
        let modes = Modes {
            persistent: kind == Kind::SpawnPersistent,
            once: kind == Kind::SpawnOnce,
            restart: kind == Kind::SpawnRestart,
            push: kind == Kind::SpawnPush,
            interrupt: kind == Kind::SpawnInterrupt,
        };
        let (owner, clock) = match self.get(id) {
            _ if kind == Kind::SpawnAs => (Some(named_owner), Clock::System),
            spawner if spawner.doomed && !modes.persistent => return None,
            spawner => (spawner.owner, spawner.clock),
        };
        Some(self.start(child, Function::Puppet, owner, clock, modes))
    }

    fn look_at(&mut self, id: usize, wait: &mut Wait) -> Option<Over> {
        let Script { frames, nanos, clock, .. } = *self.get(id);
        let value = match *wait {
            Wait::Time { begun_in_frame, deadline } => {
                let lateness = (nanos - deadline).min(self.step_lengths[clock as usize]?);
                return (frames > begun_in_frame && nanos + TOLERANCE >= deadline).then_some((0, lateness));
            }
            Wait::Frame(frame) => (frames >= frame).then_some(0),
            Wait::Forever => None,
            Wait::Event { value, .. } => value,
            Wait::Ticket(ticket) => (self.tickets[ticket].1 == TicketState::Over).then_some(ticket as i64),
            Wait::Task(target) => self.get(target).ended.then_some(0),
            Wait::Call(callee) => self.get(callee).ended.then(|| self.get(callee).returned.into()),
            Wait::Listen { ref mut queue, ref mut heard, ref mut resting_until, .. } => {
                *resting_until = resting_until.filter(|&frame| frames < frame);
                if resting_until.is_none() {
                    self.log.push(Entry::Heard { id, value: queue.pop_front()? });
                    *heard += 1;
                    *resting_until = Some(frames + 2);
                }
                (*heard == 3).then_some(3)
            }
        };
        value.map(|value| (value, 0))
    }

    pub fn unwind(&mut self, id: usize) {
        if self.get(id).ended {
            return;
        }
        if self.get(id).began.is_some() {
            self.cancel_branches(id);
            self.leave(id, 0, true);
        }
        self.end(id);
    }

    fn cancel_branches(&mut self, id: usize) {
        for index in 0..self.get(id).branches.len() {
            let Branch::Waiting(wait) = mem::replace(&mut self.get_mut(id).branches[index], Branch::Gone) else {
                continue;
            };
            match wait {
                Wait::Ticket(ticket) => {
                    let state = mem::replace(&mut self.tickets[ticket].1, TicketState::Dropped);
                    self.log.extend((state == TicketState::Open).then_some(Entry::Abandoned { ticket }));
                }
                Wait::Call(callee) => self.cancel(callee),
                _ => {}
            }
            self.leave(id, index + 1, true);
        }
    }

    fn leave(&mut self, id: usize, branch: usize, cancelled: bool) {
        self.log.push(Entry::Left { id, branch, cancelled });
        self.meddle(id);
    }

    fn meddle(&mut self, id: usize) {
        (0..self.director.commands_in_turn()).for_each(|_| self.obey(Some(id)));
    }
}
