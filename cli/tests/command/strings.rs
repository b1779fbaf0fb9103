//! `waitscript strings`, and a game that reads the catalogues it writes.

use crate::project::Project;
use std::{sync::Arc, time::Duration};
use waitscript::{
    __private::{Code, Dynamic, DynamicCall, DynamicHost, Value},
    Catalogue, Context, Data, Host, Line, Runtime, Ticket,
};
use waitscript_compiler::__private::Sources;

const API: &str = "scope Game { wait function Say(words: line) }";
const MARKET: &str = r##"var title = $'the {{smith}}'
/// Gruffly.
Say($hello 'Well met, says {title}.')
for (n in [1, 2, 5, 22]) { Say($apples 'You have {n:plural(one: "# apple", other: "# apples")}.') }
Say($'=Farewell')
"##;

/// In the order of the script.
const TRANSLATIONS: [(&str, [&str; 4]); 3] = [
    (
        "de",
        [
            "der Schmied",
            "Grüß dich, sagt { $title }.",
            "Du hast { $n ->\n  [one] einen Apfel\n *[other] { $n } Äpfel\n}.",
            "Leb wohl",
        ],
    ),
    (
        "pl",
        [
            "kowal",
            "Witaj, mówi { $title }.",
            "Masz { $n } { $n ->\n  [one] jabłko\n  [few] jabłka\n *[many] jabłek\n}.",
            "Żegnaj",
        ],
    ),
    ("ja", ["鍛冶屋", "{ $title }「ようこそ」", "りんごが{ $n }個あります。", "さらば"]),
];

/// With each catalogue written by the command, and then filled in as a translator would.
fn translated() -> Project {
    let project = Project::with(&[("scripts/api.wait", API), ("scripts/game/market.wait", MARKET)]);
    for (locale, words) in TRANSLATIONS {
        project.run(&format!("strings --locale {locale}")).exits(0).tells("4 lines, 4 untranslated");
        project
            .run(&format!("strings --locale {locale} --check"))
            .exits(1)
            .tells("`hello`, of game/market.wait:3, has no translation");
        let path = format!("locales/{locale}.ftl");
        let fill = |(entry, words): (&str, &str)| format!("{} = {words}\n\n", entry.split_once(" = ").unwrap().0);
        project.write(&path, project.read(&path).split("\n\n").zip(words).map(fill).collect::<String>());
        project.run(&format!("strings --locale {locale} --check")).exits(0);
    }
    project
}

#[derive(Default)]
struct Screen(Option<(Line, Ticket<Value>)>);

impl Host for Screen {}

impl DynamicHost for Screen {
    fn call(&mut self, _: &mut Context<Dynamic>, call: DynamicCall<'_>) -> waitscript::Result<Value> {
        self.0 = call.ticket.map(|ticket| (Line::from_value(&call.arguments[0]), ticket));
        Ok(Value::None)
    }
}

/// What the market says, and the checksum at each line. With `saves`, each line is loaded into a new game first.
fn play(project: &Project, saves: bool, mut show: impl FnMut(&Line) -> String) -> (Vec<String>, Vec<u64>) {
    let code = Code::compile(&Arc::new(Sources::load(&project.path("scripts")))).1.unwrap();
    let (mut rt, mut screen, mut seen) =
        (Runtime::interpreting(code.clone(), 0), Screen::default(), (Vec::new(), Vec::new()));
    let main = rt.function("game/market", "Main", 0, Vec::new()).unwrap();
    rt.start(main);
    while let Some((mut line, ticket)) = (rt.step(&mut screen, Duration::from_millis(20)), screen.0.take()).1 {
        if saves {
            let save = serde_json::to_string(&(rt.snapshot(), line)).unwrap();
            let snapshot;
            ((snapshot, line), rt) = (serde_json::from_str(&save).unwrap(), Runtime::interpreting(code.clone(), 0));
            assert!(rt.restore(&snapshot).unwrap().is_clean());
        }
        seen.0.push(show(&line));
        seen.1.push(rt.checksum());
        rt.finish(ticket, Value::None);
    }
    seen
}

fn open(project: &Project, locale: &str) -> Catalogue {
    Catalogue::open(project.path(format!("locales/{locale}.ftl"))).unwrap()
}

fn in_language(project: &Project, catalogue: &Catalogue) -> String {
    play(project, false, |line| catalogue.show(line)).0.join(" ")
}

