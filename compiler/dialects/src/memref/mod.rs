//! The `memref` dialect: buffers, views of them, and their elements.

mod build;
pub mod layouts;
mod syntax;
mod verify;

pub use build::MemRefBuild;
use mlirc_ir::constraint::*;
use mlirc_ir::traits::{
    ALLOCATES, FREES, NO_EFFECT, PURE, READS, RECURSIVE, RETURN_LIKE, SINGLE_BLOCK, SYMBOL, TERMINATOR, VIEW, WRITES,
};
use mlirc_ir::{DYNAMIC, Dialect, Folded, Ir, Mixed, Op, Registry, Type, Value, ops};

use crate::func::YIELD_SYNTAX;
pub use crate::internal::OWNED;
use crate::views::{self, REASSOCIATION};
use crate::{keywords, scf};

const ALIGNMENT: AttrRule =
    AttrRule::Is(|attr| attr.as_i64().is_some_and(|bytes| bytes > 0 && bytes.count_ones() == 1), "a power of two");
const ELEMENT: TypeRule = element_of("memref");
const ROW: TypeRule = TypeRule::Is(|ty| ty.is_memref() && ty.rank() == 1, "a memref of one dimension");
const NUMBERS: TypeRule = TypeRule::Is(
    |ty| ty.is_memref() && !ty.is_unranked() && (ty.element().is_signless_int() || ty.element().is_float()),
    "a ranked memref of signless integers or floats",
);
const CONVERSION: &str = "$source attr-dict : type($source) to type($result)";

keywords!(AtomicKind {
    AddF = "addf", AddI = "addi", AndI = "andi", Assign = "assign", MaximumF = "maximumf", MaxNumF = "maxnumf", MaxS = "maxs", MaxU = "maxu",
    MinimumF = "minimumf", MinNumF = "minnumf", MinS = "mins", MinU = "minu", MulF = "mulf", MulI = "muli", OrI = "ori", XorI = "xori",
});

