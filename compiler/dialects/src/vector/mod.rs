//! The `vector` dialect: values of many lanes, in any number of dimensions.

mod build;
mod contract;
mod mask;
mod transfer;
mod verify;

pub use build::VectorBuild;
use mlirc_ir::constraint::*;
use mlirc_ir::traits::*;
use mlirc_ir::{Attr, Dialect, Ir, Mixed, OpDef, Registry, Type, TypeKind, ops};
pub use transfer::Transfer;

use crate::arith::{self, FASTMATH};
use crate::keywords;

keywords!(CombiningKind as "vector.kind" {
    Add = "add", Mul = "mul", MinUI = "minui", MinSI = "minsi", MinNumF = "minnumf", MaxUI = "maxui", MaxSI = "maxsi",
    MaxNumF = "maxnumf", And = "and", Or = "or", Xor = "xor", MinimumF = "minimumf", MaximumF = "maximumf",
});
keywords!(Punctuation as "vector.punctuation" {
    None = "no_punctuation", NewLine = "newline", Comma = "comma", Open = "open", Close = "close",
});

/// A position that makes the result of `vector.extract`, or a lane of `vector.shuffle`, poison.
pub const POISON_POSITION: i64 = -1;

const RANKED: TypeRule = TypeRule::Is(|ty| ty.is_vector() && ty.rank() > 0, "a vector of rank 1 or more");
const FIXED: TypeRule = TypeRule::Is(|ty| ty.is_vector() && !is_scalable(ty), "a vector of fixed length");
const LINE: TypeRule = TypeRule::Is(|ty| ty.is_vector() && ty.rank() == 1, "a vector of rank 1");
const SCALABLE_LINE: TypeRule = TypeRule::Is(|ty| is_scalable(ty) && ty.rank() == 1, "a scalable vector of rank 1");
const FLOATS: TypeRule = TypeRule::Is(|ty| ty.is_vector() && ty.element().is_float(), "a vector of floats");
const ANY_MASK: TypeRule = TypeRule::Is(|ty| ty.is_vector() && ty.element() == Type::i1(), "a vector of i1");
const MASK: TypeRule = TypeRule::Is(
    |ty| ty.is_vector() && ty.rank() > 0 && ty.element() == Type::i1(),
    "a vector of i1 of rank 1 or more",
);
const OFFSETS: TypeRule =
    TypeRule::Is(|ty| ty.is_vector() && ty.rank() > 0 && ty.element().is_int_or_index(), "a vector of integers");
const STORAGE: TypeRule =
    TypeRule::Is(|ty| (ty.is_memref() || ty.is_tensor()) && !ty.is_unranked(), "a ranked memref or tensor");
const PRINTABLE: TypeRule =
    TypeRule::Is(|ty| ty.is_vector() || ty.is_int_or_index() || ty.is_float(), "a vector, an integer or a float");
const KIND: AttrRule = CombiningKind::RULE;
const BOOLS: AttrRule = AttrRule::Is(|attr| all_items(attr, |item| item.as_bool().is_some()), "an array of booleans");
const ALIGNMENT: AttrRule =
    AttrRule::Is(|attr| attr.as_i64().is_some_and(|bytes| bytes > 0 && bytes.count_ones() == 1), "a power of two");
const CAST: &str = "$source attr-dict : type($source) to type($result)";
const MASKED_LOAD: &str = "$base [ $indices ] , $mask , $pass_thru attr-dict : type($base) , type($mask) , type($pass_thru) into type($result)";
const MASKED_STORE: &str = "$base [ $indices ] , $mask , $value attr-dict : type($base) , type($mask) , type($value)";

