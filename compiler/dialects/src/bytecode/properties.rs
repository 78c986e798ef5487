//! Names an op's properties. Bytecode has only their values, in an order that each release fixes for each op.

use std::sync::LazyLock;

use mlirc_ir::FxHashMap;

use super::Result;
use super::cursor::Cursor;
use super::sections::{File, since};

#[derive(PartialEq)]
pub enum Property {
    Attribute(u64),
    Text(String),
}

/// The first release that has it, and its fields. `layouts.txt` says how they are written.
type Layout = (u32, &'static str);

/// For each op, oldest first.
static LAYOUTS: LazyLock<FxHashMap<&str, Vec<Layout>>> = LazyLock::new(|| {
    let mut layouts = FxHashMap::<_, Vec<_>>::default();
    for line in include_str!("layouts.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut parts = line.splitn(3, ' ');
        let mut next = || parts.next().expect("an op, a release and fields");
        layouts.entry(next()).or_default().push((next().parse().expect("a release"), next()));
    }
    layouts
});

pub fn read(file: &File, op: &str, values: Cursor) -> Result<Vec<(&'static str, Property)>> {
    let layouts = LAYOUTS.get(op).map_or(&[][..], Vec::as_slice);
    let last_in = |release: u32| layouts.iter().rposition(|layout| layout.0 <= release).unwrap_or(0);
    let possible = match file.release() {
        // The table lacks some orders of 18, which are those of a neighbour.
        Some((18, false)) if layouts.iter().any(|layout| layout.0 == 18) => last_in(18)..=last_in(18),
        Some((18, _) | (19, true)) => last_in(17)..=last_in(19),
        // The orders after 22 are those of snapshots.
        Some((23.., _)) => last_in(22)..=last_in(u32::MAX),
        // A snapshot lies between two releases.
        Some((release, is_snapshot)) => last_in(release.saturating_sub(is_snapshot.into()))..=last_in(release),
        None => 0..=last_in(u32::MAX),
    };
    let mut fitting = possible.filter_map(|at| decode(layouts.get(at)?.1, values, file.version).ok());
    // If two orders fit and disagree, a guess could change what the op means.
    let agreed = fitting.next().filter(|first| fitting.all(|other| other == *first));
    agreed.ok_or_else(|| {
        file.unknown_layout(&format!("properties of '{op}'")) + ", or with --emit-bytecode-version=4, which names them"
    })
}

fn decode(layout: &'static str, mut from: Cursor, version: u64) -> Result<Vec<(&'static str, Property)>> {
    let (mut properties, mut segments) = (Vec::new(), Vec::new());
    for field in layout.split(' ') {
        let (name, kind) = field.split_once(':').unwrap_or((field, ""));
        let value = match (kind, kind.parse::<usize>()) {
            (_, Ok(length)) if version >= since::SPARSE_SEGMENTS => {
                segments.push((name, length));
                continue;
            }
            ("optional", _) => match from.optional()? {
                Some(index) => Property::Attribute(index),
                None => continue,
            },
            ("number", _) => Property::Text(format!("{} : i32", from.uint()?)),
            ("bool", _) if from.byte()? == 0 => continue,
            ("bool", _) => Property::Text("unit".to_owned()),
            _ => Property::Attribute(from.uint()?),
        };
        properties.push((name, value));
    }
    for (name, length) in segments {
        let sizes: Vec<String> = segment_sizes(&mut from, length)?.iter().map(u64::to_string).collect();
        properties.push((name, Property::Text(format!("array<i32: {}>", sizes.join(", ")))));
    }
    from.end().map(|()| properties)
}

/// Either the first sizes, or those that are not zero with their positions in the low bits.
fn segment_sizes(from: &mut Cursor, length: usize) -> Result<Vec<u64>> {
    let (mut sizes, (count, is_sparse)) = (vec![0; length], from.flagged()?);
    let bits = if is_sparse && count > 0 { from.uint()?.min(63) } else { 0 };
    for next in 0..count {
        let packed = from.uint()?;
        let position = if is_sparse { packed & ((1 << bits) - 1) } else { next };
        from.pick(&sizes, position, "group of operands")?;
        sizes[position as usize] = packed >> bits;
    }
    Ok(sizes)
}
