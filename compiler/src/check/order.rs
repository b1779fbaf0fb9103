//! The order of evaluation. An expression becomes statements for its effects, and a value to be read after them.

use super::Checker;
use crate::hir::Purpose;
use crate::hir::{ActionKind, Expr, ExprKind, Label, Place, Statement, Type, Variable};

/// Higher expressions are cut up, with temporaries.
const TALLEST: u32 = 12;
/// Longer chains of `else if` are made flat.
const LONGEST_NESTED_CHAIN: usize = 6;

#[derive(Debug)]
pub struct Code {
    pub before: Vec<Statement>,
    pub value: Expr,
}

impl From<Expr> for Code {
    fn from(value: Expr) -> Self {
        Self { before: Vec::new(), value }
    }
}

impl Code {
    pub fn map(self, change: impl FnOnce(Expr) -> Expr) -> Self {
        Self { before: self.before, value: change(self.value) }
    }

    /// Takes the code of a call.
    pub fn for_purpose(mut self, purpose: Purpose) -> Self {
        if let Some(Statement::Do(action)) = self.before.last_mut() {
            action.mark.purpose = purpose;
        }
        self
    }

    pub fn is_error(&self) -> bool {
        self.value.ty == Type::Error
    }

    pub fn then(mut self, last: impl FnOnce(Expr) -> Statement) -> Vec<Statement> {
        self.before.push(last(self.value));
        self.before
    }
}

/// Whether it reads nothing that can change, and cannot fault.
pub fn is_settled(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Literal(_) | ExprKind::Constant(_) | ExprKind::Take(_) | ExprKind::This | ExprKind::Cancelled
    )
}

/// A host function or a spawn cannot touch the caller's locals. Any call might wait, and let another branch do so.
fn leaves_locals_alone(statement: &Statement) -> bool {
    match statement {
        Statement::Let(..) => true,
        Statement::Do(action) => {
            matches!(
                action.kind,
                ActionKind::Host(_)
                    | ActionKind::Builtin(_, None)
                    | ActionKind::Spawn { .. }
                    | ActionKind::SpawnAttached { .. }
            )
        }
        _ => false,
    }
}

impl Checker<'_> {
    /// Evaluates `value` now, at the end of `before`.
    pub(super) fn keep(&mut self, before: &mut Vec<Statement>, value: Expr) -> Expr {
        if is_settled(&value) { value } else { self.copy_to_temporary(before, value) }
    }

    /// As `keep`, also for `this` and large constants. They are read through the context, which a global is inside of.
    pub(super) fn detached(&mut self, before: &mut Vec<Statement>, value: Expr) -> Expr {
        match value.kind {
            ExprKind::This | ExprKind::Constant(_) => self.copy_to_temporary(before, value),
            _ => self.keep(before, value),
        }
    }

    pub(super) fn copy_to_temporary(&mut self, before: &mut Vec<Statement>, value: Expr) -> Expr {
        let local = self.temporary("value", value.ty.clone(), value.span);
        if self.is_vector_part(&value) {
            self.body.kept_parts.insert(local);
        }
        before.push(Statement::Let(local, Some(value)));
        self.take(local)
    }

    /// Makes a value that can be read any number of times, with no fault, for as long as no local is changed.
    pub(super) fn keep_for_rereading(&mut self, before: &mut Vec<Statement>, value: Expr) -> Expr {
        if matches!(value.kind, ExprKind::Read(Variable::Local(_))) {
            return value;
        }
        let kept = self.keep(before, value);
        if let ExprKind::Take(local) = kept.kind {
            Expr { kind: ExprKind::Read(Variable::Local(local)), ..kept }
        } else {
            kept
        }
    }

    pub(super) fn keep_low(&mut self, mut code: Code) -> Code {
        if code.value.height > TALLEST {
            code.value = self.keep(&mut code.before, code.value);
        }
        code
    }

    /// Evaluates operands left to right: those before an effect keep the values they had.
    pub(super) fn in_order(&mut self, codes: Vec<Code>) -> (Vec<Statement>, Vec<Expr>) {
        let last_effect = codes.iter().rposition(|code| !code.before.is_empty()).unwrap_or(0);
        let risks_locals = |(index, code): &(usize, &Code)| *index > 0 && !code.before.iter().all(leaves_locals_alone);
        let last_risk = codes.iter().enumerate().rfind(risks_locals).map_or(0, |(index, _)| index);
        let (mut before, mut values) = (Vec::new(), Vec::with_capacity(codes.len()));
        for (index, code) in codes.into_iter().enumerate() {
            if index == 0 {
                before = code.before;
            } else {
                before.extend(code.before);
            }
            let is_local = matches!(code.value.kind, ExprKind::Read(Variable::Local(_)));
            let at_risk = index < if is_local { last_risk } else { last_effect };
            values.push(if at_risk { self.keep(&mut before, code.value) } else { code.value });
        }
        (before, values)
    }

    /// The value of the first arm whose condition holds. All the values have the type of `otherwise`.
    pub(super) fn choose(&mut self, mut arms: Vec<(Code, Code)>, otherwise: Code, span: crate::span::Span) -> Code {
        let ty = otherwise.value.ty.clone();
        let mut before = std::mem::take(&mut arms[0].0.before);
        let pure = otherwise.before.is_empty()
            && arms.iter().all(|(condition, value)| condition.before.is_empty() && value.before.is_empty());
        if pure && arms.len() <= LONGEST_NESTED_CHAIN {
            let nest = |rest, (condition, value): (Code, Code)| {
                Expr::new(ExprKind::Choose, vec![condition.value, value.value, rest], ty.clone(), span)
            };
            return Code { before, value: arms.into_iter().rfold(otherwise.value, nest) };
        }
        let result = self.temporary("choice", ty, span);
        let assign = |code: Code| code.then(|value| Statement::Assign(Place::local(result), value));
        before.push(Statement::Let(result, None));
        let label = self.new_label();
        before.extend(first_that_holds(
            arms.into_iter().map(|(condition, value)| (condition, assign(value))).collect(),
            assign(otherwise),
            label,
        ));
        Code { before, value: self.take(result) }
    }
}

/// Runs the block of the first arm whose condition holds.
pub fn first_that_holds(arms: Vec<(Code, Vec<Statement>)>, otherwise: Vec<Statement>, label: Label) -> Vec<Statement> {
    if arms.len() <= LONGEST_NESTED_CHAIN {
        return arms
            .into_iter()
            .rfold(otherwise, |rest, (condition, body)| condition.then(|holds| Statement::If(holds, body, rest)));
    }
    let flat = arms.into_iter().flat_map(|(condition, mut body)| {
        body.push(Statement::Break(label));
        condition.then(|holds| Statement::If(holds, body, Vec::new()))
    });
    vec![Statement::Block(label, flat.chain(otherwise).collect())]
}