#[test]
fn the_language_changes_in_a_line_and_across_a_save_and_the_checksum_does_not() {
    let project = translated();
    let catalogues = TRANSLATIONS.map(|(locale, _)| open(&project, locale));
    let (written, checksums) = play(&project, false, Line::to_string);
    assert_eq!(written[..3], ["Well met, says the {smith}.", "You have 1 apple.", "You have 2 apples."]);
    for saves in [false, true] {
        let (shown, same) = play(&project, saves, |line| catalogues.each_ref().map(|it| it.show(line)).join(" / "));
        let expected = [
            "Grüß dich, sagt der Schmied. / Witaj, mówi kowal. / 鍛冶屋「ようこそ」",
            "Du hast einen Apfel. / Masz 1 jabłko. / りんごが1個あります。",
            "Du hast 2 Äpfel. / Masz 2 jabłka. / りんごが2個あります。",
            "Du hast 5 Äpfel. / Masz 5 jabłek. / りんごが5個あります。",
            "Du hast 22 Äpfel. / Masz 22 jabłka. / りんごが22個あります。",
            "Leb wohl / Żegnaj / さらば",
        ];
        assert_eq!((shown, &same), (expected.map(String::from).into(), &checksums));
    }
    assert!(catalogues.iter().all(|catalogue| catalogue.take_problems().is_empty()));
}

#[test]
fn an_untranslated_catalogue_says_what_the_scripts_do() {
    let project = translated();
    let awkward = r###"Say($' a\n{{b}} \t') Say($'') Say($'[x] *{1.5:.2} {"\u{7}"}') Say($'{1 + 1:plural(2: "", other: ". ##")}')"###;
    project.write("scripts/game/market.wait", format!("{MARKET}{awkward}"));
    project.run("strings --locale en").exits(0);
    let english = open(&project, "en");
    assert_eq!(play(&project, false, |line| english.show(line)), play(&project, false, Line::to_string));
    assert_eq!(english.take_problems(), []);
}

#[test]
fn a_catalogue_reads_the_same_however_it_was_saved() {
    let project = translated();
    let (clean, expected) = (project.read("locales/pl.ftl"), in_language(&project, &open(&project, "pl")));
    let reversed = clean.rsplit("\n\n").map(|entry| format!("# Sprawdzone\n{entry}\n\n")).collect::<String>();
    let bare = clean.lines().filter(|line| !line.starts_with('#') && !line.is_empty()).collect::<Vec<_>>().join("\n");
    for saved in [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), format!("### Wersja 2\n\n{reversed}"), bare]
    {
        project.write("locales/pl.ftl", &saved);
        for command in ["strings --locale pl --check", "strings --locale pl"] {
            project.run(command).exits(0);
            assert_eq!(in_language(&project, &open(&project, "pl")), expected);
        }
        let (updated, theirs) = (project.read("locales/pl.ftl"), |line: &&str| !line.contains("# | "));
        assert!(saved.lines().filter(theirs).all(|line| updated.contains(line)), "{updated}");
        assert_eq!(
            [saved.contains('\r'), saved.starts_with('\u{feff}')],
            [updated.contains('\r'), updated.starts_with('\u{feff}')]
        );
        project.run("strings --locale pl").exits(0);
        assert_eq!(project.read("locales/pl.ftl"), updated);
    }
}

#[test]
fn a_broken_catalogue_names_its_place_and_loses_nothing() {
    let project = translated();
    let (mut german, clean) = (open(&project, "de"), project.read("locales/de.ftl"));
    let broken = clean.replace("sagt { $title }", "sagt { title: }");
    let place = format!("de.ftl:{}:", 1 + broken.lines().position(|line| line.contains("title:")).unwrap());
    project.write("locales/de.ftl", &broken);
    project.run("strings --locale de").exits(1).tells(&place).tells("was left as it is");
    assert_eq!(project.read("locales/de.ftl"), broken);

    assert!(german.reload() && !german.reload());
    (0..2)
        .for_each(|_| assert!(in_language(&project, &german).starts_with("Well met, says the {smith}. Du hast einen")));
    let problems: Vec<_> = german.take_problems().iter().map(ToString::to_string).collect();
    assert!(
        matches!(&problems[..], [first, second] if first.contains(&place) && second.contains("`hello`")),
        "{problems:?}"
    );

    project.write("locales/de.ftl", clean.replace("Grüß dich", "Servus"));
    assert!(german.reload());
    project.write("locales/de.ftl", b"hello = Gr\xfc\xdf dich");
    assert!(!german.reload() && german.take_problems()[0].to_string().contains("UTF-8"));
    assert!(in_language(&project, &german).starts_with("Servus, sagt der Schmied."));
    project.run("strings --locale de").exits(1).tells("UTF-8");

    for (right, wrong, why) in [
        ("sagt { $title }", "sagt { $titel }", "has no argument `$titel`; it has `$title`"),
        ("sagt { $title }", "sagt { title }", "the argument is `$title`"),
        ("sagt { $title }", "sagt { hello }", "uses itself"),
        ("sagt { $title }", "sagt { GROSS($title) }", "the only function is `NUMBER`"),
        ("[one] einen", "[eins] einen", "has the form `eins`"),
        ("\n *[other]", "\n\t*[other]", "only spaces"),
        ("\napples =", "\nhello =", "`hello` is also at line"),
    ] {
        project.write("locales/de.ftl", clean.replace(right, wrong));
        project.run("strings --locale de --check").exits(1).tells(why);
    }
    assert!(
        Catalogue::new("de", &format!("a = {}", "{".repeat(100_000))).unwrap_err().to_string().contains("de.ftl:1")
    );
}

