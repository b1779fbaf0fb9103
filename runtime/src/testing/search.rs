//! Plays one test along every way through its menus.

use super::{
    TestOptions,
    stand_in::{MOST_PRINTS, Menu, StandIn},
};
use crate::{
    Line, Runtime, TaskId, Until,
    dev::hidden::{Dynamic, Rehearsal},
    interpreted::Code,
    scheduler::OwnerKey,
    support::{Tables, Value},
};
use alloc::{collections::BTreeSet, format, rc::Rc, string::String, sync::Arc, vec::Vec};
use core::{mem, time::Duration};
use std::collections::HashSet;
use waitscript_compiler::__private::{Span, hir::Testing};

const STEP: Duration = Duration::from_nanos(16_666_667);
/// An hour, from one menu to the next or to the end.
const MOST_STEPS: u32 = 216_000;
/// On one path. A loop of menus that changes something in each round has no end.
pub const MOST_CHOICES: usize = 1000;

pub struct Verdict {
    pub paths: u64,
    pub is_complete: bool,
    pub failure: Option<String>,
}

/// The state of a test at a menu.
struct Fork {
    runtime: Runtime<Dynamic>,
    /// The first is the one to answer.
    menus: Vec<Menu>,
    trail: Option<Rc<Trail>>,
    printed: Vec<String>,
}

/// The last choice on a path.
struct Trail {
    earlier: Option<Rc<Trail>>,
    length: usize,
    /// Between the one before and this.
    printed: Vec<String>,
    menu: Span,
    option: Line,
}

pub struct Search<'a> {
    code: &'a Arc<Code>,
    test: usize,
    options: &'a TestOptions,
    host: StandIn<'a>,
    task: TaskId,
    seen: HashSet<u64>,
    /// The options that some path takes, by menu and id.
    taken: HashSet<(Span, String)>,
    /// Each with an option. Those that no path has taken are in the first.
    untried: [Vec<(Rc<Fork>, usize)>; 2],
    /// Whether any path has come to the end of the test.
    has_ended: bool,
    verdict: Verdict,
}

impl<'a> Search<'a> {
    pub fn new(code: &'a Arc<Code>, test: usize, options: &'a TestOptions, reached: &'a mut BTreeSet<Span>) -> Self {
        let host = StandIn { reached, fault: None, menus: Vec::new(), tickets: Vec::new(), printed: Vec::new() };
        let (task, seen, taken, untried) = Default::default();
        Self {
            code,
            test,
            options,
            host,
            task,
            seen,
            taken,
            untried,
            has_ended: false,
            verdict: Verdict { paths: 0, is_complete: true, failure: None },
        }
    }

    pub fn run(mut self) -> Verdict {
        let runtime = self.start();
        self.play(runtime, None);
        while let Some((fork, option)) =
            self.untried.iter_mut().find_map(Vec::pop).filter(|_| self.verdict.failure.is_none())
        {
            if self.verdict.paths >= self.options.most_paths {
                self.verdict.is_complete = false;
                break;
            }
            let (Menu { place, options, ticket }, mut runtime) = (&fork.menus[0], fork.runtime.clone());
            runtime.finish(*ticket, option as i64);
            self.host.menus.extend_from_slice(&fork.menus[1..]);
            let (earlier, printed) = (fork.trail.clone(), fork.printed.clone());
            let length = 1 + earlier.as_ref().map_or(0, |trail| trail.length);
            self.play(
                runtime,
                Some(Rc::new(Trail { earlier, length, printed, menu: *place, option: options[option].clone() })),
            );
        }
        if !self.has_ended {
            let why = "no way through the menus came to the end of the test, so what follows them was never checked";
            self.verdict.failure.get_or_insert(why.into());
        }
        self.verdict
    }

    fn start(&mut self) -> Runtime<Dynamic> {
        let (program, mut runtime) = (&self.code.program, Runtime::interpreting(self.code.clone(), self.options.seed));
        let mocks = (self.test as u32..).zip(&program.functions[self.test..]).skip(1);
        let mocks =
            mocks.map_while(
                |(id, mock)| if let Testing::Mock(_, target) = mock.testing? { Some((target?, id)) } else { None },
            );
        runtime.rehearse(Rehearsal { mocks: mocks.collect(), tells_statements: self.options.notes_coverage });
        let kind = program.scopes[program.functions[self.test].declared.scope].this;
        let this = kind.map_or(OwnerKey::NOBODY, |kind| OwnerKey { kind: kind as u8, id: 1 });
        self.task = runtime.start(Code::start(self.code, self.test as u32, this, Vec::new()));
        runtime
    }

