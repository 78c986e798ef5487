//! The one view of every structured op, and its checks.

use mlirc_ir::{AffineMap, Attr, Block, Builder, DYNAMIC, Ir, Op, Result, Type, Value, check};

use super::named::{Body, Definition, NamedOp};
use super::{Generic, Index, Linalg, Yield, scalar};

pub(super) const ITERATOR: &str = "linalg.iterator_type";

/// A loop nest that runs `body` on the elements that `maps` select, and stores what it yields.
#[derive(Clone, Debug)]
pub struct Structured {
    pub op: Op,
    /// An input may be a scalar.
    pub inputs: Vec<Value>,
    pub outputs: Vec<Value>,
    /// From the loops to the indices of each input, then each output.
    pub maps: Vec<AffineMap>,
    /// For each loop, whether it is a reduction.
    pub reductions: Vec<bool>,
    /// Takes an element of each input, then of each output.
    pub body: Block,
}

pub(super) fn is_structured(ir: &Ir, op: Op) -> bool {
    NamedOp::of(ir, op).is_some()
        || Linalg::of(ir, op).is_some_and(|kind| !matches!(kind, Linalg::Yield | Linalg::Index))
}

impl Structured {
    pub fn of(ir: &Ir, op: Op) -> Option<Structured> {
        if !is_structured(ir, op) {
            return None;
        }
        let (maps, reductions) = indexing(ir, op).ok()?;
        let (inputs, outputs) = (ir.operand_group(op, 0).to_vec(), ir.operand_group(op, 1).to_vec());
        Some(Structured { op, inputs, outputs, maps, reductions, body: ir.entry(ir.region(op, 0))? })
    }

    pub fn loops(&self) -> usize {
        self.reductions.len()
    }

    pub fn operands(&self) -> impl Iterator<Item = Value> {
        self.inputs.iter().chain(&self.outputs).copied()
    }

    pub fn output_maps(&self) -> &[AffineMap] {
        &self.maps[self.inputs.len()..]
    }

    /// An operand, and the dimension of it, whose size is the length of a loop; a static one if there is any.
    pub fn extent_source(&self, ir: &Ir, dim: usize) -> (Value, usize) {
        let places = self.operands().zip(&self.maps).flat_map(|(operand, map)| {
            (0..map.results.len()).filter(move |&at| map.results[at].as_dim() == Some(dim)).map(move |at| (operand, at))
        });
        places
            .min_by_key(|&(operand, at)| ir.ty(operand).shape()[at] == DYNAMIC)
            .expect("every loop indexes some operand")
    }

    /// The length of each loop, or [`DYNAMIC`].
    pub fn static_extents(&self, ir: &Ir) -> Vec<i64> {
        (0..self.loops())
            .map(|dim| self.extent_source(ir, dim))
            .map(|(operand, at)| ir.ty(operand).shape()[at])
            .collect()
    }

    pub fn yielded<'ir>(&self, ir: &'ir Ir) -> &'ir [Value] {
        ir.operands(ir.terminator(self.body))
    }

    pub fn uses_index(&self, ir: &Ir) -> bool {
        ir.ops(self.body).any(|op| Index::of(ir, op).is_some())
    }

    /// Whether the result can depend on what an output held before.
    pub fn reads_output(&self, ir: &Ir, output: usize) -> bool {
        let (at, extents) = (self.inputs.len() + output, self.static_extents(ir));
        let (map, shape) = (&self.maps[at], ir.ty(self.outputs[output]).shape());
        let spans = |dim: usize| match map.results[dim].as_dim() {
            Some(_) => !map.results[..dim].contains(&map.results[dim]),
            None => map.results[dim].as_const() == Some(0) && shape[dim] == 1,
        };
        let may_not_run = |dim: usize| extents[dim] <= 0 && !map.uses_dim(dim);
        ir.is_used(ir.args(self.body)[at]) || !(0..shape.len()).all(spans) || (0..self.loops()).any(may_not_run)
    }
}

