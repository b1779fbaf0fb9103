//! `for` over a range.

use super::{
    Checker, Code,
    locals::{Role, store},
    loops::{Parts, leave_unless},
};
use crate::{
    builtins,
    diagnostic::Diagnostic,
    evaluate,
    hir::{Expr, ExprKind, Label, Place, Statement, Type},
    syntax::ast::{self, Name, Operator, Range},
};
use waitscript_core::Value;

impl Checker<'_> {
    pub(super) fn compare_ints(&mut self, symbol: &'static str, left: Expr, right: Expr) -> Expr {
        let (operator, span) = (Operator { symbol, span: left.span }, left.span);
        if symbol == "==" {
            self.compare(operator, left.into(), right.into(), span)
        } else {
            self.operate(operator, vec![left.into(), right.into()], span)
        }
        .value
    }

    pub(super) fn over_range(&mut self, name: &Name, range: &Range, by: Option<&ast::Expr>, label: Label) -> Parts {
        self.check_direction(range, by);
        let (key, span) = (self.body.locals.key_for(name), name.span);
        let (first, end) = (self.expect(&range.first, &Type::Int), self.expect(&range.end, &Type::Int));
        let stride = by.map(|by| self.stride(by));
        let counter = self.declare(name, Type::Int, Role::LoopVariable);
        let mut setup = store(counter, first);
        let mut once = |checker: &mut Self, code: Code, purpose| {
            if let Ok(value) = evaluate::constant(&checker.program, &code.before, &code.value) {
                return Expr::literal(value, Type::Int, code.value.span);
            }
            let kept = checker.hidden(&key, purpose, Type::Int, span);
            setup.extend(store(kept, code));
            checker.read_local(kept, span)
        };
        let end = once(self, end, if range.inclusive { "last" } else { "end" });
        let stride = stride.map(|stride| once(self, stride, "step"));
        let current = self.read_local(counter, span);
        let symbols = if range.inclusive { ["<=", ">="] } else { ["<", ">"] };
        let [rising, falling] = symbols.map(|symbol| self.compare_ints(symbol, current.clone(), end.clone()));
        let Some(stride) = stride else {
            // Stepping past the last value could overflow.
            let is_last = range.inclusive.then(|| self.compare_ints("==", current, end));
            let stop = is_last.map(|is_last| Statement::If(is_last, vec![Statement::Break(label)], Vec::new()));
            let step = stop.into_iter().chain([self.advance(counter, span)]).collect();
            return Parts { setup, head: vec![leave_unless(rising, label)], bind: Vec::new(), step };
        };
        let (goes_on, known_step) = match stride.kind {
            ExprKind::Literal(Value::Int(step)) => (if step > 0 { rising } else { falling }, step),
            _ => {
                let rises = self.compare_ints(">", stride.clone(), Expr::literal(Value::Int(0), Type::Int, span));
                (Expr::new(ExprKind::Choose, vec![rises, rising, falling], Type::Bool, span), 0)
            }
        };
        // A saved counter means nothing under another step.
        self.body.locals.all[counter].key = format!("{key}.by{known_step}").into();
        let of_both = |name, ty| {
            Expr::new(ExprKind::Apply(builtins::operator(name), span), vec![current.clone(), stride.clone()], ty, span)
        };
        let step = vec![
            leave_unless(of_both("can add", Type::Bool), label),
            Statement::Assign(Place::local(counter), of_both("+", Type::Int)),
        ];
        Parts { setup, head: vec![leave_unless(goes_on, label)], bind: Vec::new(), step }
    }

    fn stride(&mut self, by: &ast::Expr) -> Code {
        let code = self.expect(by, &Type::Int);
        if matches!(evaluate::constant(&self.program, &code.before, &code.value), Ok(Value::Int(0))) {
            self.report(Diagnostic::error(by.span, "a range cannot count by 0"));
        }
        if code.is_error() {
            return code;
        }
        code.map(|step| step.wrap(ExprKind::Apply(builtins::operator("stride"), by.span), Type::Int))
    }
}