    /// Up to the next menu, or the end.
    fn play(&mut self, mut runtime: Runtime<Dynamic>, trail: Option<Rc<Trail>>) {
        for step in 1.. {
            if let Some(fault) = self.host.fault.take() {
                return self.fail(&fault, trail);
            } else if !runtime.is_running(self.task) {
                self.has_ended = true;
                return self.end_path();
            } else if !self.host.menus.is_empty() {
                return self.fork(runtime, trail);
            } else if step > MOST_STEPS {
                return self.fail(&self.stuck(&runtime, "the test has not ended after an hour of game time"), trail);
            } else if step.is_power_of_two() && step >= 64 && is_deadlocked(&runtime) {
                return self.fail(&self.stuck(&runtime, "the test can never end"), trail);
            }
            runtime.step(&mut self.host, STEP);
            self.host.tickets.drain(..).for_each(|ticket| _ = runtime.finish(ticket, Value::None));
        }
    }

    fn end_path(&mut self) {
        self.verdict.paths += 1;
        self.host.menus.clear();
        self.host.printed.clear();
    }

    fn fork(&mut self, runtime: Runtime<Dynamic>, trail: Option<Rc<Trail>>) {
        let is_too_long = trail.as_ref().is_some_and(|trail| trail.length >= MOST_CHOICES);
        self.verdict.is_complete &= !is_too_long;
        if is_too_long || !self.seen.insert(crate::save::situation(&runtime, Tables::of(self.code))) {
            return self.end_path();
        }
        let fork = Rc::new(Fork {
            runtime,
            menus: mem::take(&mut self.host.menus),
            trail,
            printed: mem::take(&mut self.host.printed),
        });
        for (index, option) in fork.menus[0].options.iter().enumerate().rev() {
            let is_new = self.taken.insert((fork.menus[0].place, option.id().unwrap_or(option.text()).into()));
            self.untried[usize::from(!is_new)].push((fork.clone(), index));
        }
    }

    fn stuck(&self, runtime: &Runtime<Dynamic>, what: &str) -> String {
        let waits = runtime.scripts().flat_map(|script| script.waits).take(MOST_PRINTS).map(|wait| {
            let until = match wait.until {
                Until::Event(name) => format!("the event `{name}`"),
                Until::Task(_) => "another script".into(),
                Until::Forever => "nothing".into(),
                _ => "time to pass, or a condition".into(),
            };
            format!("\n  {} waits for {until}", wait.trace[0])
        });
        waits.fold(what.into(), |all: String, wait| all + &wait)
    }

    fn fail(&mut self, why: &str, trail: Option<Rc<Trail>>) {
        let mut trail: Vec<_> = core::iter::successors(trail.as_deref(), |last| last.earlier.as_deref()).collect();
        trail.reverse();
        let mut text = String::from(why);
        text.extend((!trail.is_empty()).then_some("\nafter these choices:"));
        for same in trail.chunk_by(|a, b| (a.menu, &a.option) == (b.menu, &b.option)) {
            let place = self.code.sources.location(same[0].menu);
            text += &format!("\n  {}:{}: {}", place.file, place.line, same[0].option);
            text.extend((same.len() > 1).then(|| format!(" ({} times)", same.len())));
        }
        let printed: Vec<_> = trail.iter().flat_map(|choice| &choice.printed).chain(&self.host.printed).collect();
        text.extend((!printed.is_empty()).then_some("\nit printed last:"));
        text.extend(printed[printed.len().saturating_sub(MOST_PRINTS)..].iter().map(|line| format!("\n  {line}")));
        self.verdict.failure = Some(text);
        self.end_path();
    }
}

/// Whether no script can ever get another turn.
fn is_deadlocked(runtime: &Runtime<Dynamic>) -> bool {
    let is_timed = |until: &Until| matches!(until, Until::Frames(_) | Until::Time(_));
    let waits = |script: crate::ScriptInfo| script.covered || !script.waits.iter().any(|wait| is_timed(&wait.until));
    runtime.0.scheduler.inbox.is_empty() && runtime.scripts().all(waits)
}
