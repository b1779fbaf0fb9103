//! `race` and `sync`.

use super::{Program, Step, Stop, report};
use crate::{
    Context, Host,
    scheduler::{HasScheduler, turn::mark},
};

/// How a branch ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    End,
    /// It had ended in an earlier turn.
    Earlier,
    /// By the `return`, `break` or `continue` that the statement knows by this number.
    Jump(u32),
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
    pub fn race(cx: &mut impl HasScheduler) -> Self {
        let lateness = cx.scheduler().turn.lateness;
        Self {
            first_end_wins: true,
            lateness_before: lateness,
            lateness_after: lateness,
            exit: None,
            any_waiting: false,
        }
    }

    #[inline]
    pub fn sync(cx: &mut impl HasScheduler) -> Self {
        Self { first_end_wins: false, ..Self::race(cx) }
    }

    /// Says whether the next branch is to be resumed, which it is unless an earlier one has decided the statement.
    #[inline]
    pub fn go_on(&self, cx: &mut impl HasScheduler) -> bool {
        cx.scheduler().turn.lateness = self.lateness_before;
        self.exit.is_none()
    }

    /// Takes the outcome of resuming a branch, and gives back a fault.
    #[inline(always)]
    pub(crate) fn note(&mut self, outcome: Step<Exit>, cx: &mut impl HasScheduler) -> Step<()> {
        match outcome {
            Err(Stop::Waiting) => self.any_waiting = true,
            Err(Stop::Sleeping(deadline)) => {
                cx.scheduler().wake_at_nanos(deadline);
                self.any_waiting = true;
            }
            Err(Stop::Yielding) => {
                cx.scheduler().turn.marks |= mark::WANTS_NEXT_FRAME;
                self.any_waiting = true;
            }
            Ok(Exit::Earlier) => {}
            Ok(exit) => {
                self.lateness_after = cx.scheduler().turn.lateness;
                self.exit = Some(exit).filter(|&exit| self.first_end_wins || exit != Exit::End);
            }
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    /// How the statement ended, if it has.
    #[inline]
    pub fn exit(self, cx: &mut impl HasScheduler) -> Step<Exit> {
        cx.scheduler().turn.lateness = self.lateness_after;
        match self.exit {
            None if self.any_waiting => Err(Stop::Waiting),
            exit => Ok(exit.unwrap_or(Exit::End)),
        }
    }
}

/// Takes the outcome of resuming a branch. If that is a fault, reports it and says so.
#[inline(always)]
pub fn faulted<P: Program>(
    branches: &mut Branches,
    outcome: Step<Exit>,
    cx: &mut Context<P>,
    host: &mut (impl Host + ?Sized),
) -> bool {
    branches.note(outcome, cx).map_err(|fault| report(cx, host, fault)).is_err()
}
