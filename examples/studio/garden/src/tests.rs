use crate::{LEVEL, scripts::Runtime};
use engine::Engine;

#[test]
fn the_librarys_ward_saves_the_fir_also_after_a_reload() {
    let mut reloaded = Runtime::new();
    reloaded.reload("scripts").unwrap();
    for rt in [Runtime::new(), reloaded] {
        let grown = ["the rose is 1.5 high", "the rose is 3.5 high"];
        let frozen = ["the ground heaves", "something has died of Frost, and 1 is left"];
        assert_eq!(Engine::play(rt, LEVEL).unwrap(), [grown, frozen].concat());
    }
}

#[test]
fn a_level_with_a_wrong_param_is_refused() {
    let error = Engine::play(Runtime::new(), &LEVEL.replace("against", "agianst")).unwrap_err();
    assert_eq!(error.message(), "`entity/warded` has no param `agianst`; it has [against]");
}

#[test]
fn script_tests() {
    waitscript::test_scripts("scripts");
}
