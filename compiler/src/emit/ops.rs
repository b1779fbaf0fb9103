//! The structured code within a state, a plain function or a defer.

use super::{function::Writer, number};
use crate::{
    lower::ir::{BlockId, DeferId, Machine, Op, StateId},
    program::{ActionKind, Expr, ExprKind, Label, LocalId, Place, Projection, Variable},
};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

/// Of a long block, in a function whose locals are all fields.
const OPS_IN_A_PART: usize = 64;

/// Where in a function some code stands.
#[derive(Clone, Copy)]
struct Position<'a> {
    /// The enum of the state that it is in.
    states: Option<&'a Ident>,
    /// Whether nothing runs after it in its state, so that going to another needs no `continue`.
    last: bool,
    /// The loop that a `break` without a label would leave.
    innermost_loop: Option<Label>,
    in_defer: bool,
}

/// By local: whether anything writes to it after its declaration.
pub fn changed_locals(machine: &Machine) -> Vec<bool> {
    let mut changed = vec![false; machine.locals.len()];
    for op in machine.blocks.iter().flatten() {
        let place = match op {
            Op::Assign(place, _) => place,
            Op::Do(action) if let ActionKind::Builtin(_, Some(place)) = &action.kind => place,
            _ => continue,
        };
        if let Variable::Local(local) = place.variable {
            changed[local] = true;
        }
    }
    changed
}

fn lifetime(label: Label) -> syn::Lifetime {
    syn::Lifetime::new(&format!("'block_{label}"), Span::call_site())
}

