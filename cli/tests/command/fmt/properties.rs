//! Formatting twice is formatting once, and the compiler cannot tell the result from the original.

use crate::{
    author,
    project::{Project, checkout},
};
use large_game::{Game, Shape};
use rand_pcg::{
    Pcg64Mcg,
    rand_core::{Rng, SeedableRng},
};
use waitscript_compiler::__private::{
    Sources, check_only,
    ide::{self, Token},
    on_large_stack,
};

/// The same tokens, with other white space and comments between them.
fn scrambled(text: &str, seed: u64) -> String {
    const GAPS: [&str; 12] = [
        " ",
        " ",
        " ",
        " ",
        "\t",
        "\u{a0}",
        "\n",
        "\n\n\n  ",
        " /* a */ ",
        " // b  \n",
        "\n/* c\n d */ ",
        "\n\n/// e\n",
    ];
    let (mut random, mut scrambled, mut depth, mut done) = (Pcg64Mcg::seed_from_u64(seed), String::new(), 0, 0);
    let mut is_after_line_mark = false;
    let rarity = [4, 7, 12, 12][seed as usize % 4];
    for (start, token, end) in ide::lex(text).tokens {
        if depth == 0 {
            // `?.` and `$'` are each written as one mark.
            if !(is_after_line_mark || token == Token::Dot && text[..start as usize].ends_with('?')) {
                scrambled += GAPS[random.next_u32() as usize % rarity];
            }
            done = if is_after_line_mark { done } else { start as usize };
        }
        is_after_line_mark = matches!(token, Token::Line(_));
        depth += i32::from(token == Token::OpenQuote) - i32::from(token == Token::CloseQuote);
        if depth == 0 {
            scrambled += &text[done..end as usize];
            done = end as usize;
        }
    }
    scrambled
}

/// Each file's tree without its places, its comments, and its docs.
fn syntax(sources: &Sources) -> Vec<(String, Vec<&str>, Vec<String>)> {
    let of_file = |id| {
        let (text, tree) = (&sources.file(id).text, ide::parse(sources, id).0);
        let printed = format!("{:?}", tree.items);
        let placeless = printed
            .split("Span {")
            .map(|part| part.split_once('}').filter(|_| part.starts_with(" file")).map_or(part, |(_, rest)| rest));
        let comments =
            ide::lex(text).comments.into_iter().map(|at| text[at.start as usize..at.end as usize].trim_end());
        let mut docs: Vec<_> = tree.docs.iter().collect();
        docs.sort();
        (placeless.collect(), comments.collect(), docs.into_iter().map(|(_, doc)| doc.clone()).collect())
    };
    sources.ids().map(of_file).collect()
}

/// Formats the folder, and gives it as it was and as it is.
fn format(project: &Project) -> [Sources; 2] {
    let before = Sources::load(&project.path(""));
    assert!(!project.run("fmt .").exits(0).stdout.is_empty());
    project.run("fmt . --check").exits(0);
    let after = Sources::load(&project.path(""));
    on_large_stack(|| {
        syntax(&before).into_iter().zip(syntax(&after)).for_each(|(before, after)| assert_eq!(before, after))
    });
    [before, after]
}

/// Saves recognise code by these fingerprints.
fn assert_same_program(sources: [Sources; 2]) {
    let [before, after] = sources.map(|sources| {
        let (diagnostics, program) = check_only(&sources);
        let fingerprints: Vec<_> = program.unwrap().functions.iter().map(|function| function.fingerprint).collect();
        (diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect::<Vec<_>>(), fingerprints)
    });
    assert_eq!(before, after);
}

#[test]
fn conformance_cases_as_written_and_scrambled() {
    let (project, corpus) = (Project::with(&[]), Sources::load(&checkout().join("tests/conformance")));
    let parses = |&id: &u32| on_large_stack(|| ide::parse(&corpus, id).1.is_empty());
    let ids: Vec<_> = corpus.ids().filter(parses).collect();
    assert!(ids.len() > 150);
    for id in ids {
        project.write(format!("{id}.wait"), &corpus.file(id).text);
        project.write(format!("{id}_scrambled.wait"), scrambled(&corpus.file(id).text, id.into()));
    }
    format(&project);
}

#[test]
fn random_programs_as_written_and_scrambled() {
    let project = Project::with(&[("host.wait", include_str!("../../../../tests/live/programs/host.wait"))]);
    for seed in 0..24 {
        project.write(format!("seed_{seed}.wait"), author::program(seed));
        project.write(format!("scrambled_{seed}.wait"), scrambled(&author::program(seed), seed));
    }
    assert_same_program(format(&project));
}

#[test]
fn a_generated_game() {
    let project = Project::with(&[]);
    Game::new(Shape::ManyFiles, 0.05).write_scripts(&project.path("")).unwrap();
    assert_same_program(format(&project));
}
