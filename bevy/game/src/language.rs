//! Turns lines into words, in English or German.

use bevy::prelude::*;
use std::{fs, path::Path};
use waitscript::{Catalogue, Line};

/// A setting of the player's, so it is no part of a save.
#[derive(Resource)]
pub struct Language {
    german: Catalogue,
    is_german: bool,
}

impl Default for Language {
    fn default() -> Self {
        let german = Catalogue::new("de", include_str!("../locales/de.ftl")).expect("`de` is a language");
        Self { german, is_german: false }
    }
}

impl Language {
    /// A pack need not have the file.
    pub(crate) fn add_german(&mut self, path: &Path) {
        let Some(Ok(text)) = path.is_file().then(|| fs::read_to_string(path)) else { return };
        if let Err(error) = self.german.add(&path.display().to_string(), &text) {
            log::warn!("{error}");
        }
    }

    pub fn show(&self, line: &Line) -> String {
        if self.is_german { spell_in_ascii(&self.german.show(line)) } else { line.to_string() }
    }
}

/// Bevy's built-in font has only ASCII, so this spells German as a typewriter without umlauts would.
fn spell_in_ascii(text: &str) -> String {
    let spellings = [('ä', "ae"), ('ö', "oe"), ('ü', "ue"), ('ß', "ss"), ('Ä', "Ae"), ('Ö', "Oe"), ('Ü', "Ue")];
    let spell = |word: &str| {
        let spelt = spellings.iter().fold(word.to_owned(), |word, &(letter, spelling)| word.replace(letter, spelling));
        if word.contains(char::is_lowercase) { spelt } else { spelt.to_uppercase() }
    };
    text.split_inclusive(' ').map(spell).collect()
}

pub(crate) fn on_key(keys: Res<ButtonInput<KeyCode>>, mut language: ResMut<Language>) {
    if keys.just_pressed(KeyCode::KeyL) {
        language.is_german = !language.is_german;
    }
    for problem in language.german.take_problems() {
        log::warn!("{problem}");
    }
}
