//! Checks scopes and types, and flattens each function into statements in the order that the language runs them.
//!
//! Checking goes on past a mistake with a placeholder of `Type::Error`, so that one run reports them all.

mod arguments;
mod assignments;
mod bodies;
mod branching;
mod calls;
mod cases;
mod children;
mod choices;
mod constants;
mod copies;
mod debug_points;
mod declarations;
mod expressions;
mod flow;
mod foreign;
mod generators;
mod handlers;
mod lines;
mod locals;
mod loops;
mod maps;
mod modules;
mod names;
mod narrowing;
mod notes;
mod objects;
mod operators;
mod optionals;
mod order;
mod pitfalls;
mod queries;
mod ranges;
mod renamings;
mod scenes;
mod spawns;
mod statements;
mod structs;
mod suffixes;
mod testing;
mod types;
mod variants;
mod waits;
mod widening;

pub use flow::Effects;
pub use locals::Role;
pub use notes::{LocalNote, Meaning, Notes};
pub use objects::callable_on;
pub use order::Code;
pub use suffixes::has_method;

use crate::hir::{FieldId, Purpose};
use crate::{
    diagnostic::{Diagnostic, Diagnostics},
    hashing,
    hir::{
        Action, ActionKind, DebugPoints, Declared, Expr, Function, FunctionId, Label, LocalId, Mark, Program, ScopeId,
        Signature, Statement, Type, UnitId, Wait,
    },
    resolve::{Resolved, Symbols, Syntax},
    span::Span,
    syntax::{self, Word, ast},
};
use constants::Progress;
use copies::Copies;
use locals::Locals;
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};
use waitscript_core::Allowance;

struct Checker<'a> {
    files: &'a [Arc<syntax::File>],
    program: Program,
    symbols: Symbols,
    syntax: &'a Syntax<'a>,
    diagnostics: Diagnostics,
    /// By field: how far its constant value has been worked out.
    progress: Vec<Progress>,
    /// By named type: how deep it nests.
    type_depths: Vec<usize>,
    /// The position of each enum's variants, by name.
    variants: HashMap<(usize, Word), u32>,
    /// The variables of each unit's top-level statements: where they are declared, and whether with `var`.
    top_level: HashMap<(UnitId, Word), (Span, bool)>,
    expression_depth: usize,
    /// How many values the constants so far hold.
    constant_values: usize,
    constant_work: Allowance,
    /// Whether it has been found which functions wait. The type of a call on a handle depends on that.
    knows_waits: bool,
    body: Body,
    /// Only an editor asks for them.
    notes: Option<Notes>,
}

/// The function or constant that is being checked.
struct Body {
    unit: UnitId,
    scope: ScopeId,
    /// There is none for a constant.
    function: Option<FunctionId>,
    locals: Locals,
    debug_points: DebugPoints,
    copies: Copies,
    /// The temporaries that hold a part of a vector.
    kept_parts: HashSet<LocalId>,
    origins: pitfalls::Origins,
    effects: Effects,
    labels: Label,
    /// The loops around the code, innermost last. A defer starts afresh.
    loops: Vec<loops::Loop>,
    /// The label of the loop that is about to begin, and the labels that a `break` or `continue` has named.
    loop_name: Option<Word>,
    named_loops: HashSet<Word>,
    /// The local that lists the tasks of `spawn child`, once there is one.
    children: Option<LocalId>,
    /// In a test with mocks, and in those: the variables that they share.
    shared_variables: Option<HashMap<Word, FieldId>>,
    /// How many blocks within the function are around the code.
    depth: usize,
    in_defer: bool,
    fork_depth: usize,
    conditional_depth: usize,
    /// The fingerprint of the heads of the statements around the code.
    context: u64,
    /// Those of what follows the statement in its block, as in `Mark`.
    sequel: (u32, u32),
    save_label: Option<Word>,
    save_labels: HashMap<Word, Span>,
    /// Whether a mistake has made warnings and the check for a missing `return` unreliable.
    has_mistakes: bool,
}

