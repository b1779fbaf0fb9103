//! Rebuilds what one wait holds: its timer, its callee, or its place among the open waits.

use super::{Arguments, Attempt, Rebuilder};
use crate::{
    TicketId,
    report::reason::{Cause, Reason, damaged},
    save::{
        format::{Filter, Held, KindPart, WaitKind},
        plan::Patch,
        values::removed,
    },
    scheduler::{
        Scheduler,
        clocks::{END_OF_TIME, NEVER},
        parcels::Parcel,
        roster::{NO_FUNCTION, Script},
        waits::Waits,
    },
    support::{Data, Node, Target, WaitId},
};
use alloc::{format, vec::Vec};
use waitscript_core::{Value, patching::Plan, task_id};

/// The step by which a timer is turned from seconds to frames or back, on a clock that has had none.
const USUAL_STEP: i64 = 16_666_667;

impl<'a> Rebuilder<'a> {
    /// Gives what opens a wait on an event. It keeps the filter that it began with, as a timer keeps its deadline.
    pub(super) fn filtered(
        &mut self,
        filter: &Filter,
        old: u32,
        new: u32,
    ) -> Result<impl FnOnce(&mut Waits, Script) -> WaitId + use<>, Reason> {
        let (was, is) = (self.converter.old_type(old)?, self.tables.catalog.named(new));
        let (mut values, heirs) = (Vec::with_capacity(filter.len()), self.converter.members(old, new, false)?);
        let mut fields = 0u64;
        for (index, atoms) in filter {
            let field = was.fields.get(*index as usize).ok_or_else(damaged)?;
            let name = || format!("the field `{}.{}` that it waits on", was.name, field.name);
            let position = heirs[*index as usize].ok_or_else(|| removed(&name()))?;
            let value = self.converter.convert(atoms, &field.kind, &is.fields[position].ty, &name)?;
            if fields >> position & 1 != 0 {
                return Err(damaged());
            }
            values.insert((fields & !(u64::MAX << position)).count_ones() as usize, value);
            fields |= 1 << position;
        }
        Ok(move |waits: &mut Waits, script: Script| waits.open_for_event(script.slot, new, fields, &values))
    }

