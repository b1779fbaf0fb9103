//! The structured code within a state, a plain function or a defer.

use super::{
    expressions::axis,
    function::Writer,
    hot::region_name,
    tokens::{braced, ident, number, single, statement},
};
use crate::{
    hir::{ActionKind, Expr, ExprKind, Label, LocalId, Place, Projection, Variable, Wait},
    ir::{BlockId, DeferId, Op, RegionId, StateId},
};
use proc_macro2::{Ident, Punct, Spacing, TokenStream};
use quote::{format_ident, quote};
use std::ops::Range;

/// Of a long block, in a function whose locals are all fields.
const OPS_IN_A_PART: usize = 64;

/// Where in a function some code stands.
#[derive(Clone, Copy, Default)]
struct Position {
    /// There is none in a plain function or a defer.
    state: Option<(RegionId, StateId)>,
    /// Whether nothing runs after it in its state or defer, so that it need not jump to leave.
    last: bool,
    in_defer: bool,
}

fn label(label: Label) -> TokenStream {
    let (tick, name): (_, Ident) = (Punct::new('\'', Spacing::Joint), format_ident!("block_{label}"));
    quote!(#tick #name)
}

impl Writer<'_> {
    /// The body of a plain function or a defer.
    pub(super) fn body(&self, block: BlockId) -> TokenStream {
        let in_defer = block != self.machine.states[StateId::START].block;
        self.stretch(block, Position { state: None, last: true, in_defer })
    }

    pub(super) fn state_body(&self, state: StateId) -> TokenStream {
        let own = &self.machine.states[state];
        self.stretch(own.block, Position { state: Some((own.region, state)), last: true, in_defer: false })
    }

    fn stretch(&self, block: BlockId, position: Position) -> TokenStream {
        let code = self.block(block, position);
        let uses_row = self.machine.is_hot && self.rows.iter().any(|row| row.get().is_some());
        if uses_row { quote!(let row = rt::KnownRow::unknown(); #code) } else { code }
    }

    fn block(&self, block: BlockId, position: Position) -> TokenStream {
        self.ops(&self.machine.blocks[block], position)
    }

    fn ops(&self, ops: &[Op], position: Position) -> TokenStream {
        if !self.machine.spilled || ops.len() <= OPS_IN_A_PART {
            return self.in_place(ops, position);
        }
        let runs = ops.chunk_by(|a, b| self.machine.goes_straight_on(a) && self.machine.goes_straight_on(b));
        let mut left = ops.len();
        let part = |ops: &[Op]| {
            left -= ops.len();
            let code = self.in_place(ops, Position { last: position.last && left == 0, ..position });
            if ops.len() < OPS_IN_A_PART / 4 {
                return code;
            }
            self.may_have_faulted.set(true);
            let context = self.cold_context();
            quote!({ #[inline(never)] fn part(#context) { #code } part(vars, turn); })
        };
        runs.flat_map(|run| run.chunks(OPS_IN_A_PART)).map(part).collect()
    }

    fn in_place(&self, ops: &[Op], position: Position) -> TokenStream {
        let last = ops.len().wrapping_sub(1);
        ops.iter()
            .enumerate()
            .map(|(index, op)| self.op(op, Position { last: position.last && index == last, ..position }))
            .collect()
    }

    fn op(&self, op: &Op, position: Position) -> TokenStream {
        let is_hot = self.machine.is_hot;
        match op {
            Op::Let(local, None) if self.machine.storage[*local].is_some() => quote!(),
            Op::Let(local, None) => self.declare(*local, quote!(rt::blank())),
            Op::Let(local, Some(value)) => self.declare(*local, self.value(value)),
            Op::Assign(place, value) => self.assign(place, value, position),
            Op::Do(action) => self.action(action),
            Op::DebugPoint(_) => unreachable!("only interpreted programs have debug points"),
            Op::Count(span) if is_hot => {
                let counted = self.attempt(*span, quote!(rt::count(cx)));
                quote!(#counted;)
            }
            Op::Count(span) => {
                let position = self.noting(*span);
                self.may_have_faulted.set(false);
                quote!(if round_fails(#position, turn) { return; })
            }
            Op::If(condition, then, otherwise) => self.conditional(condition, *then, *otherwise, position),
            Op::Loop(id, body) => self.repeat(*id, *body, position),
            Op::Block(id, body) => {
                let (label, body) = (label(*id), braced(self.block(*body, Position { last: false, ..position })));
                self.may_have_faulted.set(true);
                quote!(#label: #body)
            }
            Op::Break(id) => {
                let label = label(*id);
                quote!(break #label;)
            }
            Op::Reach(defer) => {
                let defer = number(defer.0);
                if is_hot { quote!(vars.reached[#defer] = true;) } else { quote!(reach(#defer, turn);) }
            }
            Op::RunDefers(defers) => self.run_defers(defers.clone(), false).unwrap_or_default(),
            Op::Goto(state) if self.machine.states[*state].inline => {
                self.block(self.machine.states[*state].block, position)
            }
            Op::OnJump(jump, body) => {
                let (exit, jump) = (if is_hot { quote!(exit) } else { quote!(turn.own.exit) }, number(*jump));
                let (before, body) =
                    (self.may_have_faulted.get(), self.block(*body, Position { last: false, ..position }));
                self.may_have_faulted.set(before);
                quote!(if #exit == Exit::Jump(#jump) { #body })
            }
            Op::Goto(_) | Op::Begin(_) | Op::Return(_) | Op::Exit(_) | Op::Stall if is_hot => {
                self.leave_hot(op, position)
            }
            Op::Goto(_) | Op::Begin(_) | Op::Return(_) | Op::Exit(_) | Op::Stall => {
                let left = self.leave_cold(op);
                self.may_have_faulted.set(false);
                if position.last { statement(left) } else { quote!(return #left;) }
            }
        }
    }

    fn leave_cold(&self, op: &Op) -> TokenStream {
        match op {
            Op::Goto(state) => {
                let state = self.variant(*state);
                quote!(goto(#state as u32, turn))
            }
            Op::Begin(wait) => self.begin_cold(*wait),
            Op::Return(Some(value)) => {
                let (ty, value) = (self.result_type(), self.value(value));
                quote!(give::<#ty>(#value, turn))
            }
            Op::Return(None) => quote!(end(turn)),
            Op::Exit(jump) => {
                let exit = exit(*jump);
                quote!(exit(#exit, turn))
            }
            _ => quote!(()),
        }
    }

    fn leave_hot(&self, op: &Op, position: Position) -> TokenStream {
        let (region, own) = position.state.unzip();
        // The body runs one state at a time, and leaves going on to the runtime's `Resume`.
        let steps = region == Some(RegionId::BODY);
        let go_on = match (steps, position.last) {
            (true, _) => quote!(return Err(Stop::Elsewhere);),
            (_, true) => quote!(),
            _ => quote!(continue 'resume;),
        };
        let name = region.map(region_name);
        match op {
            Op::Goto(state) => {
                let state = self.variant(*state);
                quote!(*at = #name::#state; #go_on)
            }
            // Writing the same state again would make its memory dirty in every frame.
            Op::Begin(wait)
                if own == Some(self.machine.waits[*wait].state)
                    && matches!(self.machine.waits[*wait].action_kind(), Some(ActionKind::Wait(Wait::Yield))) =>
            {
                quote!(return Err(Stop::Yielding);)
            }
            Op::Begin(wait) => self.begin_hot(*wait, go_on),
            Op::Return(value) => {
                // A hot machine waits many times for each time that it returns.
                let (hint, value) = (
                    steps.then(|| quote!(rt::seldom();)),
                    value.as_ref().map_or(quote!(()), |value| self.value(value)),
                );
                quote!(#hint return Ok(#value);)
            }
            Op::Exit(jump) => {
                let exit = exit(*jump);
                quote!(*at = #name::Done; return Ok(#exit);)
            }
            _ => quote!(return Err(Stop::Waiting);),
        }
    }

    fn assign(&self, place: &Place, value: &Expr, position: Position) -> TokenStream {
        let mut written = self.value(value);
        if matches!(place.path.last(), Some(Projection::Axis(_))) {
            written = quote!(rt::narrow(#written));
        }
        // After a fault, only defers run, or else the code after the defer that faulted.
        let is_seen =
            if let Variable::Local(local) = place.variable { position.in_defer || self.deferred[local] } else { true };
        let (test, target) = (is_seen.then(|| self.test_for_fault()).flatten(), self.place_mut(place));
        match test {
            Some(test) => {
                let ty = (!matches!(place.path.last(), Some(Projection::Axis(_))))
                    .then(|| self.emitter.rust_type(&value.ty))
                    .map(|ty| quote!(: #ty));
                quote!(let assigned #ty = #written; #test #target = assigned;)
            }
            None if matches!(value.kind, ExprKind::Successor) => quote!(#target += 1;),
            None => quote!(#target = #written;),
        }
    }

    fn conditional(&self, condition: &Expr, then: BlockId, otherwise: BlockId, position: Position) -> TokenStream {
        let (condition, before) = (self.condition(condition), self.may_have_faulted.get());
        let then = braced(self.block(then, position));
        let after_then = self.may_have_faulted.replace(before);
        let otherwise = match &self.machine.blocks[otherwise][..] {
            [] => None,
            [Op::If(condition, then, otherwise)] => Some(self.conditional(condition, *then, *otherwise, position)),
            ops => Some(single(braced(self.ops(ops, position)))),
        };
        self.may_have_faulted.set(after_then || self.may_have_faulted.get());
        let otherwise = otherwise.map(|otherwise| quote!(else #otherwise));
        quote!(if #condition #then #otherwise)
    }

    fn repeat(&self, id: Label, body: BlockId, position: Position) -> TokenStream {
        let blocks = &self.machine.blocks;
        let leaves = |block: BlockId| matches!(blocks[block][..], [Op::Break(left)] if left == id);
        self.may_have_faulted.set(true);
        let (head, rest) = match blocks[body].split_first() {
            Some((Op::If(stop, then, otherwise), rest)) if leaves(*then) && blocks[*otherwise].is_empty() => {
                let condition = self.negated_condition(stop);
                (quote!(while #condition), rest)
            }
            _ => (quote!(loop), &blocks[body][..]),
        };
        let (label, body) = (label(id), braced(self.ops(rest, Position { last: false, ..position })));
        self.may_have_faulted.set(true);
        quote!(#label: #head #body)
    }

    pub(super) fn run_defers(&self, defers: Range<DeferId>, cancelled: bool) -> Option<TokenStream> {
        let (first, end) = (number(defers.start.0), number(defers.end.0));
        (!defers.is_empty()).then(|| match self.machine.is_hot {
            true => quote!(run_defers(vars, cx, host, #first..#end, #cancelled);),
            false => {
                let run = self.cold_item("run");
                quote!(run_defers(#first, #end, #run, vars, turn);)
            }
        })
    }

    pub(super) fn declare(&self, local: LocalId, value: TokenStream) -> TokenStream {
        let name = self.local(local);
        if self.machine.storage[local].is_some() {
            return quote!(#name = #value;);
        }
        let (mutable, ty) = (self.changed[local].then(|| quote!(mut)), self.local_type(local));
        quote!(let #mutable #name: #ty = #value;)
    }

    pub(super) fn place_mut(&self, place: &Place) -> TokenStream {
        let (mut whole, mut is_reference) = (self.variable(place.variable, true), false);
        for step in &place.path {
            whole = match step {
                Projection::Field(field) => {
                    let field = ident(&self.emitter.names.fields[*field]);
                    quote!(#whole.#field)
                }
                Projection::Axis(index) => {
                    let axis = axis(*index);
                    quote!(#whole.#axis)
                }
                Projection::Key(key, span) => {
                    let (borrow, key, meter) =
                        ((!is_reference).then(|| quote!(&mut)), self.borrowed(key), &self.around.meter);
                    self.attempt_or_return(*span, quote!(rt::map_entry_mut(#borrow #whole, #key, #meter)))
                }
                Projection::Index(index, span) => {
                    let (borrow, index) = ((!is_reference).then(|| quote!(&mut)), self.value(index));
                    let meter = &self.around.meter;
                    self.attempt_or_return(*span, quote!(rt::element_mut(#borrow #whole, #index, #meter)))
                }
            };
            is_reference = matches!(step, Projection::Index(..) | Projection::Key(..));
        }
        if is_reference { quote!(*#whole) } else { whole }
    }
}

fn exit(jump: Option<usize>) -> TokenStream {
    jump.map(number).map_or(quote!(Exit::End), |jump| quote!(Exit::Jump(#jump)))
}
