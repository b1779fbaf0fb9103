//! The folders of scripts, the editor's buffers over them, and the diagnostics that the editor has been told.

use super::{
    Event,
    background::{self, Checked},
    diagnostics,
    uris::{is_unnamed, uri_of},
};
use crate::folders;
use lsp_server::Notification;
use lsp_types::PublishDiagnosticsParams;
use serde_json::json;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    rc::Rc,
    sync::{Arc, mpsc::Sender},
};
use waitscript_compiler::__private::{
    Diagnostic, Sources,
    ide::{Snapshot, View, Waiting},
};

struct Buffer {
    text: String,
    version: i32,
}

/// A folder of scripts, or a file that stands alone.
#[derive(Default)]
struct Project {
    disk: Sources,
    snapshot: Arc<Snapshot>,
    /// Whether the snapshot has the latest buffers and files.
    is_current: bool,
    /// Of the file that was last asked about.
    view: Option<(Rc<View>, u32)>,
    /// The files whose diagnostics for this snapshot have been sent.
    told: BTreeSet<u32>,
    waiting: Waiting,
    /// The problems with unreadable files that have been shown.
    problems: Vec<Diagnostic>,
    /// The folder's watcher ends when this is dropped.
    watched: Arc<()>,
}

pub struct Workspace {
    /// The editor's folders, with the script folders found from each.
    folders: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    projects: BTreeMap<PathBuf, Project>,
    buffers: BTreeMap<PathBuf, Buffer>,
    edited: BTreeSet<PathBuf>,
    published: BTreeMap<PathBuf, Vec<lsp_types::Diagnostic>>,
    pub notifications: Vec<Notification>,
    events: Sender<Event>,
    checker: Sender<(PathBuf, Arc<Snapshot>)>,
}

impl Workspace {
    pub fn new(events: Sender<Event>) -> Self {
        let (folders, projects, buffers, edited, published, notifications) = Default::default();
        let checker = background::checker(events.clone());
        Self { folders, projects, buffers, edited, published, notifications, events, checker }
    }

    pub fn change_folders(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        self.folders.retain(|folder, _| !removed.contains(folder));
        for folder in added {
            self.folders.entry(folder).or_insert_with_key(|folder| folders::discover(folder));
        }
        self.regroup();
    }

    /// Opens or changes a buffer.
    pub fn edit(&mut self, path: PathBuf, text: String, version: i32) {
        if self.buffers.insert(path.clone(), Buffer { text, version }).is_none() {
            self.regroup();
        }
        self.projects_with(&path).for_each(|(_, project)| project.is_current = false);
        self.edited.insert(path);
    }

    pub fn close(&mut self, path: &Path) {
        self.buffers.remove(path);
        self.regroup();
        self.read_again(path);
    }

    pub fn buffer(&self, path: &Path) -> Option<&str> {
        self.buffers.get(path).map(|buffer| &*buffer.text)
    }

    /// Works out anew which projects there are.
    pub fn regroup(&mut self) {
        let known: BTreeSet<_> = self.folders.values().flatten().cloned().collect();
        let mut roots = folders::roots_of(self.buffers.keys(), &known);
        roots.extend(known);
        self.projects.retain(|root, _| roots.contains(root));
        for root in roots {
            self.projects.entry(root).or_insert_with_key(|root| {
                let mut project = Project::default();
                if root.is_absolute() {
                    project.disk = crate::crates::load(root);
                    background::watch(
                        root.clone(),
                        &project.disk,
                        Arc::downgrade(&project.watched),
                        self.events.clone(),
                    );
                }
                project
            });
        }
        self.withdraw(|workspace, path| workspace.owner(path).is_none());
    }

    /// Reads the folder of this file now, without waiting for its watcher.
    pub fn read_again(&mut self, path: &Path) {
        for (root, project) in self.projects_with(path).filter(|(root, _)| root.is_absolute()) {
            (project.disk, project.is_current) = (crate::crates::load(root), false);
        }
    }

    pub fn set_disk(&mut self, root: &Path, sources: Sources) {
        if let Some(project) = self.projects.get_mut(root) {
            (project.disk, project.is_current) = (sources, false);
        }
    }

    fn projects_with(&mut self, path: &Path) -> impl Iterator<Item = (&PathBuf, &mut Project)> {
        self.projects.iter_mut().filter(move |(root, _)| folders::holds(root, path))
    }

    /// Of two folders that hold a file, it is the inner one.
    fn owner(&self, path: &Path) -> Option<&PathBuf> {
        self.projects.keys().rfind(|root| folders::holds(root, path))
    }

