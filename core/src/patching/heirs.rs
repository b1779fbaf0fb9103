//! Which declaration has taken over from a saved one, by its name and its `@was`.

use crate::tables::Was;
use alloc::{
    collections::{BTreeMap, VecDeque},
    vec,
    vec::Vec,
};

/// A home and a name, as in [`Was`].
pub type Name<'a> = (&'a str, &'a str);

/// A declaration of an earlier version.
#[derive(Clone, Copy)]
pub struct Former<'a> {
    pub name: Name<'a>,
    /// What its home is called now.
    pub home_now: Option<&'a str>,
    /// Its [`Was::marker`].
    pub marker: u32,
}

impl<'a> Former<'a> {
    /// One that has no home.
    pub fn plain(name: &'a str, marker: u32) -> Self {
        Self { name: ("", name), home_now: Some(""), marker }
    }
}

/// By old declaration: the new one. None is heir to two, and of several of one name the first comes first.
pub fn heirs(old: &[Former<'_>], new: &[(Name<'_>, &Was)]) -> Vec<Option<usize>> {
    let (mut by_name, mut as_saved) = (BTreeMap::<_, VecDeque<_>>::new(), BTreeMap::<_, VecDeque<_>>::new());
    for (index, former) in old.iter().enumerate() {
        as_saved.entry(former.name).or_default().push_back(index);
        former.home_now.into_iter().for_each(|home| by_name.entry((home, former.name.1)).or_default().push_back(index));
    }
    let (mut heirs, mut is_heir) = (vec![None; old.len()], vec![false; new.len()]);
    // A save that has seen a `@was` holds the new name. Only older ones go by the old.
    for round in ["marked alike", "renamed", "named alike"] {
        for (index, &(name, was)) in new.iter().enumerate() {
            let mut claim = |among: Option<&mut VecDeque<usize>>, marker: Option<u32>| {
                let Some(among) = among.filter(|_| !is_heir[index]) else { return };
                while among.pop_front_if(|&mut first| heirs[first].is_some()).is_some() {}
                if let Some(first) = among.pop_front_if(|&mut first| marker.is_none_or(|own| own == old[first].marker))
                {
                    (heirs[first], is_heir[index]) = (Some(index), true);
                }
            };
            match round {
                "marked alike" if was.marker() != 0 => claim(by_name.get_mut(&name), Some(was.marker())),
                "renamed" => {
                    for (home, name) in &was.names {
                        claim(as_saved.get_mut(&(home.as_str(), name.as_str())), None);
                        claim(by_name.get_mut(&(home.as_str(), name.as_str())), None);
                    }
                }
                "named alike" if !was.is_new => claim(by_name.get_mut(&name), None),
                _ => {}
            }
        }
    }
    heirs
}

/// The same for two that have no home and no rivals.
pub fn is_heir(old: &str, marker: u32, new: &str, was: &Was) -> bool {
    old == new && (!was.is_new || marker == was.marker()) || was.names.iter().any(|(_, name)| *name == old)
}
