//! An interpreted script's turns.

use super::{Game, Vm, Watchers};
use crate::{
    Context, Host,
    interpreted::machine::{Activation, At, Live},
    scheduler::{Scheduler, roster::flag},
    support::{Step, Value, keep_result},
    vm::{bridge::CallHost, progress::Milestone},
};
use waitscript_compiler::__private::ir::RegionId;

impl Live {
    pub fn run_once<P: CallHost<H>, H: Host>(&mut self, cx: &mut Context<P>, host: &mut H) -> Step<()> {
        let watchers = Watchers::of(&cx.0, self.code(), P::OBSERVES);
        let outer = self.enter(&mut cx.0.scheduler);
        let outcome = self.resume(&mut (&mut *cx, host), watchers);
        cx.0.scheduler.turn.is_in_pack = outer;
        cx.0.leave_interpreter(true);
        keep_result(outcome, cx)
    }

    pub fn unwind<P: CallHost<H>, H: Host>(&mut self, cx: &mut Context<P>, host: &mut H) {
        let watchers = Watchers::of(&cx.0, self.code(), P::OBSERVES);
        let outer = self.enter(&mut cx.0.scheduler);
        self.give_up(&mut (&mut *cx, host), watchers);
        cx.0.scheduler.turn.is_in_pack = outer;
        cx.0.leave_interpreter(true);
    }

    /// Gives whether the code around it is a pack's.
    #[inline]
    fn enter(&self, Scheduler { turn, roster, .. }: &mut Scheduler) -> bool {
        let outer = turn.is_in_pack;
        if self.code().placing.is_some() {
            turn.is_in_pack = true;
            roster[turn.entry.slot].flags |= if turn.is_in_foreign || turn.is_called { 0 } else { flag::OF_PACK };
        }
        outer
    }

    fn resume(&mut self, game: &mut dyn Game, watchers: Watchers) -> Step<Value> {
        let mut outcome = self.turn(game, watchers, |vm, at| {
            if watchers.host && matches!(at, At::Start) {
                vm.game.observe(Milestone::Started);
            }
            vm.resume_body(at)
        });
        while let Err(crate::stop::Stop::Elsewhere) = outcome {
            self.parts_mut().1.follow_jump();
            outcome = self.turn_after_jump(game, watchers);
        }
        match &outcome {
            Ok(result) if watchers.host => game.observe(Milestone::Returned(result)),
            Err(_) if watchers.debugger => self.reflect(game, true),
            _ => {}
        }
        outcome
    }

    #[cold]
    fn turn_after_jump(&mut self, game: &mut dyn Game, watchers: Watchers) -> Step<Value> {
        self.turn(game, watchers, |vm, at| vm.resume_body(at))
    }

    fn give_up(&mut self, game: &mut dyn Game, watchers: Watchers) {
        self.turn(game, watchers, |vm, at| vm.unwind(RegionId::BODY, at));
        if watchers.host {
            game.observe(Milestone::Unwound);
        }
    }

    #[inline(always)]
    fn turn<T>(&mut self, game: &mut dyn Game, watchers: Watchers, run: impl FnOnce(&mut Vm<'_>, &mut At) -> T) -> T {
        if watchers.debugger {
            self.reflect(game, false);
        }
        let (code, Activation { function, registers, at }) = self.parts_mut();
        let (function, routine) = (*function, code.routine(*function, watchers.statements));
        timed!(
            game,
            code.placed(function),
            run(&mut Vm { code, function, routine, registers, game, watchers, callers: &mut (), depth: 0 }, at)
        )
    }
}
