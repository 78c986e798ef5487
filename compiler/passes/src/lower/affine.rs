//! Turns `affine` ops into `scf`, `memref`, `vector` and `arith` ops.

use mlirc_dialects::affine::{self, Access, Affine, AffineBuild, Applied};
use mlirc_dialects::arith::IntPredicate;
use mlirc_dialects::memref::{self, AtomicKind, MemRefBuild};
use mlirc_dialects::vector::{self, CombiningKind, VectorBuild};
use mlirc_dialects::{Build, scf};
use mlirc_ir::{AffineMap, Attr, Builder, Ir, NewOp, Op, OpDef, Result, Type, Value};
use mlirc_transform::conversion::{Conversion, Outcome, Rewriter};
use mlirc_transform::{Context, index};

pub fn lower_affine(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    Conversion::new(&|ir, op| Affine::of(ir, op).is_none(), &[&lower]).run(ir, root)
}

fn lower(b: &mut Rewriter<'_>, op: Op) -> Outcome {
    let applied = Applied::of(b, op);
    let results = match (Affine::of(b, op), applied) {
        (Some(Affine::Max), Some(applied)) => vec![b.affine_max(&applied)],
        (_, Some(applied)) => vec![b.affine_min(&applied)],
        (Some(Affine::For), _) => for_loop(b, affine::For(op)),
        (Some(Affine::If), _) => if_else(b, affine::If(op)),
        (Some(Affine::Parallel), _) => parallel(b, affine::Parallel(op)),
        (Some(Affine::Yield), _) => {
            let values = b.operands(op).to_vec();
            rebuilt(b, scf::Yield::def(), values)
        }
        (Some(Affine::DmaStart), _) => dma(b, op, memref::DmaStart::def()),
        (Some(Affine::DmaWait), _) => dma(b, op, memref::DmaWait::def()),
        (Some(Affine::DelinearizeIndex), _) => delinearize(b, op),
        (Some(Affine::LinearizeIndex), _) => vec![linearize(b, op)],
        _ => access(b, op),
    };
    b.replace(op, &results);
    Ok(())
}

fn rebuilt(b: &mut Builder<'_>, def: &'static OpDef, operands: Vec<Value>) -> Vec<Value> {
    b.insert(def, NewOp { operands, ..NewOp::default() });
    Vec::new()
}

/// Moves the regions and the attributes of other dialects from `old` to `new`.
fn take_over(b: &mut Builder<'_>, old: Op, new: Op) -> Vec<Value> {
    for (from, to) in b.regions(old).to_vec().into_iter().zip(b.regions(new).to_vec()) {
        b.move_blocks(from, to, None);
    }
    for (name, attr) in b.attrs(old).to_vec().into_iter().filter(|entry| entry.0.contains('.')) {
        b.set_attr(new, name, attr);
    }
    b.results(new).to_vec()
}

fn for_loop(b: &mut Builder<'_>, old: affine::For) -> Vec<Value> {
    let lower = old.lower(b);
    let upper = old.upper(b);
    let step = old.step_size(b);
    let inits = old.inits(b);
    let types = b.result_types(old.0);
    let lower = b.affine_max(&lower);
    let upper = b.affine_min(&upper);
    let step = b.index(step);
    let new = scf::For::build(b, lower, upper, step, &inits, &types, None);
    take_over(b, old.0, new.0)
}

fn if_else(b: &mut Builder<'_>, old: affine::If) -> Vec<Value> {
    let set = old.condition(b).as_set().expect("a verified set");
    let values = b.affine_results(&Applied { map: AffineMap::clone(&set.constraints), operands: old.operands(b) });
    let zero = b.index(0);
    let mut holds = None;
    for (value, &is_equality) in values.into_iter().zip(&set.equalities) {
        let own = b.cmpi(if is_equality { IntPredicate::Eq } else { IntPredicate::Sge }, value, zero);
        holds = Some(holds.map_or(own, |earlier| b.andi(earlier, own)));
    }
    let holds = holds.unwrap_or_else(|| b.bool(true));
    let types = b.result_types(old.0);
    let new = scf::If::build(b, holds, &types);
    take_over(b, old.0, new.0)
}

pub(super) fn combining_kind(kind: AtomicKind) -> CombiningKind {
    match kind {
        AtomicKind::AddF | AtomicKind::AddI | AtomicKind::Assign => CombiningKind::Add,
        AtomicKind::MulF | AtomicKind::MulI => CombiningKind::Mul,
        AtomicKind::AndI => CombiningKind::And,
        AtomicKind::OrI => CombiningKind::Or,
        AtomicKind::XorI => CombiningKind::Xor,
        AtomicKind::MaxS => CombiningKind::MaxSI,
        AtomicKind::MaxU => CombiningKind::MaxUI,
        AtomicKind::MinS => CombiningKind::MinSI,
        AtomicKind::MinU => CombiningKind::MinUI,
        AtomicKind::MaximumF => CombiningKind::MaximumF,
        AtomicKind::MinimumF => CombiningKind::MinimumF,
        AtomicKind::MaxNumF => CombiningKind::MaxNumF,
        AtomicKind::MinNumF => CombiningKind::MinNumF,
    }
}

