//! Makes code pay for its work. A count of rounds alone would not bound a turn's time, since one round can take a
//! hundred times as long as another.
//!
//! What goes by the size of a list or string is metered as it runs. The rest is added up here, and paid at the start of
//! each loop round, function and heavy arm of an `if`. Costs are in sixteenths of a unit of work.

use crate::{
    builtins::{self, Form},
    hir::{ActionKind, Expr, ExprKind, Place, Program, Projection, Statement, Type, Variable},
    span::Span,
};
use waitscript_core::Value;

const UNIT: u32 = 16;
/// A round or a call covers this much by itself.
const LIGHT: u32 = 24;
/// An arm that costs more pays for itself, so that a round which skips it does not.
const HEAVY_ARM: u32 = 64;
/// Of code that may wait, little runs in one turn.
const MOST_WITH_WAITS: u32 = 48 * UNIT;

const STATE: u32 = 32;
const HOST_CALL: u32 = 8;
const CALL: u32 = 8;
/// Copying and dropping a string or list, which takes two locked instructions.
const SHARING: u32 = 24;
const ALLOCATING: u32 = 96;
const DEFER: u32 = 32;
/// Finding a key in a map.
const SEARCH: u32 = 64;
/// Of a spawn, an event, or a wait that the scheduler holds.
const SCHEDULING: u32 = 256;

/// Says of each function whether it ends its turn. One of which that is `known` has been charged.
pub fn charge(program: &mut Program, known: impl Fn(usize) -> Option<bool>) -> Vec<bool> {
    let mut ends_turn = vec![false; program.functions.len()];
    for id in program.callees_first() {
        if let Some(known) = known(id) {
            ends_turn[id] = known;
            continue;
        }
        let mut body = std::mem::take(&mut program.functions[id].body);
        let span = program.functions[id].declared.span;
        let cost = Assessor { program, ends_turn: &ends_turn }.block(&mut body);
        ends_turn[id] = cost.ends_turn && !program.is_games(&program.functions[id].declared);
        pay(&mut body, 0, cost, span);
        program.functions[id].body = body;
    }
    ends_turn
}

/// Of the dearest way through some code, less what it pays itself.
#[derive(Clone, Copy, Default)]
struct Cost {
    sixteenths: u32,
    waits: bool,
    /// Whether every way leads to a timed wait. Such code cannot run away.
    ends_turn: bool,
    /// Whether some way leaves it by a jump before that.
    jumps: bool,
}

fn pay(block: &mut Vec<Statement>, position: usize, cost: Cost, span: Span) {
    let sixteenths = if cost.waits { cost.sixteenths.min(MOST_WITH_WAITS) } else { cost.sixteenths };
    if sixteenths > LIGHT && !cost.ends_turn {
        let units = Expr::literal(Value::Int((sixteenths / UNIT).into()), Type::Int, span);
        block.insert(
            position,
            Statement::builtin(&builtins::overloads(Form::Operator, "work")[0], None, vec![units], span),
        );
    }
}

struct Assessor<'a> {
    program: &'a Program,
    /// By function.
    ends_turn: &'a [bool],
}

