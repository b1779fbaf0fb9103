//! What is shown in front of the world. It holds lines and not words, so it follows a change of language.

use crate::scripts::Label;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use waitscript::{Line, Ticket, TicketId};
use waitscript_bevy::TicketAbandoned;

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Screen {
    pub labels: HashMap<Label, Line>,
    /// The middle of the room that is seen.
    pub view: Vec2,
    pub cinema_bars: bool,
    /// Only the last is shown, and it takes the keys.
    pub dialogs: Vec<Dialog>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dialog {
    pub speaker: Line,
    pub words: Line,
    pub answers: Vec<Line>,
    pub cursor: usize,
    pub(crate) reply: Reply,
}

/// What the script that opened a dialog waits for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
    Heard(Ticket<()>),
    Picked(Ticket<i64>),
}

impl Reply {
    fn id(self) -> TicketId {
        match self {
            Self::Heard(ticket) => ticket.id(),
            Self::Picked(ticket) => ticket.id(),
        }
    }
}

impl Screen {
    pub fn label(&self, label: Label) -> Line {
        self.labels.get(&label).cloned().unwrap_or_default()
    }

    pub(crate) fn open(&mut self, speaker: &Line, words: &Line, answers: &[Line], reply: Reply) {
        let (speaker, words) = (speaker.clone(), words.clone());
        self.dialogs.push(Dialog { speaker, words, answers: answers.into(), cursor: 0, reply });
    }
}

pub(crate) fn close_abandoned_dialog(abandoned: On<TicketAbandoned>, mut screen: ResMut<Screen>) {
    screen.dialogs.retain(|dialog| dialog.reply.id() != abandoned.ticket);
}
