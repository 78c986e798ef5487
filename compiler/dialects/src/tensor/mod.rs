//! The `tensor` dialect: arrays that are values.

mod build;
mod verify;

pub use build::TensorBuild;
use mlirc_ir::constraint::*;
use mlirc_ir::traits::{NO_EFFECT, PURE, RECURSIVE, RETURN_LIKE, SINGLE_BLOCK, TERMINATOR};
use mlirc_ir::{Attr, Builder, DYNAMIC, Dialect, Folded, Ir, Mapping, Mixed, Op, Registry, Value, ops};

use crate::views::REASSOCIATION;

const CAST: &str = "$source attr-dict : type($source) to type($result)";
const INSERT_SLICE: &str = "$source into $dest [ mixed($offsets,$static_offsets) ] [ mixed($sizes,$static_sizes) ] \
    [ mixed($strides,$static_strides) ] attr-dict : type($source) into type($dest)";
const NUMBERS: TypeRule =
    TypeRule::Is(|ty| ty.is_tensor() && ty.element().bits().is_some(), "a tensor of integers or floats");
const POSITIONS: TypeRule = TypeRule::Is(
    |ty| ty.is_tensor() && ty.rank() > 0 && ty.element().is_int_or_index(),
    "a tensor of integers or indices with at least one dimension",
);
const STATIC: TypeRule = TypeRule::Is(|ty| ty.is_tensor() && ty.has_static_shape(), "a tensor of static shape");

