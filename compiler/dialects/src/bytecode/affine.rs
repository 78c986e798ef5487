//! Affine maps, integer sets and strided layouts, which have a binary form in the releases after 22.

use mlirc_ir::{DYNAMIC, limits};

use super::Result;
use super::cursor::Cursor;

/// Bounds the text that a short entry can stand for.
const MOST_NAMES: u64 = 1 << 12;

fn names(letter: char, count: u64, from: &Cursor) -> Result<Vec<String>> {
    if count > MOST_NAMES {
        return Err(from.damaged("an affine map has too many inputs"));
    }
    Ok((0..count).map(|at| format!("{letter}{at}")).collect())
}

fn inputs(dims: u64, symbols: u64, from: &Cursor) -> Result<String> {
    Ok(format!("({})[{}]", names('d', dims, from)?.join(", "), names('s', symbols, from)?.join(", ")))
}

fn expression(from: &mut Cursor, depth: u32) -> Result<String> {
    if depth == limits::NESTING {
        return Err(format!("an affine expression is nested deeper than the limit of {}", limits::NESTING));
    }
    Ok(match from.uint()? {
        0 => format!("d{}", from.uint()?),
        1 => format!("s{}", from.uint()?),
        2 => from.sint()?.to_string(),
        code => {
            let operator = from.pick(&["+", "*", "mod", "floordiv", "ceildiv"], code - 3, "affine operator")?;
            format!("({} {operator} {})", expression(from, depth + 1)?, expression(from, depth + 1)?)
        }
    })
}

pub fn map(from: &mut Cursor) -> Result<String> {
    let head = from.uint()?;
    let (dims, form) = (head >> 2, head & 3);
    let symbols = if form == 3 { from.uint()? } else { 0 };
    let dim = |from: &mut Cursor| from.uint().map(|at| format!("d{at}"));
    // The identity, a permutation, some of the dimensions, or anything.
    let results = match form {
        0 => names('d', dims, from)?,
        1 => from.repeat(dims, dim)?,
        2 => from.list(dim)?,
        _ => from.list(|from| expression(from, 0))?,
    };
    Ok(format!("affine_map<{} -> ({})>", inputs(dims, symbols, from)?, results.join(", ")))
}

pub fn set(from: &mut Cursor) -> Result<String> {
    let (dims, symbols) = (from.uint()?, from.uint()?);
    let mut constraints = from.list(|from| expression(from, 0))?;
    for constraint in &mut constraints {
        *constraint += if from.byte()? == 0 { " >= 0" } else { " == 0" };
    }
    Ok(format!("affine_set<{} : ({})>", inputs(dims, symbols, from)?, constraints.join(", ")))
}

pub fn strided(from: &mut Cursor) -> Result<String> {
    let entry =
        |from: &mut Cursor| from.sint().map(|value| if value == DYNAMIC { "?".into() } else { value.to_string() });
    let offset = entry(from)?;
    Ok(format!("strided<[{}], offset: {offset}>", from.list(entry)?.join(", ")))
}
