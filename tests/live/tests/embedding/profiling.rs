use crate::{FRAME, runtimes};
use scripts::{Context, GameScope, Program, profiling as file};
use std::{
    sync::{Arc, Mutex},
    time::Duration,
};
use tracing::{Event, Metadata, Subscriber, span};
use waitscript::{Cost, Host, Result, Ticket};

mod scripts {
    waitscript::script!("tests/embedding/profiling.wait");
}

/// It has the place of each call.
#[derive(Default)]
struct Game(Vec<(String, u32)>);

impl Host for Game {}

impl GameScope for Game {
    fn quick(&mut self, cx: &mut Context, n: i64) -> Result<i64> {
        self.0.extend(cx.caller().filter(|_| n < 2).map(|place| (place.function().into(), place.line())));
        Ok(n)
    }

    fn sluggish(&mut self, _: &mut Context) -> Result<()> {
        std::thread::sleep(Duration::from_millis(400));
        Ok(())
    }

    fn later(&mut self, cx: &mut Context, ticket: Ticket<()>) -> Result<()> {
        cx.finish(ticket, ());
        self.quick(cx, 0).map(drop)
    }
}

#[test]
fn it_names_the_slow_function_and_the_slow_host_call_among_ten_thousand_scripts() {
    for mut rt in runtimes::<Program>("profiling") {
        (0..10_000).for_each(|n| _ = rt.start(file::citizen(n)));
        rt.start_profile();
        rt.step(&mut Game::default(), FRAME);
        let profile = rt.stop_profile();
        // By the time of one turn, since on a busy machine any row may have had to wait for the processor.
        let slowest = |rows: &[Cost]| rows.iter().max_by_key(|row| row.time / row.count as u32).unwrap().name.clone();
        assert_eq!(
            [slowest(&profile.functions), slowest(&profile.host_functions)],
            ["profiling:Heavy", "Game.Sluggish"]
        );
        let mut counts: Vec<_> =
            profile.functions.iter().chain(&profile.host_functions).map(|row| (&*row.name, row.count)).collect();
        counts.sort();
        let functions = [("profiling:Citizen", 10_000), ("profiling:Heavy", 1), ("profiling:Light", 10_000)];
        assert_eq!(counts, [&[("Game.Quick", 10_001), ("Game.Sluggish", 1)][..], &functions].concat());
        assert!(
            profile.functions.is_sorted_by(|a, b| a.time >= b.time)
                && profile.to_string().contains("  profiling:Heavy\n")
        );
        assert!(rt.stop_profile().functions.is_empty());
    }
}

#[derive(Clone, Default)]
struct Spans(Arc<Mutex<Vec<String>>>);

impl Subscriber for Spans {
    fn new_span(&self, span: &span::Attributes<'_>) -> span::Id {
        self.0.lock().unwrap().push(span.values().to_string());
        span::Id::from_u64(1)
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

#[test]
fn a_host_function_knows_its_caller_and_spans_have_names() {
    // For every thread, since `tracing` remembers whether anyone wanted a span.
    let spans = Spans::default();
    tracing::subscriber::set_global_default(spans.clone()).unwrap();
    for mut rt in runtimes::<Program>("profiling") {
        let mut game = Game::default();
        rt.start(file::story());
        rt.start_profile();
        rt.restore(&rt.snapshot()).unwrap();
        rt.step(&mut game, FRAME);
        assert_eq!(game.0, [("Light".into(), 4), ("Story".into(), 26), ("Story".into(), 27)]);
        assert_eq!(rt.caller(), None);
        let names = std::mem::take(&mut *spans.0.lock().unwrap());
        assert!(["profiling:Story", "Game.Later"].iter().all(|name| names.iter().any(|span| span.contains(name))));
    }
}
