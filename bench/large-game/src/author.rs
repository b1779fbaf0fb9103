//! Strings passages together into functions and files with an exact number of waits.

use crate::Shape;
use crate::passages::{FILE_HEADER, LIBRARY, LIBRARY_CALLS, NOUNS, PASSAGES, Scope, WAITING_LIBRARY};

const WAIT_MARK: char = '~';
const NESTED_MARK: &str = "…";
const DEEPEST_NESTING: usize = 2;
const MOST_NESTED_WAITS: usize = 5;

#[derive(Default)]
pub struct Script {
    pub path: String,
    pub text: String,
    pub waits: usize,
    /// Rust expressions that start its handlers, as paths from the scripts' module.
    pub starts: Vec<String>,
    indent: usize,
}

impl Script {
    fn new(path: &str) -> Self {
        Self { path: format!("{path}.wait"), ..Self::default() }
    }

    pub fn declarations() -> Self {
        Self { text: include_str!("../fixed/declarations.wait").to_owned(), ..Self::new("declarations") }
    }

    fn line(&mut self, line: &str) {
        self.indent -= usize::from(line.starts_with('}'));
        if !line.is_empty() {
            self.text += &"    ".repeat(self.indent);
        }
        self.text += &line.replace(WAIT_MARK, "");
        self.text.push('\n');
        self.waits += waits_in(line);
        self.indent += usize::from(line.ends_with('{'));
    }
}

struct Handler {
    signature: &'static str,
    /// The call in Rust, where `#` becomes an id.
    start: &'static str,
    opening: &'static str,
}

impl Handler {
    const fn new(signature: &'static str, start: &'static str, opening: &'static str) -> Self {
        Self { signature, start, opening }
    }
}

const OPENING: &str = "var score = RandomInt(0, $)";
const VISITOR_OPENING: &str = "var score = who == Player() ? $ : 0";

const GAME_HANDLER: Handler = Handler::new("OnBegin()", "on_begin()", OPENING);
const UI_HANDLER: Handler = Handler::new("OnOpen()", "on_open()", OPENING);
const ENTITY_HANDLERS: [Handler; 3] = [
    Handler::new("OnSpawn()", "on_spawn(Entity(#))", OPENING),
    Handler::new("OnInteract()", "on_interact(Entity(#))", OPENING),
    Handler::new("OnTalk()", "on_talk(Entity(#))", OPENING),
];
const TRIGGER_HANDLERS: [Handler; 2] = [
    Handler::new("OnEnter(who: Entity)", "on_enter(Zone(#), Entity(0))", VISITOR_OPENING),
    Handler::new("OnLeave(who: Entity)", "on_leave(Zone(#), Entity(0))", VISITOR_OPENING),
];

fn folder_and_handlers(scope: Scope) -> (&'static str, &'static [Handler]) {
    match scope {
        Scope::System => ("system", &[]),
        Scope::Game => ("game", &[GAME_HANDLER]),
        Scope::Entity => ("entity", &ENTITY_HANDLERS),
        Scope::Trigger => ("trigger", &TRIGGER_HANDLERS),
        Scope::Ui => ("ui", &[UI_HANDLER]),
    }
}

fn waits_in(passage: &str) -> usize {
    passage.matches(WAIT_MARK).count()
}

#[derive(Default)]
pub struct Author {
    random: u64,
    next_name: usize,
    /// The passages that the current file may use.
    repertoire: Vec<&'static str>,
}

impl Author {
    pub fn library(&mut self, shape: Shape) -> Script {
        let mut script = Script::new("game/library");
        self.write(&mut script, LIBRARY);
        if shape == Shape::ManyFiles {
            self.write(&mut script, WAITING_LIBRARY);
        }
        script
    }

    /// A file whose one handler has all its waits.
    pub fn finale(&mut self, waits: usize, calls_library: bool) -> Script {
        self.choose_repertoire(Scope::Entity, calls_library);
        let mut script = Script::new("entity/finale");
        self.write(&mut script, FILE_HEADER);
        self.handler(&mut script, "entity::finale", &ENTITY_HANDLERS[0], None, waits);
        script
    }