ops! {
    MemRef;
    /// A buffer on the heap.
    Alloc = "memref.alloc",
    /// A buffer on the stack, until the function or the enclosing `memref.alloca_scope` ends.
    Alloca = "memref.alloca" => (sizes* INDEX, symbols* INDEX) -> (result: MEMREF) [alignment? ALIGNMENT]
        { syntax: "( $sizes ) (? [ $symbols ] )? attr-dict : type($result)", traits: ALLOCATES, verify: verify::allocation }
    /// Frees a buffer and gives one of another size with the same leading elements.
    Realloc = "memref.realloc" => (source: ROW, size? INDEX) -> (result: ROW) [alignment? ALIGNMENT]
        { syntax: "$source (? ( $size ) )? attr-dict : type($source) to type($result)", traits: READS | FREES | ALLOCATES, verify: verify::realloc }
    /// Frees what `memref.alloc` gave.
    Dealloc = "memref.dealloc" => (memref: ANY_MEMREF) -> () [] { syntax: "$memref attr-dict : type($memref)", traits: FREES }
    /// Runs its region once, then frees the stack buffers that were made in it, unless it has an unranked result.
    AllocaScope = "memref.alloca_scope" => () -> (results* ANY) [] {
        regions: &["body"], syntax: "arrow($results) $body attr-dict", traits: RECURSIVE | SINGLE_BLOCK,
        terminator: AllocaScopeReturn::def, region_branch: &scf::RUNS_ONCE, verify: verify::alloca_scope,
    }
    /// Gives the results of `memref.alloca_scope`.
    AllocaScopeReturn = "memref.alloca_scope.return" => (values* ANY) -> () []
        { syntax: YIELD_SYNTAX, parents: &["memref.alloca_scope"], traits: PURE | TERMINATOR | RETURN_LIKE }
    /// Reads one element.
    Load = "memref.load" => (memref: MEMREF, indices* INDEX) -> (result: ELEMENT) [nontemporal? BOOL_ATTR, alignment? ALIGNMENT]
        { syntax: "$memref [ $indices ] attr-dict : type($memref)", traits: READS, verify: verify::indices::<0> }
    /// Writes one element.
    Store = "memref.store" => (value: ELEMENT, memref: MEMREF, indices* INDEX) -> () [nontemporal? BOOL_ATTR, alignment? ALIGNMENT]
        { syntax: "$value , $memref [ $indices ] attr-dict : type($memref)", traits: WRITES, verify: verify::indices::<1> }
    /// Copies every element between two buffers of one shape.
    CopyOp = "memref.copy" => (source: ANY_MEMREF, target: ANY_MEMREF) -> () []
        { syntax: "$source , $target attr-dict : type($source) to type($target)", traits: READS | WRITES, verify: verify::copy }
    /// Combines a value into an element atomically, and gives the old element.
    AtomicRmw = "memref.atomic_rmw" => (value: ELEMENT, memref: NUMBERS, indices* INDEX) -> (result: ELEMENT) [kind: AttrRule::Keyword(AtomicKind::KEYWORDS)] {
        syntax: "$kind $value , $memref [ $indices ] attr-dict : ( type($value) , type($memref) ) -> type($result)",
        traits: READS | WRITES, verify: verify::atomic,
    }
    /// Replaces an element atomically by what the region computes from it.
    GenericAtomicRmw = "memref.generic_atomic_rmw" => (memref: NUMBERS, indices* INDEX) -> (result: ELEMENT) [] {
        regions: &["body"], syntax: "$memref [ $indices ] : type($memref) $body attr-dict", traits: READS | WRITES | SINGLE_BLOCK,
        terminator: AtomicYield::def, verify: verify::generic_atomic,
    }
    /// Gives the new element of `memref.generic_atomic_rmw`.
    AtomicYield = "memref.atomic_yield" => (value: ANY) -> () []
        { syntax: "$value attr-dict : type($value)", parents: &["memref.generic_atomic_rmw"], traits: PURE | TERMINATOR }
    /// Made by the compiler: stores `value` atomically if the element has the bits of `expected`. Gives the old element.
    CompareExchange = "memref.compare_exchange" => (expected: ELEMENT, value: ELEMENT, memref: NUMBERS, indices* INDEX) -> (old: ELEMENT, stored: BOOL) []
        { syntax: "$expected , $value , $memref [ $indices ] attr-dict : type($memref)", traits: READS | WRITES, verify: verify::indices::<2> }
    /// A hint that an element will be used soon.
    Prefetch = "memref.prefetch" => (memref: MEMREF, indices* INDEX) -> () [isWrite: BOOL_ATTR, localityHint: I32, isDataCache: BOOL_ATTR]
        { parse: syntax::parse_prefetch, print: syntax::print_prefetch, verify: verify::prefetch }
    /// Copies a run of elements; see [`Transfer`] for its operands.
    DmaStart = "memref.dma_start" => (operands* ANY) -> () []
        { parse: syntax::parse_dma_start, print: syntax::print_dma_start, traits: READS | WRITES, verify: verify::dma_start }
    /// Waits for the `memref.dma_start` with this tag.
    DmaWait = "memref.dma_wait" => (tag: MEMREF, indices* INDEX, count: INDEX) -> () []
        { syntax: "$tag [ $indices ] , $count attr-dict : type($tag)", traits: READS | WRITES, verify: verify::indices::<0> }
    /// A buffer that lasts as long as the program. A unit `initial_value` leaves it uninitialised, and without one it is defined elsewhere.
    Global = "memref.global" => () -> ()
        [sym_name: SYMBOL_NAME, sym_visibility? VISIBILITY, r#type: TYPE, initial_value? ATTR, constant? UNIT, alignment? ALIGNMENT]
        { parse: syntax::parse_global, print: syntax::print_global, traits: SYMBOL, verify: verify::global }
    /// The buffer of a `memref.global`.
    GetGlobal = "memref.get_global" => () -> (result: MEMREF) [name: FLAT_SYMBOL]
        { syntax: "$name : type($result) attr-dict", traits: PURE, verify_symbols: verify::get_global }
    /// The size of one dimension.
    Dim = "memref.dim" => (source: ANY_MEMREF, index: INDEX) -> (result: INDEX) []
        { syntax: "attr-dict $source , $index : type($source)", traits: NO_EFFECT, verify: verify::dim, fold: fold_dim }
    /// The number of dimensions.
    Rank = "memref.rank" => (memref: ANY_MEMREF) -> (result: INDEX) [] { syntax: "$memref attr-dict : type($memref)", traits: PURE }
    /// The address from which the offset counts.
    ExtractAlignedPointer = "memref.extract_aligned_pointer_as_index" => (source: ANY_MEMREF) -> (result: INDEX) []
        { syntax: "$source : type($source) -> type($result) attr-dict", traits: PURE }
    /// The underlying buffer, the offset, the sizes and the strides.
    ExtractStridedMetadata = "memref.extract_strided_metadata" => (source: STRIDED_MEMREF) -> (base: MEMREF, offset: INDEX, sizes* INDEX, strides* INDEX) []
        { syntax: "$source : type($source) -> type($results) attr-dict", traits: PURE | VIEW, verify: verify::metadata }
    /// The same buffer, promised to be aligned.
    AssumeAlignment = "memref.assume_alignment" => (memref: ANY_MEMREF) -> (result: same("memref")) [alignment: I32]
        { syntax: "$memref , $alignment attr-dict : type($memref)", traits: PURE | VIEW, verify: verify::assume_alignment }
    /// The same buffers, promised not to overlap.
    DistinctObjects = "memref.distinct_objects" => (memrefs* MEMREF) -> (results* same("memrefs")) []
        { syntax: "$memrefs attr-dict : type($memrefs)", traits: PURE }
    /// The same buffer under a type that says more or less about it.
    Cast = "memref.cast" => (source: ANY_MEMREF) -> (result: ANY_MEMREF) []
        { syntax: CONVERSION, traits: PURE | VIEW, verify: verify::cast, fold: fold_cast }
    /// The same buffer in another memory space.
    MemorySpaceCast = "memref.memory_space_cast" => (source: ANY_MEMREF) -> (result: ANY_MEMREF) []
        { syntax: CONVERSION, traits: PURE | VIEW, verify: verify::memory_space_cast }
    /// A slice of a buffer, maybe without some dimensions of size 1.
    SubView = "memref.subview" => (source: STRIDED_MEMREF, offsets* INDEX, sizes* INDEX, strides* INDEX) -> (result: STRIDED_MEMREF)
        [static_offsets: I64S, static_sizes: I64S, static_strides: I64S] {
        syntax: "$source [ mixed($offsets,$static_offsets) ] [ mixed($sizes,$static_sizes) ] [ mixed($strides,$static_strides) ] attr-dict : type($source) to type($result)",
        traits: PURE | VIEW, verify: verify::subview,
    }
    /// The underlying buffer with a new offset, sizes and strides.
    ReinterpretCast = "memref.reinterpret_cast" => (source: ANY_MEMREF, offsets* INDEX, sizes* INDEX, strides* INDEX) -> (result: STRIDED_MEMREF)
        [static_offsets: I64S, static_sizes: I64S, static_strides: I64S] {
        syntax: "$source to offset : [ mixed($offsets,$static_offsets) ] , sizes : [ mixed($sizes,$static_sizes) ] , strides : [ mixed($strides,$static_strides) ] attr-dict : type($source) to type($result)",
        traits: PURE | VIEW, verify: verify::reinterpret_cast,
    }
    /// Splits dimensions.
    ExpandShape = "memref.expand_shape" => (source: STRIDED_MEMREF, output_shape* INDEX) -> (result: STRIDED_MEMREF) [reassociation: REASSOCIATION, static_output_shape: I64S] {
        syntax: "$source $reassociation output_shape [ mixed($output_shape,$static_output_shape) ] attr-dict : type($source) into type($result)",
        traits: PURE | VIEW, verify: verify::expand_shape,
    }
    /// Joins dimensions that are contiguous.
    CollapseShape = "memref.collapse_shape" => (source: STRIDED_MEMREF) -> (result: STRIDED_MEMREF) [reassociation: REASSOCIATION]
        { syntax: "$source $reassociation attr-dict : type($source) into type($result)", traits: PURE | VIEW, verify: verify::collapse_shape }
    /// The same elements under the shape that a second buffer holds.
    Reshape = "memref.reshape" => (source: ANY_MEMREF, shape: ROW) -> (result: ANY_MEMREF) []
        { syntax: "$source ( $shape ) attr-dict : signature($operands,$results)", traits: READS | VIEW, verify: verify::reshape }
    /// The same elements with the dimensions in another order.
    Transpose = "memref.transpose" => (source: STRIDED_MEMREF) -> (result: STRIDED_MEMREF) [permutation: MAP]
        { parse: syntax::parse_transpose, print: syntax::print_transpose, traits: PURE | VIEW, verify: verify::transpose }
    /// Part of a buffer of bytes, as elements of another type.
    View = "memref.view" => (source: ROW, byte_shift: INDEX, sizes* INDEX) -> (result: MEMREF) []
        { syntax: "$source [ $byte_shift ] [ $sizes ] attr-dict : type($source) to type($result)", traits: PURE | VIEW, verify: verify::view }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("memref", MemRef::defs()));
}

