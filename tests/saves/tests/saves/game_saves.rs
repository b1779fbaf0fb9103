//! A game's own save, with all of our serde types in it, in the formats and wrappers that games use.

use crate::samples::{
    Game, busy,
    scripts::{Entity, Hit, Loot, Runtime, Zone},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    collections::{BTreeMap, HashMap},
    fmt::Debug,
    fs,
    path::Path,
};
use waitscript::{List, Snapshot, TaskId, Ticket, TicketId, Vec3};

#[derive(Clone, Copy, Debug)]
enum Format {
    Json,
    Ron,
    RonWithNames,
    Postcard,
    MessagePack,
    MessagePackWithNames,
    Cbor,
}

use Format::*;

const ALL: [Format; 7] = [Json, Ron, RonWithNames, Postcard, MessagePack, MessagePackWithNames, Cbor];
/// Those in which serde's wrappers can hold any type.
const SELF_DESCRIBING: [Format; 4] = [Json, MessagePack, MessagePackWithNames, Cbor];

impl Format {
    fn write(self, value: &impl Serialize) -> Vec<u8> {
        let with_names = ron::ser::PrettyConfig::new().struct_names(true).depth_limit(0);
        match self {
            Json => serde_json::to_vec(value).unwrap(),
            Ron => ron::to_string(value).unwrap().into(),
            RonWithNames => ron::ser::to_string_pretty(value, with_names).unwrap().into(),
            Postcard => postcard::to_allocvec(value).unwrap(),
            MessagePack => rmp_serde::to_vec(value).unwrap(),
            MessagePackWithNames => rmp_serde::to_vec_named(value).unwrap(),
            Cbor => {
                let mut bytes = Vec::new();
                ciborium::into_writer(value, &mut bytes).unwrap();
                bytes
            }
        }
    }

    #[track_caller]
    fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> T {
        let value = match self {
            Json => serde_json::from_slice(bytes).map_err(|error| error.to_string()),
            Ron | RonWithNames => ron::de::from_bytes(bytes).map_err(|error| error.to_string()),
            Postcard => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
            MessagePack | MessagePackWithNames => rmp_serde::from_slice(bytes).map_err(|error| error.to_string()),
            Cbor => ciborium::from_reader(bytes).map_err(|error| error.to_string()),
        };
        value.unwrap_or_else(|error| panic!("{} in {self:?}: {error}", std::any::type_name::<T>()))
    }

    #[track_caller]
    fn carries<T: Serialize + DeserializeOwned + PartialEq + Debug>(self, value: &T) {
        assert_eq!(&self.read::<T>(&self.write(value)), value, "{self:?}");
    }