    /// A file of handlers, which call a chain of helpers that wait too.
    pub fn file(&mut self, scope: Scope, index: usize, waits: usize) -> Script {
        self.choose_repertoire(scope, true);
        let (folder, handlers) = folder_and_handlers(scope);
        let name = format!("{}{index}", self.noun());
        let mut script = Script::new(&format!("{folder}/{name}"));
        self.write(&mut script, FILE_HEADER);

        let helpers = 1 + self.below(3);
        let functions = helpers + handlers.len();
        let share = |function: usize| waits * (function + 1) / functions - waits * function / functions;
        for helper in 0..helpers {
            self.write(&mut script, &format!("\nfunction Routine{helper}(score: int) -> int {{"));
            self.body(&mut script, helper.checked_sub(1), share(helper));
            self.write(&mut script, "return score\n}");
        }
        let module = format!("{folder}::{name}");
        for (number, handler) in handlers.iter().enumerate() {
            let callee = (helpers - 1).saturating_sub(number);
            self.handler(&mut script, &module, handler, Some(callee), share(helpers + number));
        }
        script
    }

    fn choose_repertoire(&mut self, scope: Scope, calls_library: bool) {
        let library = if calls_library { LIBRARY_CALLS } else { &[] };
        let visible = PASSAGES.iter().chain(library).filter(|(needed, _)| scope.sees(*needed));
        self.repertoire = visible.map(|&(_, passage)| passage).collect();
    }

    fn handler(&mut self, script: &mut Script, module: &str, handler: &Handler, callee: Option<usize>, waits: usize) {
        self.write(script, &format!("\nfunction {} {{\n{}", handler.signature, handler.opening));
        self.write(script, "defer { visits += 1 }");
        self.body(script, callee, waits);
        // Reading `score` last keeps every write to it from being a warning.
        self.write(script, "Log('finished with {score}')\n}");
        let id = self.fresh_name();
        script.starts.push(format!("{module}::{}", handler.start.replace('#', &id)));
    }

    fn body(&mut self, script: &mut Script, callee: Option<usize>, waits: usize) {
        let Some(callee) = callee.filter(|_| waits > 0) else {
            return self.block(script, waits, 0);
        };
        let before = self.below(waits);
        self.block(script, before, 0);
        self.write(script, &format!("score += ~Routine{callee}(score % $0)"));
        self.block(script, waits - before - 1, 0);
    }

    fn block(&mut self, script: &mut Script, waits: usize, depth: usize) {
        let end = script.waits + waits;
        while script.waits < end {
            let pick = self.below(self.repertoire.len());
            let passage = self.repertoire[pick];
            let Some(spare) = (end - script.waits).checked_sub(waits_in(passage)) else {
                continue;
            };
            match passage.split_once(NESTED_MARK) {
                None => self.write(script, passage),
                Some((before, after)) if spare > 0 && depth < DEEPEST_NESTING => {
                    let name = self.fresh_name();
                    let nested = 1 + self.below(spare.min(MOST_NESTED_WAITS));
                    self.write_named(script, before, &name);
                    self.block(script, nested, depth + 1);
                    self.write_named(script, after.trim_start(), &name);
                }
                Some(_) => {}
            }
        }
    }

    fn write(&mut self, script: &mut Script, passage: &str) {
        let name = self.fresh_name();
        self.write_named(script, passage, &name);
    }

    fn write_named(&mut self, script: &mut Script, passage: &str, name: &str) {
        let mut filled = String::new();
        for character in passage.chars() {
            match character {
                '#' => filled += name,
                '$' => filled += &(1 + self.below(9)).to_string(),
                '^' => filled += self.noun(),
                _ => filled.push(character),
            }
        }
        filled.lines().for_each(|line| script.line(line));
    }

    fn fresh_name(&mut self) -> String {
        self.next_name += 1;
        self.next_name.to_string()
    }

    fn noun(&mut self) -> &'static str {
        NOUNS[self.below(NOUNS.len())]
    }

    /// Knuth's 64-bit linear congruential generator, whose high bits are the good ones.
    fn below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) as usize % bound
    }
}
