use crate::project::{Project, Ran};
use pulldown_cmark::{Event, Tag};
use waitscript_compiler::__private::{Sources, compile, formatted};

#[test]
fn it_prints_what_a_build_generates_wherever_the_folder_is() {
    let project = Project::with(&[("scripts/a.wait", "WaitSeconds(1) print(1)")]);
    let built = formatted(&compile(&Sources::load_from(&project.path(""), "scripts".as_ref())).rust.unwrap());
    assert_eq!(project.run("expand scripts").exits(0).stdout, built);
    assert_eq!(Ran::of(project.command("expand").arg(project.path("scripts"))).stdout, built);
}

#[test]
fn each_pass_can_be_left_out_of_the_ir() {
    let script = "function Twice(n: int) -> int { return n * 2 }
        function Count() { var n = 0 while (true) { if (n > 9) { n = 0 } n = Twice(n) yield } }";
    let project = Project::with(&[("a.wait", script)]);
    let ir = |options: &str| project.run(&format!("expand . --ir {options}")).exits(0).stdout.clone();
    for pass in waitscript_compiler::__private::PASSES {
        assert_ne!(ir(&format!("--without {}", pass.name)), ir(""), "{}", pass.name);
    }
}

#[test]
fn a_graph_has_the_waits_loops_and_branches() {
    let script = "event Alarm
        function Guard()
        {
            while (true)
            {
                race { WaitFor(Alarm) break } or { @rest WaitSeconds(2.5) }
            }
        }
        function Twice(n: int) -> int { return n * 2 }";
    let expected = r##"# State machines

## `Guard` in `a`

```mermaid
stateDiagram-v2
    state "loop" as s1
    state "race, line 6" as s2 {
        state "WaitFor(Alarm), line 6" as s4
        [*] --> s4
        s4 --> [*]
        --
        state "#64;rest WaitSeconds(2.5), line 6" as s6
        [*] --> s6
        s6 --> [*]
    }
    [*] --> s1
    s1 --> s2
    s2 --> [*]
    s2 --> s1
```

## `Twice` in `a`

It never waits, so it is a plain function.
"##;
    assert_eq!(Project::with(&[("a.wait", script)]).run("expand . --graph").exits(0).stdout, expected);
}

#[test]
fn a_scripts_text_stays_text_in_a_graph() {
    let script = "function Say(line: string) { yield }\nSay('\"<b>%% direction LR #1;' /*\n```\n*/)";
    let ran = Project::with(&[("a `b` [c](d).wait", script)]).run("expand . --graph").exits(0).prints(
        "state \"Say('#34;#60;b#62;#37;#37; direction#32;LR #35;1#59;' #47;#42; #96;#96;#96; #42;#47;), line 2\" as s1\n",
    );
    let page = ran.markdown();
    assert_eq!(page.iter().filter(|event| matches!(event, Event::Start(Tag::CodeBlock(_)))).count(), 2);
    assert!(page.contains(&Event::Code("a `b` [c](d)".into())));
}
