//! What is added to the generated game to see its cost: a table of data, and packs.

use std::path::Path;
use std::{fs, io};

use large_game::{Game, Shape};

const ROWS: usize = 10_000;
/// The limit, less room for the file's name.
const PACK_BYTES: usize = (2 << 20) - 100;

/// A handler that reads a constant table, so that no build can leave the table out.
pub fn write_table(scripts: &Path) -> io::Result<()> {
    let row = |id| format!("    Ware('ware {id}', price: {id}, weight: {}.5, tags: ['t{}']),\n", id % 40, id % 7);
    let rows: String = (0..ROWS).map(row).collect();
    let text = format!(
        "struct Ware {{ name: string, price: int, weight: float, tags: [string] }}
const Wares = [\n{rows}]
function OnBegin() {{ for (ware in Wares) {{ if (Flag(ware.name)) {{ Log('{{ware}}') }} }} }}\n"
    );
    fs::create_dir_all(scripts.join("game"))?;
    fs::write(scripts.join("game/wares.wait"), text)
}

pub type WritePack = fn(&Path) -> io::Result<()>;

pub const PACKS: [(&str, WritePack); 4] = [
    ("a hundredth of the game", |folder| write_part_of_game(folder, 0.01)),
    ("the whole game again", |folder| write_part_of_game(folder, 1.0)),
    ("2 MiB of sums", |folder| write_repeated(folder, "n+=n/n ")),
    ("2 MiB of calls that wait", |folder| write_repeated(folder, "f()")),
];

fn write_part_of_game(folder: &Path, scale: f64) -> io::Result<()> {
    Game::new(Shape::ManyFiles, scale).write_scripts(folder)?;
    // A pack has its scopes from the game.
    fs::remove_file(folder.join("declarations.wait"))
}

fn write_repeated(folder: &Path, statement: &str) -> io::Result<()> {
    let (head, tail) = ("function f() { yield } function OnBegin() { var n = HeldItem().Len() + 1 ", "Log('{n}') }");
    let body = statement.repeat((PACK_BYTES - head.len() - tail.len()) / statement.len());
    fs::create_dir_all(folder.join("game"))?;
    fs::write(folder.join("game/dense.wait"), format!("{head}{body}{tail}"))
}
