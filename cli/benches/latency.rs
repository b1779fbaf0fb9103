//! Measures the figures of docs/editors.md.
#![allow(dead_code, reason = "the tests use the rest of their editor")]

#[path = "../tests/command/lsp/client.rs"]
mod client;
#[path = "../tests/command/project.rs"]
mod project;

use client::{Editor, each};
use large_game::{Game, Shape};
use serde_json::json;
use std::time::{Duration, Instant};

const ROUNDS: usize = 40;

fn measure(what: &str, mut work: impl FnMut(usize)) {
    let time = |round| {
        // As a typist does; some keystrokes then meet a check of the whole folder.
        std::thread::sleep(Duration::from_millis(80 + 40 * (round as u64 % 5)));
        let start = Instant::now();
        work(round);
        start.elapsed()
    };
    let mut times: Vec<_> = (0..ROUNDS).map(time).collect();
    times.sort();
    println!("{what}: median {:.1?}, worst {:.1?}", times[ROUNDS / 2], times[ROUNDS - 1]);
}

fn main() {
    let mut editor = Editor::on(&[]);
    Game::new(Shape::ManyFiles, 1.0).write_scripts(&editor.project.path("scripts")).unwrap();
    measure("waitscript check", |_| drop(editor.project.run("check scripts").exits(0)));
    let added = json!([{ "uri": editor.uri("scripts"), "name": "scripts" }]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": added, "removed": [] } }));
    for name in ["scripts/entity/lantern70.wait", "scripts/entity/finale.wait"] {
        let text = editor.project.read(name);
        let (before, after) = text.split_at(text.rfind('}').unwrap());
        let before = before
            .rsplit_once("return")
            .map_or(before, |(start, rest)| if rest.contains('}') { before } else { start });
        let typed = |line: String| format!("{before}{line}\n{after}");
        println!("{name}, {} lines", text.lines().count());
        measure("  diagnostics", |round| {
            assert!(!editor.diagnose(name, &typed(format!("Say(gold + {round}"))).is_empty())
        });
        for (what, line, label) in [("  names", "Say(‸", "gold"), ("  fields", "if (Loot('a').‸", "count")] {
            measure(what, |round| {
                let items = editor.ask("completion", name, &typed(format!("WaitFrames({round}) {line}")));
                assert!(each(&items, "label").contains(&label));
            });
        }
        editor.close(name);
    }
}
