//! Random quests. Every effect has an id that edits leave alone, so that it can be counted in both versions.

use fastrand::Rng;

#[derive(Clone, PartialEq)]
pub enum Line {
    /// With the variable that it passes, and a number to add.
    Effect(u32, Option<u32>, i64),
    Say {
        id: u32,
        wording: u32,
        label: bool,
    },
    Pause(i64),
    Var(u32, i64),
    Add(u32, i64),
    Count(u32),
    If(u32, Vec<Line>, Vec<Line>),
    For {
        id: u32,
        range: (i64, i64),
        body: Vec<Line>,
    },
    Choose(u32, Vec<(u32, Vec<Line>)>),
    Sync(Vec<Vec<Line>>),
    Race(Vec<Line>),
    Defer(Vec<Line>),
    Call(usize),
    /// A loop over a map with these keys, whose block is in the case of a variant with fields.
    Each {
        id: u32,
        keys: Vec<i64>,
        body: Vec<Line>,
    },
}

#[derive(Clone)]
pub struct Story {
    /// The first is `Main`. Each calls only later ones.
    pub functions: Vec<Vec<Line>>,
    pub local_names: u32,
    /// The function that has another name, and whether that says `@was`.
    pub renamed: Option<(usize, bool)>,
    pub is_global_renamed: bool,
    /// Whether the variants and fields of the enum that effects pass their values through are in another order.
    pub is_enum_reordered: bool,
    pub next_id: u32,
}

impl Line {
    pub fn blocks(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::For { body, .. } | Self::Each { body, .. } | Self::Race(body) | Self::Defer(body) => vec![body],
            Self::Choose(_, options) => options.iter_mut().map(|(_, body)| body).collect(),
            Self::Sync(branches) => branches.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
}

impl Story {
    pub fn new(rng: &mut Rng) -> Self {
        let count = rng.usize(1..5);
        let mut story = Self {
            functions: vec![Vec::new(); count],
            local_names: 0,
            renamed: None,
            is_global_renamed: false,
            is_enum_reordered: false,
            next_id: 0,
        };
        for function in 0..count {
            story.functions[function] = story.block(rng, 0, Vec::new(), true);
            let (caller, at) = (rng.usize(..function.max(1)), rng.usize(..=1));
            story.functions[caller].splice(at..at, (function > 0).then_some(Line::Call(function)));
        }
        story
    }

    pub fn id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id
    }

    pub fn say(&mut self) -> Line {
        Line::Say { id: self.id(), wording: 0, label: false }
    }

    pub fn effect(&mut self) -> Line {
        Line::Effect(self.id(), None, 0)
    }

    /// The branches of a `sync` share no variables, or their timing would decide the values.
    fn block(&mut self, rng: &mut Rng, depth: u32, mut in_view: Vec<u32>, may_add: bool) -> Vec<Line> {
        let line = |_| {
            let variable = rng.choice(in_view.iter().copied());
            match rng.u32(..if depth < 2 { 21 } else { 13 }) {
                0..=3 => Line::Effect(self.id(), variable, rng.i64(0..3)),
                4..=7 => Line::Say { id: self.id(), wording: 0, label: rng.u32(..4) == 0 },
                8 => Line::Pause(rng.i64(1..3)),
                9 | 10 if let Some(variable) = variable.filter(|_| may_add) => Line::Add(variable, rng.i64(1..4)),
                9..=11 => {
                    in_view.push(self.id());
                    Line::Var(self.next_id, rng.i64(0..9))
                }
                12 => Line::Count(self.id()),
                13 | 14 => Line::If(
                    self.id(),
                    self.block(rng, depth + 1, in_view.clone(), may_add),
                    self.block(rng, 2, in_view.clone(), may_add),
                ),
                15 => Line::For {
                    id: self.id(),
                    range: (0, rng.i64(1..4)),
                    body: self.block(rng, depth + 1, in_view.clone(), may_add),
                },
                16 => Line::Choose(
                    self.id(),
                    (0..2).map(|_| (self.id(), self.block(rng, 2, in_view.clone(), may_add))).collect(),
                ),
                17 => Line::Sync((0..2).map(|_| self.block(rng, 2, in_view.clone(), false)).collect()),
                20 => Line::Each {
                    id: self.id(),
                    keys: (0..rng.i64(1..3)).collect(),
                    body: self.block(rng, 2, in_view.clone(), may_add),
                },
                _ => Line::Defer(vec![Line::Effect(self.id(), variable, 0)]),
            }
        };
        (0..[5, 3, 2][depth as usize]).map(line).collect()
    }