ops! {
    Vector;
    /// Repeats a scalar, or a vector along new leading dimensions and those of size 1.
    Broadcast = "vector.broadcast" => (source: ANY) -> (result: VECTOR) [] { syntax: CAST, verify: verify::broadcast, traits: PURE }
    /// An element or a subvector.
    Extract = "vector.extract" => (source: VECTOR, dynamic_position* INDEX) -> (result: ANY) [static_position: I64S] {
        syntax: "$source [ mixed($dynamic_position,$static_position) ] attr-dict : type($result) from type($source)",
        verify: verify::extract, traits: PURE,
    }
    /// The vector with an element or a subvector replaced.
    Insert = "vector.insert" => (value: ANY, dest: VECTOR, dynamic_position* INDEX) -> (result: same("dest")) [static_position: I64S] {
        syntax: "$value , $dest [ mixed($dynamic_position,$static_position) ] attr-dict : type($value) into type($dest)",
        verify: verify::insert, traits: PURE,
    }
    /// Picks along the leading dimension of two vectors laid end to end.
    Shuffle = "vector.shuffle" => (lhs: FIXED, rhs: FIXED) -> (result: RANKED) [mask: I64S]
        { syntax: verify::SHUFFLE, parse: verify::parse_shuffle, verify: verify::shuffle, traits: PURE }
    /// Alternates the elements of two vectors along the last dimension.
    Interleave = "vector.interleave" => (lhs: VECTOR, rhs: same("lhs")) -> (result: TypeRule::From("lhs", verify::doubled)) []
        { syntax: "$lhs , $rhs attr-dict : type($lhs) -> type($result)", traits: PURE }
    /// The even and the odd elements along the last dimension.
    Deinterleave = "vector.deinterleave" => (source: RANKED) -> (even: TypeRule::From("source", verify::halved), odd: same("even")) []
        { syntax: "$source attr-dict : type($source) -> type($even)", traits: PURE }
    /// `lhs * rhs + acc`, rounded once.
    Fma = "vector.fma" => (lhs: same("result"), rhs: same("result"), acc: same("result")) -> (result: FLOATS) []
        { syntax: "$lhs , $rhs , $acc attr-dict : type($result)", traits: PURE | ELEMENTWISE }
    /// Every element, in row-major order.
    ToElements = "vector.to_elements" => (source: FIXED) -> (elements* element_of("source")) []
        { syntax: verify::TO_ELEMENTS, parse: verify::parse_to_elements, verify: verify::element_count, traits: PURE }
    /// A vector of these elements, in row-major order.
    FromElements = "vector.from_elements" => (elements* element_of("result")) -> (result: FIXED) []
        { syntax: "$elements attr-dict : type($result)", verify: verify::element_count, traits: PURE }
    /// 0, 1, 2 and so on.
    Step = "vector.step" => () -> (result: TypeRule::Is(|ty| ty.is_vector() && ty.rank() == 1 && ty.element().is_index(), "a vector of index of rank 1")) []
        { syntax: "attr-dict : type($result)", traits: PURE }
    /// The factor by which a scalable dimension is longer than its type says.
    VScale = "vector.vscale" => () -> (result: INDEX) [] { syntax: "attr-dict", traits: PURE }
    /// Replaces a run of lanes in a scalable vector.
    ScalableInsert = "vector.scalable.insert" => (value: LINE, dest: SCALABLE_LINE) -> (result: same("dest")) [pos: I64]
        { syntax: "$value , $dest [ $pos ] attr-dict : type($value) into type($dest)", verify: verify::scalable_part, traits: PURE }
    /// A run of lanes of a scalable vector.
    ScalableExtract = "vector.scalable.extract" => (source: SCALABLE_LINE) -> (result: LINE) [pos: I64]
        { syntax: "$source [ $pos ] attr-dict : type($result) from type($source)", verify: verify::scalable_part, traits: PURE }
    /// A box of a vector.
    ExtractStridedSlice = "vector.extract_strided_slice" => (source: RANKED) -> (result: RANKED)
        [offsets: INT_ARRAY, sizes: INT_ARRAY, strides: INT_ARRAY] { syntax: CAST, verify: verify::extract_slice, traits: PURE }
    /// The vector with a box replaced.
    InsertStridedSlice = "vector.insert_strided_slice" => (value: RANKED, dest: RANKED) -> (result: same("dest"))
        [offsets: INT_ARRAY, strides: INT_ARRAY]
        { syntax: "$value , $dest attr-dict : type($value) into type($dest)", verify: verify::insert_slice, traits: PURE }
    /// The same elements, in row-major order, under another shape.
    ShapeCast = "vector.shape_cast" => (source: VECTOR) -> (result: VECTOR) [] { syntax: CAST, verify: verify::shape_cast, traits: PURE }
    /// The bits of the last dimension as other elements.
    Bitcast = "vector.bitcast" => (source: VECTOR) -> (result: VECTOR) [] { syntax: CAST, verify: verify::bitcast, traits: PURE }
    /// Views a memref of scalars as a memref of one vector.
    TypeCast = "vector.type_cast" => (source: MEMREF) -> (result: MEMREF) [] { syntax: CAST, verify: verify::type_cast, traits: PURE | VIEW }
    /// Dimension `i` of the result is dimension `permutation[i]` of the source.
    Transpose = "vector.transpose" => (source: VECTOR) -> (result: VECTOR) [permutation: I64S]
        { syntax: "$source , $permutation attr-dict : type($source) to type($result)", verify: verify::transpose, traits: PURE }
    /// Combines the elements of a vector of rank 0 or 1.
    Reduction = "vector.reduction" => (source: VECTOR, acc? same("result")) -> (result: element_of("source")) [kind: KIND, fastmath? FASTMATH] {
        syntax: "$kind , $source (? , $acc )? (? fastmath $fastmath )? attr-dict : type($source) into type($result)",
        verify: contract::verify_reduction, traits: PURE,
    }
    /// Combines along some dimensions.
    MultiReduction = "vector.multi_reduction" => (source: RANKED, acc: same("result")) -> (result: ANY) [kind: KIND, reduction_dims: I64S] {
        syntax: "$kind , $source , $acc attr-dict $reduction_dims : type($source) to type($result)",
        verify: contract::verify_multi_reduction, traits: PURE,
    }
    /// The running combination along one dimension, and its last value.
    Scan = "vector.scan" => (source: RANKED, initial_value: VECTOR) -> (result: same("source"), last: same("initial_value"))
        [kind: KIND, reduction_dim: I64, inclusive: BOOL_ATTR] {
        syntax: "$kind , $source , $initial_value attr-dict : type($source) , type($initial_value)",
        verify: contract::verify_scan, traits: PURE,
    }
    /// Combines products of `lhs` and `rhs` into `acc`, as the indexing maps say.
    Contract = "vector.contract" => (lhs: RANKED, rhs: RANKED, acc: same("result")) -> (result: ANY)
        [indexing_maps: MAPS, iterator_types: contract::ITERATORS, kind? KIND]
        { parse: contract::parse, print: contract::print, verify: contract::verify, traits: PURE }
    /// The product of each element of `lhs` with `rhs`, a vector or a scalar, combined into `acc`.
    OuterProduct = "vector.outerproduct" => (lhs: LINE, rhs: ANY, acc? same("result")) -> (result: RANKED) [kind? KIND]
        { syntax: contract::OUTER_PRODUCT, parse: contract::parse_outer_product, verify: contract::verify_outer_product, traits: PURE }
    /// A mask that is true in a box at its origin.
    CreateMask = "vector.create_mask" => (bounds* INDEX) -> (result: ANY_MASK) []
        { syntax: "$bounds attr-dict : type($result)", verify: mask::verify_create, traits: PURE }
    /// A mask that is true in a box of constant size at its origin.
    ConstantMask = "vector.constant_mask" => () -> (result: ANY_MASK) [mask_dim_sizes: I64S]
        { syntax: "$mask_dim_sizes attr-dict : type($result)", verify: mask::verify_constant, traits: PURE }
    /// Runs the one op of its region on the lanes that the mask allows.
    Mask = "vector.mask" => (mask: MASK, pass_thru? ANY) -> (results* ANY) []
        { regions: &["body"], parse: mask::parse, print: mask::print, verify: mask::verify, traits: RECURSIVE | SINGLE_BLOCK }
    /// Ends the region of `vector.mask`.
    Yield = "vector.yield" => (values* ANY) -> () []
        { syntax: "attr-dict (? $values : type($values) )?", traits: PURE | TERMINATOR | RETURN_LIKE }
    /// Reads a box of a memref or tensor, padding what is masked or out of bounds.
    TransferRead = "vector.transfer_read" => (base: STORAGE, indices* INDEX, padding: element_of("base"), mask? MASK) -> (result: VECTOR)
        [permutation_map: MAP, in_bounds? BOOLS]
        { parse: transfer::parse_read, print: transfer::print, verify: transfer::verify, traits: READS }
    /// Writes a box of a memref or tensor, but not what is masked or out of bounds.
    TransferWrite = "vector.transfer_write" => (value: VECTOR, base: STORAGE, indices* INDEX, mask? MASK) -> (result? same("base"))
        [permutation_map: MAP, in_bounds? BOOLS]
        { parse: transfer::parse_write, print: transfer::print, verify: transfer::verify, traits: WRITES }
    /// Reads adjacent elements.
    Load = "vector.load" => (base: MEMREF, indices* INDEX) -> (result: VECTOR) [nontemporal? BOOL_ATTR, alignment? ALIGNMENT]
        { syntax: "$base [ $indices ] attr-dict : type($base) , type($result)", verify: verify::load, traits: READS }
    /// Writes adjacent elements.
    Store = "vector.store" => (value: VECTOR, base: MEMREF, indices* INDEX) -> () [nontemporal? BOOL_ATTR, alignment? ALIGNMENT]
        { syntax: "$value , $base [ $indices ] attr-dict : type($base) , type($value)", verify: verify::store, traits: WRITES }
    /// Reads the adjacent elements that the mask allows.
    MaskedLoad = "vector.maskedload",
    /// Reads adjacent elements into the lanes that the mask allows, in order.
    ExpandLoad = "vector.expandload"
        => (base: MEMREF, indices* INDEX, mask: bool_like("result"), pass_thru: same("result")) -> (result: RANKED) [alignment? ALIGNMENT]
        { syntax: MASKED_LOAD, verify: verify::masked_access, traits: READS }
    /// Writes the adjacent elements that the mask allows.
    MaskedStore = "vector.maskedstore",
    /// Writes the lanes that the mask allows to adjacent elements, in order.
    CompressStore = "vector.compressstore"
        => (base: MEMREF, indices* INDEX, mask: bool_like("value"), value: RANKED) -> () [alignment? ALIGNMENT]
        { syntax: MASKED_STORE, verify: verify::masked_access, traits: WRITES }
    /// Reads the elements at `offsets` from the one at `indices`.
    Gather = "vector.gather"
        => (base: STORAGE, indices* INDEX, offsets: OFFSETS, mask: bool_like("result"), pass_thru: same("result")) -> (result: RANKED)
        [alignment? ALIGNMENT] {
        syntax: "$base [ $indices ] [ $offsets ] , $mask , $pass_thru attr-dict : type($base) , type($offsets) , type($mask) , type($pass_thru) into type($result)",
        verify: verify::masked_access, traits: READS,
    }
    /// Writes the elements at `offsets` from the one at `indices`.
    Scatter = "vector.scatter"
        => (base: STORAGE, indices* INDEX, offsets: OFFSETS, mask: bool_like("value"), value: RANKED) -> (result? TENSOR)
        [alignment? ALIGNMENT] {
        syntax: "$base [ $indices ] [ $offsets ] , $mask , $value attr-dict : type($base) , type($offsets) , type($mask) , type($value) arrow($result)",
        verify: verify::masked_access, traits: WRITES,
    }
    /// Prints a value, a string or punctuation to standard output.
    Print = "vector.print" => (source? PRINTABLE) -> () [punctuation? Punctuation::RULE, stringLiteral? STRING] {
        syntax: "(? $source : type($source) )? (? str $stringLiteral )? (? punctuation $punctuation )? attr-dict",
        verify: verify::print,
    }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("vector", Vector::defs()));
    // Without an operand, the names that follow are those of the next op's results.
    registry.add_spelling(Print::def(), |parser, _| {
        let start = parser.loc();
        parser.separated(|parser| {
            parser.operand()?;
            if parser.eat(":") { parser.integer().map(drop) } else { Ok(()) }
        })?;
        parser.expect("=").map(|()| parser.rewind(start))
    });
}

