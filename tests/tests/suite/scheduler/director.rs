//! The seeded source of every choice in a run.

use super::scripts::{Kind, Shape};
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Profile {
    pub steps: usize,
    pub owners: usize,
    pub first_starts: usize,
    pub commands_per_step: usize,
    /// How many of the commands that affect many scripts at once are kept.
    pub upsets_in_1000: usize,
    /// Whether most scripts interrupt and end at once, and few have tickets.
    pub is_jumpy: bool,
    pub longest_wait: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    System,
    Game,
    Entity,
    Ui,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Function {
    Puppet,
    Menu,
    Actor,
    OtherActor,
}

#[derive(Clone, Copy, Default)]
pub struct Modes {
    pub persistent: bool,
    pub once: bool,
    pub restart: bool,
    pub push: bool,
    pub interrupt: bool,
}

/// What the host does, between steps or inside a host function.
pub enum Command {
    /// Only the actors have the owner.
    Start {
        id: usize,
        function: Function,
        owner: u64,
        modes: Modes,
    },
    Cancel(usize),
    Retire(u64),
    SetGone(u64, bool),
    EndScene,
    Pause(Clock, bool),
    Scale(Clock, f64),
    Emit {
        key: i64,
        value: i64,
    },
    Finish(usize),
}

/// What a puppet's branch does. `number` is a count of frames or microseconds, a key, a flag or a script.
#[derive(Clone, Copy)]
pub struct Order {
    pub kind: Kind,
    pub number: usize,
    pub owner: u64,
}

#[derive(Clone)]
pub struct Director {
    state: u64,
    pub profile: Profile,
    ids: usize,
    tickets: usize,
    closing: bool,
}

impl Director {
    pub fn new(seed: u64, profile: Profile) -> Self {
        Self { state: seed, profile, ids: 0, tickets: 0, closing: false }
    }

    /// SplitMix64.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.state ^ self.state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((z ^ z >> 31) % bound as u64) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Mostly one of the latest, which are the likeliest to be open still.
    fn recent(&mut self, count: usize) -> usize {
        let reach = if self.one_in(4) { count } else { count.min(self.profile.owners * 3) };
        count - 1 - self.below(reach)
    }

    fn upsets(&mut self) -> bool {
        self.below(1000) < self.profile.upsets_in_1000
    }

    fn owner(&mut self) -> u64 {
        self.below(self.profile.owners) as u64
    }

    fn key(&mut self) -> usize {
        self.below(self.profile.owners.div_ceil(4) + 1)
    }

    fn new_id(&mut self) -> usize {
        self.ids += 1;
        self.ids - 1
    }

    pub fn new_ticket(&mut self) -> usize {
        self.tickets += 1;
        self.tickets - 1
    }

    /// From now on nothing more is asked for. Gives the number of ids handed out.
    pub fn close(&mut self) -> usize {
        self.closing = true;
        self.ids
    }

    pub fn step_length(&mut self) -> Duration {
        Duration::from_nanos(match self.below(100) {
            0..5 => 0,
            5..10 => self.below(200_000) as u64,
            10..25 => self.below(60_000_000) as u64,
            25 => self.below(self.profile.longest_wait.as_micros() as usize / 3) as u64 * 1000,
            26..50 => 10_000_000,
            _ => 16_666_667,
        })
    }

    pub fn commands_before_step(&mut self) -> usize {
        match (self.closing, self.ids) {
            (true, _) => 0,
            (false, 0) => self.profile.first_starts,
            (false, _) => self.below(self.profile.commands_per_step + 1),
        }
    }

    pub fn commands_in_turn(&mut self) -> usize {
        let (odds, most) = if self.profile.is_jumpy { (6, 5) } else { (10, 2) };
        if !self.closing && self.one_in(odds) { 1 + self.below(most) } else { 0 }
    }

    pub fn faults(&mut self) -> bool {
        self.one_in(40)
    }

    /// `running` is the script whose host function asks, which now and then turns on itself.
    pub fn command(&mut self, running: Option<usize>) -> Command {
        if self.ids < self.profile.first_starts {
            return self.start();
        }
        if let Some(id) = running
            && self.one_in(4)
            && self.upsets()
            && self.upsets()
        {
            return if self.one_in(2) { Command::Cancel(id) } else { Command::EndScene };
        }
        let clock = self.pick(&[Clock::System, Clock::Game, Clock::Entity, Clock::Ui]);
        match self.below(100) {
            0..7 => Command::Cancel(self.recent(self.ids)),
            7..11 => Command::Retire(self.owner()),
            11..13 => Command::SetGone(self.owner(), self.one_in(3)),
            13 if self.upsets() && self.upsets() => Command::EndScene,
            14..18 if self.upsets() => Command::Pause(clock, true),
            18..28 => Command::Pause(clock, false),
            28..31 => Command::Scale(clock, self.pick(&[0.0, 0.25, 0.5, 1.0, 1.0, 1.0, 1.5, 3.0])),
            31..50 => Command::Emit { key: self.key() as i64, value: self.below(1000) as i64 },
            50..62 if self.tickets > 0 => Command::Finish(self.recent(self.tickets)),
            _ => self.start(),
        }
    }

    fn start(&mut self) -> Command {
        let function = match self.below(10) {
            0 => Function::Puppet,
            1 => Function::Menu,
            2..4 => Function::OtherActor,
            _ => Function::Actor,
        };
        // Scripts without an owner share one, so their modes reach a fifth of all scripts.
        let any_mode = matches!(function, Function::Actor | Function::OtherActor) || self.upsets();
        let (repeat, cover) = if any_mode { (self.below(8), self.below(10)) } else { (7, 9) };
        let cover = if self.profile.is_jumpy && !self.one_in(3) { 1 } else { cover };
        let modes = Modes {
            persistent: self.one_in(6),
            once: repeat == 0,
            restart: repeat == 1,
            push: cover == 0,
            interrupt: cover == 1,
        };
        Command::Start { id: self.new_id(), function, owner: self.owner(), modes }
    }

    pub fn shape(&mut self) -> Shape {
        match self.below(100) {
            _ if self.closing => Shape::End,
            0..18 => Shape::End,
            18..60 if self.profile.is_jumpy => Shape::End,
            18..68 => Shape::Single,
            68..88 => Shape::Race,
            _ => Shape::Sync,
        }
    }

    pub fn order(&mut self) -> Order {
        let longest = self.profile.longest_wait.as_micros() as usize;
        let (kind, number) = match self.below(100) {
            0..8 => (Kind::Yield, 0),
            8..16 => (Kind::Frames, self.below(5)),
            16..22 => (Kind::Frames, self.below(longest / 16_667)),
            // On both sides of the tolerance, for steps of 10 ms.
            22..36 => (Kind::Seconds, self.below(4) * 10_000 + self.pick(&[0, 0, 50, 100, 101, 5000])),
            36..52 => (Kind::Seconds, self.below(longest)),
            52..53 => (Kind::Forever, 0),
            53..60 => (Kind::Event, self.key()),
            60..63 => (Kind::AnyEvent, 0),
            63..68 => (Kind::Listen, self.key()),
            68..81 if self.profile.is_jumpy => match self.below(3) {
                0 => (Kind::Task, self.recent(self.ids)),
                _ => (Kind::SpawnInterrupt, self.new_id()),
            },
            68..82 => (Kind::Ticket, usize::from(self.one_in(5))),
            82..88 => (Kind::Task, self.recent(self.ids)),
            88..91 => (Kind::Call, self.new_id()),
            91..97 => (self.pick(&[Kind::Spawn, Kind::Spawn, Kind::SpawnAs, Kind::SpawnPersistent]), self.new_id()),
            _ => (
                self.pick(&[Kind::SpawnOnce, Kind::SpawnRestart, Kind::SpawnPush, Kind::SpawnInterrupt]),
                self.new_id(),
            ),
        };
        Order { kind, number, owner: self.owner() }
    }
}
