//! Writes the generated game to a folder.

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use large_game::{Game, Shape};

const USAGE: &str = "Writes a generated game as a folder of scripts.

Usage: large-game FOLDER [--one-function] [--scale NUMBER]

  FOLDER          Where to write; it must be new or empty
  --one-function  Put 5,000 waits in one function, instead of 11,750 in 265 files
  --scale NUMBER  Multiply those counts, by 0.01 to 100 [default: 1]";

fn main() -> ExitCode {
    if env::args().any(|argument| argument == "--help" || argument == "-h") {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    match run(env::args().skip(1)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}\n\n{USAGE}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut arguments: impl Iterator<Item = String>) -> Result<(), String> {
    let (mut folder, mut shape, mut scale) = (None, Shape::ManyFiles, 1.0);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--one-function" => shape = Shape::OneFunction,
            "--scale" => {
                let number = arguments.next().and_then(|text| text.parse().ok());
                scale = number
                    .filter(|scale| (0.01..=100.0).contains(scale))
                    .ok_or("--scale needs a number from 0.01 to 100")?;
            }
            _ if folder.is_none() && !argument.starts_with('-') => folder = Some(argument),
            _ => return Err(format!("unexpected argument `{argument}`")),
        }
    }
    let folder = folder.ok_or("no folder given")?;
    if fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(format!("`{folder}` is not empty"));
    }
    let game = Game::new(shape, scale);
    game.write_scripts(Path::new(&folder)).map_err(|error| format!("cannot write `{folder}`: {error}"))?;
    println!("{} files, {} waits", game.files(), game.waits());
    Ok(())
}
