//! Lets a variable that is replaced by a longer version of itself be changed in place. Otherwise the variable would share
//! its string or list until the assignment, and each round of `s = s + word` or `xs = With(xs, i)` would copy all of it.

use crate::{
    builtins::{self, Builtin, Form},
    hir::{ActionKind, Expr, ExprKind, Local, LocalId, Place, Program, Projection, Statement, Type, Variable},
    threads::{FUNCTIONS_FOR_A_THREAD, map_shared},
};
use std::{collections::HashSet, mem};
use waitscript_core::Value;

/// How many statements before an assignment are searched for the one that gives its value.
const FURTHEST: usize = 16;

pub fn avoid(program: &mut Program) {
    let waits: Vec<_> = program.functions.iter().map(|function| function.flow.waits).collect();
    map_shared(&mut program.functions, FUNCTIONS_FOR_A_THREAD, |function| {
        let mut seen_by_defers = HashSet::new();
        note_defers(&function.body, false, &mut seen_by_defers);
        Mover { waits: &waits, locals: &mut function.locals, seen_by_defers }.block(&mut function.body);
    });
}

fn note_defers(block: &[Statement], in_defer: bool, seen: &mut HashSet<LocalId>) {
    for statement in block {
        if in_defer {
            each_local(statement, &mut |local| _ = seen.insert(local));
        }
        let in_defer = in_defer || matches!(statement, Statement::Defer(..));
        statement.blocks().for_each(|inner| note_defers(inner, in_defer, seen));
    }
}

/// Those that it reads or changes itself.
fn each_local(statement: &Statement, visit: &mut impl FnMut(LocalId)) {
    let place = statement.place();
    if let Some(Place { variable: Variable::Local(local), .. }) = place {
        visit(*local);
    }
    for expr in statement.expressions().iter().chain(place.into_iter().flat_map(Place::indexes)) {
        expr.walk(&mut |part| {
            if let ExprKind::Read(Variable::Local(local)) | ExprKind::Take(local) = part.kind {
                visit(local);
            }
        });
    }
}

struct Mover<'a> {
    /// By function.
    waits: &'a [bool],
    locals: &'a mut Vec<Local>,
    seen_by_defers: HashSet<LocalId>,
}

impl Mover<'_> {
    fn block(&mut self, block: &mut Vec<Statement>) {
        for mut statement in mem::take(block) {
            statement.blocks_mut().for_each(|inner| self.block(inner));
            match statement {
                Statement::Assign(place, value) if may_begin_with(&value, place.variable) => {
                    self.append(block, place, value, Vec::new());
                }
                // The value comes before the place's indexes.
                Statement::Assign(place, Expr { kind: ExprKind::Take(local), .. })
                    if let Some(position) = joined_at(block, local, place.variable) =>
                {
                    let indexes = block.split_off(position + 1);
                    let Some(Statement::Let(_, Some(value))) = block.pop() else { unreachable!("it was just found") };
                    self.append(block, place, value, indexes);
                }
                Statement::Assign(place, value) => {
                    self.lend_to_call(block, &place, &value);
                    block.push(Statement::Assign(place, value));
                }
                Statement::Return(Some(value)) if let Some(local) = self.own_first_part(&value) => {
                    let read = Expr::leaf(ExprKind::Read(Variable::Local(local)), Type::Text, value.span);
                    self.append(block, Place::local(local), value, Vec::new());
                    block.push(Statement::Return(Some(read)));
                }
                other => block.push(other),
            }
        }
    }

    /// The local that a returned string begins with, if nothing will see it again.
    fn own_first_part(&self, text: &Expr) -> Option<LocalId> {
        let ExprKind::Read(Variable::Local(local)) = first_part(text)?.kind else { return None };
        (!self.seen_by_defers.contains(&local) && !self.locals[local].temporary).then_some(local)
    }

    fn hold(&mut self, block: &mut Vec<Statement>, value: Expr) -> Expr {
        let taken = Expr::leaf(ExprKind::Take(self.locals.len()), value.ty.clone(), value.span);
        self.locals.push(Local::passing("value", &value));
        block.push(Statement::Let(self.locals.len() - 1, Some(value)));
        taken
    }

    /// Whether the first part is still the place's own text is seen as it runs, as an operand may have changed the place.
    fn append(&mut self, block: &mut Vec<Statement>, place: Place, value: Expr, indexes: Vec<Statement>) {
        let span = if let ExprKind::Apply(_, span) = value.kind { span } else { value.span };
        let (first, rest) = split_first(value);
        let arguments = vec![self.hold(block, first), self.hold(block, rest)];
        block.extend(indexes);
        block.push(Statement::builtin(&builtins::overloads(Form::Operator, "= +")[0], Some(place), arguments, span));
    }

    /// Empties a local's place while a call that was passed it runs, if nothing can see that: not even after a fault,
    /// or in a save.
    fn lend_to_call(&mut self, block: &mut Vec<Statement>, place: &Place, value: &Expr) {
        let Variable::Local(local) = place.variable else { return };
        if value.ty.is_copy() || !matches!(value.kind, ExprKind::Take(_)) || self.seen_by_defers.contains(&local) {
            return;
        }
        let mentions = |statement: &Statement| {
            let mut found = false;
            each_local(statement, &mut |other| found |= other == local);
            found
        };
        let is_call = |statement: &Statement| matches!(statement, Statement::Do(action) if matches!(action.kind, ActionKind::Call(callee) if !self.waits[callee]));
        // The checker copies an argument to a temporary if a later one has an effect.
        let runs_on = |statement: &&Statement| match statement {
            Statement::Do(action) if !is_call(statement) => {
                matches!(action.kind, ActionKind::Host(_) | ActionKind::Builtin(_, None))
            }
            _ => is_call(statement) || matches!(statement, Statement::Let(..)),
        };
        let recent = || block.iter().rev().take(FURTHEST).take_while(runs_on);
        let Some(after) = recent().position(mentions) else { return };
        let Some(calls) = recent().take(after + 1).enumerate().filter(|(_, it)| is_call(it)).last() else { return };
        let (reader, call) = (block.len() - 1 - after, block.len() - 1 - calls.0);
        if !block[reader].expressions().iter().any(|read| reads(read, place)) {
            return;
        }
        let mut later = block.split_off(call);
        for argument in later[0].expressions_mut() {
            *argument = self.hold(block, argument.clone());
        }
        self.locals.push(Local::passing("blank", value));
        let blank = self.locals.len() - 1;
        block.push(Statement::Let(blank, None));
        block.push(Statement::Assign(place.clone(), Expr { kind: ExprKind::Take(blank), ..value.clone() }));
        block.append(&mut later);
    }
}