impl Body {
    fn new(unit: UnitId, scope: ScopeId, function: Option<FunctionId>) -> Self {
        Self {
            unit,
            scope,
            function,
            locals: Locals::default(),
            debug_points: DebugPoints::default(),
            copies: Copies::default(),
            kept_parts: HashSet::new(),
            origins: pitfalls::Origins::default(),
            effects: Effects::default(),
            labels: 0,
            loops: Vec::new(),
            loop_name: None,
            named_loops: HashSet::new(),
            children: None,
            shared_variables: None,
            depth: 0,
            in_defer: false,
            fork_depth: 0,
            conditional_depth: 0,
            context: 0,
            sequel: (0, 0),
            save_label: None,
            save_labels: HashMap::new(),
            has_mistakes: false,
        }
    }
}

pub fn check(files: &[Arc<syntax::File>], resolved: Resolved<'_>, diagnostics: &mut Diagnostics) -> Program {
    check_rest(files, resolved, |_| Vec::new(), diagnostics).0
}

/// Once the declarations are found to be sound, `fill_in` gives the effects of the functions that need no checking.
pub fn check_rest(
    files: &[Arc<syntax::File>],
    Resolved { program, symbols, syntax }: Resolved<'_>,
    fill_in: impl FnOnce(&mut Program) -> Vec<Option<Arc<Effects>>>,
    diagnostics: &mut Diagnostics,
) -> (Program, Vec<Arc<Effects>>) {
    let mut checker = Checker::with_declarations(files, program, symbols, &syntax, diagnostics, None);
    let known = if checker.diagnostics.has_errors() { Vec::new() } else { fill_in(&mut checker.program) };
    let effects = checker.all_functions(known);
    flow::analyse(&mut checker.program, &effects, &mut checker.diagnostics);
    checker.check_renamings();
    *diagnostics = checker.diagnostics;
    (checker.program, effects)
}

/// Leaves out the functions that the wanted files do not depend on, and takes notes.
pub fn check_some(
    files: &[Arc<syntax::File>],
    Resolved { program, symbols, syntax }: Resolved<'_>,
    is_wanted: &dyn Fn(u32) -> bool,
    diagnostics: &mut Diagnostics,
) -> (Program, Symbols, Notes) {
    let mut checker = Checker::with_declarations(files, program, symbols, &syntax, diagnostics, Some(Notes::default()));
    let effects = checker.functions_in(is_wanted);
    flow::analyse(&mut checker.program, &effects, &mut checker.diagnostics);
    *diagnostics = checker.diagnostics;
    (checker.program, checker.symbols, checker.notes.unwrap_or_default())
}

/// Where an expression that is in no script is taken to stand.
pub enum Within {
    Function(FunctionId),
    /// Some function of the unit, since a half-typed one may not have been parsed.
    Unit(UnitId),
}

/// Checks an expression as if it stood among these locals, and takes notes of it alone.
pub fn check_fragment(
    files: &[Arc<syntax::File>],
    Resolved { program, symbols, syntax }: Resolved<'_>,
    within: Within,
    locals: impl Iterator<Item = (ast::Name, Type, Role)>,
    expr: &ast::Expr,
    wanted: Option<&Type>,
    diagnostics: &mut Diagnostics,
) -> (Code, Notes) {
    let mut checker = Checker::with_declarations(files, program, symbols, &syntax, diagnostics, None);
    checker.notes = Some(Notes::default());
    let Program { functions, units, .. } = &mut checker.program;
    checker.body = match within {
        Within::Function(id) => Body::new(functions[id].declared.unit, functions[id].declared.scope, Some(id)),
        Within::Unit(unit) => {
            let signature = Signature { parameters: 0..0, result: Type::Nothing, broken: false };
            functions.push(Function::empty(Declared::default(), signature));
            Body::new(unit, units[unit].scope, Some(functions.len() - 1))
        }
    };
    for (name, ty, role) in locals {
        checker.declare(&name, ty, role);
    }
    let code = match wanted {
        Some(ty) => checker.expect(expr, ty),
        None => checker.expr(expr, None),
    };
    *diagnostics = checker.diagnostics;
    (code, checker.notes.unwrap_or_default())
}

