//! What is shown in front of the world.

use crate::scripts::Label;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use waitscript::{Text, Ticket};
use waitscript_bevy::TicketAbandoned;

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Screen {
    pub labels: HashMap<Label, String>,
    pub cinema_bars: bool,
    /// Only the last is shown, and it takes the keys.
    pub dialogs: Vec<Dialog>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dialog {
    pub speaker: String,
    pub line: String,
    pub answers: Vec<Text>,
    pub cursor: usize,
    pub(crate) ticket: Ticket<Text>,
}

impl Screen {
    pub fn label(&self, label: Label) -> &str {
        self.labels.get(&label).map_or("", String::as_str)
    }
}

pub(crate) fn close_abandoned_dialog(abandoned: On<TicketAbandoned>, mut screen: ResMut<Screen>) {
    screen.dialogs.retain(|dialog| dialog.ticket.id() != abandoned.ticket);
}
