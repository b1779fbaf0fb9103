use crate::project::{BROKEN, Project, Ran, WARNED, closed_pipe};

#[test]
fn colour_is_off_in_a_pipe_unless_forced_and_no_color_wins() {
    let project = Project::with(&[("a.wait", BROKEN)]);
    let is_coloured = |variables: &[&str]| {
        let ran = Ran::of(project.command("check .").envs(variables.iter().map(|name| (name, "1"))));
        ran.stderr.contains('\u{1b}')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_is_no_crash_and_keeps_the_verdict() {
    let project = Project::with(&[("good/a.wait", WARNED), ("bad/a.wait", BROKEN)]);
    for command in ["check", "check --format json", "run", "expand", "expand --graph", "docs"] {
        for (folder, status) in [("good", 0), ("bad", 1)] {
            Ran::of(project.command(command).arg(folder).stdout(closed_pipe()).stderr(closed_pipe())).exits(status);
        }
    }
}

#[test]
fn results_are_written_though_nobody_reads_the_warnings() {
    let project = Project::with(&[("a.wait", WARNED)]);
    Ran::of(project.command("expand .").stderr(closed_pipe())).exits(0).prints("pub fn");
}

#[test]
fn a_watch_ends_when_its_reader_has_gone() {
    let project = Project::with(&[("a.wait", BROKEN)]);
    Ran::of(project.command("check . --watch --format json").stdout(closed_pipe())).exits(0);
}
