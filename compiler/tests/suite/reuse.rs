//! A compilation that takes functions from an earlier one gives what a fresh one does.

use std::{fs, path::Path, sync::Arc};
use waitscript_compiler::__private::{Diagnostic, Earlier, Lowered, Memo, Sources, compile_to_ir, ir};
use waitscript_core::tables::Encoded;

/// Each line of the edited file, as it is at first and as it may become.
const LINES: &[&[&str]] = &[
    &["", "function Added(n: int) { yield }", "struct Early { a: int }", "const Own = [1]", "state seen = 0"],
    &["shared const Gap = 0.0", "shared const Gap = -0.0", "shared const Gap = 2.0", ""],
    &["shared function Rest() { yield }", "shared function Rest() { }", "shared function Rest() { WaitFor(Bell) }"],
    &[
        "function Deep() { }",
        "function Deep() { yield }",
        "function Deep() { defer { } }",
        "function Deep() { Outer() }",
    ],
    &["shared function Outer() { Deep() }"],
    &[
        "shared function Pay(n: int = 1) { }",
        "shared function Pay(n: int = 2) { }",
        "shared function Pay(n: float = 1) { }",
    ],
    &["struct Inner { a: int = 1 }", "struct Inner { z: bool = true, a: int = 1 }", "struct Inner { a: float = 1 }"],
    &["shared struct Bag { inner: Inner = Inner() }  shared function Pack() -> Bag { return Bag() }"],
    &[
        "shared enum Side { North, South }",
        "shared enum Side { South, North }",
        "shared enum Side { North, South, Up }",
    ],
    &[
        "global menu = ['a']  event Bell(loud: int)",
        "event Bell(loud: int)  global menu = ['a']",
        "global menu = ['b']  event Bell(x: int, loud: int)",
    ],
    &["", "function Restock() { menu.Push('c') }"],
    &["", "global tally = 0", "shared const tally = 1"],
    &["shared const Café = 1", "shared const Café = 2"],
    &[
        "scope Level { wait function Ask(all: [string]) -> int }",
        "scope Level { function Beep()  wait function Ask(all: [string]) -> int }",
    ],
];

const OTHERS: [(&str, &str); 8] = [
    ("derived", "shared const Twice = Gap * 2"),
    ("timing", "function Wait() { WaitSeconds(Twice) }"),
    ("calls", "function Go() { while (Random() < 1) { Rest()  Emit(Bell(loud: 1))  Outer()  Pay()  spawn Go() } }"),
    ("values", "state kept = [1]  function Open() { var bag = Pack()  yield  print(bag.inner.a)  kept.Push(2) }"),
    ("sides", "function Turn(side: Side) { switch (side) { case Side.North { yield } default { } } }"),
    ("asking", "in Level  function Choose() { print(Ask(menu))  for (bell in Events(Bell, loud: 1)) { print(bell) } }"),
    ("locals", "function Count() { tally = Cafe\u{301}  yield  print(tally) }  function Warned() { var unread = 1 }"),
    ("plain", "function Plain() { yield }"),
];

type Compiled = (Sources, Memo);

fn compile(folder: &Path, earlier: Option<&Compiled>) -> (Vec<Diagnostic>, Option<Compiled>) {
    let sources = Sources::load_from(folder, Path::new("."));
    let (diagnostics, memo) =
        compile_to_ir(&sources, earlier.map(|(sources, memo)| Earlier { sources, memo, running: None }));
    (diagnostics, memo.map(|memo| (sources, memo)))
}

fn all_of((_, memo): &Compiled) -> String {
    let Lowered { machines, tables, .. } = &*memo.lowered;
    let code = |machine: &Arc<ir::Machine>| {
        let waits: Vec<_> = machine.waits.iter().map(ir::WaitSite::action).collect();
        format!("{:?}\n{:?}\n{waits:?}\n", machine.locals, &*machine.blocks)
    };
    format!(
        "{}{:?}{:?}",
        machines.iter().map(code).collect::<String>(),
        tables.catalog.encode(),
        tables.layouts.encode()
    )
}

#[test]
fn each_edit_gives_what_a_fresh_compilation_does_and_leaves_most_alone() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(format!("{name}.wait")), text).unwrap();
    OTHERS.iter().for_each(|(name, text)| write(name, text));
    let (mut chosen, mut earlier, mut shared, mut refused) = (vec![0; LINES.len()], None::<Compiled>, 0, 0);
    let mut random = fastrand::Rng::with_seed(19);
    for _ in 0..400 {
        let (before, line) = (chosen.clone(), random.usize(..LINES.len()));
        chosen[line] = random.usize(..LINES[line].len());
        let text = LINES.iter().zip(&chosen).map(|(all, &one)| all[one]).collect::<Vec<_>>().join("\n");
        write("a_edited", &text);
        let (fresh, again) = (compile(folder.path(), None), compile(folder.path(), earlier.as_ref()));
        assert_eq!(again.0, fresh.0, "{text}");
        assert_eq!(again.1.as_ref().map(all_of), fresh.1.as_ref().map(all_of), "{text}");
        let Some(compiled) = again.1 else {
            (chosen, refused) = (before, refused + 1);
            continue;
        };
        let was_there = |machine: &&Arc<_>| {
            earlier.iter().flat_map(|it| &it.1.lowered.machines).any(|old| Arc::ptr_eq(old, machine))
        };
        shared += compiled.1.lowered.machines.iter().filter(was_there).count();
        earlier = Some(compiled);
    }
    assert!(shared > 1000 && (10..100).contains(&refused), "{shared} machines shared, {refused} edits refused");
}
