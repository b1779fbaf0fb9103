//! `race` and `sync`.

use super::{Program, Step, Stop, report};
use crate::{Context, Host, scheduler::turn::mark};

/// How a branch ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    End,
    /// It had ended in an earlier turn.
    Earlier,
    /// By the `return`, `break` or `continue` that the statement knows by this number.
    Jump(u32),
}

/// One branch of a `race` or `sync`. It shares the variables of its function.
pub trait Branch<P: Program, H> {
    type Vars;

    fn resume(&mut self, vars: &mut Self::Vars, cx: &mut Context<P>, host: &mut H) -> Step<Exit>;
    /// Gives up the wait and runs the defers that were reached, at most once.
    fn unwind(&mut self, vars: &mut Self::Vars, cx: &mut Context<P>, host: &mut H);
}

/// One turn of a `race` or `sync`.
pub struct Branches {
    first_end_wins: bool,
    lateness_before: i64,
    /// That of the branch that ended last.
    lateness_after: i64,
    exit: Option<Exit>,
    any_waiting: bool,
}

impl Branches {
    #[inline]
    pub fn race<P: Program>(cx: &Context<P>) -> Self {
        let lateness = cx.0.scheduler.turn.lateness;
        Self {
            first_end_wins: true,
            lateness_before: lateness,
            lateness_after: lateness,
            exit: None,
            any_waiting: false,
        }
    }

    #[inline]
    pub fn sync<P: Program>(cx: &Context<P>) -> Self {
        Self { first_end_wins: false, ..Self::race(cx) }
    }

    /// Resumes the next branch, unless an earlier one has decided the statement. After a fault, that branch's defers
    /// run here, before any other's.
    #[inline]
    pub fn resume<P: Program, H: Host, B: Branch<P, H>>(
        &mut self,
        branch: &mut B,
        vars: &mut B::Vars,
        cx: &mut Context<P>,
        host: &mut H,
    ) -> Step<()> {
        if self.exit.is_some() {
            return Ok(());
        }
        cx.0.scheduler.turn.lateness = self.lateness_before;
        match branch.resume(vars, cx, host) {
            Err(Stop::Waiting) => self.any_waiting = true,
            Err(Stop::Sleeping(timer)) => {
                cx.0.scheduler.wake_at_nanos(timer.0);
                self.any_waiting = true;
            }
            Err(Stop::Yielding) => {
                cx.0.scheduler.turn.marks |= mark::WANTS_NEXT_FRAME;
                self.any_waiting = true;
            }
            Ok(Exit::Earlier) => {}
            Ok(exit) => {
                self.lateness_after = cx.0.scheduler.turn.lateness;
                self.exit = Some(exit).filter(|&exit| self.first_end_wins || exit != Exit::End);
            }
            Err(fault) => {
                let reported = report(cx, host, fault);
                branch.unwind(vars, cx, host);
                return Err(reported);
            }
        }
        Ok(())
    }

    /// How the statement ended, if it has.
    #[inline]
    pub fn exit<P: Program>(self, cx: &mut Context<P>) -> Step<Exit> {
        cx.0.scheduler.turn.lateness = self.lateness_after;
        match self.exit {
            None if self.any_waiting => Err(Stop::Waiting),
            exit => Ok(exit.unwrap_or(Exit::End)),
        }
    }
}
