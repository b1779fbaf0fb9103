//! Draws each peer's time as a multiple of the limit's, as SVG.

use crate::peers::Peer;

const LEFT: f64 = 90.0;
const TOP: f64 = 50.0;
/// The axis is logarithmic, and ends at 128 times.
const DOUBLINGS: u32 = 7;
const DOUBLING_WIDTH: f64 = 75.0;
const BAR: f64 = 15.0;
const GROUP: f64 = BAR * 4.0;
const BARS: [(Peer, &str); 3] = [(Peer::Waitscript, "#d9480f"), (Peer::Async, "#1c7ed6"), (Peer::Luajit, "#868e96")];

/// `ratio` gives a workload's time for a peer, if it has one.
pub fn draw(workloads: &[&str], ratio: impl Fn(&str, Peer) -> Option<f64>) -> String {
    let bottom = TOP + GROUP * workloads.len() as f64;
    let (width, height) = (LEFT + DOUBLING_WIDTH * f64::from(DOUBLINGS) + 40.0, bottom + 25.0);
    let text =
        |x: f64, y: f64, style: &str, words: &str| format!(r#"<text x="{x:.0}" y="{y:.0}" {style}>{words}</text>"#);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="12">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        text(
            LEFT,
            18.0,
            r#"font-weight="bold""#,
            "Time, as a multiple of the hand-written limit's (shorter is faster)",
        ),
    ];
    for (index, (peer, colour)) in BARS.iter().enumerate() {
        parts.push(text(LEFT + 110.0 * index as f64, 38.0, &format!(r#"fill="{colour}""#), &format!("■ {peer}")));
    }
    for doubling in 0..=DOUBLINGS {
        let x = LEFT + DOUBLING_WIDTH * f64::from(doubling);
        parts.push(format!(r#"<path d="M{x} {TOP}V{bottom}" stroke="gainsboro"/>"#));
        parts.push(text(x, bottom + 15.0, r#"text-anchor="middle""#, &format!("{}×", 1 << doubling)));
    }
    for (group, workload) in workloads.iter().enumerate() {
        let top = TOP + GROUP * group as f64 + BAR / 2.0;
        parts.push(text(LEFT - 10.0, top + BAR * 1.8, r#"text-anchor="end""#, workload));
        for (index, (peer, colour)) in BARS.iter().enumerate() {
            let Some(ratio) = ratio(workload, *peer) else { continue };
            let (y, length) = (top + BAR * index as f64, (ratio.log2() * DOUBLING_WIDTH).max(1.0));
            parts.push(format!(
                r#"<rect x="{LEFT}" y="{y}" width="{length:.0}" height="{}" fill="{colour}"/>"#,
                BAR - 2.0
            ));
            parts.push(text(LEFT + length + 4.0, y + BAR - 4.0, "", &format!("{ratio:.1}")));
        }
    }
    parts.join("\n") + "\n</svg>\n"
}