#[test]
fn an_update_marks_what_changed_and_keeps_every_translation() {
    let project = translated();
    project.write("scripts/game/market.wait", MARKET.replace("Well met", "Good day").replace("=Farewell", "Bye"));
    project.run("strings --locale de").exits(0).tells("4 lines, 1 untranslated, 1 changed, 1 no longer in the scripts");
    let updated = project.read("locales/de.ftl");
    let hello = "# | game/market.wait:3\n# | note: Gruffly.\n# | source: Good day, says { $title }.\n\
                 # | changed, was: Well met, says { $title }.\nhello = Grüß dich, sagt { $title }.\n";
    assert!(updated.contains(hello) && updated.contains(" = Leb wohl\n") && updated.contains(" = Bye\n"), "{updated}");
    project.write("scripts/game/market.wait", MARKET);
    project.run("strings --locale de").exits(0).tells("4 lines, 0 untranslated, 0 changed, 0 no longer");
    project.write("locales/de.ftl", "hello = Hallo");
    project.run("strings --locale de").exits(0).tells("1 translation may be of an older wording");
}

#[test]
fn a_line_that_an_old_save_can_show_is_not_offered_for_deletion() {
    let project = translated();
    project.run("release 1.0").exits(0);
    project.write("scripts/game/market.wait", MARKET.replace("=Farewell", "Bye"));
    project.run("strings --locale de").exits(0).tells("0 no longer in the scripts");
    assert!(project.read("locales/de.ftl").contains("# | only in a kept release\n# | source: =Farewell\n"));
    project.run("release --forget 1.0").exits(0);
    project.run("strings --locale de").exits(0).tells("1 no longer in the scripts");
}

#[test]
fn an_added_catalogue_fills_gaps_and_outlasts_a_reload() {
    let project = Project::with(&[("locales/de.ftl", "a = Spiel")]);
    let mut german = open(&project, "de");
    german.add("mod.ftl", "a = Mod\nb = Mod\n}").unwrap();
    project.write("locales/de.ftl", "a = Das Spiel");
    assert!(german.reload());
    assert_eq!(["a", "b"].map(|id| german.show(&Line::new(id, ""))), ["Das Spiel", "Mod"]);
    assert!(matches!(&german.take_problems()[..], [only] if only.to_string().starts_with("mod.ftl:3:")));
}

#[test]
fn tagging_changes_no_id_and_a_sheet_has_no_formulas() {
    let project = translated();
    project.write("scripts/game/market.wait", format!("\u{feff}{}", MARKET.replace('\n', "\r\n")));
    let (sheet, played) =
        (project.run("strings --csv --locale de").exits(0).stdout, play(&project, false, Line::to_string));
    assert!(
        sheet.contains("\nhello,game/market.wait,3,\"Well met, says {title}.\",Gruffly.,\"Grüß")
            && sheet.contains(",'=Farewell,,Leb wohl"),
        "{sheet}"
    );
    assert!(sheet.contains("[one] { $n } apple\n"), "{sheet}");
    project.run("strings --tag").exits(0).tells("named 2 lines");
    let tagged = project.read("scripts/game/market.wait");
    assert!(tagged.starts_with("\u{feff}var title = $the_smith_") && tagged.ends_with(" '=Farewell')\r\n"), "{tagged}");
    assert_eq!(
        (project.run("strings --csv --locale de").stdout, play(&project, false, Line::to_string).0),
        (sheet, played.0)
    );
}

#[test]
fn fifty_thousand_lines() {
    let project = Project::with(&[]);
    for file in 0..50 {
        let lines: String = (0..1000).map(|n| format!("print($'Line {n} of {file}')\n")).collect();
        project.write(format!("scripts/{file}.wait"), lines);
    }
    project.run("strings --locale de").exits(0).tells("50000 untranslated");
    project.write("locales/de.ftl", project.read("locales/de.ftl").replace("= Line", "= Zeile"));
    project.run("strings --locale de --check").exits(0).tells("0 errors");
}
