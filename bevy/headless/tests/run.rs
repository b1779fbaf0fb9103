use std::{
    io::read_to_string,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

#[test]
fn the_guard_speaks_in_the_log_and_ends_the_app() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_headless"));
    let mut app = command.env_remove("RUST_LOG").stderr(Stdio::piped()).spawn().unwrap();
    // Only the script ends the app, so a fault would leave it running.
    for _ in 0..600 {
        if app.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(50));
        }
    }
    _ = app.kill();
    let log = read_to_string(app.stderr.take().unwrap()).unwrap();
    assert!(app.wait().unwrap().success(), "{log}");
    assert!(log.contains("Ada stands guard") && log.contains("Ada goes home"), "{log}");
}
