//! Draws the state machines as Mermaid state diagrams.

use crate::markdown::{code, mermaid};
use std::collections::BTreeSet;
use waitscript_compiler::__private::{
    Sources,
    hir::Program,
    ir::{Machine, Op, RegionId, StateId, StateKind, Suspension, WaitSite},
    lower,
};

const LONGEST_EXCERPT: usize = 60;

pub fn draw(sources: &Sources, mut program: Program) -> String {
    let machines = lower(&mut program);
    let program = &program;
    let mut page = String::from("# State machines\n");
    for (function, machine) in program.functions.iter().zip(machines) {
        if function.wraps.is_some() {
            continue;
        }
        let script = program.units[function.declared.unit].name();
        page += &format!("\n## {} in {}\n\n", code(&function.declared.name), code(&script));
        if function.flow.waits {
            let mut diagram = Diagram { sources, machine: &machine, text: String::new() };
            diagram.region(RegionId::BODY, 1);
            page += &format!("```mermaid\nstateDiagram-v2\n{}```\n", diagram.text);
        } else {
            page += "It never waits, so it is a plain function.\n";
        }
    }
    page
}

/// A wait as the script has it, cut short if it is long.
pub fn excerpt(sources: &Sources, wait: &WaitSite) -> String {
    let label = match &wait.kind {
        Suspension::Fork { race, .. } => return String::from(if *race { "race" } else { "sync" }),
        Suspension::Action(action) => action.mark.label.as_ref().map(|label| format!("@{label} ")),
    };
    let mut characters = sources.file(wait.span.file).text[wait.span.range()].chars();
    let start = label.unwrap_or_default() + &characters.by_ref().take(LONGEST_EXCERPT).collect::<String>();
    if characters.next().is_some() { start + "…" } else { start }
}

struct Diagram<'a> {
    sources: &'a Sources,
    machine: &'a Machine,
    text: String,
}

impl Diagram<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        self.text.extend(["    ".repeat(depth).as_str(), line, "\n"]);
    }

    fn region(&mut self, region: RegionId, depth: usize) {
        let machine = self.machine;
        let states = machine.regions[region].states.iter().copied().filter(|&state| !machine.states[state].inline);
        for state in states.clone() {
            match machine.states[state].kind {
                StateKind::Start => {}
                StateKind::Loop => self.line(depth, &format!("state \"loop\" as {state}")),
                StateKind::Join => self.line(depth, &format!("state {state} <<choice>>")),
                StateKind::Wait(wait) => self.wait(&machine.waits[wait], depth),
            }
        }
        let node = |state: Option<StateId>| match state {
            Some(state) if machine.states[state].kind != StateKind::Start => state.to_string(),
            _ => "[*]".into(),
        };
        for state in states {
            for next in self.successors(state) {
                self.line(depth, &format!("{} --> {}", node(Some(state)), node(next)));
            }
        }
    }

    fn wait(&mut self, wait: &WaitSite, depth: usize) {
        let line = self.sources.location(wait.span).line;
        let state = format!("state \"{}, line {line}\" as {}", mermaid(&excerpt(self.sources, wait)), wait.state);
        let Suspension::Fork { branches, .. } = &wait.kind else { return self.line(depth, &state) };
        self.line(depth, &format!("{state} {{"));
        for (index, &branch) in branches.iter().enumerate() {
            if index > 0 {
                self.line(depth + 1, "--");
            }
            self.region(branch, depth + 1);
        }
        self.line(depth, "}");
    }

    /// The states that the code of this one can go to. `None` is the end of its function or branch.
    fn successors(&self, state: StateId) -> BTreeSet<Option<StateId>> {
        let Machine { states, blocks, waits, .. } = self.machine;
        let (mut found, mut unvisited) = (BTreeSet::new(), vec![states[state].block]);
        while let Some(block) = unvisited.pop() {
            for op in &blocks[block] {
                match *op {
                    Op::If(_, then, otherwise) => unvisited.extend([then, otherwise]),
                    Op::Loop(_, inner) | Op::Block(_, inner) | Op::OnJump(_, inner) => unvisited.push(inner),
                    Op::Goto(next) if states[next].inline => unvisited.push(states[next].block),
                    Op::Goto(next) => found.extend([Some(next)]),
                    Op::Begin(wait) => found.extend([Some(waits[wait].state)]),
                    Op::Return(_) | Op::Exit(_) => found.extend([None]),
                    _ => {}
                }
            }
        }
        found
    }
}