/// A `linalg.generic`, whose body is what `body` builds and yields.
pub fn build_generic(
    builder: &mut Builder<'_>,
    inputs: &[Value],
    outputs: &[Value],
    maps: Vec<AffineMap>,
    reductions: &[bool],
    body: impl FnOnce(&mut Builder<'_>, &[Value]) -> Vec<Value>,
) -> Op {
    let results: Vec<Type> = builder.types(outputs).into_iter().filter(|ty| ty.is_tensor()).collect();
    let iterators =
        reductions.iter().map(|&reduces| Attr::dialect(ITERATOR, if reduces { "reduction" } else { "parallel" }));
    let op = Generic::build(
        builder,
        inputs,
        outputs,
        &results,
        Attr::array(maps.into_iter().map(Attr::map)),
        Attr::array(iterators),
        None,
        None,
    )
    .0;
    builder.fill_region(op, 0, &element_types(builder, op), |builder, arguments| {
        let yielded = body(builder, arguments);
        Yield::build(builder, &yielded);
    });
    op
}

/// A vector operand counts as a scalar.
pub(super) fn element_of(ty: Type) -> Type {
    if ty.is_vector() { ty } else { ty.element() }
}

fn rank_of(ty: Type) -> usize {
    if ty.is_vector() { 0 } else { ty.rank() }
}

fn element_types(ir: &Ir, op: Op) -> Vec<Type> {
    ir.operands(op).iter().map(|&operand| element_of(ir.ty(operand))).collect()
}

/// The maps and the reductions, or what is wrong with the op.
fn indexing(ir: &Ir, op: Op) -> Result<(Vec<AffineMap>, Vec<bool>), String> {
    let ranks: Vec<usize> = ir.operands(op).iter().map(|&operand| rank_of(ir.ty(operand))).collect();
    let (first, last) = (ranks.first().copied().unwrap_or(0), ranks.last().copied().unwrap_or(0));
    let listed = |name: &str, rank: usize| -> Result<Vec<usize>, String> {
        let dims: Vec<usize> = ir.attr(op, name).map_or(&[][..], Attr::ints).iter().map(|&dim| dim as usize).collect();
        let valid = dims.iter().enumerate().all(|(at, dim)| *dim < rank && !dims[..at].contains(dim));
        if valid { Ok(dims) } else { Err(format!("needs different dimensions below {rank} in '{name}'")) }
    };
    let without = |dims: Vec<usize>, rank| AffineMap::projection(rank, (0..rank).filter(|dim| !dims.contains(dim)));
    let written = ir
        .own_attr(op, "indexing_maps")
        .and_then(Attr::as_array)
        .map(|maps| maps.iter().filter_map(|map| map.as_map().cloned()).collect::<Vec<_>>());
    let maps = match (Linalg::of(ir, op), ir.def(op).interface::<Definition>()) {
        (Some(Linalg::Generic), _) => {
            let kind = |attr: &Attr| match attr.dialect_body(ITERATOR).or(attr.as_str()) {
                Some(kind @ ("parallel" | "reduction")) => Ok(kind == "reduction"),
                _ => Err(format!("has the iterator type {attr}, which is neither parallel nor reduction")),
            };
            let kinds = Generic(op).iterator_types(ir).as_array().unwrap_or_default();
            return Ok((written.unwrap_or_default(), kinds.iter().map(kind).collect::<Result<_, _>>()?));
        }
        (Some(Linalg::Reduce), _) => {
            let dims = listed("dimensions", first)?;
            if !dims.is_sorted() {
                return Err("needs its 'dimensions' in ascending order".into());
            }
            [vec![AffineMap::identity(first); ranks.len() / 2], vec![without(dims, first); ranks.len() / 2]].concat()
        }
        (Some(Linalg::Transpose), _) => {
            let order = listed("permutation", last)?;
            if first != last || order.len() != last {
                return Err("needs its input, its output and its 'permutation' to have one rank".into());
            }
            vec![
                AffineMap::projection(last, (0..last).filter_map(|dim| order.iter().position(|&own| own == dim))),
                AffineMap::identity(last),
            ]
        }
        (Some(Linalg::Broadcast), _) => vec![without(listed("dimensions", last)?, last), AffineMap::identity(last)],
        (_, Some(_)) if let Some(maps) = written => maps,
        (_, Some(definition)) if !definition.indexing.is_empty() => {
            definition.maps(ir.own_attr(op, "strides"), ir.own_attr(op, "dilations"))?
        }
        (_, Some(definition)) if definition.body == Body::Product => return Err("needs 'indexing_maps'".into()),
        _ => ranks
            .iter()
            .map(|&rank| {
                AffineMap::projection(last, 0..if rank == 0 && NamedOp::of(ir, op).is_some() { 0 } else { last })
            })
            .collect(),
    };
    let reductions = maps.last().map(|output| (0..output.dims).map(|dim| !output.uses_dim(dim)).collect());
    Ok((maps, reductions.unwrap_or_default()))
}

/// How many inputs a named op takes.
pub(super) fn input_count(definition: &Definition, kind: &str) -> usize {
    match definition.body {
        Body::Apply(function) => scalar::arity(function),
        Body::ByKind => scalar::arity(kind),
        Body::Copy => 1,
        _ => definition.indexing.split(' ').count().max(3) - 1,
    }
}

pub(super) fn kind_name(kind: Option<Attr>) -> &'static str {
    kind.and_then(|kind| kind.dialect_body("linalg.elementwise_kind")).unwrap_or("")
}

