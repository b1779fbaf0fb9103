//! The host that `stage.wait` declares, and the one loop that plays a case. `tests/wasm` includes this file too.

use std::{fmt::Display, path::Path, time::Duration};
use waitscript::{Context, Fault, Host, Owner, Program, Run, Runtime, Start, Ticket, TicketId};

pub const STEP: Duration = Duration::from_nanos(16_666_667);
const MAX_STEPS: i64 = 2_000;

/// Holds nothing of any one case's types, so that all cases share it.
#[derive(Clone, Default)]
pub struct Stage {
    pub step: i64,
    pub output: String,
    pub entities: u64,
    pub destroyed: Vec<Owner>,
    asked: Vec<Question>,
}

#[derive(Clone)]
struct Question {
    ticket: Ticket<i64>,
    due: i64,
    answer: i64,
}

impl Stage {
    pub fn ask<P: Program>(&mut self, cx: &mut Context<P>, frames: i64, answer: i64, ticket: Ticket<i64>) {
        if frames == 0 || cx.is_skipping() {
            assert!(cx.finish(ticket, answer), "a new ticket was refused");
        } else {
            self.asked.push(Question { ticket, due: self.step + frames, answer });
        }
    }

    pub fn answer_what_is_due<P: Program>(&mut self, cx: &mut Context<P>) {
        for question in self.asked.extract_if(.., |question| question.due <= self.step) {
            assert!(cx.finish(question.ticket, question.answer), "a ticket was refused, but never abandoned");
        }
    }

    fn write(&mut self, line: impl Display) {
        self.output += &format!("{}: {line}\n", self.step);
    }
}

/// Runs just before every step, after the host has filled the inbox, and may replace the runtime.
pub type Hook<'a, P> = &'a mut dyn FnMut(&mut Runtime<P>);

pub fn play<P: Run<Stage>>(main: Start<P>, before_step: Hook<P>) -> String {
    let (mut rt, mut stage) = (Runtime::new(), Stage::default());
    rt.start(main);
    while !rt.is_idle() && stage.step < MAX_STEPS {
        stage.answer_what_is_due(&mut rt);
        before_step(&mut rt);
        rt.step(&mut stage, STEP);
        stage.step += 1;
    }
    stage.output
}

/// A place as the expected output gives it.
pub fn line_in(path: &str, line: u32) -> String {
    let file = Path::new(path).file_name().unwrap();
    if file == "main.wait" { format!("at line {line}") } else { format!("at line {line} of {}", file.display()) }
}

impl Host for Stage {
    fn on_print(&mut self, text: &str) {
        self.write(text);
    }

    fn on_fault(&mut self, fault: &Fault) {
        self.write(format_args!("fault {}", line_in(fault.file(), fault.line())));
    }

    fn on_ticket_abandoned(&mut self, ticket: TicketId) {
        let index = self.asked.iter().position(|question| question.ticket.id() == ticket);
        let question = self.asked.remove(index.expect("only an open ticket can be abandoned"));
        self.write(format_args!("abandoned {}", question.answer));
    }

    fn on_ticket_skipped(&mut self, ticket: TicketId) {
        let question = self.asked.iter_mut().find(|question| question.ticket.id() == ticket);
        question.expect("only an open ticket can be skipped").due = self.step;
    }

    fn owner_exists(&self, owner: Owner) -> bool {
        !self.destroyed.contains(&owner)
    }
}

/// Implements the `Game` scope of one generated module for [`Stage`].
macro_rules! host_the_stage {
    ($scripts:ident) => {
        const _: () = {
            use waitscript::{Error, Result, Ticket};
            use $scripts::{Context, Entity, GameScope, Scope};

            impl GameScope for crate::conformance::stage::Stage {
                fn new_entity(&mut self, _: &mut Context) -> Result<Entity> {
                    self.entities += 1;
                    Ok(Entity(self.entities))
                }

                fn destroy(&mut self, cx: &mut Context, entity: Entity) -> Result<()> {
                    self.destroyed.push(entity.into());
                    cx.retire(entity);
                    Ok(())
                }

                fn end_scene(&mut self, cx: &mut Context) -> Result<()> {
                    cx.end_scene();
                    Ok(())
                }

                fn pause_entities(&mut self, cx: &mut Context, paused: bool) -> Result<()> {
                    cx.set_paused(Scope::Entity, paused);
                    Ok(())
                }

                fn scale_entities(&mut self, cx: &mut Context, scale: f64) -> Result<()> {
                    cx.set_time_scale(Scope::Entity, scale);
                    Ok(())
                }

                fn fail(&mut self, _: &mut Context, message: &str) -> Result<()> {
                    Err(Error::msg(message))
                }

                fn ask(&mut self, cx: &mut Context, frames: i64, answer: i64, ticket: Ticket<i64>) -> Result<()> {
                    Self::ask(self, cx, frames, answer, ticket);
                    Ok(())
                }
            }
        };
    };
}
