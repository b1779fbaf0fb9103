//! The host of a test.

use crate::{
    Context, Data, Fault, Host, Line, Ticket,
    dev::hidden::{Dynamic, DynamicCall, DynamicHost, Milestone, Progress},
    support::{Type, Value},
};
use alloc::{
    collections::BTreeSet,
    format,
    string::{String, ToString},
    vec::Vec,
};
use waitscript_compiler::__private::Span;

/// Only the last are shown with a failure.
pub const MOST_PRINTS: usize = 20;

/// A `choose` that waits for its answer.
#[derive(Clone)]
pub struct Menu {
    pub place: Span,
    pub options: Vec<Line>,
    pub ticket: Ticket<i64>,
}

pub struct StandIn<'a> {
    pub reached: &'a mut BTreeSet<Span>,
    pub fault: Option<String>,
    pub menus: Vec<Menu>,
    /// These are finished before the next step.
    pub tickets: Vec<Ticket<Value>>,
    pub printed: Vec<String>,
}

impl Host for StandIn<'_> {
    fn on_print(&mut self, text: &str) {
        self.printed.drain(..self.printed.len().saturating_sub(MOST_PRINTS));
        self.printed.push(text.into());
    }

    fn on_fault(&mut self, fault: &Fault) {
        self.fault.get_or_insert_with(|| fault.to_string());
    }
}

impl DynamicHost for StandIn<'_> {
    fn call(&mut self, _: &mut Context<Dynamic>, call: DynamicCall<'_>) -> crate::Result<Value> {
        let (name, signature) = (&call.function.declared.name, &call.function.signature);
        if signature.result != Type::Nothing {
            let parameters: Vec<_> =
                call.code.program.parameters(signature).iter().map(|it| &*it.declared.name).collect();
            let mock = format!("mock {name}({}) {{ return … }}", parameters.join(", "));
            return Err(format!("`{name}` has a result, so the test needs a mock of it: `{mock}`").into());
        }
        self.tickets.extend(call.ticket);
        Ok(Value::None)
    }

    fn observe(&mut self, progress: Progress<'_>) {
        match progress.milestone {
            Milestone::Menu { site, options, ticket } => {
                self.menus.push(Menu {
                    place: site.span,
                    options: options.iter().map(Line::from_value).collect(),
                    ticket,
                });
            }
            Milestone::Reached(statement) => _ = self.reached.insert(statement),
            _ => {}
        }
    }
}