fn is_join(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Apply(Builtin { rust: "join", .. }, _))
}

/// The string that it joins more to, if it does.
fn first_part(text: &Expr) -> Option<&Expr> {
    match &text.kind {
        ExprKind::Text(_) if text.operands.len() > 1 && text.operands[0].ty == Type::Text => Some(&text.operands[0]),
        _ => std::iter::successors(Some(text), |it| is_join(it).then(|| &it.operands[0])).skip(1).last(),
    }
}

/// Whether it joins more to a string that is, or may have been, read from this variable.
fn may_begin_with(text: &Expr, variable: Variable) -> bool {
    let Some(mut first) = first_part(text) else { return false };
    while let ExprKind::Field(_) | ExprKind::Index(_) = first.kind {
        first = &first.operands[0];
    }
    matches!(first.kind, ExprKind::Take(_)) || matches!(first.kind, ExprKind::Read(read) if read == variable)
}

/// Where among the last declarations a temporary is given a string that may begin with this variable's.
fn joined_at(block: &[Statement], temporary: LocalId, variable: Variable) -> Option<usize> {
    let mut recent = block.iter().rev().take(FURTHEST).take_while(|statement| matches!(statement, Statement::Let(..)));
    let is_it = |statement: &Statement| matches!(statement, Statement::Let(local, Some(value)) if *local == temporary && may_begin_with(value, variable));
    recent.position(is_it).map(|after| block.len() - 1 - after)
}

/// The first operand of a join or of a string with insertions, and the rest joined.
fn split_first(mut text: Expr) -> (Expr, Expr) {
    let first = text.operands.remove(0);
    if let ExprKind::Text(decimals) = &mut text.kind {
        decimals.remove(0);
    } else if is_join(&first) {
        let (first, middle) = split_first(first);
        text.operands.insert(0, middle);
        return (first, text);
    } else {
        text = text.operands.remove(0);
    }
    (first, text)
}

/// Whether an expression is this very place.
fn reads(mut expr: &Expr, place: &Place) -> bool {
    for step in place.path.iter().rev() {
        let is_same = match (step, &expr.kind) {
            (Projection::Field(a), ExprKind::Field(b)) => a == b,
            (Projection::Index(index, _), ExprKind::Index(_)) => match (&index.kind, &expr.operands[1].kind) {
                (ExprKind::Read(a @ Variable::Local(_)), ExprKind::Read(b)) => a == b,
                (ExprKind::Literal(Value::Int(a)), ExprKind::Literal(Value::Int(b))) => a == b,
                _ => false,
            },
            _ => false,
        };
        if !is_same {
            return false;
        }
        expr = &expr.operands[0];
    }
    matches!(expr.kind, ExprKind::Read(read) if read == place.variable)
}