ops! {
    Tensor;
    /// Reads the bits of each element as another type of the same width.
    Bitcast = "tensor.bitcast" => (source: NUMBERS) -> (result: NUMBERS) [] { syntax: CAST, verify: verify::bitcast, traits: PURE }
    /// Changes what the type says about the shape, and nothing else.
    Cast = "tensor.cast" => (source: ANY_TENSOR) -> (result: ANY_TENSOR) [] { syntax: CAST, verify: verify::cast, fold: fold_cast, traits: PURE }
    /// Joins tensors along one dimension.
    Concat = "tensor.concat" => (inputs* TENSOR) -> (result: TENSOR) [dim: I64]
        { syntax: "dim ( $dim ) $inputs attr-dict : signature($inputs,$result)", verify: verify::concat, traits: PURE }
    /// The size of one dimension.
    Dim = "tensor.dim" => (source: ANY_TENSOR, index: INDEX) -> (result: INDEX) []
        { syntax: "attr-dict $source , $index : type($source)", verify: verify::dim, fold: fold_dim, traits: NO_EFFECT }
    /// A shape without contents.
    Empty = "tensor.empty" => (sizes* INDEX) -> (result: TENSOR) []
        { syntax: "( $sizes ) attr-dict : type($result)", verify: verify::empty, traits: PURE }
    /// Reads one element.
    Extract = "tensor.extract" => (source: TENSOR, indices* INDEX) -> (result: element_of("source")) []
        { syntax: "$source [ $indices ] attr-dict : type($source)", verify: verify::extract, fold: fold_extract, traits: NO_EFFECT }
    /// A strided box of the source; dimensions of size 1 may be dropped.
    ExtractSlice = "tensor.extract_slice" => (source: TENSOR, offsets* INDEX, sizes* INDEX, strides* INDEX) -> (result: TENSOR)
        [static_offsets: I64S, static_sizes: I64S, static_strides: I64S] {
        syntax: "$source [ mixed($offsets,$static_offsets) ] [ mixed($sizes,$static_sizes) ] [ mixed($strides,$static_strides) ] \
            attr-dict : type($source) to type($result)",
        verify: verify::extract_slice, traits: NO_EFFECT,
    }
    /// A tensor of the operands, in row-major order.
    FromElements = "tensor.from_elements" => (elements* element_of("result")) -> (result: STATIC) []
        { syntax: "$elements attr-dict : type($result)", verify: verify::from_elements, traits: PURE }
    /// Collects the slices of the source at the given coordinates.
    Gather = "tensor.gather" => (source: TENSOR, indices: POSITIONS) -> (result: TENSOR) [gather_dims: I64S, unique? UNIT] {
        syntax: "$source [ $indices ] gather_dims ( $gather_dims ) (? unique $unique )? attr-dict : signature($operands,$result)",
        verify: verify::gather, traits: NO_EFFECT,
    }
    /// Computes each element from its indices.
    Generate = "tensor.generate" => (sizes* INDEX) -> (result: TENSOR) [] {
        regions: &["body"], terminator: Yield::def, syntax: "$sizes $body attr-dict : type($result)",
        verify: verify::generate, traits: RECURSIVE | SINGLE_BLOCK,
    }
    /// The destination with one element replaced.
    Insert = "tensor.insert" => (scalar: element_of("dest"), dest: TENSOR, indices* INDEX) -> (result: same("dest")) []
        { syntax: "$scalar into $dest [ $indices ] attr-dict : type($dest)", verify: verify::insert, traits: NO_EFFECT }
    /// The destination with a strided box replaced.
    InsertSlice = "tensor.insert_slice" => (source: TENSOR, dest: TENSOR, offsets* INDEX, sizes* INDEX, strides* INDEX) -> (result: same("dest"))
        [static_offsets: I64S, static_sizes: I64S, static_strides: I64S] { syntax: INSERT_SLICE, verify: verify::insert_slice, traits: NO_EFFECT }
    /// One iteration's share of an output of `scf.forall`.
    ParallelInsertSlice = "tensor.parallel_insert_slice" => (source: TENSOR, dest: TENSOR, offsets* INDEX, sizes* INDEX, strides* INDEX) -> ()
        [static_offsets: I64S, static_sizes: I64S, static_strides: I64S]
        { syntax: INSERT_SLICE, verify: verify::insert_slice, parents: &["scf.forall.in_parallel"] }
    /// The number of dimensions.
    Rank = "tensor.rank" => (source: ANY_TENSOR) -> (result: INDEX) []
        { syntax: "$source attr-dict : type($source)", fold: fold_rank, traits: PURE }
    /// The same elements in a shape that is computed at run time.
    Reshape = "tensor.reshape" => (source: ANY_TENSOR, shape: POSITIONS) -> (result: ANY_TENSOR) []
        { syntax: "$source ( $shape ) attr-dict : signature($operands,$result)", verify: verify::reshape, traits: NO_EFFECT }
    /// Splits dimensions.
    ExpandShape = "tensor.expand_shape" => (source: TENSOR, output_shape* INDEX) -> (result: TENSOR) [reassociation: REASSOCIATION, static_output_shape: I64S] {
        syntax: "$source $reassociation output_shape [ mixed($output_shape,$static_output_shape) ] attr-dict : type($source) into type($result)",
        verify: verify::expand_shape, traits: PURE,
    }
    /// Merges neighbouring dimensions.
    CollapseShape = "tensor.collapse_shape" => (source: TENSOR) -> (result: TENSOR) [reassociation: REASSOCIATION]
        { syntax: "$source $reassociation attr-dict : type($source) into type($result)", verify: verify::collapse_shape, traits: PURE }
    /// Surrounds the source with elements that its region computes from their indices.
    Pad = "tensor.pad" => (source: TENSOR, low* INDEX, high* INDEX) -> (result: TENSOR) [static_low: I64S, static_high: I64S, nofold? UNIT] {
        regions: &["region"], terminator: Yield::def, verify: verify::pad, traits: RECURSIVE | SINGLE_BLOCK,
        syntax: "$source (? nofold $nofold )? low [ mixed($low,$static_low) ] high [ mixed($high,$static_high) ] $region \
            attr-dict : type($source) to type($result)",
    }
    /// The destination with the slices at the given coordinates replaced.
    Scatter = "tensor.scatter" => (source: TENSOR, dest: TENSOR, indices: POSITIONS) -> (result: same("dest")) [scatter_dims: I64S, unique? UNIT] {
        syntax: "$source into $dest [ $indices ] scatter_dims ( $scatter_dims ) (? unique $unique )? attr-dict : signature($operands,$result)",
        verify: verify::scatter, traits: NO_EFFECT,
    }
    /// A tensor that repeats one value.
    Splat = "tensor.splat" => (input: element_of("result"), sizes* INDEX) -> (result: TENSOR) []
        { syntax: "$input (? [ $sizes ] )? attr-dict : type($result)", verify: verify::splat, traits: PURE }
    /// The element that a region computed.
    Yield = "tensor.yield" => (value: ANY) -> () []
        { syntax: "$value attr-dict : type($value)", parents: &["tensor.generate", "tensor.pad"], traits: PURE | TERMINATOR | RETURN_LIKE }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("tensor", Tensor::defs()));
}

impl Pad {
    pub fn low_padding(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::merge(self.static_low(ir).ints(), &self.low(ir))
    }

