//! The `affine` dialect.

use mlirc_dialects::affine::{self, Access, Affine, Applied};
use mlirc_dialects::arith::Arith;
use mlirc_ir::{AffineMap, Op};

use crate::control::for_each_iteration;
use crate::machine::{Machine, Step};
use crate::memref::combiner;
use crate::value::Val;

pub fn run(m: &mut Machine<'_>, op: Op) -> Step {
    let (ir, operands) = (m.ir, m.ir.operands(op));
    let kind = Affine::of(ir, op).expect("an affine op");
    let own_map = || ir.attr(op, "map").and_then(|map| map.as_map()).expect("a verified map");
    let results = match kind {
        Affine::Apply | Affine::Min | Affine::Max => {
            let values = m.evaluate(op, own_map(), &m.ints(op, operands)?)?.into_iter();
            vec![Val::index(if kind == Affine::Max { values.max() } else { values.min() }.unwrap_or(0))]
        }
        Affine::Load => {
            vec![m.read(op, m.get(operands[0]), &m.evaluate(op, own_map(), &m.ints(op, &operands[1..])?)?)?]
        }
        Affine::Store => {
            let at = m.evaluate(op, own_map(), &m.ints(op, &operands[2..])?)?;
            return m.write(op, &mut m.operand(op, 1), &at, m.operand(op, 0));
        }
        Affine::VectorLoad | Affine::VectorStore => {
            let access = Access::of(ir, op).expect("an access");
            let (view, at) = (m.view(op, access.memref)?, apply(m, op, &access.indices)?);
            if kind == Affine::VectorStore {
                return m.store_vector(op, &view, &at, &m.operand(op, 0));
            }
            vec![m.load_vector(op, &view, &at, ir.ty(access.memref))?]
        }
        Affine::Prefetch => Vec::new(),
        Affine::For => {
            let nest = affine::For(op);
            let (lower, upper) = bounds(m, op, &nest.lower(ir), &nest.upper(ir))?;
            let mut carried = m.get_all(&nest.inits(ir));
            for counter in (lower..upper).step_by(nest.step_size(ir) as usize) {
                carried.insert(0, Val::index(counter));
                carried = m.run_region(ir.region(op, 0), carried)?;
            }
            carried
        }
        Affine::If => {
            let set = affine::If(op).condition(ir).as_set().expect("a verified set");
            let values = m.evaluate(op, &set.constraints, &m.ints(op, operands)?)?;
            let holds = values
                .iter()
                .zip(&set.equalities)
                .all(|(&value, &is_equality)| value == 0 || (value > 0 && !is_equality));
            m.run_region(ir.region(op, usize::from(!holds)), Vec::new())?
        }
        Affine::Parallel => parallel(m, affine::Parallel(op))?,
        Affine::DelinearizeIndex => {
            let (mut rest, mut digits) = (m.int(op, operands[0])?, Vec::new());
            for base in basis(m, op)?.into_iter().rev() {
                digits.push(rest.rem_euclid(base));
                rest = rest.div_euclid(base);
            }
            digits.into_iter().chain([rest]).rev().map(Val::index).collect()
        }
        Affine::LinearizeIndex => {
            let digits = m.ints(op, ir.operand_group(op, 0))?;
            let pairs = digits.iter().zip([0].into_iter().chain(basis(m, op)?));
            vec![Val::index(pairs.fold(0i64, |total, (&digit, base)| total.wrapping_mul(base).wrapping_add(digit)))]
        }
        _ => return Err(m.not_covered(op, "")),
    };
    m.give_all(op, results)
}

impl Machine<'_> {
    /// `inputs` are the dimensions, then the symbols.
    pub fn evaluate(&self, op: Op, map: &AffineMap, inputs: &[i64]) -> Step<Vec<i64>> {
        let (dims, symbols) = inputs.split_at(map.dims);
        let mut values = Vec::with_capacity(map.results.len());
        for expr in &map.results {
            let Some(value) = expr.evaluate(dims, symbols) else {
                return Err(self.undefined(op, "overflows or divides by zero"));
            };
            values.push(value);
        }
        Ok(values)
    }
}

fn apply(m: &Machine<'_>, op: Op, applied: &Applied) -> Step<Vec<i64>> {
    m.evaluate(op, &applied.map, &m.ints(op, &applied.operands)?)
}

fn bounds(m: &Machine<'_>, op: Op, lower: &Applied, upper: &Applied) -> Step<(i64, i64)> {
    Ok((apply(m, op, lower)?.into_iter().max().unwrap_or(0), apply(m, op, upper)?.into_iter().min().unwrap_or(0)))
}

fn basis(m: &Machine<'_>, op: Op) -> Step<Vec<i64>> {
    let basis = m.mixed(op, &affine::inner_basis(m.ir, op))?;
    if basis.iter().all(|&base| base > 0) {
        Ok(basis)
    } else {
        Err(m.undefined(op, format_args!("has the basis {basis:?}")))
    }
}

fn parallel(m: &mut Machine<'_>, grid: affine::Parallel) -> Step<Vec<Val>> {
    let (ir, op) = (m.ir, grid.0);
    let (lowers, uppers) = grid.bounds(ir);
    let (lowers, uppers) =
        lowers.iter().zip(&uppers).map(|(lower, upper)| bounds(m, op, lower, upper)).collect::<Step<_>>()?;
    let kinds: Vec<Arith> = grid
        .kinds(ir)
        .into_iter()
        .map(combiner)
        .collect::<Option<_>>()
        .ok_or_else(|| m.not_covered(op, " with 'assign'"))?;
    let types = ir.result_types(op);
    let mut totals: Vec<Val> =
        kinds.iter().zip(&types).map(|(&kind, &ty)| Ok(neutral(kind, m.bits(op, ty)?))).collect::<Step<_>>()?;
    for_each_iteration(m, op, [lowers, uppers, grid.step_sizes(ir)], |m, counters| {
        for (at, part) in m.run_region(ir.region(op, 0), counters)?.iter().enumerate() {
            totals[at] = m.combine(op, kinds[at], types[at], &totals[at], part)?;
        }
        Ok(())
    })?;
    Ok(totals)
}

/// The value that a reduction of no elements gives.
fn neutral(kind: Arith, bits: u32) -> Val {
    use Arith::*;
    match kind {
        AddF => Val::Float(0.0),
        MulF => Val::Float(1.0),
        MaximumF => Val::Float(f64::NEG_INFINITY),
        MinimumF => Val::Float(f64::INFINITY),
        MaxNumF | MinNumF => Val::Float(f64::NAN),
        MulI => Val::wrapped(1, bits),
        AndI | MinUI => Val::Int(-1),
        MaxSI => Val::Int(-1 << (bits - 1)),
        MinSI => Val::Int(!(-1 << (bits - 1))),
        _ => Val::Int(0),
    }
}
