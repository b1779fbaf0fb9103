//! An expression that a debugger asks for, checked as if it stood in a function.

use crate::{
    check::{self, Code, Role, Within},
    diagnostic::{Diagnostics, Severity},
    evaluate::{self, Halt, Surroundings},
    hir::{FunctionId, LocalId, Program, Statement, Type, UnitId},
    resolve,
    sources::Sources,
    syntax::{
        self, Trees,
        ast::{self, ItemKind, Name, StatementKind},
    },
    threads::on_large_stack,
};
use waitscript_core::Value;

const ONLY_READS: &str =
    "an expression in the debugger only reads, so it cannot call functions, change lists or draw random numbers";

pub struct Question(Code);

/// Where a question is asked.
#[derive(Clone, Copy)]
pub enum Standpoint<'a> {
    /// With the locals that it may read.
    Function(FunctionId, &'a [LocalId]),
    File(UnitId),
}

impl Question {
    /// `program` is what `sources` compile to.
    pub fn ask(
        (sources, Trees(files)): (&Sources, &Trees),
        program: &Program,
        standpoint: Standpoint<'_>,
        text: &str,
        wanted: Option<&Type>,
    ) -> Result<Self, String> {
        let (within, unit, locals) = match standpoint {
            Standpoint::Function(id, locals) => {
                let function = &program.functions[id];
                (Within::Function(id), function.declared.unit, locals.iter().map(|&it| &function.locals[it]).collect())
            }
            Standpoint::File(unit) => (Within::Unit(unit), unit, Vec::new()),
        };
        if program.units[unit].release.is_some() {
            return Err("expressions cannot be worked out in old code".into());
        }
        let asked = Sources::inline("", format!("var answer = {text}"));
        no_errors(Diagnostics::from(asked.problems()))?;
        on_large_stack(|| {
            let mut diagnostics = Diagnostics::default();
            let statement = syntax::parse(&asked, 0, &mut diagnostics);
            no_errors(diagnostics)?;
            let expr = only_expression(&statement).ok_or("this is more than one expression")?;

            // A program keeps no tables of names, so its declarations are read again, which gives the same indexes.
            let mut diagnostics = Diagnostics::default();
            let resolved = resolve::resolve(sources, files, &mut diagnostics);
            let locals = locals
                .iter()
                .map(|local| (Name { text: local.name.clone(), span: local.span }, local.ty.clone(), Role::Variable));
            let (code, _) = check::check_fragment(files, resolved, within, locals, expr, wanted, &mut diagnostics);
            no_errors(diagnostics)?;
            let acts = code.before.iter().any(|statement| statement.any(&mut |part| matches!(part, Statement::Do(_))));
            if acts { Err(ONLY_READS.into()) } else { Ok(Self(code)) }
        })
    }

    pub fn ty(&self) -> &Type {
        &self.0.value.ty
    }

    /// Takes the values of the locals that it was asked with.
    pub fn answer(
        &self,
        program: &Program,
        locals: Vec<Value>,
        around: &mut dyn Surroundings,
    ) -> Result<Value, String> {
        evaluate::with_locals(program, &self.0.before, &self.0.value, locals, around).map_err(|halt| match halt {
            Halt::Fault(problem, _) => problem.to_string(),
            Halt::Unavailable(_) => "a part of this has no value here".into(),
        })
    }
}

fn only_expression(file: &syntax::File) -> Option<&ast::Expr> {
    let [ast::Item { kind: ItemKind::Statement(statement), .. }] = &file.items[..] else { return None };
    if let StatementKind::Var(field) = &statement.kind { field.value.as_ref() } else { None }
}

fn no_errors(diagnostics: Diagnostics) -> Result<(), String> {
    let first = diagnostics.into_sorted().into_iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    first.map_or(Ok(()), |error| Err([vec![error.message], error.notes].concat().join("; ")))
}