    pub fn high_padding(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::merge(self.static_high(ir).ints(), &self.high(ir))
    }

    /// The value of all the padding, if the region computes nothing. A constant may be inside the region.
    pub fn uniform_value(self, ir: &Ir) -> Option<Value> {
        let body = ir.body(self.0);
        let value = ir.operand(ir.terminator(body), 0);
        let is_idle = ir.ops(body).all(|op| ir.has_trait(op, PURE));
        (is_idle && (ir.constant(value).is_some() || ir.defining_block(value) != Some(body))).then_some(value)
    }

    /// The same, in a form that can be used where `builder` is.
    pub fn uniform_value_here(self, builder: &mut Builder<'_>) -> Option<Value> {
        let value = self.uniform_value(builder)?;
        let constant = builder.defining_op(value).filter(|_| builder.constant(value).is_some());
        Some(constant.map_or(value, |constant| {
            let copy = builder.clone_op(constant, &mut Mapping::default());
            builder.result(copy)
        }))
    }
}

impl ExpandShape {
    pub fn result_sizes(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::merge(self.static_output_shape(ir).ints(), &self.output_shape(ir))
    }
}

/// The size of a dimension, if the type or the operands of the defining op say it.
pub fn known_size(ir: &Ir, tensor: Value, dim: usize) -> Option<Mixed> {
    let shape = ir.ty(tensor).shape();
    if *shape.get(dim)? != DYNAMIC {
        return Some(Mixed::Static(shape[dim]));
    }
    let op = ir.defining_op(tensor)?;
    match Tensor::of(ir, op)? {
        Tensor::Empty | Tensor::Generate => Some(Mixed::merge(shape, ir.operands(op))[dim]),
        Tensor::Splat => Some(Mixed::merge(shape, &Splat(op).sizes(ir))[dim]),
        Tensor::ExpandShape => Some(ExpandShape(op).result_sizes(ir)[dim]),
        Tensor::ExtractSlice => {
            let sizes = Mixed::merge(ExtractSlice(op).static_sizes(ir).ints(), &ExtractSlice(op).sizes(ir));
            let position = shape[..dim].iter().filter(|&&size| size == DYNAMIC).count();
            sizes.into_iter().filter(|size| matches!(size, Mixed::Dynamic(_))).nth(position)
        }
        Tensor::Cast => {
            ir.ty(ir.operand(op, 0)).shape().get(dim).filter(|&&size| size != DYNAMIC).map(|&size| size.into())
        }
        _ => None,
    }
}

fn fold_cast(ir: &Ir, op: Op) -> Option<Folded> {
    let source = Cast(op).source(ir);
    let candidates = [Some(source), Cast::defining(ir, source).map(|inner| inner.source(ir))];
    candidates.into_iter().flatten().find(|&value| ir.ty(value) == ir.ty(ir.result(op))).map(Folded::Value)
}

fn fold_dim(ir: &Ir, op: Op) -> Option<Folded> {
    let dim = usize::try_from(ir.constant_int(Dim(op).index(ir))?).ok()?;
    known_size(ir, Dim(op).source(ir), dim).map(Folded::from)
}

fn fold_rank(ir: &Ir, op: Op) -> Option<Folded> {
    let ty = ir.ty(Rank(op).source(ir));
    (!ty.is_unranked()).then(|| Folded::Constant(Attr::index(ty.rank() as i64)))
}

fn fold_extract(ir: &Ir, op: Op) -> Option<Folded> {
    let source = Extract(op).source(ir);
    if let Some(splat) = Splat::defining(ir, source) {
        return Some(Folded::Value(splat.input(ir)));
    }
    let position = || {
        let mut indexed = ir.ty(source).shape().iter().zip(&ir.operands(op)[1..]);
        indexed.try_fold(0usize, |position, (&size, &index)| {
            let index = ir.constant_int(index).filter(|index| (0..size).contains(index))?;
            position.checked_mul(size as usize)?.checked_add(index as usize)
        })
    };
    if let Some(listed) = FromElements::defining(ir, source) {
        return Some(Folded::Value(ir.operand(listed.0, position()?)));
    }
    let element = ir.ty(source).element();
    let has_literals = element.is_float() || element.is_signless_int() || element.is_index();
    let dense = ir.constant(source)?.as_dense().filter(|dense| has_literals && dense.has_data())?;
    Some(Folded::Constant(dense.get(if dense.is_splat() { 0 } else { position()? })))
}