impl Global {
    pub fn memref_type(self, ir: &Ir) -> Type {
        self.r#type(ir).as_type().expect("a verified type")
    }
}

/// The operands of `memref.dma_start`. Each place is a memref followed by its indices.
pub struct Transfer<'ir> {
    pub source: &'ir [Value],
    pub target: &'ir [Value],
    pub count: Value,
    pub tag: &'ir [Value],
    /// Empty, or the stride and the number of elements in each.
    pub stride: &'ir [Value],
}

impl DmaStart {
    /// `None` if the op is malformed.
    pub fn transfer(self, ir: &Ir) -> Option<Transfer<'_>> {
        let all_indices = |values: &[Value]| values.iter().all(|&value| ir.ty(value).is_index());
        let place = |from: usize| {
            let ty = ir.ty(*ir.operands(self.0).get(from)?);
            ir.operands(self.0).get(from..=from + ty.rank()).filter(|place| ty.is_memref() && all_indices(&place[1..]))
        };
        let source = place(0)?;
        let target = place(source.len())?;
        let at = source.len() + target.len();
        let tag = place(at + 1)?;
        let (count, stride) = (ir.operand(self.0, at), &ir.operands(self.0)[at + 1 + tag.len()..]);
        (all_indices(&[count]) && all_indices(stride) && matches!(stride.len(), 0 | 2)).then_some(Transfer {
            source,
            target,
            count,
            tag,
            stride,
        })
    }
}