pub(super) fn verify(ir: &Ir, op: Op) -> Result {
    let (maps, reductions) = indexing(ir, op).map_err(|fault| ir.error(op, fault))?;
    let (operands, outputs) = (ir.types(ir.operands(op)), ir.types(ir.operand_group(op, 1)));
    check!(
        ir,
        op,
        !(operands.iter().any(|ty| ty.is_tensor()) && operands.iter().any(|ty| ty.is_memref())),
        "cannot mix tensors and memrefs"
    );
    let tensors: Vec<Type> = outputs.iter().copied().filter(|ty| ty.is_tensor()).collect();
    check!(ir, op, ir.result_types(op) == tensors, "must have the results {tensors:?}, one for each tensor output");
    check!(ir, op, maps.len() == operands.len(), "has {} operands, but {} indexing maps", operands.len(), maps.len());
    for (at, (map, &ty)) in maps.iter().zip(&operands).enumerate() {
        check!(
            ir,
            op,
            map.symbols == 0 && map.dims == reductions.len(),
            "indexing map #{at} must take the {} loops and no symbols",
            reductions.len()
        );
        check!(
            ir,
            op,
            !ty.is_unranked() && map.results.len() == rank_of(ty),
            "operand #{at} is {ty}, but is indexed with {} indices",
            map.results.len()
        );
    }
    for dim in 0..reductions.len() {
        check!(
            ir,
            op,
            maps.iter().flat_map(|map| &map.results).any(|index| index.as_dim() == Some(dim)),
            "has no operand whose size gives the length of loop {dim}"
        );
    }
    let Some(structured) = Structured::of(ir, op) else { return Err(ir.error(op, "needs a body")) };
    let (wanted, found) = (element_types(ir, op), ir.types(ir.args(structured.body)));
    check!(ir, op, found == wanted, "body must take {wanted:?}, an element of each operand, but takes {found:?}");
    check!(ir, op, Yield::of(ir, ir.terminator(structured.body)).is_some(), "body must end in 'linalg.yield'");
    if let Some(definition) = ir.def(op).interface::<Definition>() {
        verify_named(ir, &structured, definition)?;
    }
    verify_sizes(ir, &structured)
}

fn verify_named(ir: &Ir, named: &Structured, definition: &Definition) -> Result {
    let (op, count) = (named.op, input_count(definition, kind_name(ir.own_attr(named.op, "kind"))));
    check!(ir, op, named.inputs.len() == count && named.outputs.len() == 1, "needs {count} inputs and one output");
    let kind = NamedOp::of(ir, op);
    let input = ir.ty(named.inputs[0]);
    check!(
        ir,
        op,
        kind != Some(NamedOp::Fill) || input == ir.ty(named.outputs[0]).element(),
        "fills with {input}, which is not the element type of its output"
    );
    if ir.own_attr(op, "indexing_maps").is_none() || definition.body != Body::Product {
        return Ok(());
    }
    check!(
        ir,
        op,
        named.maps.iter().all(|map| map.as_projection().is_some()),
        "needs indexing maps that only permute and drop loops"
    );
    if kind == Some(NamedOp::Contract) {
        let uses = |dim| named.maps.iter().map(|map| map.uses_dim(dim)).collect::<Vec<_>>();
        check!(
            ir,
            op,
            (0..named.loops()).all(|dim| uses(dim).iter().filter(|&&used| used).count() > 1),
            "needs each loop to index two or three operands"
        );
        check!(ir, op, named.reductions.contains(&true), "needs a loop to sum over");
    } else if let Ok(standard) = definition.maps(None, None) {
        let within = |(own, standard): (&AffineMap, &AffineMap)| {
            own.dims == standard.dims && own.results.iter().all(|index| standard.results.contains(index))
        };
        check!(
            ir,
            op,
            named.maps.iter().zip(&standard).all(within),
            "indexes an operand with a loop that does not belong to it"
        );
    }
    Ok(())
}

fn verify_sizes(ir: &Ir, structured: &Structured) -> Result {
    let (op, extents) = (structured.op, structured.static_extents(ir));
    let (first, last): (Vec<i64>, Vec<i64>) = extents.iter().map(|extent| (0, extent.saturating_sub(1))).unzip();
    for (at, (operand, map)) in structured.operands().zip(&structured.maps).enumerate() {
        for (dim, (index, &size)) in
            map.results.iter().zip(ir.ty(operand).shape()).enumerate().filter(|(_, (_, size))| **size != DYNAMIC)
        {
            if let Some(own) = index.as_dim() {
                check!(
                    ir,
                    op,
                    size == extents[own],
                    "dimension {dim} of operand #{at} has size {size}, but the loop over it has length {}",
                    extents[own]
                );
            } else if extents.iter().all(|&extent| extent > 0) {
                let outside = [&first, &last]
                    .into_iter()
                    .filter_map(|corner| index.evaluate(corner, &[]))
                    .find(|reached| !(0..size).contains(reached));
                check!(
                    ir,
                    op,
                    outside.is_none(),
                    "dimension {dim} of operand #{at} has size {size}, but is indexed at {}",
                    outside.unwrap_or(0)
                );
            }
        }
    }
    Ok(())
}
