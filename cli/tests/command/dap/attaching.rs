//! The game is a thread of the test, and runs generated code until the debugger comes.

use super::client::{Client, FOLDER, MAIN, PATIENCE};
use crate::project::Project;
use serde_json::json;
use std::{
    io::{Read, Write},
    net::TcpStream,
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::Duration,
};
use waitscript::{Host, ReloadError, ReloadReport};

mod scripts {
    waitscript::script!("tests/scripts");
}

const SCRIPT: &str = include_str!("../../scripts/main.wait");

type Errand = Box<dyn FnOnce(&mut scripts::Runtime) + Send>;

struct Quiet;

impl Host for Quiet {
    fn on_reload(&mut self, outcome: Result<ReloadReport, ReloadError>) {
        assert!(outcome.unwrap().carried.is_clean());
    }
}

struct Game {
    project: Project,
    port: u16,
    /// Each is run between two steps. The game ends when this is dropped.
    errands: Sender<Errand>,
}

impl Game {
    fn start() -> Self {
        let (project, mut rt) = (Project::with(&[(&format!("{FOLDER}/{MAIN}"), SCRIPT)]), scripts::Runtime::new());
        let port = rt.debug(project.path(FOLDER), 0).unwrap();
        rt.start(scripts::main::count());
        let (errands, inbox) = mpsc::channel::<Errand>();
        thread::spawn(move || {
            loop {
                rt.step(&mut Quiet, Duration::from_millis(20));
                match inbox.recv_timeout(Duration::from_millis(1)) {
                    Ok(errand) => errand(&mut rt),
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                    Err(mpsc::RecvTimeoutError::Disconnected) => break,
                }
            }
        });
        Self { project, port, errands }
    }

    fn begin<T: Send + 'static>(
        &self,
        errand: impl FnOnce(&mut scripts::Runtime) -> T + Send + 'static,
    ) -> Receiver<T> {
        let (sender, result) = mpsc::channel();
        self.errands.send(Box::new(move |rt| drop(sender.send(errand(rt))))).unwrap();
        result
    }

    fn run<T: Send + 'static>(&self, errand: impl FnOnce(&mut scripts::Runtime) -> T + Send + 'static) -> T {
        self.begin(errand).recv_timeout(PATIENCE).unwrap()
    }

    #[track_caller]
    fn runs_on(&self) {
        let counts: Vec<_> = (0..6).map(|_| self.run(|rt| rt.globals().total)).collect();
        assert!(counts[0] < counts[5], "{counts:?}");
    }

    fn attach(&self, line: u32) -> Client {
        let mut client = Client::of(&self.project);
        client.ask("attach", json!({ "port": self.port }));
        client.event("initialized");
        client.break_at(json!([{ "line": line }]));
        client.go();
        client
    }
}

#[test]
fn a_script_that_began_in_generated_code_stops_after_its_wait_and_the_game_outlives_each_debugger() {
    let game = Game::start();
    game.runs_on();
    assert!(!game.run(|rt| rt.is_reloaded()));
    for dies in [false, true] {
        let mut client = game.attach(9);
        assert_eq!(client.stops("breakpoint"), "Count:9");
        assert_eq!(client.evaluate(0, "mine > 1 && mine == total + 1"), "true");
        assert_eq!(client.resume("next").stops("step"), "Count:5");
        if dies {
            client.adapter.kill().unwrap();
        } else {
            client.ask("disconnect", json!({}));
        }
        game.runs_on();
    }
}

#[test]
fn what_the_game_calls_stops_in_its_own_thread_also_after_a_restore() {
    let game = Game::start();
    let mut client = game.attach(15);
    let price = game.begin(|rt| {
        rt.restore(&rt.snapshot()).unwrap();
        rt.globals_mut().total = -5;
        rt.call(&mut Quiet, scripts::main::price(4)).unwrap()
    });
    assert_eq!(client.stops("breakpoint"), "Price:15");
    assert_eq!(client.evaluate(0, "[count, total]"), "[4, -5]");
    let threads = client.threads();
    assert_eq!(threads[0], (client.thread.clone(), "the game".into()));
    client.thread = threads[1].0.clone();
    assert_eq!(client.chain(), "Count:7");
    client.resume("continue");
    assert_eq!(price.recv_timeout(PATIENCE), Ok(8));
}

#[test]
fn breakpoints_follow_a_reload_and_a_rollback_to_generated_code() {
    let game = Game::start();
    let earlier = game.run(|rt| rt.clone());
    let (mut client, folder) = (game.attach(99), game.project.path(FOLDER));
    game.project.write(folder.join(MAIN), SCRIPT.replace("total = mine", &format!("{}total = mine", "\n".repeat(95))));
    game.run(move |rt| rt.reload(folder).unwrap());
    assert_eq!(client.event("breakpoint")["breakpoint"]["line"], 104);
    assert_eq!(client.stops("breakpoint"), "Count:104");
    let rolled_back = game.begin(move |rt| rt.clone_from(&earlier));
    client.resume("continue");
    rolled_back.recv_timeout(PATIENCE).unwrap();
    assert_eq!(client.stops("breakpoint"), "Count:104");
}

#[test]
fn a_refused_debugger_is_told_why_and_the_game_runs_on() {
    let game = Game::start();
    let (mut second, port) = (Client::of(&game.project), json!({ "port": game.port }));
    second.is_refused("attach", json!({ "port": 70_000 }), "arguments of `attach`");
    game.project.write(second.folder.join(MAIN), "print(missing)");
    second.is_refused("attach", port.clone(), "`missing`");
    game.project.write(second.folder.join(MAIN), SCRIPT);
    let mut first = game.attach(99);
    second.is_refused("attach", port, "another debugger");

    let mut stranger = TcpStream::connect(("127.0.0.1", game.port)).unwrap();
    stranger.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    assert_eq!(stranger.read(&mut [0]).unwrap_or(0), 0);
    game.runs_on();

    let port = game.port;
    assert!(scripts::Runtime::new().debug(FOLDER, port).is_err());
    drop(game);
    first.event("terminated");
}
