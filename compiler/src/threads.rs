//! The threads that the compiler works on.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    thread::{self, Scope, ScopedJoinHandle},
};

/// With fewer, starting a thread costs more than it gains.
pub const FILES_FOR_A_THREAD: usize = 32;
pub const FUNCTIONS_FOR_A_THREAD: usize = 256;
const MOST_THREADS: usize = 4;
const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// The stages recurse as deep as the limits let a script nest, which the caller's stack may not allow. Without
/// threads, that is the caller's business.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if HAS_THREADS { thread::scope(|scope| join(spawn(scope, work))) } else { work() }
}

/// Does two things at once.
pub fn beside<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    if !HAS_THREADS {
        return (first(), second());
    }
    thread::scope(|scope| {
        let helper = spawn(scope, second);
        (first(), join(helper))
    })
}

/// Does the jobs numbered up to `count`, and gives their results in order. Each thread first makes its own worker. The
/// caller must be on a large stack.
pub fn share_out<T: Send, W: FnMut(usize) -> T>(
    count: usize,
    jobs_for_a_thread: usize,
    worker: impl Fn() -> W + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut worker = worker();
        let jobs = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&job| job < count);
        jobs.map(|job| (job, worker(job))).collect::<Vec<_>>()
    };
    let threads =
        thread::available_parallelism().map_or(1, usize::from).min(count / jobs_for_a_thread).min(MOST_THREADS);
    if threads < 2 {
        return (0..count).map(worker()).collect();
    }
    let mut done = thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| spawn(scope, work)).collect();
        work().into_iter().chain(helpers.into_iter().flat_map(join)).collect::<Vec<_>>()
    });
    done.sort_by_key(|(job, _)| *job);
    done.into_iter().map(|(_, result)| result).collect()
}

/// As [`share_out`], with an item for each job.
pub fn map_shared<Item: Send, T: Send>(
    items: impl IntoIterator<Item = Item>,
    items_for_a_thread: usize,
    map: impl Fn(Item) -> T + Sync,
) -> Vec<T> {
    let items: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
    let take = |job: usize| items[job].lock().ok().and_then(|mut item| item.take()).expect("each job is done once");
    share_out(items.len(), items_for_a_thread, || |job| map(take(job)))
}

fn spawn<'a, T: Send + 'a>(scope: &'a Scope<'a, '_>, work: impl FnOnce() -> T + Send + 'a) -> ScopedJoinHandle<'a, T> {
    thread::Builder::new().stack_size(128 << 20).spawn_scoped(scope, work).expect("could not start a thread")
}

fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