pub fn is_scalable(ty: Type) -> bool {
    ty.scalable_dims().contains(&true)
}

/// The size of each dimension of a vector, and whether it is scalable; none for a scalar.
fn dims_of(ty: Type) -> Vec<(i64, bool)> {
    ty.shape().iter().copied().zip(ty.scalable_dims().iter().copied()).collect()
}

fn vector_type(dims: &[(i64, bool)], element: Type) -> Type {
    let (shape, scalable) = dims.iter().copied().unzip();
    Type::new(TypeKind::Vector { shape, scalable, element })
}

fn vector_or_scalar(dims: &[(i64, bool)], element: Type) -> Type {
    if dims.is_empty() { element } else { vector_type(dims, element) }
}

/// What is left of a vector type below `depth` leading dimensions: a vector or the element.
pub fn part_type(ty: Type, depth: usize) -> Type {
    vector_or_scalar(&dims_of(ty)[depth..], ty.element())
}

impl CombiningKind {
    /// The `kind` of an op, which is addition if it has none.
    pub fn or_add(kind: Option<Attr>) -> CombiningKind {
        kind.map_or(CombiningKind::Add, CombiningKind::from_attr)
    }

    /// Of a minimum or maximum of floats: the value of `ty`'s elements that leaves any other alone.
    pub fn neutral_extreme(self, ty: Type) -> f64 {
        let float = ty.element().float_kind().expect("the kind is one of floats");
        match self {
            Self::MinNumF | Self::MaxNumF if float.has_nan() => f64::NAN,
            Self::MaxNumF | Self::MaximumF => float.range().0,
            _ => float.range().1,
        }
    }

