use crate::runtimes;
use scripts::{Runtime, Tower};
use serde_json::json;
use std::collections::BTreeMap;
use waitscript::{Overrides, Setting};

mod scripts {
    waitscript::script!("tests/embedding/params.wait");
}

type Given = BTreeMap<String, Setting>;

const RON: &str = r#"{"rest":inf,"element":Ice,"level":-9223372036854775808,"on":true,"title":"none \"é\"","cry":{"id":"go","text":"Go"},"at":(0.1,-2.0),"spare":None,"friend":Some(7),"loot":(item:"Gem",count:None,kinds:[Ice,Fire]),"rewards":[Some(Gold(amount:5)),None,Some(Nothing)],"resists":{Ice:0.1,Fire:2.0},"floors":{-1:(1.0,2.0,3.0)}}"#;

fn set_all(rt: &mut Runtime, tower: Tower, given: Given) {
    rt.attach(tower, "params").unwrap();
    given.into_iter().for_each(|(name, value)| rt.set_param(tower, &name, value).unwrap());
}

#[test]
fn an_editor_lists_them() {
    for rt in runtimes::<scripts::Program>("params") {
        let listed = serde_json::to_value(rt.params("params").unwrap()).unwrap();
        assert_eq!(listed.as_array().unwrap().len(), 13);
        assert_eq!(
            listed[0],
            json!({ "name": "rest", "type": "float", "default": 0.5, "variants": [], "docs": "Seconds between\ntwo shots." })
        );
        assert_eq!(
            listed[7],
            json!({ "name": "spare", "type": "Element?", "default": "Fire", "variants": ["Fire", "Ice"], "docs": "" })
        );
    }
}

#[test]
fn values_go_out_and_back_through_each_format() {
    type Trip = fn(&Overrides) -> Given;
    let trips: [Trip; 6] = [
        |all| ron::from_str(&ron::to_string(all).unwrap()).unwrap(),
        |all| serde_json::from_str(&serde_json::to_string(all).unwrap()).unwrap(),
        |all| toml::from_str(&toml::to_string(all).unwrap()).unwrap(),
        |all| ron::from_str(&ron::to_string(&all.iter().collect::<BTreeMap<_, _>>()).unwrap()).unwrap(),
        |all| serde_json::from_str(&serde_json::to_string(&all.iter().collect::<BTreeMap<_, _>>()).unwrap()).unwrap(),
        |all| toml::from_str(&toml::to_string(&all.iter().collect::<BTreeMap<_, _>>()).unwrap()).unwrap(),
    ];
    for mut rt in runtimes("params") {
        set_all(&mut rt, Tower(0), ron::from_str(RON).unwrap());
        let first = rt.overrides(Tower(0)).unwrap();
        assert_eq!(ron::to_string(&first).unwrap(), RON);
        for (id, trip) in (1..).zip(trips) {
            set_all(&mut rt, Tower(id), trip(&first));
            assert_eq!(scripts::params::state(&rt, Tower(id)), scripts::params::state(&rt, Tower(0)), "trip {id}");
            assert_eq!(rt.overrides(Tower(id)).unwrap().iter().count(), 13);
        }
    }
}

#[test]
fn a_patched_default_reaches_all_but_those_that_were_set() {
    let (folder, source) = (tempfile::tempdir().unwrap(), include_str!("params.wait"));
    for mut rt in runtimes::<scripts::Program>("params") {
        let towers = [0, 1, 2, 3, 4, 5].map(Tower);
        for (tower, rest) in towers.into_iter().zip([None, Some(0.5), Some(2.0), Some(3.0), Some(0.5), Some(0.5)]) {
            set_all(
                &mut rt,
                tower,
                [("level".into(), 2.into())].into_iter().chain(rest.map(|it| ("rest".into(), it.into()))).collect(),
            );
        }
        rt.reset_param(towers[4], "rest").unwrap();
        rt.retire(towers[5]);
        rt.step(&mut (), crate::FRAME);
        for (default, expected) in [("2.0", [2.0, 0.5, 2.0, 3.0, 2.0, 2.0]), ("9.0", [9.0, 0.5, 2.0, 3.0, 9.0, 9.0])] {
            std::fs::write(
                folder.path().join("params.wait"),
                source.replace("rest = 0.5", &format!("rest = {default}")),
            )
            .unwrap();
            assert!(rt.restore(&rt.snapshot()).unwrap().is_clean());
            rt.reload(folder.path()).unwrap();
            assert_eq!(towers.map(|tower| rt.call(&mut (), scripts::params::rest(tower)).unwrap()), expected);
        }
        assert_eq!(format!("{:?}", rt.overrides(towers[0]).unwrap()), r#"{"level": Int(2)}"#);
    }
}

#[test]
fn a_mistake_is_named_and_changes_nothing() {
    let mut rt = Runtime::new();
    assert_eq!(rt.set_param(Tower(1), "rest", 1).unwrap_err().to_string(), "no script is attached to that owner");
    rt.attach(Tower(1), "params").unwrap();
    assert!(
        rt.set_param(Tower(1), "shots", 1)
            .unwrap_err()
            .to_string()
            .starts_with("`params` has no param `shots`; it has [rest, element")
    );
    assert!(rt.set_param(Tower(1), "element", "Mud").unwrap_err().to_string().contains("has type Element"));
    for (given, why) in [
        (r#"(item: "a", kinds: [Mud])"#, "its `kinds` has type [Element]"),
        ("Loot(iten: 1)", "it has no field `iten`"),
        ("(count: 1)", "it needs `item`"),
    ] {
        let error = rt.set_param(Tower(1), "loot", ron::from_str::<Setting>(given).unwrap()).unwrap_err();
        assert!(error.to_string().ends_with(why), "{error}");
    }
    assert_eq!(rt.overrides(Tower(1)).unwrap().iter().count(), 0);
}