    pub(super) fn held(
        &mut self,
        attempt: &mut Attempt<'_, '_>,
        (patch, release, plan): (&Patch<'a>, Option<u32>, &Plan),
        (old, new): (u32, u32),
        held: &Held,
        fields: &[Option<Value>],
    ) -> Result<Option<Node>, Reason> {
        let (was, is, key) =
            (&patch.old.waits[old as usize], &patch.new.waits[new as usize], &patch.layout.waits[new as usize]);
        let answer_kind = self.tables.answer(key, self.tables.catalog.function(patch.function).waits[new as usize].2);
        let answer = match held {
            Held::Event { answer: Some(atoms), .. }
            | Held::Task { answer: Some(atoms), .. }
            | Held::Ticket { answer: Some(atoms), .. } => {
                Some(self.converter.convert(atoms, &was.answer, &answer_kind, &|| "the result of its wait".into())?)
            }
            _ => None,
        };
        let id = match (is.kind, held, &key.target, &was.answer[..]) {
            (WaitKind::Yield | WaitKind::Forever, Held::Nothing | Held::Frames(_) | Held::Nanos(_), ..) => {
                return Ok(None);
            }
            (WaitKind::Frames | WaitKind::Seconds, ..) => return timer(attempt, held, is.kind).map(Some),
            (WaitKind::Call, Held::Call, &Target::Function(callee), _) => {
                let frame = attempt.frames.next().filter(|frame| !frame.waits.is_empty()).ok_or_else(damaged)?;
                let old = &self.old_function(frame.function)?.name;
                let version = self.heirs.as_callee(frame.function, callee, release).ok_or_else(|| {
                    Cause::OtherFunction
                        .because(format!("`{}` has taken the place of `{old}`, in which it waited", is.target))
                })?;
                let takes_defaults =
                    self.old_function(frame.function)?.parameters != self.tables.layout(version).parameters;
                let arguments = match (was.text == is.text, plan.arguments_changed) {
                    (true, changed) if takes_defaults || !changed => Arguments::Same,
                    (_, false) => Arguments::Reworded,
                    (_, true) => Arguments::Changed,
                };
                let key = (frame.function, version, release);
                #[cfg(feature = "hot-reload")]
                if let Some(unfollowed) = &mut self.unfollowed {
                    unfollowed.push(super::Callee {
                        key,
                        arguments,
                        shifts: attempt.shifts.clone(),
                        call: attempt.place,
                    });
                    return Ok(None);
                }
                self.callers.push((patch.layout, new));
                let node = self.call(attempt, frame, key, arguments);
                self.callers.pop();
                return node.map(Some);
            }
            (WaitKind::Call, Held::Jumped, &Target::Function(first), _) => {
                let frame = attempt.frames.next().filter(|frame| !frame.waits.is_empty()).ok_or_else(damaged)?;
                let (catalog, first) = (self.tables.catalog, self.tables.catalog.version(first, release));
                let may_follow = |&version: &u32| {
                    [first, version].iter().all(|&function| catalog.function(function).is_scene)
                        && self.tables.layout(first).result == self.tables.layout(version).result
                        && catalog.is_within(catalog.function(patch.function).scope, catalog.function(version).scope)
                        && patch.comparison.has_same_target(old, new)
                };
                let version = self.heirs.within(frame.function, release).map(|(_, version)| version).filter(may_follow);
                let name = &self.old_function(frame.function)?.name;
                let version = version.ok_or_else(|| {
                    Cause::OtherFunction
                        .because(format!("no `jump` leads from `{}` to `{name}`, in which it waited", is.target))
                })?;
                self.callers.push((patch.layout, new));
                let node = self.call(attempt, frame, (frame.function, version, release), Arguments::Reworded);
                self.callers.pop();
                return node.map(Some);
            }
            (WaitKind::NextEvent, Held::Nothing, &Target::Listener(_, field), _) => {
                let id = fields[field as usize].as_ref().map(WaitId::from_value).ok_or_else(damaged)?;
                attempt.scheduler.waits.get_mut(id).ok_or_else(damaged)?.is.waited = true;
                id
            }
            (WaitKind::Event, Held::Event { filter, .. }, &Target::Event(event), &[KindPart::Struct(old_event)]) => {
                let answer = answer.map(|fields| Parcel::of_event(fields, self.tables.catalog.named(event)));
                attempt.open(self.filtered(filter, old_event, event)?, |wait| {
                    answer.into_iter().for_each(|it| wait.queue(it))
                })
            }
            (WaitKind::Task | WaitKind::Child, &Held::Task { task, over, .. }, target, _) => {
                let (task, owns_task) = (task_id(task), is.kind == WaitKind::Child);
                let over = over || !attempt.scheduler.watch(task);
                let running = attempt.scheduler.roster.find(task).map(|slot| attempt.scheduler.roster[slot].function);
                if matches!((target, running), (&Target::Function(named), Some(running)) if running != named && running != NO_FUNCTION)
                {
                    return Err(
                        Cause::OtherFunction.because("the call with `as` that it waits for now names another function")
                    );
                }
                // An answer that came too early would be overwritten without being dropped.
                let answer = answer.filter(|_| over).map_or(Parcel::Empty, Parcel::Value);
                attempt.open(
                    |waits, script| waits.open_for_task(script.slot, task, over, owns_task),
                    |wait| wait.answer = answer,
                )
            }
            (WaitKind::Ticket, &Held::Ticket { number, over, .. }, ..) => {
                let Scheduler { waits, roster, .. } = &attempt.scheduler;
                if number >= waits.next_ticket
                    || over && answer.is_none()
                    || waits.of_ticket(TicketId { task: attempt.script.id, number }, roster).is_some()
                {
                    return Err(damaged());
                }
                let answer = answer.map_or(Parcel::Empty, Parcel::Value);
                attempt.open(
                    |waits, script| waits.open_ticket(script, number),
                    |wait| (wait.is.over, wait.answer) = (over, answer),
                )
            }
            _ => return Err(damaged()),
        };
        Ok(Some(Node::Open(id)))
    }
}

/// A timer keeps what it had left. Under a label it may have changed between seconds and frames.
fn timer(attempt: &Attempt<'_, '_>, held: &Held, kind: WaitKind) -> Result<Node, Reason> {
    let (scheduler, slot) = (&*attempt.scheduler, attempt.script.slot);
    let step = Some(scheduler.clocks[scheduler.roster[slot].clock].step).filter(|&step| step > 0).unwrap_or(USUAL_STEP);
    let left = match (held, kind) {
        (Held::Nanos(left), WaitKind::Seconds) | (Held::Frames(left), WaitKind::Frames) => *left,
        (Held::Nanos(left), _) => left.map(|left| left.saturating_add(step / 2) / step),
        (Held::Frames(left), _) => left.map(|left| left.saturating_mul(step)),
        (Held::Nothing, _) => Some(0),
        _ => return Err(damaged()),
    };
    let deadline = |now: i64| left.map_or(NEVER, |left| now.saturating_add(left.max(-END_OF_TIME / 2)));
    let now = scheduler.time_of(slot);
    Ok(if kind == WaitKind::Seconds { Node::Seconds(deadline(now.nanos)) } else { Node::Frames(deadline(now.frames)) })
}
