//! Structured ops, as the loop nests that they stand for, in row-major order; and fused kernels.

use mlirc_dialects::arith::Arith;
use mlirc_dialects::linalg::relayout::{Relayout, Softmax, Tiling};
use mlirc_dialects::linalg::{Index, Kernel, Structured};
use mlirc_ir::Op;

use crate::machine::{Machine, Step};
use crate::value::{Val, for_each_position, tabulate};

pub fn run(m: &mut Machine<'_>, op: Op) -> Step {
    let ir = m.ir;
    if let Some(index) = Index::of(ir, op) {
        return m.give(op, Val::index(m.loop_position[index.position(ir)]));
    }
    let outputs = match (Structured::of(ir, op), Relayout::of(ir, op)) {
        (Some(structured), _) => {
            let outer = std::mem::take(&mut m.loop_position);
            let outputs = run_nest(m, &structured);
            m.loop_position = outer;
            outputs?
        }
        (_, Some(Relayout::Softmax)) => vec![softmax(m, op)?],
        (_, Some(kind)) => vec![relayout(m, op, kind == Relayout::Pack)?],
        _ if Kernel::of(ir, op).is_some() => kernel(m, op)?,
        _ => return Err(m.not_covered(op, "")),
    };
    m.give_all(op, outputs.into_iter().filter(|output| matches!(output, Val::Array(_))).collect())
}

fn extents(m: &Machine<'_>, nest: &Structured, operands: &[Val]) -> Step<Vec<i64>> {
    let mut extents = vec![None; nest.loops()];
    for (operand, map) in operands.iter().zip(&nest.maps) {
        for (&size, dim) in
            operand.shape().iter().zip(&map.results).filter_map(|(size, expr)| Some((size, expr.as_dim()?)))
        {
            let known = *extents[dim].get_or_insert(size);
            if known != size {
                return Err(m.undefined(
                    nest.op,
                    format_args!("has operands of the sizes {known} and {size} along loop {dim}"),
                ));
            }
        }
    }
    Ok(extents.into_iter().flatten().collect())
}

fn run_nest(m: &mut Machine<'_>, nest: &Structured) -> Step<Vec<Val>> {
    let (ir, op, first_output) = (m.ir, nest.op, nest.inputs.len());
    let mut operands = m.get_all(ir.operands(op));
    let is_container: Vec<bool> =
        nest.operands().map(|value| ir.ty(value).is_tensor() || ir.ty(value).is_memref()).collect();
    for_each_position(&extents(m, nest, &operands)?, |position| {
        m.loop_position.clear();
        m.loop_position.extend_from_slice(position);
        for (at, &name) in ir.args(nest.body).iter().enumerate() {
            let element = if is_container[at] {
                m.read(op, &operands[at], &m.evaluate(op, &nest.maps[at], position)?)?
            } else {
                operands[at].clone()
            };
            m.set(name, element);
        }
        for (at, &yielded) in (first_output..).zip(ir.operands(m.run_block(nest.body)?)) {
            m.write(op, &mut operands[at], &m.evaluate(op, &nest.maps[at], position)?, m.get(yielded).clone())?;
        }
        Ok(())
    })?;
    Ok(operands.split_off(first_output))
}

fn kernel(m: &mut Machine<'_>, op: Op) -> Step<Vec<Val>> {
    let tensors = m.ir.operands(op).iter().map(|&operand| m.snapshot(op, m.get(operand))).collect::<Step<_>>()?;
    let mut outputs = m.get_all(m.ir.operand_group(op, 1));
    for (result, output) in m.run_region(m.ir.region(op, 0), tensors)?.iter().zip(&mut outputs) {
        m.copy(op, result, output)?;
    }
    Ok(outputs)
}

fn softmax(m: &Machine<'_>, op: Op) -> Step<Val> {
    let (source, mut dest, ty) = (m.operand(op, 0), m.operand(op, 1), m.ir.ty(m.ir.operand(op, 0)).element());
    let dim = Softmax(op).dimension(m.ir).as_i64().unwrap_or(0) as usize;
    let mut rows = source.shape().to_vec();
    let length = std::mem::replace(&mut rows[dim], 1);
    for_each_position(&rows, |start| {
        let places: Vec<Vec<i64>> = (0..length).map(|at| [&start[..dim], &[at], &start[dim + 1..]].concat()).collect();
        let row: Vec<Val> = places.iter().map(|at| m.read(op, &source, at)).collect::<Step<_>>()?;
        let reduce = |kind, first, row: &[Val]| {
            row.iter().try_fold(Val::Float(first), |total, item| m.combine(op, kind, ty, &total, item))
        };
        let largest = reduce(Arith::MaxNumF, f64::NEG_INFINITY, &row)?;
        let exp = |value| if let Val::Float(value) = value { Val::rounded(value.exp(), ty) } else { value };
        let powers: Vec<Val> =
            row.iter().map(|item| m.combine(op, Arith::SubF, ty, item, &largest).map(exp)).collect::<Step<_>>()?;
        let sum = reduce(Arith::AddF, 0.0, &powers)?;
        places
            .iter()
            .zip(&powers)
            .try_for_each(|(at, power)| m.write(op, &mut dest, at, m.combine(op, Arith::DivF, ty, power, &sum)?))
    })?;
    Ok(dest)
}

fn relayout(m: &Machine<'_>, op: Op, packs: bool) -> Step<Val> {
    let (source, mut dest, tiling) = (m.operand(op, 0), m.operand(op, 1), Tiling::of(m.ir, op));
    let sizes = m.mixed(op, &tiling.tiles.iter().map(|tile| tile.1).collect::<Vec<_>>())?;
    let (packed, plain) = if packs { (dest.shape(), source.shape()) } else { (source.shape(), dest.shape()) };
    let (packed, plain) = (packed.to_vec(), plain.to_vec());
    let plain_position = |at: &[i64]| {
        let mut position = vec![0; plain.len()];
        tiling.outer.iter().zip(at).for_each(|(&dim, &at)| position[dim] = at);
        for (number, &(dim, _)) in tiling.tiles.iter().enumerate() {
            position[dim] = position[dim] * sizes[number] + at[plain.len() + number];
        }
        position.iter().zip(&plain).all(|(at, size)| at < size).then_some(position)
    };
    if packs {
        let padding = m.ir.operand_group(op, 2).first().map_or(Val::Unwritten, |&value| m.get(value).clone());
        let tiles =
            tabulate(&packed, |at| plain_position(at).map_or(Ok(padding.clone()), |from| m.read(op, &source, &from)))?;
        m.copy(op, &tiles, &mut dest)?;
    } else {
        for_each_position(&packed, |at| {
            plain_position(at).map_or(Ok(()), |to| m.write(op, &mut dest, &to, m.read(op, &source, at)?))
        })?;
    }
    Ok(dest)
}
