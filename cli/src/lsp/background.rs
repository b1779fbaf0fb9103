//! The work that an answer should never wait for: reading folders, and checking all of one.

use super::Event;
use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::{
        Arc, Weak,
        mpsc::{self, Sender},
    },
    thread,
    time::Duration,
};
use waitscript::__private::Changes;
use waitscript_compiler::__private::{
    Diagnostic, Sources,
    ide::{self, Snapshot, Waiting},
    on_large_stack,
};

/// How long typing must pause before whole folders are checked.
const PAUSE: Duration = Duration::from_millis(150);
/// The system tells nothing of changes on network drives or behind links, so a folder is also read this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(5);

pub struct Checked {
    pub root: PathBuf,
    pub snapshot: Arc<Snapshot>,
    pub diagnostics: Vec<Diagnostic>,
    pub waiting: Waiting,
}

/// Starts the thread that checks the newest snapshot of each folder that it is sent.
pub fn checker(events: Sender<Event>) -> Sender<(PathBuf, Arc<Snapshot>)> {
    let (sender, jobs) = mpsc::channel::<(PathBuf, Arc<Snapshot>)>();
    thread::spawn(move || {
        while let Ok(first) = jobs.recv() {
            let mut newest = BTreeMap::from([first]);
            newest.extend(std::iter::from_fn(|| jobs.recv_timeout(PAUSE).ok()));
            for (root, snapshot) in newest {
                let check = || on_large_stack(|| ide::analyse(&snapshot.sources, &snapshot.trees, &|_| true));
                if let Ok(ide::Analysis { diagnostics, program, .. }) = catch_unwind(AssertUnwindSafe(check)) {
                    let waiting = Waiting::in_program(&program);
                    drop(events.send(Event::Checked(Checked { root, snapshot, diagnostics, waiting })));
                }
            }
        }
    });
    sender
}

/// Reports what is in a folder whenever that changes, for as long as `wanted` lives.
pub fn watch(root: PathBuf, first: &Sources, wanted: Weak<()>, events: Sender<Event>) {
    let summary = |sources: &Sources| (sources.fingerprint(), sources.problems().to_vec());
    let mut last = summary(first);
    thread::spawn(move || {
        while wanted.strong_count() > 0 {
            let (changes, sources) = (Changes::of(&root), crate::crates::load(&root));
            if std::mem::replace(&mut last, summary(&sources)) != last {
                drop(events.send(Event::Read(root.clone(), sources)));
            }
            changes.wait(LONGEST_SLEEP);
        }
    });
}