    fn name(&self, function: usize) -> String {
        match self.renamed {
            _ if function == 0 => "Main".into(),
            Some((renamed, _)) if renamed == function => format!("New{function}"),
            _ => format!("F{function}"),
        }
    }

    pub fn text(&self) -> String {
        let function = |(index, body): (usize, &Vec<Line>)| {
            let was = if index > 0 && self.renamed == Some((index, true)) {
                format!("@was(F{index}) ")
            } else {
                String::new()
            };
            format!("{was}function {}() {}\n", self.name(index), self.lines(body))
        };
        let global = if self.is_global_renamed { "@was(tally) global sum = 0\n" } else { "global tally = 0\n" };
        let order = if self.is_enum_reordered { "Rest, Go(speed: int = 1, to: int)" } else { "Go(to: int), Rest" };
        format!("{global}enum Order {{ {order} }}\n")
            + &self.functions.iter().enumerate().map(function).collect::<String>()
    }

    fn lines(&self, block: &[Line]) -> String {
        let local = |id: &u32| format!("v{id}_{}", self.local_names);
        let line = |line: &Line| match line {
            Line::Effect(id, variable, more) => {
                format!("E{}({id}, {} + {more})", id % 6, variable.as_ref().map_or("0".into(), local))
            }
            Line::Say { id, wording, label } => format!(
                "{}Say('line {id} in wording {wording}')",
                if *label { format!("@l{id} ") } else { String::new() }
            ),
            Line::Pause(frames) => format!("WaitFrames({frames})"),
            Line::Var(id, value) => format!("var {} = {value}", local(id)),
            Line::Add(id, more) => format!("{} += {more}", local(id)),
            Line::Count(id) => format!("{} += {id}", if self.is_global_renamed { "sum" } else { "tally" }),
            Line::If(flag, then, otherwise) => {
                format!("if (Flag({flag})) {} else {}", self.lines(then), self.lines(otherwise))
            }
            Line::For { id, range: (first, end), body } => {
                format!("for ({} in {first}..{end}) {}", local(id), self.lines(body))
            }
            Line::Each { id, keys, body } => {
                let entries: Vec<_> = keys.iter().map(|key| format!("{key}: Order.Go(to: {key})")).collect();
                let (name, fields) = (local(id), if self.is_enum_reordered { "_, to" } else { "to" });
                let case = format!("case Go({fields}{id}) {{ E0({id}, to{id}) if (true) {} }}", self.lines(body));
                format!(
                    "for ({name}, order{name} in [{}]) {{ switch (order{name}) {{ {case} case Rest {{ }} }} }}",
                    entries.join(", ")
                )
            }
            Line::Choose(id, options) => {
                let texts: Vec<_> = options.iter().map(|(option, _)| format!("'{id}: {option:04}'")).collect();
                let cases =
                    options.iter().enumerate().map(|(index, (_, body))| format!("case {index} {} ", self.lines(body)));
                let written =
                    texts.iter().zip(options).map(|(text, (_, body))| format!("option {text} {} ", self.lines(body)));
                if id % 2 == 0 {
                    format!("switch (Choose([{}])) {{ {}}}", texts.join(", "), cases.collect::<String>())
                } else {
                    format!("choose Choose {{ {}}}", written.collect::<String>())
                }
            }
            Line::Sync(branches) => {
                format!("sync {}", branches.iter().map(|it| self.lines(it)).collect::<Vec<_>>().join(" and "))
            }
            Line::Race(body) => format!("race {} or {{ WaitForever() }}", self.lines(body)),
            Line::Defer(body) => format!("defer {}", self.lines(body)),
            Line::Call(function) => format!("{}()", self.name(*function)),
        };
        format!("{{\n{}}}", block.iter().map(|it| line(it) + "\n").collect::<String>())
    }
}
