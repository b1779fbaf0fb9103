//! A function that waits, as an enum of states that is matched in place.

use super::{
    function::Writer,
    spelling::{Namespace, doc, quoted},
    text::{braced, call, spaced},
};
use crate::{
    hir::{ActionKind, Wait},
    lower::ir::{RegionId, StateId, StateKind, Suspension, WaitId},
};

/// rustc's time grows faster than a function does, so a `resume` with more arms than twice this is cut into parts.
const ARMS_IN_A_PART: usize = 32;

pub fn region_name(region: RegionId) -> String {
    if region == 0 { "At".into() } else { format!("Branch{region}") }
}

impl Writer<'_> {
    pub(super) fn name_states(&self) -> Vec<(String, String)> {
        let mut variants = vec![Default::default(); self.machine.states.len()];
        for region in 0..self.machine.regions.len() {
            let mut namespace = Namespace::without("Done Self");
            for state in self.variants_of(region) {
                variants[state] = (region_name(region), namespace.camel(self.word_for(state)));
            }
        }
        variants
    }

    fn word_for(&self, state: StateId) -> &str {
        let program = self.emitter.program;
        match self.machine.states[state].kind {
            StateKind::Start => "Start",
            StateKind::Loop => "Loop",
            StateKind::Join => "Join",
            StateKind::Wait(wait) => match &self.machine.waits[wait].kind {
                Suspension::Fork { race, .. } => ["Sync", "Race"][usize::from(*race)],
                Suspension::Action(action) => match (&action.mark.label, &action.kind) {
                    (Some(label), _) => label,
                    (_, ActionKind::Call(callee) | ActionKind::Wait(Wait::Child(callee))) => {
                        &program.functions[*callee].declared.name
                    }
                    (_, ActionKind::Wait(Wait::Host(host))) => &program.hosts[*host].declared.name,
                    (_, ActionKind::Wait(Wait::Yield)) => "Yield",
                    (_, ActionKind::Wait(Wait::Frames)) => "WaitFrames",
                    (_, ActionKind::Wait(Wait::Seconds)) => "WaitSeconds",
                    (_, ActionKind::Wait(Wait::Forever)) => "WaitForever",
                    (_, ActionKind::Wait(Wait::NextEvent(_))) => "Events",
                    _ => "WaitFor",
                },
            },
        }
    }

    pub(super) fn state_machine(&self) -> String {
        let (name, result, machine) = (self.machine_name(), self.result_type(), self.machine);
        let docs = doc(&format!("The machine of {}.", quoted(&self.function.declared.name)));
        let new = braced(
            &format!("#[inline]\npub fn {} -> Self", call("new", &self.parameters())),
            &format!("Self {{ at: {}, vars: {} }}\n", self.passing(0), self.new_vars()),
        );
        let (head, context) =
            if machine.is_hot { ("fn", "cx: &mut Context, host: &mut H") } else { ("pub fn", self.context()) };
        let (hint, method) = (
            match machine.inline_weight {
                Some(_) => "#[inline(always)]\n",
                None if machine.is_hot => "#[inline]\n",
                None => "#[inline(never)]\n",
            },
            if machine.is_hot { "step<const LOOPING: bool>" } else { "resume" },
        );
        let (states, (resume, parts)) = if machine.is_hot {
            let (states, arms) = self.shared_arms();
            (states, (braced("match at", &arms), String::new()))
        } else {
            (self.variants_of(0).collect(), self.resume(0, &result))
        };
        let open = "let Self { at, vars } = self;\n";
        let mut methods = vec![braced(
            &format!("{hint}{head} {method}(&mut self, {context}) -> Step<{result}>"),
            &format!("{open}{resume}"),
        )];
        if machine.size.unwinds {
            let head = format!("#[inline(never)]\n{head} unwind(&mut self, {context})");
            methods.push(braced(&head, &format!("{open}{}", self.unwind(0))));
        }
        // With `at` first in every machine, reading it takes no jump by kind.
        let layout = format!("{}#[repr(C)]\n", self.derives(machine.size.is_copy));
        let mut items = vec![
            braced(&format!("{docs}{layout}pub struct {name}"), "at: At,\nvars: Vars,\n"),
            self.states_enum(0, states),
            self.vars(),
        ];
        if machine.is_hot {
            let is_new = braced("#[inline(always)]\nfn is_new(&self) -> bool", "matches!(self.at, At::Start { .. })\n");
            methods.splice(0..0, [format!("type Output = {result};\n"), is_new]);
            items.push(braced(&format!("impl {name}"), &new));
            items.push(braced(&format!("impl<H: Scopes + ?Sized> Resume<Program, H> for {name}"), &spaced(methods)));
        } else {
            items.push(braced(&format!("impl {name}"), &spaced([new].into_iter().chain(methods))));
        }
        items.extend([parts, self.defers()]);
        items.extend((1..machine.regions.len()).map(|region| self.branch(region)));
        let listed = |(name, &local): (&String, &usize)| {
            if self.is_packed { format!("{name} as {}", self.local_type(local)) } else { name.clone() }
        };
        let fields = self.fields.iter().zip(&machine.fields).map(listed);
        let fields = fields.chain((!machine.defers.is_empty()).then(|| "reached".into()));
        let tables: String = (0..machine.regions.len()).map(|region| self.states_table(region)).collect();
        items.push(format!("rt::machine!({name}: {});\n{tables}", fields.collect::<Vec<_>>().join(", ")));
        spaced(items)
    }

    fn branch(&self, region: RegionId) -> String {
        let ((resume, parts), parameters) =
            (self.resume(region, "Exit"), format!("&mut self, vars: &mut Vars, {}", self.context()));
        let hint = if self.machine.inline_weight.is_some() { "#[inline(always)]\n" } else { "" };
        let mut methods =
            vec![braced(&format!("{hint}fn resume({parameters}) -> Step<Exit>"), &format!("let at = self;\n{resume}"))];
        if self.machine.regions[region].size.unwinds {
            methods
                .push(braced(&format!("fn unwind({parameters})"), &format!("let at = self;\n{}", self.unwind(region))));
        }
        let states = self.states_enum(region, self.variants_of(region).collect());
        spaced([states, braced(&format!("impl {}", region_name(region)), &spaced(methods)), parts])
    }

    pub(super) fn variants_of(&self, region: RegionId) -> impl Iterator<Item = StateId> {
        self.machine.regions[region].states.iter().copied().filter(|&state| !self.machine.states[state].inline)
    }

    pub(super) fn wait_of(&self, state: StateId) -> Option<WaitId> {
        if let StateKind::Wait(wait) = self.machine.states[state].kind { Some(wait) } else { None }
    }

    pub(super) fn variant(&self, state: StateId) -> String {
        let (name, variant) = &self.variants[state];
        format!("{name}::{variant}")
    }

    /// The state's variant, with either the names or the types of what it holds.
    fn holding(&self, variant: &str, state: StateId, part: fn((String, String)) -> String) -> String {
        let stand_in = self.stand_in_for(state).map(|stand_in| stand_in.wait);
        let held = self.wait_of(state).or(stand_in).map_or(Vec::new(), |wait| self.held(wait));
        if held.is_empty() { variant.into() } else { call(variant, &held.into_iter().map(part).collect::<Vec<_>>()) }
    }

    pub(super) fn pattern(&self, state: StateId) -> String {
        self.holding(&self.variant(state), state, |(name, _)| name)
    }

    fn states_enum(&self, region: RegionId, states: Vec<StateId>) -> String {
        let (own, sources) = (&self.machine.regions[region], self.emitter.sources);
        let line_of = |wait: WaitId| {
            let span = self.machine.waits[wait].span;
            (sources.file(span.file).line_of(span.start), &sources.file(span.file).text[span.range()])
        };
        let variants = states.into_iter().map(|state| {
            let docs =
                self.wait_of(state).map(line_of).map(|(line, text)| doc(&format!("Line {line}: {}", quoted(text))));
            format!("{}{},\n", docs.unwrap_or_default(), self.holding(&self.variants[state].1, state, |(_, ty)| ty))
        });
        let (docs, done) = own.branch_of.map_or((String::new(), ""), |(fork, index)| {
            let keyword = self.word_for(self.machine.waits[fork].state).to_lowercase();
            (doc(&format!("Branch {} of the `{keyword}` at line {}.", index + 1, line_of(fork).0)), "Done,\n")
        });
        // A tag of its own is quicker to read than one that Rust packs into a callee's.
        let tag = if own.states.len() < 256 { "u8" } else { "u32" };
        let head = format!("{docs}{}#[repr({tag})]\nenum {}", self.derives(own.size.is_copy), region_name(region));
        braced(&head, &(variants.collect::<String>() + done))
    }

    fn states_table(&self, region: RegionId) -> String {
        let entries = self.variants_of(region).filter_map(|state| {
            let wait = self.wait_of(state)?;
            let is_boxed =
                matches!(self.machine.waits[wait].action_kind(), Some(&ActionKind::Call(callee)) if self.boxes(callee));
            let held = if is_boxed {
                |(name, _): (String, String)| name + " in Boxed"
            } else {
                |(name, _): (String, String)| name
            };
            Some(format!("{wait} {}", self.holding(&self.variants[state].1, state, held)))
        });
        let lines: Vec<_> = entries.collect::<Vec<_>>().chunks(4).map(|line| line.join(", ")).collect();
        let unlisted = if region == 0 { self.blank_holding() } else { " or Done" };
        format!("rt::states!({}{unlisted}: {});\n", region_name(region), lines.join(",\n    "))
    }

    /// Whether the region runs one state at a time, and leaves going on to the runtime's `Resume`.
    pub(super) fn steps(&self, region: RegionId) -> bool {
        self.machine.is_hot && region == 0
    }

    /// The body of `resume`, and the functions that it is cut into if it is long.
    fn resume(&self, region: RegionId, result: &str) -> (String, String) {
        let (name, states) = (region_name(region), self.variants_of(region).collect::<Vec<_>>());
        let done = if region == 0 { String::new() } else { format!("{name}::Done => return Ok(Exit::Earlier),\n") };
        let matching = |states: &[StateId], rest: &str| {
            let arms: String = states.iter().map(|&state| self.arm(state)).collect();
            braced("'resume: loop", &braced("match at", &(arms + rest)))
        };
        if states.len() <= 2 * ARMS_IN_A_PART {
            return (matching(&states, &done), String::new());
        }
        let (mut calls, mut parts) = (String::new(), Vec::new());
        for (index, states) in states.chunks(ARMS_IN_A_PART).enumerate() {
            let (part, context) = (format!("resume_{region}_{index}"), self.context());
            calls += &format!("{} => {part}(at, vars, cx, host),\n", self.any_of(states, " { .. }"));
            let head =
                format!("#[inline(never)]\nfn {part}(at: &mut {name}, vars: &mut Vars, {context}) -> Step<{result}>");
            parts.push(braced(&head, &matching(states, "_ => return Err(Stop::Elsewhere),\n")));
        }
        let leave = braced("if !matches!(outcome, Err(Stop::Elsewhere))", "return outcome;\n");
        (braced("loop", &format!("let outcome = match at {{\n{calls}{done}}};\n{leave}")), spaced(parts))
    }

    fn any_of(&self, states: &[StateId], holding: &str) -> String {
        states.iter().map(|&state| self.variant(state) + holding).collect::<Vec<_>>().join("\n| ")
    }

    fn arm(&self, state: StateId) -> String {
        braced(&(self.pattern(state) + " =>"), &self.arm_body(state))
    }

    pub(super) fn arm_body(&self, state: StateId) -> String {
        self.wait_of(state).map_or(String::new(), |wait| self.poll(wait)) + &self.state_body(state)
    }

    /// Gives up the wait, callees first, then runs the defers reached here.
    fn unwind(&self, region: RegionId) -> String {
        let (mut arms, mut open) = (String::new(), Vec::new());
        for (state, wait) in self.variants_of(region).filter_map(|state| Some((state, self.wait_of(state)?))) {
            if self.is_open(wait) {
                open.push(state);
            } else if let Some(body) = Some(self.give_up(wait)).filter(|body| !body.is_empty()) {
                arms += &braced(&(self.pattern(state) + " =>"), &body);
            }
        }
        for states in open.chunks(ARMS_IN_A_PART) {
            arms += &format!("{} => rt::abandon(cx, host, wait),\n", self.any_of(states, "(wait)"));
        }
        let waits = if arms.is_empty() { arms } else { braced("match at", &(arms + "_ => {}\n")) };
        let done = if region == 0 { String::new() } else { format!("*at = {}::Done;\n", region_name(region)) };
        waits + &done + &self.run_defers(self.machine.regions[region].defers.clone(), true)
    }
}
