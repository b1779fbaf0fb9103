use crate::project::{BROKEN, Project, WARNED};
use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    sync::mpsc,
    time::Duration,
};

struct Watch {
    child: Child,
    lines: mpsc::Receiver<String>,
}

impl Watch {
    fn start(project: &Project, path: &str) -> Self {
        let mut child = project.command("check --watch").arg(path).stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    /// The timeout only turns a hang into a failure.
    #[track_caller]
    fn reports(&self, part: &str) {
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(Duration::from_secs(60)).ok());
        assert!(lines.any(|line| line.contains(part)), "it never reported {part:?}");
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn edits_new_files_and_a_deleted_folder_are_noticed() {
    let project = Project::with(&[("s/a.wait", "yield")]);
    let watch = Watch::start(&project, "s");
    watch.reports("1 file: 0 errors");
    project.write("s/a.wait", BROKEN);
    watch.reports("1 file: 1 error");
    project.write("s/new/b.wait", WARNED);
    watch.reports("2 files: 1 error, 1 warning");
    fs::remove_dir_all(project.path("s")).unwrap();
    watch.reports("does not exist");
    project.write("s/c.wait", WARNED);
    watch.reports("1 file: 0 errors, 1 warning");
}

#[test]
fn a_file_is_followed_through_saves_by_renaming() {
    let project = Project::with(&[("a.wait", "yield")]);
    let watch = Watch::start(&project, "a.wait");
    watch.reports("0 errors, 0 warnings");
    for (text, summary) in [(BROKEN, "1 error, 0 warnings"), (WARNED, "0 errors, 1 warning")] {
        project.write(".a.tmp", text);
        fs::rename(project.path(".a.tmp"), project.path("a.wait")).unwrap();
        watch.reports(summary);
    }
}