fn parallel(b: &mut Builder<'_>, old: affine::Parallel) -> Vec<Value> {
    let (lowers, uppers) = old.bounds(b);
    let types = b.result_types(old.0);
    let mut lowers: Vec<Value> = lowers.iter().map(|bound| b.affine_max(bound)).collect();
    let mut uppers: Vec<Value> = uppers.iter().map(|bound| b.affine_min(bound)).collect();
    let mut steps: Vec<Value> = old.step_sizes(b).into_iter().map(|step| b.index(step)).collect();
    let body = b.body(old.0);
    let kinds = old.kinds(b).into_iter().map(combining_kind).collect::<Vec<_>>();
    if steps.is_empty() {
        (lowers, uppers, steps) = (vec![b.index(0)], vec![b.index(1)], vec![b.index(1)]);
        b.add_arg(body, Type::index());
    }
    // An empty sum is +0, which is not quite the neutral element.
    let start = |(&kind, &ty)| if kind == CombiningKind::Add { b.zero(ty) } else { b.neutral(kind, ty) };
    let inits: Vec<Value> = kinds.iter().zip(&types).map(start).collect();
    let new = scf::Parallel::build(b, &lowers, &uppers, &steps, &inits, &types, None);
    let end = b.terminator(body);
    let parts = NewOp { regions: types.iter().map(|_| b.new_region()).collect(), ..NewOp::new(b.operands(end), &[]) };
    let reduce = Builder::before(b, end).insert(scf::Reduce::def(), parts);
    for (region, (&kind, &ty)) in kinds.iter().zip(&types).enumerate() {
        b.fill_region(reduce, region, &[ty, ty], |b, pair| {
            let combined = b.combine(kind, pair[0], pair[1]);
            scf::ReduceReturn::build(b, combined);
        });
    }
    b.erase(end);
    take_over(b, old.0, new.0)
}

fn access(b: &mut Builder<'_>, op: Op) -> Vec<Value> {
    let Access { memref, indices } = Access::of(b, op).expect("the other ops were matched");
    let indices = b.affine_results(&indices);
    let first = b.operand(op, 0);
    let rank = indices.len();
    let ty = b.ty(*b.results(op).first().unwrap_or(&first));
    // Transfers allow any strides, which plain vector accesses do not.
    let map = || Attr::map(AffineMap::projection(rank, rank.saturating_sub(ty.rank())..rank));
    let in_bounds = || Some(Attr::array(vec![Attr::bool(true); ty.rank()]));
    match Affine::of(b, op) {
        Some(Affine::Load) => return vec![b.load(memref, &indices)],
        Some(Affine::VectorLoad) => {
            let padding = b.zero(ty.element());
            return vec![
                vector::TransferRead::build(b, memref, &indices, padding, None, ty, map(), in_bounds()).result(b),
            ];
        }
        Some(Affine::Store) => b.store(first, memref, &indices),
        Some(Affine::VectorStore) => {
            _ = vector::TransferWrite::build(b, first, memref, &indices, None, None, map(), in_bounds())
        }
        _ => {
            let old = affine::Prefetch(op);
            let writes = old.isWrite(b);
            let locality = old.localityHint(b);
            let is_data = old.isDataCache(b);
            memref::Prefetch::build(b, memref, &indices, writes, locality, is_data);
        }
    }
    Vec::new()
}

fn dma(b: &mut Builder<'_>, op: Op, def: &'static OpDef) -> Vec<Value> {
    let (places, rest) =
        Access::of_dma(b, op).map(|(places, rest)| (places, rest.to_vec())).expect("a verified DMA op");
    let mut parts: Vec<Vec<Value>> =
        places.iter().map(|place| [vec![place.memref], b.affine_results(&place.indices)].concat()).collect();
    // `memref.dma_start` has its count before the tag, and `memref.dma_wait` after.
    parts.insert(places.len().min(2), vec![rest[0]]);
    parts.push(rest[1..].to_vec());
    rebuilt(b, def, parts.concat())
}

fn radices(b: &mut Builder<'_>, op: Op) -> Vec<Value> {
    let ty = b.ty(b.result(op));
    let sizes: Vec<Value> = affine::inner_basis(b, op).into_iter().map(|size| b.materialize(size)).collect();
    sizes.into_iter().map(|size| b.broadcast(size, ty)).collect()
}

fn delinearize(b: &mut Builder<'_>, op: Op) -> Vec<Value> {
    let mut rest = b.operand(op, 0);
    let mut digits = Vec::new();
    for radix in radices(b, op).into_iter().rev() {
        digits.push(b.floor_mod(rest, radix));
        rest = b.floor_div(rest, radix);
    }
    digits.into_iter().chain([rest]).rev().collect()
}

fn linearize(b: &mut Builder<'_>, op: Op) -> Value {
    let digits = affine::LinearizeIndex(op).digits(b);
    let radices = radices(b, op);
    index::linearize(b, &digits, &radices)
}