impl<'a> Checker<'a> {
    /// A checker that has checked all but the bodies of functions. It takes over the diagnostics.
    fn with_declarations(
        files: &'a [Arc<syntax::File>],
        program: Program,
        symbols: Symbols,
        syntax: &'a Syntax<'a>,
        diagnostics: &mut Diagnostics,
        notes: Option<Notes>,
    ) -> Self {
        let (progress, type_depths) = (vec![Progress::NotBegun; program.fields.len()], vec![0; program.types.len()]);
        let mut variants = HashMap::new();
        for (named, declared) in program.types.iter().enumerate() {
            variants.extend(
                declared.variants.iter().zip(0..).map(|(variant, index)| ((named, variant.name.clone()), index)),
            );
        }
        let mut checker = Self {
            files,
            program,
            symbols,
            syntax,
            diagnostics: std::mem::take(diagnostics),
            progress,
            type_depths,
            variants,
            top_level: HashMap::new(),
            expression_depth: 0,
            constant_values: 0,
            constant_work: Allowance(crate::limits::CONSTANT_WORK),
            knows_waits: false,
            body: Body::new(0, 0, None),
            notes,
        };
        checker.declarations();
        checker
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.body.has_mistakes |= diagnostic.severity == crate::diagnostic::Severity::Error;
        self.diagnostics.push(diagnostic);
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// Reports a mistake, and gives the placeholder for the expression that has it.
    fn fail(&mut self, error: Diagnostic) -> Code {
        let span = error.span.unwrap_or_default();
        self.report(error);
        self.placeholder(span)
    }

    fn placeholder(&mut self, span: Span) -> Code {
        self.body.has_mistakes = true;
        Expr::literal(waitscript_core::Value::None, Type::Error, span).into()
    }

    /// A type's name as it reads in a sentence: "an `int`".
    fn a(&self, ty: &Type) -> String {
        match self.program.type_name(ty).as_str() {
            "nothing" => "no value".into(),
            "none" => "`none`".into(),
            name if name.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']) => format!("an `{name}`"),
            name => format!("a `{name}`"),
        }
    }

    fn fingerprint(&self, span: Span) -> u64 {
        self.files[span.file as usize].fingerprints.of(span)
    }

    fn new_label(&mut self) -> Label {
        self.body.labels += 1;
        self.body.labels
    }

    /// Adds an action to `before`, and gives its result.
    fn act(
        &mut self,
        mut before: Vec<Statement>,
        kind: ActionKind,
        arguments: Vec<Expr>,
        ty: Type,
        span: Span,
    ) -> Code {
        let result = (ty != Type::Nothing).then(|| self.temporary(&self.word_for(&kind), ty.clone(), span));
        self.body.effects.note(&kind, span);
        let (text, context) = (hashing::shorten(self.fingerprint(span)), hashing::shorten(self.body.context));
        let mark = Mark {
            text,
            context,
            sequel: self.body.sequel,
            label: self.body.save_label.clone(),
            purpose: Purpose::Plain,
        };
        before.push(Statement::Do(Box::new(Action { kind, arguments, is_on_handle: false, result, span, mark })));
        let value =
            result.map_or_else(|| Expr::literal(waitscript_core::Value::None, ty, span), |result| self.take(result));
        Code { before, value }
    }

    /// What to call the result of an action in generated code.
    fn word_for(&self, kind: &ActionKind) -> Word {
        match *kind {
            ActionKind::Call(function) | ActionKind::Wait(Wait::Child(function)) => {
                self.program.functions[function].declared.name.clone()
            }
            ActionKind::Host(host) | ActionKind::Wait(Wait::Host(host)) => {
                self.program.hosts[host].declared.name.clone()
            }
            ActionKind::Builtin(builtin, _) => builtin.name.replace(' ', "_").into(),
            ActionKind::Spawn { .. } | ActionKind::SpawnAttached { .. } => "task".into(),
            ActionKind::Wait(Wait::Handler(handler)) | ActionKind::CallAttached(handler) => {
                self.program.handlers[handler].declared.name.clone()
            }
            ActionKind::Listen { .. } => "events".into(),
            _ => "event".into(),
        }
    }
}
