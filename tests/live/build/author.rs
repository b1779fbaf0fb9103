//! Fills in the grammar at random, keeping to the rules on types, names, waits and jumps.

use crate::grammar::{COMPOUND, MODES, PREAMBLE, SIMPLE, TYPES, Type};
use rand_pcg::{
    Pcg64Mcg,
    rand_core::{Rng, SeedableRng},
};

#[derive(Clone)]
struct Function {
    name: String,
    parameters: Vec<char>,
    result: Option<char>,
    waits: bool,
}

/// What may be written at some point of a function.
#[derive(Clone, Default)]
struct Position {
    /// Each with the letter of its type, which is a capital if it is read-only.
    locals: Vec<(String, char)>,
    may_wait: bool,
    in_loop: bool,
    in_defer: bool,
    blocks: u32,
    operators: u32,
}

struct Author {
    random: Pcg64Mcg,
    /// The last is the one being written.
    functions: Vec<Function>,
    names: u32,
}

fn type_of(letter: char) -> &'static Type {
    TYPES.iter().find(|ty| ty.letter == letter).expect("the grammar uses only the letters of its types")
}

/// One file, whose handler `Run` starts it. The same seed always gives the same text.
pub fn program(seed: u64) -> String {
    let mut author = Author { random: Pcg64Mcg::seed_from_u64(seed), functions: Vec::new(), names: 0 };
    let mut text = format!("in Entity\n{PREAMBLE}\n");
    for (name, waits) in [("Plain", false), ("Waiting", true)] {
        let parameters = (0..author.below(3)).map(|_| author.pick(TYPES).letter).collect();
        let result = author.one_in(2).then(|| author.pick(&TYPES[..8]).letter);
        text += &author.function(Function { name: name.into(), parameters, result, waits }, 2);
    }
    text + &author.function(Function { name: "Run".into(), parameters: vec!['i'], result: None, waits: true }, 4)
}

