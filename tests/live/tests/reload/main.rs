//! Hot reload as a game sees it. Each test edits its own copy of `scripts`.

mod dynamic;
mod edits;
mod host;
mod refusals;
mod release;
mod rig;
mod watching;

mod scripts {
    waitscript::include_scripts!("scripts");
}
