//! Runs the real `waitscript` binary on folders that each test writes.

mod awkward;
mod check;
mod dap;
mod docs;
mod expand;
mod init;
mod project;
mod run;
mod saves;
mod terminal;
mod watch;