impl Author {
    fn below(&mut self, end: usize) -> usize {
        (self.random.next_u64() % end as u64) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    fn new_name(&mut self) -> String {
        self.names += 1;
        format!("x{}", self.names)
    }

    fn function(&mut self, function: Function, statements: usize) -> String {
        let locals: Vec<_> = function.parameters.iter().map(|&letter| (self.new_name(), letter)).collect();
        let parameters: Vec<_> =
            locals.iter().map(|(name, letter)| format!("{name}: {}", type_of(*letter).name)).collect();
        let result = function.result.map_or(String::new(), |letter| format!(" -> {}", type_of(letter).name));
        let head = format!("function {}({}){result}", function.name, parameters.join(", "));
        let mut at = Position { locals, may_wait: function.waits, ..Position::default() };
        self.functions.push(function);
        let body = self.statements(&mut at, statements);
        // Printing the locals shows a wrong value that nothing else would.
        let shown: String = at.locals.iter().map(|(name, _)| format!(" {{{name}}}")).collect();
        format!("{head}\n{{\n{body}print('{}{shown}')\n{}\n}}\n", self.current().name, self.leave(&at))
    }

    fn current(&self) -> Function {
        self.functions[self.functions.len() - 1].clone()
    }

    fn leave(&mut self, at: &Position) -> String {
        self.current().result.map_or("return".into(), |letter| format!("return {}", self.expression(letter, at)))
    }

    fn statements(&mut self, at: &mut Position, count: usize) -> String {
        (0..count).map(|_| self.statement(at) + "\n").collect()
    }

    fn statement(&mut self, at: &mut Position) -> String {
        match self.below(12) {
            0 | 1 => {
                let (ty, name) = (self.pick(TYPES), self.new_name());
                let value = self.expression(ty.letter, at);
                at.locals.push((name.clone(), ty.letter));
                format!("var {name}: {} = {value}", ty.name)
            }
            2 => {
                let letter = self.pick(&TYPES[..11]).letter;
                self.fill(&format!("#{letter} = ${letter}"), at)
            }
            3..=7 if at.blocks == 0 || at.blocks < 3 && self.one_in(2) => self.fill_any(COMPOUND, at),
            _ => self.fill_any(SIMPLE, at),
        }
    }

    fn block(&mut self, mut at: Position) -> String {
        at.blocks += 1;
        let count = 1 + self.below(2);
        let mut body = self.statements(&mut at, count);
        match self.below(10) {
            0..=2 if at.in_loop => body += *self.pick(&["break\n", "continue\n"]),
            3 if !at.in_defer => body += &(self.leave(&at) + "\n"),
            4 | 5 if at.in_defer => body += "print(Cancelled())\n",
            _ => {}
        }
        format!("{{\n{body}}}")
    }

    fn expression(&mut self, letter: char, at: &Position) -> String {
        let (ty, deeper) = (type_of(letter), &Position { operators: at.operators + 1, ..at.clone() });
        if at.operators < 2 && self.below(5) < 3 - at.operators as usize {
            let gives_it = |function: &Function| function.result == Some(letter) && (at.may_wait || !function.waits);
            let callee = self.functions[..self.functions.len() - 1].iter().find(|function| gives_it(function)).cloned();
            return match (self.below(8), callee) {
                (0, _) => self.fill(&format!("($b ? ${letter} : ${letter})"), deeper),
                (1..=3, Some(callee)) => self.call(&callee, deeper),
                _ => self.fill_any(ty.operations, deeper),
            };
        }
        let locals: Vec<_> = at.locals.iter().filter(|local| local.1.to_ascii_lowercase() == letter).collect();
        match self.below(4) {
            0..=2 if !locals.is_empty() => self.pick(&locals).0.clone(),
            0 if !ty.places.is_empty() => self.fill_any(ty.places, at),
            _ => self.fill_any(ty.leaves, at),
        }
    }

    fn place(&mut self, letter: char, at: &Position) -> String {
        let locals: Vec<_> = at.locals.iter().filter(|local| local.1 == letter).collect();
        if locals.is_empty() || self.one_in(3) {
            self.fill_any(type_of(letter).places, at)
        } else {
            self.pick(&locals).0.clone()
        }
    }

    fn call(&mut self, callee: &Function, at: &Position) -> String {
        let at = &Position { operators: at.operators + 1, ..at.clone() };
        let arguments: Vec<_> = callee.parameters.iter().map(|&letter| self.expression(letter, at)).collect();
        format!("{}({})", callee.name, arguments.join(", "))
    }

    /// Mostly an earlier function. Nothing ends a recursion but chance and the limits.
    fn any_call(&mut self, at: &Position) -> String {
        let count = self.functions.len() - usize::from(!self.one_in(6));
        let callees: Vec<_> =
            self.functions[..count].iter().filter(|callee| at.may_wait || !callee.waits).cloned().collect();
        if callees.is_empty() {
            return self.call(&self.functions[0].clone(), at);
        }
        let callee = self.pick(&callees);
        self.call(callee, at)
    }

    fn fill_any(&mut self, templates: &[&str], at: &Position) -> String {
        let allowed: Vec<_> = templates.iter().filter(|template| at.may_wait || !template.starts_with('~')).collect();
        let template = self.pick(&allowed).trim_start_matches('~');
        self.fill(template, at)
    }

    fn fill(&mut self, template: &str, at: &Position) -> String {
        let (mut text, mut at, mut name) = (String::new(), at.clone(), String::new());
        let mut rest = template.chars().peekable();
        while let Some(mark) = rest.next() {
            let Some(letter) = rest.next_if(|next| "$#%".contains(mark) && next.is_ascii_alphabetic()) else {
                text.push(mark);
                continue;
            };
            text += &match (mark, letter) {
                ('#', _) => self.place(letter, &at),
                ('%', _) => {
                    at.locals.push((name.clone(), letter));
                    continue;
                }
                (_, 'N') => {
                    name = self.new_name();
                    name.clone()
                }
                (_, 'n') => name.clone(),
                (_, 'Q') => {
                    let letter = rest.next().expect("a type follows");
                    self.expression(letter, &Position { may_wait: false, ..at.clone() })
                }
                (_, 'B') => self.block(at.clone()),
                (_, 'L') => self.block(Position { in_loop: true, ..at.clone() }),
                (_, 'D') => self.block(Position { may_wait: false, in_loop: false, in_defer: true, ..at.clone() }),
                (_, 'C') => self.any_call(&at),
                (_, 'M') => (*self.pick(MODES)).into(),
                _ => self.expression(letter, &at),
            };
        }
        text
    }
}
