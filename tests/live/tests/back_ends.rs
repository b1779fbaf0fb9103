//! Plays each random program as generated code, on the interpreter, and moving between the two. All that the host is
//! told must be the same, and so must the snapshot after every step.

use std::{fmt::Debug, time::Duration};
use waitscript::{Context, Fault, Host, Run, Runtime, Ticket, TicketId};

const STEPS: u64 = 16;

#[derive(Default)]
struct Witness {
    step: u64,
    lines: Vec<String>,
    /// Each with the step before which it is finished, and its answer.
    asked: Vec<(Ticket<i64>, u64, i64)>,
}

impl Witness {
    fn note(&mut self, what: impl Debug) {
        self.lines.push(format!("{}: {what:?}", self.step));
    }
}

impl Host for Witness {
    fn on_print(&mut self, text: &str) {
        self.note(text);
    }

    fn on_fault(&mut self, fault: &Fault) {
        self.note(fault.to_string());
    }

    fn on_ticket_abandoned(&mut self, ticket: TicketId) {
        self.note(("abandoned", ticket));
    }

    fn on_ticket_covered(&mut self, ticket: TicketId, covered: bool) {
        self.note(("covered", ticket, covered));
    }
}

/// What the host does before a step, given the step's number.
type Game<'a, P> = &'a dyn Fn(&mut Context<P>, u64);

/// Each step runs in the next of `back_ends`, which have no scripts.
fn play<P: Run<Witness>>(back_ends: &[&Runtime<P>], game: Game<P>) -> Vec<String> {
    let (mut rt, mut witness) = (back_ends[0].clone(), Witness::default());
    for (step, back_end) in (0..STEPS).zip(back_ends.iter().cycle()) {
        witness.step = step;
        game(&mut rt, step);
        for (ticket, _, answer) in witness.asked.extract_if(.., |asked| asked.1 <= step) {
            rt.finish(ticket, answer);
        }
        if back_ends.len() > 1 {
            let snapshot = rt.snapshot();
            rt = (*back_end).clone();
            assert_eq!(rt.restore(&snapshot).unwrap(), Default::default());
        }
        rt.step(&mut witness, Duration::from_millis(20));
        witness.note(("checksum", rt.checksum()));
    }
    witness.lines
}

/// Gives the generated back end and the interpreter, with limits that the programs often reach.
fn back_ends<P: Run<Witness>>(folder: &str) -> [Runtime<P>; 2] {
    let mut generated = Runtime::new();
    let mut limits = generated.limits();
    (limits.rounds_per_turn, limits.recursion_depth, limits.length) = (40, 4, 120);
    (limits.spawns_per_step, limits.live_scripts) = (12, 20);
    generated.set_limits(limits);
    let mut interpreter = generated.clone();
    interpreter.reload(folder).unwrap_or_else(|error| panic!("{error}"));
    [generated, interpreter]
}

/// Whether the first script faults in the step that starts it. Such a program tests little.
fn faults_early<P: Run<Witness>>(generated: &Runtime<P>, game: Game<P>) -> bool {
    let (mut rt, mut witness) = (generated.clone(), Witness::default());
    game(&mut rt, 0);
    let first = rt.scripts().next().unwrap().task;
    rt.step(&mut witness, Duration::from_millis(20));
    !rt.is_running(first) && witness.lines.iter().any(|line| line.contains("script fault"))
}

/// Says where the ways of playing first differ.
fn difference<P: Run<Witness>>([generated, interpreter]: &[Runtime<P>; 2], game: Game<P>) -> Option<String> {
    let expected = play(&[generated], game);
    [("interpreted", &[interpreter][..]), ("moving", &[generated, interpreter, interpreter])].iter().find_map(
        |(way, back_ends)| {
            let lines = play(back_ends, game);
            let first = expected.iter().zip(&lines).take_while(|(a, b)| a == b).count();
            (lines != expected)
                .then(|| format!("generated gives {:?}, but {way} {:?}", expected.get(first), lines.get(first)))
        },
    )
}

/// The module, the host and the test of one folder of programs.
macro_rules! programs {
    ($name:ident, $folder:literal, $seeds:expr, $scripts:item) => {
        mod $name {
            $scripts
        }

        const _: () = {
            use waitscript::{Error, Result, Text};
            use $name::{Context, Entity, EntityScope, GameScope, Loot, Mood};

            impl GameScope for Witness {
                fn tick(&mut self, cx: &mut Context) -> Result<i64> {
                    cx.globals_mut().gold = cx.globals().gold.wrapping_add(1);
                    Ok(cx.globals().bag.len() as i64)
                }

                fn describe(&mut self, cx: &mut Context, loot: Option<&Loot>, name: Option<&str>, marks: &[i64], mood: Mood) -> Result<Text> {
                    self.note((loot, name, marks, mood, cx.globals()));
                    Ok(format!("{mood:?}").into())
                }

                fn neighbour(&mut self, _: &mut Context) -> Result<Entity> {
                    Ok(Entity(self.step % 3))
                }

                fn destroy(&mut self, cx: &mut Context, entity: Entity) -> Result<()> {
                    cx.retire(entity);
                    Ok(())
                }

                fn need_even(&mut self, _: &mut Context, number: i64) -> Result<()> {
                    if number % 2 == 0 { Ok(()) } else { Err(Error::msg(number)) }
                }

                fn ask(&mut self, cx: &mut Context, frames: i64, answer: i64, ticket: Ticket<i64>) -> Result<()> {
                    match frames {
                        0 => assert!(cx.finish(ticket, answer)),
                        3 => return Err(Error::msg("nobody answers")),
                        _ => self.asked.push((ticket, self.step + frames as u64, answer)),
                    }
                    Ok(())
                }
            }

            impl EntityScope for Witness {
                fn weight(&mut self, _: &mut Context, this: Entity, item: &str) -> Result<i64> {
                    Ok(this.0 as i64 + item.len() as i64)
                }

                fn find(&mut self, cx: &mut Context, this: Entity, item: &str) -> Result<Loot> {
                    Ok(Loot { item: item.into(), count: this.0 as i64, ..cx.globals().prize.clone() })
                }
            }
        };

        #[test]
        fn $name() {
            use $name::{Entity, EntityScript, Hit};
            let (back_ends, mut differences, mut early) = (back_ends($folder), String::new(), 0);
            for seed in $seeds {
                let game: Game<$name::Program> = &|cx, step| {
                    let (script, owner) = (EntityScript::find(cx, &format!("seed_{seed}")).unwrap(), Entity(step % 3));
                    cx.attach(Entity(step % 2), &format!("seed_{seed}")).unwrap();
                    match step {
                        0 | 1 | 5 | 9 => drop(cx.start(script.run(cx, owner, step as i64).unwrap())),
                        7 => cx.retire(owner),
                        14 => cx.end_scene(),
                        _ => cx.emit(Hit { target: owner, damage: step as i64 }),
                    }
                };
                early += usize::from(faults_early(&back_ends[0], game));
                let found = difference(&back_ends, game);
                differences.extend(found.map(|found| format!("{}/seed_{seed}.wait: {found}\n", $folder)));
            }
            assert!(differences.is_empty(), "{differences}");
            assert!(early * 2 <= $seeds.len(), "{early} of {} programs fault in their first step", $seeds.len());
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/tests.rs"));