    fn fixture(self, name: &str) -> Vec<u8> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/format-1/games");
        fs::read(folder.join(format!("{name}.{self:?}").to_lowercase())).unwrap()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Save {
    scripts: Snapshot,
    beside: Beside,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Beside {
    tasks: Vec<TaskId>,
    ticket: TicketId,
    tickets: Vec<Ticket<f64>>,
    bag: List<Loot>,
    place: Vec3,
    hit: Hit,
    zone: Option<Zone>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "version")]
enum Tagged<T> {
    First(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Empty { is_empty: bool },
    Full(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flattened<T> {
    slot: u8,
    #[serde(flatten)]
    rest: T,
}

fn save() -> Save {
    let (rt, game) = busy(4);
    let beside = Beside {
        tasks: rt.scripts().map(|script| script.task).collect(),
        ticket: game.tickets[0].id(),
        tickets: game.tickets,
        bag: rt.globals().bag.clone(),
        place: Vec3::new(0.1, -2.0, 3e20),
        hit: Hit { target: Entity(u64::MAX), damage: -1 },
        zone: Some(Zone(4)),
    };
    Save { scripts: rt.snapshot(), beside }
}

#[track_caller]
fn assert_plays_on(loaded: Save) {
    assert_eq!(loaded.beside, save().beside);
    let mut rt = Runtime::new();
    assert!(rt.restore(&loaded.scripts).unwrap().is_clean());
    let log = Game { log: Vec::new(), tickets: loaded.beside.tickets }.play_out(&mut rt);
    let (mut live, mut game) = busy(4);
    assert_eq!(log, game.play_out(&mut live));
}

#[test]
fn released_saves_play_on_in_every_format_and_are_written_as_they_were() {
    for format in ALL {
        let bytes = format.fixture("plain");
        let loaded: Save = format.read(&bytes);
        assert_eq!(format.write(&loaded), bytes, "{format:?}");
        assert_plays_on(loaded);
    }
    for format in SELF_DESCRIBING {
        let Tagged::First(loaded) = format.read(&format.fixture("tagged"));
        assert_plays_on(loaded);
    }
}

#[track_caller]
fn assert_wrappers_carry<T: Clone + Serialize + DeserializeOwned + PartialEq + Debug>(format: Format, value: &T) {
    format.carries(&Tagged::First(value.clone()));
    format.carries(&Untagged::Full(value.clone()));
    format.carries(&Flattened { slot: 1, rest: value.clone() });
}

#[test]
fn our_types_load_from_tagged_untagged_and_flattened_types() {
    let save = save();
    for format in SELF_DESCRIBING {
        assert_wrappers_carry(format, &save);
        assert_wrappers_carry(format, &save.scripts);
        assert_wrappers_carry(format, &save.beside.ticket);
        assert_wrappers_carry(format, &save.beside.tickets[0]);
    }
    assert_wrappers_carry(Ron, &save.scripts);
}

#[test]
fn ids_are_keys_of_maps() {
    let Beside { tasks, ticket, tickets, .. } = save().beside;
    let by_ticket = BTreeMap::from([(ticket, 1)]);
    for format in ALL {
        format.carries(&by_ticket);
        format.carries(&HashMap::from([(tickets[1], 1), (tickets[2], 2)]));
        format.carries(&BTreeMap::from([(tasks[0], 1)]));
        format.carries(&BTreeMap::from([(Entity(u64::MAX), 1)]));
    }
    assert_wrappers_carry(Json, &BTreeMap::from([("walks".to_owned(), by_ticket.clone())]));
    let value = serde_json::to_value(&by_ticket).unwrap();
    assert_eq!(value.to_string(), r#"{"6:0":1}"#);
    assert_eq!(serde_json::from_value::<BTreeMap<TicketId, i32>>(value).unwrap(), by_ticket);
}

#[test]
fn a_key_that_is_no_ticket_is_named_in_the_error() {
    for key in ["6", "6:", "6:0:1", "six:0", "-6:0"] {
        let error = serde_json::from_str::<BTreeMap<TicketId, i32>>(&format!(r#"{{"{key}":1}}"#)).unwrap_err();
        assert!(error.to_string().contains(&format!(r#"string "{key}", expected a ticket"#)), "{error}");
    }
}

mod forms {
    waitscript::script! {
        struct Chest { gold: int, key: string? }
    }
}

#[test]
fn a_struct_is_read_as_serdes_derive_reads_it() {
    #[derive(Debug, Deserialize, PartialEq)]
    struct Chest {
        gold: i64,
        key: Option<String>,
    }

    let texts = [
        r#"{"key": "iron", "gold": 1}"#,
        r#"{"gold": 1, "unknown": [2]}"#,
        r#"[1, "iron"]"#,
        r#"{"key": null}"#,
        r#"{"gold": 1, "gold": 2}"#,
        r#"{"gold": "much"}"#,
        "[1]",
        "7",
    ];
    for text in texts {
        let own = serde_json::from_str::<forms::Chest>(text);
        let own = own.map(|chest| Chest { gold: chest.gold, key: chest.key.map(|key| key.to_string()) });
        let derived = serde_json::from_str::<Chest>(text);
        let shown = |error: serde_json::Error| error.to_string().replace(" with 2 elements", "");
        assert_eq!(own.map_err(shown), derived.map_err(shown), "{text}");
    }
}