impl Writer<'_> {
    /// The body of a plain function or a defer.
    pub(super) fn body(&self, block: BlockId) -> TokenStream {
        let in_defer = block != self.machine.states[0].block;
        let position = Position { states: None, last: false, innermost_loop: None, in_defer };
        let Some((Op::Return(value), rest)) = self.machine.blocks[block].split_last() else {
            return self.block(block, position);
        };
        let (rest, value) = (self.ops(rest, position), self.returned(value.as_ref()));
        quote!(#rest #value)
    }

    pub(super) fn state_body(&self, state: StateId) -> TokenStream {
        self.block(
            self.machine.states[state].block,
            Position { states: Some(&self.variants[state].0), last: true, innermost_loop: None, in_defer: false },
        )
    }

    fn block(&self, block: BlockId, position: Position<'_>) -> TokenStream {
        self.ops(&self.machine.blocks[block], position)
    }

    fn ops(&self, ops: &[Op], position: Position<'_>) -> TokenStream {
        if !self.machine.spilled || ops.len() <= OPS_IN_A_PART {
            return self.in_place(ops, position);
        }
        let runs = ops.chunk_by(|a, b| self.goes_straight_on(a) && self.goes_straight_on(b));
        let mut left = ops.len();
        let cancelled = position.in_defer.then(|| (quote!(cancelled: bool), quote!(cancelled)));
        let (parameter, argument) = cancelled.unzip();
        let part = |ops: &[Op]| {
            left -= ops.len();
            let code = self.in_place(ops, Position { last: position.last && left == 0, ..position });
            if ops.len() < OPS_IN_A_PART / 4 {
                return code;
            }
            quote!({
                fn part(vars: &mut Vars, cx: &mut Context, host: &mut impl Scopes, #parameter) -> Step<()> { #code Ok(()) }
                part(vars, cx, host, #argument)?;
            })
        };
        runs.flat_map(|run| run.chunks(OPS_IN_A_PART)).map(part).collect()
    }

    /// Whether nothing but a fault keeps it from going on to the next op.
    fn goes_straight_on(&self, op: &Op) -> bool {
        match op {
            Op::If(_, then, otherwise) => [then, otherwise]
                .iter()
                .flat_map(|&&side| &self.machine.blocks[side])
                .all(|op| self.goes_straight_on(op)),
            _ => {
                matches!(op, Op::Let(..) | Op::Assign(..) | Op::Do(_) | Op::Count(_) | Op::Reach(_) | Op::RunDefers(_))
            }
        }
    }

    fn in_place(&self, ops: &[Op], position: Position<'_>) -> TokenStream {
        let last = ops.len().wrapping_sub(1);
        ops.iter()
            .enumerate()
            .map(|(index, op)| self.op(op, Position { last: position.last && index == last, ..position }))
            .collect()
    }

    fn returned(&self, value: Option<&Expr>) -> TokenStream {
        let value = value.map_or(quote!(()), |value| self.value(value));
        quote!(Ok(#value))
    }

    fn op(&self, op: &Op, position: Position<'_>) -> TokenStream {
        let go_on = || if position.last { TokenStream::new() } else { quote!(continue 'resume;) };
        match op {
            Op::Let(local, None) if self.machine.storage[*local].is_some() => TokenStream::new(),
            Op::Let(local, value) => {
                self.declare(*local, value.as_ref().map_or(quote!(rt::blank()), |value| self.value(value)))
            }
            Op::Assign(place, Expr { kind: ExprKind::Successor, .. }) => {
                [self.place_mut(place), quote!(+= 1;)].into_iter().collect()
            }
            Op::Assign(place, value) => {
                let narrows = matches!(place.path.last(), Some(Projection::Axis(_)));
                let (target, value) =
                    (self.place_mut(place), if narrows { self.narrowed(value) } else { self.value(value) });
                quote!(#target = #value;)
            }
            Op::Do(action) => self.action(action),
            Op::Count(span) => {
                let at = self.site(*span);
                quote!(rt::count(cx).at(#at)?;)
            }
            Op::If(condition, then, otherwise) => self.conditional(condition, *then, *otherwise, position),
            Op::Loop(label, body) => self.repeat(*label, *body, position),
            Op::Block(label, body) => {
                let (label, body) =
                    (lifetime(*label), self.block(*body, Position { last: false, innermost_loop: None, ..position }));
                quote!(#label: { #body })
            }
            Op::Break(label) => {
                let label = (position.innermost_loop != Some(*label)).then(|| lifetime(*label));
                quote!(break #label;)
            }
            Op::Reach(defer) => {
                let defer = number(*defer);
                quote!(vars.reached[#defer] = true;)
            }
            Op::RunDefers(defers) => self.run_defers(defers.clone(), false),
            Op::Goto(state) if self.machine.states[*state].inline => {
                self.block(self.machine.states[*state].block, position)
            }
            Op::Goto(state) => {
                let ((name, variant), go_on) = (&self.variants[*state], go_on());
                quote!(rt::go(at, #name::#variant); #go_on)
            }
            Op::Begin(wait) => self.begin(*wait, &go_on()),
            Op::Return(value) => {
                let value = self.returned(value.as_ref());
                quote!(return #value;)
            }
            Op::Exit(jump) => position.states.map(|states| self.exit(states, *jump)).unwrap_or_default(),
            Op::OnJump(jump, body) => {
                let (jump, body) = (number(*jump), self.block(*body, position));
                quote!(if exit == Exit::Jump(#jump) { #body })
            }
            Op::Stall => quote!(return Err(Stop::Waiting);),
        }
    }

    fn conditional(&self, condition: &Expr, then: BlockId, otherwise: BlockId, position: Position<'_>) -> TokenStream {
        let (condition, then) = (self.condition(condition), self.block(then, position));
        let otherwise = match &self.machine.blocks[otherwise][..] {
            [] => None,
            [Op::If(condition, then, otherwise)] => {
                Some([quote!(else), self.conditional(condition, *then, *otherwise, position)].into_iter().collect())
            }
            ops => {
                let ops = self.ops(ops, position);
                Some(quote!(else { #ops }))
            }
        };
        quote!(if #condition { #then } #otherwise)
    }

    fn repeat(&self, label: Label, body: BlockId, position: Position<'_>) -> TokenStream {
        let (blocks, position) =
            (&self.machine.blocks, Position { last: false, innermost_loop: Some(label), ..position });
        let leaves = |block: BlockId| matches!(blocks[block][..], [Op::Break(left)] if left == label);
        let (head, rest) = match blocks[body].split_first() {
            Some((Op::If(stop, then, otherwise), rest)) if leaves(*then) && blocks[*otherwise].is_empty() => {
                let condition = self.negated_condition(stop);
                (quote!(while #condition), rest)
            }
            _ => (quote!(loop), &blocks[body][..]),
        };
        let name = self.needs_label(label, rest, false).then(|| lifetime(label)).map(|name| quote!(#name:));
        let body = self.ops(rest, position);
        quote!(#name #head { #body })
    }

    /// Whether the loop is left from within a block or another loop.
    fn needs_label(&self, label: Label, ops: &[Op], within: bool) -> bool {
        let inner = |block: &BlockId, within| self.needs_label(label, &self.machine.blocks[*block], within);
        ops.iter().any(|op| match op {
            Op::Break(left) => within && *left == label,
            Op::If(_, then, otherwise) => inner(then, within) || inner(otherwise, within),
            Op::Loop(_, body) | Op::Block(_, body) => inner(body, true),
            _ => false,
        })
    }

    pub(super) fn run_defers(&self, defers: std::ops::Range<DeferId>, cancelled: bool) -> TokenStream {
        let (first, end) = (number(defers.start), number(defers.end));
        if defers.is_empty() {
            TokenStream::new()
        } else {
            quote!(run_defers(vars, cx, host, #first..#end, #cancelled);)
        }
    }

    pub(super) fn declare(&self, local: LocalId, value: TokenStream) -> TokenStream {
        let (name, ty, mutable) = (self.local(local), self.local_type(local), self.changed[local].then(|| quote!(mut)));
        if self.machine.storage[local].is_some() {
            quote!(#name = #value;)
        } else {
            quote!(let #mutable #name: #ty = #value;)
        }
    }

    pub(super) fn place_mut(&self, place: &Place) -> TokenStream {
        let (mut whole, mut is_reference) = (self.variable(place.variable, true), false);
        for step in &place.path {
            let step_name = match step {
                Projection::Field(field) => super::spelling::ident(&self.emitter.names.fields[*field]),
                Projection::Axis(axis) => super::expressions::axis_name(*axis),
                Projection::Index(index, span) => {
                    let (index, at, borrow) =
                        (self.value(index), self.site(*span), (!is_reference).then(|| quote!(&mut)));
                    (whole, is_reference) = (quote!(rt::element_mut(#borrow #whole, #index).at(#at)?), true);
                    continue;
                }
            };
            (whole, is_reference) = (quote!(#whole.#step_name), false);
        }
        if is_reference { quote!(*#whole) } else { whole }
    }
}