impl Assessor<'_> {
    fn block(&self, block: &mut [Statement]) -> Cost {
        block.iter_mut().fold(Cost::default(), |before, statement| {
            let own = self.statement(statement);
            Cost {
                sixteenths: before.sixteenths.saturating_add(own.sixteenths),
                waits: before.waits || own.waits,
                ends_turn: before.ends_turn || own.ends_turn && !before.jumps,
                jumps: before.jumps || own.jumps && !before.ends_turn,
            }
        })
    }

    fn statement(&self, statement: &mut Statement) -> Cost {
        let operands = statement.expressions_mut().iter_mut().map(|expr| self.expr(expr, true));
        let operands = operands.fold(0, u32::saturating_add);
        let operands = operands.saturating_add(statement.place().map_or(0, reaching));
        let cost = match statement {
            Statement::Let(..) | Statement::Assign(..) | Statement::Count(_) | Statement::DebugPoint(_) => {
                Cost::default()
            }
            Statement::Break(_) | Statement::Return(_) => Cost { jumps: true, ..Cost::default() },
            Statement::Do(action) if action.is_jump() => {
                Cost { sixteenths: 2 * ALLOCATING, jumps: true, ..Cost::default() }
            }
            Statement::Do(action) => self.action(&action.kind),
            Statement::If(condition, then, otherwise) => {
                let [then, otherwise] = [then, otherwise].map(|arm| self.arm(arm, condition.span));
                Cost {
                    sixteenths: then.sixteenths.max(otherwise.sixteenths),
                    waits: then.waits || otherwise.waits,
                    ends_turn: then.ends_turn && otherwise.ends_turn,
                    jumps: then.jumps || otherwise.jumps,
                }
            }
            Statement::Block(_, body) => self.block(body),
            Statement::Loop(_, body) => self.repeat(body),
            Statement::Defer(body, _) => {
                Cost { sixteenths: self.block(body).sixteenths.saturating_add(DEFER), ..Cost::default() }
            }
            Statement::Fork { branches, .. } => {
                let branches = branches.iter_mut().map(|branch| self.block(branch).sixteenths.saturating_add(DEFER));
                Cost { sixteenths: branches.fold(0, u32::saturating_add), waits: true, ends_turn: false, jumps: true }
            }
        };
        Cost { sixteenths: cost.sixteenths.saturating_add(operands), ..cost }
    }

    fn arm(&self, arm: &mut Vec<Statement>, span: Span) -> Cost {
        let cost = self.block(arm);
        if cost.waits || cost.sixteenths <= HEAVY_ARM {
            return cost;
        }
        pay(arm, 0, cost, span);
        Cost { sixteenths: 0, ..cost }
    }

    /// The loop's test comes before its count, and runs once more than the rounds do.
    fn repeat(&self, body: &mut Vec<Statement>) -> Cost {
        let count = body.iter().enumerate().find_map(|(position, statement)| match statement {
            Statement::Count(span) => Some((position, *span)),
            _ => None,
        });
        let (test, round) = body.split_at_mut(count.map_or(0, |(position, _)| position));
        let (test, round) = (self.block(test), self.block(round));
        let waits = test.waits || round.waits;
        if let Some((position, span)) = count {
            let sixteenths = test.sixteenths.saturating_add(round.sixteenths);
            pay(body, position + 1, Cost { sixteenths, waits, ..round }, span);
        }
        Cost { sixteenths: test.sixteenths, waits, ends_turn: false, jumps: true }
    }

    fn action(&self, kind: &ActionKind) -> Cost {
        let plain = |sixteenths| Cost { sixteenths, ..Cost::default() };
        match *kind {
            ActionKind::Call(callee) => Cost {
                waits: self.program.functions[callee].flow.waits,
                ends_turn: self.ends_turn[callee],
                ..plain(CALL)
            },
            ActionKind::Wait(wait) if wait.is_timed() => Cost { waits: true, ends_turn: true, ..plain(1) },
            ActionKind::Wait(_) => Cost { waits: true, ..plain(SCHEDULING) },
            ActionKind::Host(_) => plain(HOST_CALL),
            ActionKind::Builtin(builtin, _) => plain(builtin.cost),
            ActionKind::Emit
            | ActionKind::Spawn { .. }
            | ActionKind::SpawnAttached { .. }
            | ActionKind::CallAttached(_)
            | ActionKind::Listen { .. } => plain(SCHEDULING),
            ActionKind::Print | ActionKind::CheckBacklog(_) | ActionKind::StopListening(_) => plain(1),
        }
    }

    /// Also gives a comparison of lists or strings the meter. `is_copied` is false for what is only looked into.
    fn expr(&self, expr: &mut Expr, is_copied: bool) -> u32 {
        let is_literal = |operand: &Expr| matches!(operand.kind, ExprKind::Literal(_));
        let (copy, applying) = (if is_copied { self.copy(&expr.ty) } else { 0 }, expr.builtin_cost().unwrap_or(0));
        let (own, copies_operands) = match &mut expr.kind {
            ExprKind::Literal(_) | ExprKind::This | ExprKind::Cancelled | ExprKind::Take(_) => (0, false),
            ExprKind::Read(Variable::State(_)) => (STATE + copy, false),
            ExprKind::Read(_) | ExprKind::Constant(_) | ExprKind::Field(_) => (copy, false),
            ExprKind::Carried(_) => (1 + copy, false),
            ExprKind::Index(_) if expr.operands[0].ty.key().is_some() => (SEARCH + copy, false),
            ExprKind::Map => (ALLOCATING.saturating_add(SEARCH.saturating_mul(expr.operands.len() as u32)), true),
            ExprKind::Index(_) => (2 + copy, false),
            ExprKind::Apply(builtin, _) if matches!(builtin.rust, "==" | "!=") => {
                let (ty, has_literal) = (&expr.operands[0].ty, expr.operands.iter().any(is_literal));
                if !has_literal && !self.program.is_flat(ty) {
                    *builtin = &builtins::overloads(Form::Operator, builtin.name)[1];
                }
                (builtin.cost + self.copy(ty) / 4, false)
            }
            ExprKind::Apply(..) => (applying, false),
            ExprKind::List => (ALLOCATING, true),
            ExprKind::Text(_) => (ALLOCATING + expr.operands.iter().map(|part| showing(&part.ty)).sum::<u32>(), false),
            ExprKind::Struct | ExprKind::Some | ExprKind::Present | ExprKind::Choose => (1, true),
            ExprKind::Axis(_) | ExprKind::IsSome | ExprKind::Successor | ExprKind::And | ExprKind::Or => (1, false),
        };
        expr.operands.iter_mut().map(|operand| self.expr(operand, copies_operands)).fold(own, u32::saturating_add)
    }

    fn copy(&self, ty: &Type) -> u32 {
        match ty {
            Type::Text | Type::Line | Type::List(_) | Type::Map(_) => SHARING,
            Type::Optional(inner) => self.copy(inner),
            Type::Struct(named) | Type::Tagged(named) => {
                self.program.fields_of(*named).iter().map(|field| self.copy(&field.ty).max(1)).sum()
            }
            Type::Nothing
            | Type::Bool
            | Type::Int
            | Type::Float
            | Type::Vec2
            | Type::Vec3
            | Type::Task
            | Type::Handle(_)
            | Type::Enum(_)
            | Type::Listener(_)
            | Type::Rng
            | Type::Unknown
            | Type::Error => 0,
        }
    }
}

fn reaching(Place { variable, path }: &Place) -> u32 {
    let indexes = path.iter().filter(|step| matches!(step, Projection::Index(..))).count() as u32;
    let keys = path.iter().filter(|step| matches!(step, Projection::Key(..))).count() as u32;
    4 * indexes + SEARCH * keys + if matches!(variable, Variable::State(_)) { STATE } else { 0 }
}

/// Beyond what writing its characters costs.
fn showing(ty: &Type) -> u32 {
    match ty {
        Type::Float => 256,
        Type::Vec2 | Type::Vec3 => 512,
        Type::Optional(inner) => showing(inner),
        Type::Nothing
        | Type::Bool
        | Type::Int
        | Type::Text
        | Type::Task
        | Type::Handle(_)
        | Type::Struct(_)
        | Type::Enum(_)
        | Type::List(_)
        | Type::Listener(_)
        | Type::Line
        | Type::Rng
        | Type::Tagged(_)
        | Type::Map(_)
        | Type::Unknown
        | Type::Error => 0,
    }
}