    /// The `arith` op that combines two elements, if the kind applies to them.
    pub fn arith_op(self, element: Type) -> Option<&'static OpDef> {
        use arith::Arith::*;
        let (on_integers, on_floats) = match self {
            Self::Add => (Some(AddI), Some(AddF)),
            Self::Mul => (Some(MulI), Some(MulF)),
            Self::MinUI => (Some(MinUI), None),
            Self::MinSI => (Some(MinSI), None),
            Self::MaxUI => (Some(MaxUI), None),
            Self::MaxSI => (Some(MaxSI), None),
            Self::And => (Some(AndI), None),
            Self::Or => (Some(OrI), None),
            Self::Xor => (Some(XorI), None),
            Self::MinNumF => (None, Some(MinNumF)),
            Self::MaxNumF => (None, Some(MaxNumF)),
            Self::MinimumF => (None, Some(MinimumF)),
            Self::MaximumF => (None, Some(MaximumF)),
        };
        on_floats
            .filter(|_| element.is_float())
            .or(on_integers.filter(|_| element.is_int_or_index()))
            .map(arith::Arith::def)
    }
}

impl Extract {
    pub fn position(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::merge(self.static_position(ir).ints(), &self.dynamic_position(ir))
    }
}

impl Insert {
    pub fn position(self, ir: &Ir) -> Vec<Mixed> {
        Mixed::merge(self.static_position(ir).ints(), &self.dynamic_position(ir))
    }
}

impl Print {
    /// What follows the value. A string is followed by nothing.
    pub fn ending(self, ir: &Ir) -> Punctuation {
        if self.stringLiteral(ir).is_some() {
            Punctuation::None
        } else {
            self.punctuation(ir).map_or(Punctuation::NewLine, Punctuation::from_attr)
        }
    }
}
