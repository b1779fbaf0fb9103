//! Tests and their mocks.

use super::{Checker, Code, locals::Role, notes::Meaning};
use crate::{
    builtins::{self, Form},
    diagnostic::Diagnostic,
    hir::{
        ActionKind, Declared, Expr, ExprKind, Field, FunctionId, LocalId, Mocked, Place, Signature, Statement, Testing,
        Type, Variable,
    },
    resolve::{Class, Symbol},
    span::Span,
    syntax::ast::{self, Argument, Call, Name},
};
use waitscript_core::Value;

impl<'a> Checker<'a> {
    fn testing(&self) -> Option<Testing> {
        self.program.functions[self.body.function?].testing
    }

    pub(super) fn is_in_test(&self) -> bool {
        self.testing().is_some()
    }

    /// Gives a mock the signature and scope of what it stands in for, and gives the names of its parameters.
    pub(super) fn begin_mock(&mut self, id: FunctionId) -> Option<&'a [Name]> {
        let (Some(Testing::Mock(test, _)), (name, parameters)) =
            (self.program.functions[id].testing, self.syntax.functions[id].mocks?)
        else {
            return None;
        };
        let Declared { unit, scope, .. } = self.program.functions[test].declared;
        self.body = super::Body::new(unit, scope, Some(id));
        let shared = || self.symbols.shared.get(&name.text)?.first().copied();
        let symbol = self.find(&name.text, Class::Callable).or_else(shared);
        let (target, mut signature, scope) = match symbol {
            Some(Symbol::Function(target)) => {
                let function = &self.program.functions[target];
                (Mocked::Function(target), function.signature.clone(), function.declared.scope)
            }
            Some(Symbol::Host(target)) => {
                let host = &self.program.hosts[target];
                (Mocked::Host(target), host.signature.clone(), host.declared.scope)
            }
            _ => {
                self.unknown(name, Class::Callable);
                self.program.functions[id].signature =
                    Signature { parameters: 0..0, result: Type::Error, broken: true };
                return Some(parameters);
            }
        };
        symbol.into_iter().for_each(|symbol| self.note(name.own_span(), Meaning::Symbol(symbol)));
        let testing = Some(Testing::Mock(test, Some(target)));
        if let Some(other) = self.program.functions[test..id].iter().find(|other| other.testing == testing) {
            let error = Diagnostic::error(name.span, format!("this test has two mocks of `{}`", name.text));
            self.report(error.related(other.declared.span, "the other is here"));
        }
        if parameters.len() != signature.parameters.len() && !signature.broken {
            let shown = self.program.show_signature(&name.text, &signature);
            self.report(
                Diagnostic::error(name.span, format!("this mock must name each parameter of `{shown}`"))
                    .note("`_` will do for one that it does not need"),
            );
            signature.broken = true;
        }
        let mock = &mut self.program.functions[id];
        (mock.testing, mock.signature, mock.declared.scope) = (testing, signature, scope);
        Some(parameters)
    }

    pub(super) fn declare_mock_parameters(&mut self, names: &[Name], signature: &Signature) -> Vec<LocalId> {
        let types: Vec<_> = self.program.parameters(signature).iter().map(|field| field.ty.clone()).collect();
        let types = types.into_iter().chain(std::iter::repeat(Type::Error));
        let locals = names.iter().zip(types).map(|(name, ty)| self.declare(name, ty, Role::Parameter)).collect();
        if let Some((first, last)) = self
            .body
            .function
            .map(|id| &self.syntax.functions[id].statements)
            .and_then(|all| all.first().zip(all.last()))
        {
            self.reveal_locals(first.span.start - 1..last.span.end + 1);
        }
        locals
    }

    /// A mock sees the variables that its test has declared before it.
    pub(super) fn share_variables(&mut self, id: FunctionId) {
        let functions = &self.program.functions;
        self.body.shared_variables = match functions[id].testing {
            Some(Testing::Mock(test, _)) => {
                // Their types may change when the test is checked again.
                self.body.effects.is_provisional = !self.knows_waits;
                let own = self.program.test_variables.iter().filter(|(_, other)| *other == test);
                let declared = own.map(|&(field, _)| (field, &self.program.fields[field].declared));
                let earlier = declared.filter(|(_, declared)| declared.span < functions[id].declared.span);
                Some(earlier.map(|(field, declared)| (declared.name.clone(), field)).collect())
            }
            Some(Testing::Test)
                if functions.get(id + 1).is_some_and(|next| matches!(next.testing, Some(Testing::Mock(..)))) =>
            {
                Some(Default::default())
            }
            _ => None,
        };
    }

    pub(super) fn is_shared_with_mocks(&self, name: &Name) -> bool {
        self.body.shared_variables.is_some()
            && self.body.depth == 0
            && self.testing() == Some(Testing::Test)
            && !name.is_blank()
    }

    pub(super) fn declare_test_variable(&mut self, name: &Name, code: Code) -> Vec<Statement> {
        let (ty, program) = (code.value.ty.clone(), &mut self.program);
        let declared =
            Declared { name: name.text.clone(), span: name.span, unit: self.body.unit, ..Declared::default() };
        let own = Field { declared, value: Some(ty.blank(program)), ty: ty.clone() };
        let mut known = program.test_variables.iter().map(|&(field, _)| field);
        let field = known
            .find(|&field| self.knows_waits && program.fields[field].declared.span == name.span)
            .unwrap_or(program.fields.len());
        if field == program.fields.len() {
            program.fields.push(own);
            program.globals.push(field);
            program.test_variables.extend(self.body.function.map(|test| (field, test)));
        } else {
            program.fields[field] = own;
        }
        self.note_local(name, &ty, Role::Variable);
        if self.body.shared_variables.get_or_insert_default().insert(name.text.clone(), field).is_some() {
            self.error(name.span, format!("there is already a local `{}` here", name.text));
        }
        code.then(|value| Statement::Assign(Place { variable: Variable::Global(field), path: Vec::new() }, value))
    }

    pub(super) fn check_mock_place(&mut self, span: Span) -> Vec<Statement> {
        if self.testing() != Some(Testing::Test) || self.body.depth > 0 {
            let error =
                Diagnostic::error(Span { end: span.start + 4, ..span }, "a `mock` can stand only directly in a `test`");
            self.report(error.note("it holds for the whole of that test"));
        }
        Vec::new()
    }

    pub(super) fn new_handle(&mut self, call: &Call) -> Code {
        if !self.is_in_test() {
            return self
                .fail(Diagnostic::error(call.span, "`NewHandle` is only for tests: the game makes its handles"));
        }
        if let [Argument { value: ast::Expr { kind: ast::ExprKind::Name(name), .. }, .. }] = &call.arguments[..]
            && let Some(Symbol::Handle(kind)) = self.resolve(name, Class::Type)
        {
            let new = ActionKind::Builtin(builtins::operator("NewHandle"), None);
            return self.act(Vec::new(), new, Vec::new(), Type::Handle(kind), call.span);
        }
        self.fail(Diagnostic::error(call.span, "`NewHandle` takes the name of a handle type, as in `NewHandle(Door)`"))
    }

    /// An `Assert` with no message, which tells the values that it compared if it fails.
    pub(super) fn assert_showing_values(&mut self, Code { mut before, mut value }: Code, call: &Call) -> Code {
        let (span, [plain, with_message]) =
            (call.span, [0, 1].map(|index| &builtins::overloads(Form::Function, "Assert")[index]));
        let symbol = match value.kind {
            ExprKind::Apply(builtin, _) if ["==", "!=", "<", "<=", ">", ">="].contains(&builtin.name) => builtin.name,
            _ => return self.act(before, ActionKind::Builtin(plain, None), vec![value], Type::Nothing, span),
        };
        let operands = std::mem::take(&mut value.operands);
        value.operands = operands.into_iter().map(|operand| self.keep_for_rereading(&mut before, operand)).collect();
        let text = |text: &str| Expr::literal(Value::Text(text.into()), Type::Text, span);
        let parts =
            vec![value.operands[0].clone(), text(&format!(" {symbol} ")), value.operands[1].clone(), text(" is false")];
        let message = Expr::new(ExprKind::Text(vec![None; 4]), parts, Type::Text, span);
        let arguments = vec![Expr::literal(Value::Bool(false), Type::Bool, span), message];
        before.push(Statement::If(value, Vec::new(), vec![Statement::builtin(with_message, None, arguments, span)]));
        Code { before, value: Expr::literal(Value::None, Type::Nothing, span) }
    }
}