/// The size of a dimension, if the type or the op that made `memref` gives it.
pub fn known_dim(ir: &Ir, mut memref: Value, dim: usize) -> Option<Mixed> {
    loop {
        let ty = ir.ty(memref);
        match *ty.shape().get(dim)? {
            DYNAMIC => {}
            size => return Some(Mixed::Static(size)),
        }
        let op = ir.defining_op(memref)?;
        let sizes = match MemRef::of(ir, op)? {
            MemRef::Alloc | MemRef::Alloca => Mixed::merge(ty.shape(), ir.operand_group(op, 0)),
            MemRef::View => Mixed::merge(ty.shape(), &View(op).sizes(ir)),
            MemRef::ReinterpretCast => views::Slice::of(ir, op).sizes,
            MemRef::ExpandShape => views::mixed_list(ir, op, "output_shape", "static_output_shape"),
            MemRef::SubView => views::without_dropped(&views::Slice::of(ir, op).sizes, &SubView(op).dropped_dims(ir)?),
            MemRef::Cast => {
                memref = ir.operand(op, 0);
                continue;
            }
            _ => return None,
        };
        return Some(sizes[dim]);
    }
}

fn fold_dim(ir: &Ir, op: Op) -> Option<Folded> {
    let dim = usize::try_from(ir.constant_int(Dim(op).index(ir))?).ok()?;
    known_dim(ir, Dim(op).source(ir), dim).map(Folded::from)
}

fn fold_cast(ir: &Ir, op: Op) -> Option<Folded> {
    let source = ir.operand(op, 0);
    let earlier = Cast::defining(ir, source).map(|cast| cast.source(ir));
    [Some(source), earlier].into_iter().flatten().find(|&value| ir.ty(value) == ir.ty(ir.result(op))).map(Folded::Value)
}