    /// Brings the snapshots up to date, and has the new ones checked in full.
    fn refresh(&mut self) {
        for (root, project) in self.projects.iter_mut().filter(|(_, project)| !project.is_current) {
            // A folder that is still empty or missing is no mistake while its first file is being written.
            let mut sources = if project.disk.ids().is_empty() { Sources::default() } else { project.disk.clone() };
            for (path, buffer) in self.buffers.iter().filter(|(path, _)| folders::holds(root, path)) {
                let within = path.strip_prefix(root).ok().filter(|_| path != root).or(path.file_name().map(Path::new));
                // The compiler would drop a byte order mark, but the editor counts it.
                let text =
                    buffer.text.strip_prefix('\u{feff}').map_or_else(|| buffer.text.clone(), |rest| format!(" {rest}"));
                sources = sources.overlay(path, within.unwrap_or(path), text);
            }
            project.snapshot = Arc::new(Snapshot::new(sources, Some(&project.snapshot)));
            (project.is_current, project.view) = (true, None);
            project.told.clear();
            drop(self.checker.send((root.clone(), project.snapshot.clone())));
        }
    }

    pub fn snapshots(&mut self) -> impl Iterator<Item = Arc<Snapshot>> {
        self.refresh();
        self.projects.values().map(|project| project.snapshot.clone())
    }

    /// The check of one file, and the file's number in it.
    pub fn view(&mut self, path: &Path) -> Option<(Rc<View>, u32)> {
        self.refresh();
        let (_, project) = self.projects_with(path).last()?;
        let file = project.snapshot.find(path)?;
        if project.view.as_ref().is_none_or(|&(_, viewed)| viewed != file) {
            let view = View::new(project.snapshot.clone(), &|other| other == file, &project.waiting);
            project.view = Some((Rc::new(view), file));
        }
        project.view.clone()
    }

    /// Sends the diagnostics of the buffers that have changed.
    pub fn check_edits(&mut self) {
        self.refresh();
        for path in std::mem::take(&mut self.edited) {
            if let Some((view, file)) = self.view(&path) {
                self.projects_with(&path).last().map(|(_, project)| project.told.insert(file));
                self.publish(&path, diagnostics::of_file(&view.snapshot, &view.diagnostics, file));
            }
        }
    }

    /// Sends what a check of a whole folder has changed. Says whether other functions wait now.
    pub fn accept(&mut self, Checked { root, snapshot, diagnostics, waiting }: Checked) -> bool {
        let is_latest = |project: &&mut Project| project.is_current && Arc::ptr_eq(&project.snapshot, &snapshot);
        let Some(project) = self.projects.get_mut(&root).filter(is_latest) else { return false };
        let has_other_waits = std::mem::replace(&mut project.waiting, waiting) != project.waiting;
        project.view.take_if(|_| has_other_waits);
        let shown = std::mem::replace(&mut project.problems, snapshot.sources.problems().to_vec());
        for problem in project.problems.iter().filter(|problem| !shown.contains(problem)) {
            let params = json!({ "type": 1, "message": diagnostics::message(problem) });
            self.notifications.push(Notification::new("window/showMessage".into(), params));
        }
        for file in snapshot.sources.ids().filter(|file| !project.told.contains(file)).collect::<Vec<_>>() {
            let (path, found) = (snapshot.path(file), diagnostics::of_file(&snapshot, &diagnostics, file));
            if self.published.get(path).map_or(&[][..], Vec::as_slice) != found && self.owner(path) == Some(&root) {
                self.publish(path, found);
            }
        }
        self.withdraw(|workspace, path| workspace.owner(path) == Some(&root) && snapshot.find(path).is_none());
        has_other_waits
    }

    fn withdraw(&mut self, is_gone: impl Fn(&Self, &Path) -> bool) {
        let gone: Vec<_> = self.published.keys().filter(|path| is_gone(self, path)).cloned().collect();
        gone.iter().for_each(|path| self.publish(path, Vec::new()));
    }

    fn publish(&mut self, path: &Path, found: Vec<lsp_types::Diagnostic>) {
        if is_unnamed(path) {
            return;
        }
        if found.is_empty() {
            self.published.remove(path);
        } else {
            self.published.insert(path.into(), found.clone());
        }
        let params =
            PublishDiagnosticsParams::new(uri_of(path), found, self.buffers.get(path).map(|buffer| buffer.version));
        self.notifications.push(Notification::new("textDocument/publishDiagnostics".into(), params));
    }
}
