//! Waitscript as a game sees it, with the scripts in `scripts/game`.

mod between_steps;
mod budget;
mod calls;
mod clocks;
mod cloning;
mod crowds;
mod faults;
mod game;
mod limits;
mod listing;
mod panics;
mod state;
mod strays;
mod tickets;

mod scripts {
    waitscript::include_scripts!("scripts/game");
}
