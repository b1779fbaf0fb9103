//! Types each scenario, three characters at a time.

use super::{
    completion::complete,
    hover::hover,
    signatures::signature_help,
    snapshot::Snapshot,
    view::{View, Waiting},
};
use crate::{sources::Sources, threads::on_large_stack};
use std::{path::Path, sync::Arc};

fn type_out(stage: &Sources, path: &Path, text: &str) {
    let (mut snapshot, mut completed, mut hovered) = (Arc::new(Snapshot::default()), 0, 0);
    for end in (0..=text.len()).filter(|&end| text.is_char_boundary(end)).step_by(3) {
        let sources = stage.clone().overlay(path, Path::new("typed.wait"), text[..end].into());
        snapshot = Arc::new(Snapshot::new(sources, Some(&snapshot)));
        let (file, end) = (snapshot.find(path).unwrap(), end as u32);
        let view = View::new(snapshot.clone(), &|other| other == file, &Waiting::default());
        completed += usize::from(!complete(&view, file, end, |_| None).is_empty());
        let last_letter = text[..end as usize].rfind(char::is_alphabetic).unwrap_or(0);
        hovered += usize::from(hover(&view, file, last_letter as u32, |_| None).is_some());
        signature_help(&view, file, end, |_| None);
    }
    assert!(completed > text.len() / 6 && hovered > text.len() / 60, "{path:?}: {completed}, {hovered}");
}

#[test]
fn prefixes_of_every_scenario_can_be_completed_and_hovered() {
    let conformance = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance");
    let (stage, scenarios) =
        (Sources::load(&conformance.join("stage.wait")), Sources::load(&conformance.join("scenarios")));
    assert!(scenarios.problems().is_empty());
    std::thread::scope(|scope| {
        for file in scenarios.ids().map(|id| scenarios.file(id)) {
            scope.spawn(|| on_large_stack(|| type_out(&stage, file.on_disk.as_ref().unwrap(), &file.text)));
        }
    });
}
