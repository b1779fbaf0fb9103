/// Names a started script. Within one timeline it is never mistaken for a later one.
///
/// Ids order as their scripts were started. The default id names no script, and so counts as ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TaskId(u64);

/// The id of the script that was started `serial`th, counting from 1.
#[inline]
pub const fn task_id(serial: u64) -> TaskId {
    TaskId(serial)
}

/// The inverse of [`task_id`].
#[inline]
pub const fn task_serial(id: TaskId) -> u64 {
    id.0
}

/// No script has this id. One that waits for it is skipping, until that wait is ended or given up.
pub const SKIP: TaskId = TaskId(u64::MAX);
