//! Notices saved scripts and compiles them, off the game's thread.

use super::{Code, edit::Edit};
use alloc::{
    format,
    string::String,
    sync::{Arc, Weak},
    vec::Vec,
};
use core::time::Duration;
use notify::{RecursiveMode, Watcher as _};
use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError, mpsc},
    thread,
};
use waitscript_compiler::__private::{Diagnostic, Sources};

/// An editor saves in several steps, so the files are read when they have been left alone this long.
const QUIET: Duration = Duration::from_millis(30);
/// But a folder in which something else is written all the time is still read.
const MOST_QUIET_WAITS: usize = 10;
/// A script that is missing or empty may be halfway through being saved, and a reload would drop what runs in it.
const GRACE: Duration = Duration::from_millis(400);
/// How often the thread looks whether it is still wanted, and reads a folder that cannot be watched.
const PULSE: Duration = Duration::from_millis(100);
/// The system tells nothing of changes behind a link, to the folders above, or on some network and virtual drives. So
/// the files are also read after this many pulses without news.
const PULSES_BETWEEN_READINGS: usize = 10;

/// The newest edit, and how many there have been.
type Latest = Mutex<(u64, Option<Arc<Edit>>)>;

/// Where a game's scripts are.
pub(crate) struct Folder {
    pub root: PathBuf,
    pub path: PathBuf,
    /// Those that it was built with, encoded. The files of its libraries stay as they are there.
    pub built: &'static [u8],
}

impl Folder {
    pub fn load(&self) -> Sources {
        Sources::load_with(&self.root, &self.path, Sources::libraries_in(self.built))
    }
}

/// A runtime's end of the thread. Each clone sees each edit for itself, so one that is rolled back to catches up.
#[derive(Clone)]
pub(crate) struct Watcher {
    latest: Arc<Latest>,
    seen: u64,
}

impl Watcher {
    /// `running` is the fingerprint of the scripts that need no reload, and `code` theirs if they are interpreted.
    pub fn start(folder: Folder, running: u64, code: Option<Arc<Code>>) -> Self {
        let mut latest = Arc::default();
        let (wanted, path) = (Arc::downgrade(&latest), folder.path.clone());
        let named = thread::Builder::new().name("waitscript watcher".into());
        if let Err(error) = named.spawn(move || watch(&folder, running, code, &wanted)) {
            let refusal =
                Edit::refused(format!("error: could not start a thread to watch `{}`: {error}", path.display()));
            latest = Arc::new(Mutex::new((1, Some(Arc::new(refusal)))));
        }
        Self { latest, seen: 0 }
    }

    pub fn news(&mut self) -> Option<Arc<Edit>> {
        let (count, edit) = &*self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if core::mem::replace(&mut self.seen, *count) == *count { None } else { edit.clone() }
    }
}

fn watch(folder: &Folder, running: u64, mut earlier: Option<Arc<Code>>, latest: &Weak<Latest>) -> Option<()> {
    let (mut last, mut last_scripts) = ((running, Vec::new()), None::<Vec<String>>);
    let mut changes = Changes::of(&folder.root.join(&folder.path));
    loop {
        let mut sources = folder.load();
        let scripts = scripts_with_text(&sources);
        let may_be_halfway = match &last_scripts {
            Some(known) => known.iter().any(|script| scripts.binary_search(script).is_err()),
            // Of the scripts that run, only the fingerprint is known.
            None => sources.fingerprint() != running,
        };
        if may_be_halfway {
            thread::sleep(GRACE);
            sources = folder.load();
        }
        let found = summary(&sources);
        last_scripts = Some(scripts_with_text(&sources));
        if found != last {
            last = found;
            let (edit, latest) = (Arc::new(Edit::compile(earlier.as_deref(), None, sources)), latest.upgrade()?);
            let replaced = {
                let (count, known) = &mut *latest.lock().unwrap_or_else(PoisonError::into_inner);
                *count += 1;
                known.replace(edit.clone())
            };
            // The game is taking the edit meanwhile, and would otherwise assemble what runs.
            edit.code.iter().for_each(|code| code.assemble_all());
            drop(replaced);
            earlier = edit.code.clone().or(earlier);
        }
        // A folder that was deleted or replaced takes its watch with it, so each reading is followed by a new one.
        let earlier_watch = core::mem::replace(&mut changes, Changes::of(&folder.root.join(&folder.path)));
        if earlier_watch.0.is_some() && earlier_watch.wait(Duration::ZERO) {
            latest.upgrade()?;
            continue;
        }
        drop(earlier_watch);
        await_change(&changes, || summary(&folder.load()), &last, latest)?;
    }
}

/// What tells one reading of the scripts from another.
type Summary = (u64, Vec<Diagnostic>);

fn summary(sources: &Sources) -> Summary {
    (sources.fingerprint(), sources.problems().to_vec())
}

/// Gives nothing once no runtime wants to know.
fn await_change(changes: &Changes, read: impl Fn() -> Summary, last: &Summary, wanted: &Weak<Latest>) -> Option<()> {
    loop {
        for _ in 0..PULSES_BETWEEN_READINGS {
            let has_news = changes.wait(PULSE);
            wanted.upgrade()?;
            if has_news {
                return Some(());
            }
        }
        let mut found = read();
        if found != *last {
            // With no events, only reading again shows that the editor has finished.
            for _ in 0..MOST_QUIET_WAITS {
                thread::sleep(QUIET);
                if core::mem::replace(&mut found, read()) == found {
                    break;
                }
            }
            return Some(());
        }
    }
}

/// Their paths, in order.
fn scripts_with_text(sources: &Sources) -> Vec<String> {
    let files = sources.ids().map(|id| sources.file(id));
    files.filter(|file| !file.text.is_empty()).map(|file| file.path.clone()).collect()
}

/// Tells when something may have changed in a folder or a file. Make one, read the files, wait, and begin again.
pub struct Changes(Option<(notify::RecommendedWatcher, mpsc::Receiver<()>)>);

impl Changes {
    pub fn of(path: &Path) -> Self {
        // An editor that saves by renaming replaces the file, so its folder is what is watched.
        let (folder, mode) = match path.parent().filter(|_| path.is_file()) {
            Some(parent) => (Path::new(".").join(parent), RecursiveMode::NonRecursive),
            None => (path.into(), RecursiveMode::Recursive),
        };
        let (sender, changes) = mpsc::sync_channel(1);
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.try_send(());
            }
        });
        Self(watcher.ok().and_then(|mut watcher| watcher.watch(&folder, mode).ok().map(|()| (watcher, changes))))
    }

    /// Gives false if nothing changed in this time. What is missing or cannot be watched may always have changed.
    pub fn wait(&self, timeout: Duration) -> bool {
        let Some((_, changes)) = &self.0 else {
            thread::sleep(timeout.min(PULSE));
            return true;
        };
        if changes.recv_timeout(timeout) == Err(mpsc::RecvTimeoutError::Timeout) {
            return false;
        }
        for _ in 0..MOST_QUIET_WAITS {
            thread::sleep(QUIET);
            if changes.try_recv().is_err() {
                break;
            }
        }
        true
    }
}
