use super::{Checked, lists::pay_for_copies};
use crate::{Data, List, Map, Meter, Problem, Value, problem::ShownKey};

pub fn map_of<K: Data, V: Data>(
    entries: impl IntoIterator<Item = (K, V)>,
    meter: &mut (impl Meter + ?Sized),
) -> Checked<Map<K, V>> {
    let mut map = Map::new();
    entries.into_iter().try_for_each(|(key, value)| map_store(&mut map, key, value, meter))?;
    Ok(map)
}

#[inline]
pub fn map_len<K, V>(map: &Map<K, V>) -> i64 {
    map.len() as i64
}

#[cold]
fn missing(key: &impl Data) -> Problem {
    let shown = match key.to_value() {
        Value::Int(number) => ShownKey::of(&alloc::format!("{number}"), false),
        _ => key.as_text().map(|text| ShownKey::of(text, true)).unwrap_or_default(),
    };
    Problem::NoKey(shown)
}

#[inline]
pub fn map_entry<'a, K: Data, V: Data>(
    map: &'a Map<K, V>,
    key: &K,
    meter: &mut (impl Meter + ?Sized),
) -> Checked<&'a V> {
    map.pay_to_find(key, meter)?;
    map.get(key).ok_or_else(|| missing(key))
}

#[inline]
pub fn map_entry_mut<'a, K: Data, V: Data>(
    map: &'a mut Map<K, V>,
    key: &K,
    meter: &mut (impl Meter + ?Sized),
) -> Checked<&'a mut V> {
    map.pay_to_find(key, meter)?;
    map.pay_to_own(meter)?;
    map.get_mut(key).ok_or_else(|| missing(key))
}

#[inline]
pub fn map_get<K: Data, V: Data>(map: &Map<K, V>, key: &K, meter: &mut (impl Meter + ?Sized)) -> Checked<Option<V>> {
    map.pay_to_find(key, meter).map(|()| map.get(key).cloned())
}

#[inline]
pub fn map_has<K: Data, V: Data>(map: &Map<K, V>, key: &K, meter: &mut (impl Meter + ?Sized)) -> Checked<bool> {
    map.pay_to_find(key, meter).map(|()| map.contains_key(key))
}

#[inline]
pub fn map_store<K: Data, V: Data>(
    map: &mut Map<K, V>,
    key: K,
    value: V,
    meter: &mut (impl Meter + ?Sized),
) -> Checked<()> {
    map.pay_to_find(&key, meter)?;
    map.pay_to_own(meter)?;
    match map.get_mut(&key) {
        Some(own) => *own = value,
        None => map.push(key, value, meter)?,
    }
    Ok(())
}

pub fn map_remove<K: Data, V: Data>(
    map: &mut Map<K, V>,
    key: &K,
    meter: &mut (impl Meter + ?Sized),
) -> Checked<Option<V>> {
    map.pay_to_find(key, meter)?;
    map.pay_to_own(meter).map(|()| map.remove(key))
}

pub fn map_clear<K, V>(map: &mut Map<K, V>) {
    *map = Map::new();
}

pub fn map_keys<K: Data, V>(map: &Map<K, V>, meter: &mut (impl Meter + ?Sized)) -> Checked<List<K>> {
    pay_for_copies::<K>(map.len(), meter).map(|()| map.keys().cloned().collect())
}

pub fn map_values<K, V: Data>(map: &Map<K, V>, meter: &mut (impl Meter + ?Sized)) -> Checked<List<V>> {
    pay_for_copies::<V>(map.len(), meter).map(|()| map.values().cloned().collect())
}
