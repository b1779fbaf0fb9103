//! What a patch may do to a story. An edit may leave it unchanged, or with errors.

use crate::stories::{Line, Story};
use fastrand::Rng;

pub type Edit = fn(&mut Story, &mut Rng);

/// Gives a random line that passes the test, as its block and its place there.
fn pick<'a>(story: &'a mut Story, rng: &mut Rng, test: fn(&Line) -> bool) -> Option<(&'a mut Vec<Line>, usize)> {
    fn paths(block: &mut [Line], way: Vec<usize>, test: fn(&Line) -> bool, found: &mut Vec<Vec<usize>>) {
        for (index, line) in block.iter_mut().enumerate() {
            found.extend(test(line).then(|| [&way[..], &[index]].concat()));
            for (inner, block) in line.blocks().into_iter().enumerate() {
                paths(block, [&way[..], &[index, inner]].concat(), test, found);
            }
        }
    }
    let mut found = Vec::new();
    story.functions.iter_mut().enumerate().for_each(|(index, body)| paths(body, vec![index], test, &mut found));
    let path = rng.choice(found)?;
    let block = path[1..]
        .chunks_exact(2)
        .fold(&mut story.functions[path[0]], |block, step| block[step[0]].blocks().swap_remove(step[1]));
    Some((block, path[path.len() - 1]))
}

fn insert(story: &mut Story, rng: &mut Rng, line: Line) {
    let after = rng.usize(..=1);
    pick(story, rng, |_| true).into_iter().zip([line]).for_each(|((block, at), line)| block.insert(at + after, line));
}

fn take(story: &mut Story, rng: &mut Rng, test: fn(&Line) -> bool) -> Option<Line> {
    pick(story, rng, test).map(|(block, at)| block.remove(at))
}

fn shift(story: &mut Story, rng: &mut Rng, test: fn(&Line) -> bool) {
    take(story, rng, test).into_iter().for_each(|line| insert(story, rng, line));
}

fn wrap(story: &mut Story, rng: &mut Rng, test: fn(&Line) -> bool, around: impl FnOnce(Vec<Line>) -> Line) {
    if let Some((block, at)) = pick(story, rng, test) {
        block[at] = around(vec![block[at].clone()]);
    }
}

/// Changes a random line that has this pattern, given a new id.
macro_rules! change {
    ($pattern:pat, |$id:pat_param, $rng:pat_param| $change:expr) => {
        |story, rng| {
            let id = story.id();
            #[allow(unused_variables)]
            let found = pick(story, rng, |line| matches!(line, $pattern));
            if let Some($pattern) = found.map(|(block, at)| &mut block[at]) {
                let ($id, $rng) = (id, rng);
                $change;
            }
        }
    };
}

fn is_effect(line: &Line) -> bool {
    matches!(line, Line::Effect(..))
}

fn is_say(line: &Line) -> bool {
    matches!(line, Line::Say { .. })
}

/// After these, a script must go on in the new code unless it stands at the very line.
pub const LIGHT: [(&str, Edit); 6] = [
    ("reword a line", change!(Line::Say { wording, .. }, |_, _| *wording += 1)),
    ("add a line", |story, rng| {
        let line = story.say();
        insert(story, rng, line)
    }),
    ("add an effect", |story, rng| {
        let line = story.effect();
        insert(story, rng, line)
    }),
    ("remove a line", |story, rng| drop(take(story, rng, is_say))),
    ("remove an effect", |story, rng| drop(take(story, rng, |it| matches!(it, Line::Count(_))))),
    ("rename the locals", |story, _| story.local_names += 1),
];

pub const HEAVY: [(&str, Edit); 26] = [
    ("remove anything", |story, rng| drop(take(story, rng, |_| true))),
    ("move an effect", |story, rng| shift(story, rng, is_effect)),
    ("move a line", |story, rng| shift(story, rng, is_say)),
    ("move anything", |story, rng| shift(story, rng, |it| !matches!(it, Line::Call(_)))),
    ("swap neighbours", |story, rng| {
        pick(story, rng, |_| true).into_iter().for_each(|(block, at)| block.swap(at.saturating_sub(1), at))
    }),
    ("defer an effect", |story, rng| wrap(story, rng, is_effect, Line::Defer)),
    ("undo a defer", |story, rng| {
        if let Some(Line::Defer(body)) = take(story, rng, |it| matches!(it, Line::Defer(_))) {
            body.into_iter().for_each(|line| insert(story, rng, line));
        }
    }),
    ("add a defer", |story, rng| {
        let line = Line::Defer(vec![story.effect()]);
        insert(story, rng, line)
    }),
    ("put in an if", |story, rng| {
        let flag = story.id();
        wrap(story, rng, |_| true, |body| Line::If(flag, body, Vec::new()))
    }),
    ("put in a race", |story, rng| wrap(story, rng, is_say, Line::Race)),
    ("extract a function", |story, rng| {
        let (function, mut body) = (story.functions.len(), Vec::new());
        wrap(
            story,
            rng,
            |it| !matches!(it, Line::Call(_)),
            |lines| {
                body = lines;
                Line::Call(function)
            },
        );
        story.functions.push(body);
    }),
    ("add a variable", |story, rng| {
        let (id, effect, function) = (story.id(), story.id(), rng.usize(..story.functions.len()));
        let body = &mut story.functions[function];
        body.insert(rng.usize(..=body.len()), Line::Add(id, 1));
        body.insert(0, Line::Var(id, 0));
        body.push(Line::Effect(effect, Some(id), 0));
    }),
    ("rename a function", |story, rng| story.renamed = Some((rng.usize(..story.functions.len()), rng.bool()))),
    ("rename the global", |story, _| story.is_global_renamed = true),
    ("reorder the enum", |story, _| story.is_enum_reordered = true),
    ("add an entry", change!(Line::Each { keys, .. }, |_, _| keys.insert(0, 5 + keys.len() as i64))),
    ("swap the arms", change!(Line::If(_, then, otherwise), |_, _| std::mem::swap(then, otherwise))),
    ("change a condition", change!(Line::If(flag, ..), |id, _| *flag = id)),
    ("change a value", change!(Line::Effect(_, _, more), |_, _| *more += 10)),
    ("change a first value", change!(Line::Var(_, value), |_, _| *value += 20)),
    ("change a step", change!(Line::Add(_, more), |_, _| *more += 40)),
    ("change a pause", change!(Line::Pause(frames), |_, _| *frames += 1)),
    (
        "lengthen or shift a loop",
        change!(Line::For { range, .. }, |_, rng| *range = (range.0 + rng.i64(0..=1), range.1 + 1)),
    ),
    ("reorder a menu", change!(Line::Choose(_, options), |_, _| options.reverse())),
    ("add an option", change!(Line::Choose(_, options), |_, _| options.insert(0, (0, Vec::new())))),
    ("add or drop a label", change!(Line::Say { label, .. }, |_, _| *label ^= true)),
];
