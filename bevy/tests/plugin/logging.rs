use crate::scripts::{CreatureScript, Runtime};
use bevy_app::{App, Update};
use bevy_time::TimePlugin;
use std::{env, process::Command};
use waitscript_bevy::{Script, ScriptsPlugin};

mod faulty {
    waitscript::script! { var none_left = [1] print(none_left[1]) }
}

/// A process has one logger for good, so the app runs in a process of its own.
#[test]
fn without_a_logger_faults_and_prints_go_to_stderr() {
    const IS_CHILD: &str = "WAITSCRIPT_TEST_WITHOUT_LOGGER";
    if env::var_os(IS_CHILD).is_some() {
        let mut runtime = faulty::Runtime::new();
        runtime.start(faulty::main());
        let birds = ScriptsPlugin::new(Update, Runtime::new()).attach(CreatureScript::find, CreatureScript::on_spawn);
        let mut app = App::new();
        app.add_plugins((TimePlugin, birds, ScriptsPlugin::new(Update, runtime)));
        app.world_mut().spawn(Script::new("creature/bird"));
        return app.update();
    }
    let mut child = Command::new(env::current_exe().unwrap());
    let output = child.arg("without_a_logger").env(IS_CHILD, "1").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("ERROR waitscript: script fault: ") && said.contains("INFO waitscript: tweet"), "{said}");
}
