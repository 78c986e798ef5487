//! The `affine` dialect: loops, conditions and accesses whose indices are affine maps of values.

mod build;
mod edges;
mod scope;
mod syntax;
mod verify;

pub use build::AffineBuild;
use mlirc_ir::constraint::*;
use mlirc_ir::traits::*;
use mlirc_ir::{AffineMap, Attr, Dialect, Ir, Mixed, Op, Registry, Value, ops};

pub(crate) use scope::check_source;

use crate::memref::AtomicKind;

const STRUCTURED: u32 = RECURSIVE | SINGLE_BLOCK;
const GROUPS: AttrRule = AttrRule::Is(|attr| attr.as_dense().is_some() && attr.to_ints().is_some(), "dense integers");
const KINDS: AttrRule = AttrRule::Is(
    |attr| all_items(attr, |kind| AttrRule::Keyword(AtomicKind::KEYWORDS).violation(kind).is_none()),
    "an array of reduction kinds",
);

ops! {
    Affine;
    /// The one result of a map.
    Apply = "affine.apply",
    /// The least result of a map.
    Min = "affine.min",
    /// The greatest result of a map.
    Max = "affine.max" => (operands* INDEX) -> (result: INDEX) [map: MAP]
        { parse: syntax::parse_apply, print: syntax::print_apply, verify: verify::apply, traits: PURE }
    /// Counts from the greatest result of one map up to the least of another.
    For = "affine.for" => (lower_operands* INDEX, upper_operands* INDEX, inits* ANY) -> (results* ANY)
        [lowerBoundMap: MAP, upperBoundMap: MAP, step: INDEX_ATTR] {
        regions: &["body"], traits: STRUCTURED, terminator: Yield::def, region_branch: &edges::FOR,
        parse: syntax::parse_for, print: syntax::print_for, verify: verify::for_loop,
    }
    /// Runs its first region if the operands are in the set, and else its second.
    If = "affine.if" => (operands* INDEX) -> (results* ANY) [condition: SET] {
        regions: &["then", "else"], traits: STRUCTURED, terminator: Yield::def, region_branch: &edges::IF,
        parse: syntax::parse_if, print: syntax::print_if, verify: verify::if_else,
    }
    /// Runs its body for every point of a grid, in any order, and reduces what the iterations yield.
    Parallel = "affine.parallel" => (operands* INDEX) -> (results* ANY)
        [reductions: KINDS, lowerBoundsMap: MAP, lowerBoundsGroups: GROUPS, upperBoundsMap: MAP, upperBoundsGroups: GROUPS, steps: INT_ARRAY] {
        regions: &["body"], traits: STRUCTURED | PARALLEL, terminator: Yield::def,
        parse: syntax::parse_parallel, print: syntax::print_parallel, verify: verify::parallel,
    }
    /// Ends a region and passes values on.
    Yield = "affine.yield" => (values* ANY) -> () [] {
        syntax: "attr-dict (? $values : type($values) )?", traits: PURE | TERMINATOR | RETURN_LIKE,
        parents: &["affine.for", "affine.if", "affine.parallel"], verify: verify::yielded,
    }
    /// Reads one element.
    Load = "affine.load" => (memref: MEMREF, indices* INDEX) -> (result: element_of("memref")) [map: MAP]
        { parse: syntax::parse_access, print: syntax::print_access, verify: verify::access, traits: READS }
    /// Writes one element.
    Store = "affine.store" => (value: element_of("memref"), memref: MEMREF, indices* INDEX) -> () [map: MAP]
        { parse: syntax::parse_access, print: syntax::print_access, verify: verify::access, traits: WRITES }
    /// Reads adjacent elements.
    VectorLoad = "affine.vector_load" => (memref: MEMREF, indices* INDEX) -> (result: VECTOR) [map: MAP]
        { parse: syntax::parse_access, print: syntax::print_access, verify: verify::access, traits: READS }
    /// Writes adjacent elements.
    VectorStore = "affine.vector_store" => (value: VECTOR, memref: MEMREF, indices* INDEX) -> () [map: MAP]
        { parse: syntax::parse_access, print: syntax::print_access, verify: verify::access, traits: WRITES }
    /// A hint that an element will be used soon.
    Prefetch = "affine.prefetch" => (memref: MEMREF, indices* INDEX) -> () [isWrite: BOOL_ATTR, localityHint: I32, isDataCache: BOOL_ATTR, map: MAP]
        { parse: syntax::parse_prefetch, print: syntax::print_prefetch, verify: verify::access }
    /// Copies a run of elements.
    DmaStart = "affine.dma_start",
    /// Waits for the `affine.dma_start` with this tag.
    DmaWait = "affine.dma_wait" => (operands* ANY) -> () []
        { parse: syntax::parse_dma, print: syntax::print_dma, verify: verify::dma, traits: READS | WRITES }
    /// The digits of an index in a mixed radix.
    DelinearizeIndex = "affine.delinearize_index" => (linear: INDICES, dynamic_basis* INDEX) -> (digits* INDICES) [static_basis: I64S] {
        syntax: "$linear into ( mixed($dynamic_basis,$static_basis) ) attr-dict : type($digits)", verify: verify::basis, traits: PURE,
    }
    /// The index that has these digits in a mixed radix.
    LinearizeIndex = "affine.linearize_index" => (digits* same("linear"), dynamic_basis* INDEX) -> (linear: INDICES) [static_basis: I64S, disjoint? UNIT] {
        syntax: "(? disjoint $disjoint )? [ $digits ] by ( mixed($dynamic_basis,$static_basis) ) attr-dict : type($linear)",
        verify: verify::basis, traits: PURE,
    }
}

const INDICES: TypeRule =
    TypeRule::Is(|ty| ty.is_index() || (ty.is_vector() && ty.element().is_index()), "index or a vector of index");

pub(crate) fn register(registry: &mut Registry) {
    registry.add(Dialect::new("affine", Affine::defs()));
}

/// A map with its operands, dimensions first.
#[derive(Clone, Debug)]
pub struct Applied {
    pub map: AffineMap,
    pub operands: Vec<Value>,
}

impl Applied {
    fn new(map: Attr, operands: &[Value]) -> Applied {
        Applied { map: map.as_map().expect("a verified map").clone(), operands: operands.to_vec() }
    }

    /// The map of `affine.apply`, `affine.min` or `affine.max`.
    pub fn of(ir: &Ir, op: Op) -> Option<Applied> {
        let applies = matches!(Affine::of(ir, op)?, Affine::Apply | Affine::Min | Affine::Max);
        applies.then(|| Applied::new(Apply(op).map(ir), ir.operands(op)))
    }

    pub fn dims(&self) -> &[Value] {
        &self.operands[..self.map.dims]
    }

    pub fn symbols(&self) -> &[Value] {
        &self.operands[self.map.dims..]
    }

    /// The one result, if it is a number.
    pub fn as_const(&self) -> Option<i64> {
        if let [only] = self.map.results[..] { only.as_const() } else { None }
    }

    /// Splits the results into runs of these lengths.
    fn grouped(self, lengths: Attr) -> Vec<Applied> {
        let mut rest = self.map.results.iter().copied();
        let group =
            |length| AffineMap::new(self.map.dims, self.map.symbols, rest.by_ref().take(length as usize).collect());
        lengths
            .to_ints()
            .unwrap_or_default()
            .into_iter()
            .map(group)
            .map(|map| Applied { map, operands: self.operands.clone() })
            .collect()
    }
}

/// A place in a memref.
#[derive(Clone, Debug)]
pub struct Access {
    pub memref: Value,
    pub indices: Applied,
}

impl Access {
    /// The place of a load, a store or a prefetch.
    pub fn of(ir: &Ir, op: Op) -> Option<Access> {
        let stored = match Affine::of(ir, op)? {
            Affine::Load | Affine::VectorLoad | Affine::Prefetch => 0,
            Affine::Store | Affine::VectorStore => 1,
            _ => return None,
        };
        Some(Access {
            memref: ir.operand(op, stored),
            indices: Applied::new(ir.attr(op, "map")?, &ir.operands(op)[stored + 1..]),
        })
    }

    fn dma_maps(is_start: bool) -> &'static [&'static str] {
        if is_start { &["src_map", "dst_map", "tag_map"] } else { &["tag_map"] }
    }

    /// The places of a DMA op, and the operands after them. `None` if it is malformed.
    pub fn of_dma(ir: &Ir, op: Op) -> Option<(Vec<Access>, &[Value])> {
        let (mut places, mut rest) = (Vec::new(), ir.operands(op));
        for name in Self::dma_maps(DmaStart::of(ir, op).is_some()) {
            let map = ir.attr(op, name)?;
            let (own, after) = rest.split_at_checked(1 + map.as_map()?.inputs())?;
            places.push(Access { memref: own[0], indices: Applied::new(map, &own[1..]) });
            rest = after;
        }
        Some((places, rest))
    }
}

impl For {
    /// The bound is the greatest of the results.
    pub fn lower(self, ir: &Ir) -> Applied {
        Applied::new(self.lowerBoundMap(ir), &self.lower_operands(ir))
    }

    /// The bound is the least of the results.
    pub fn upper(self, ir: &Ir) -> Applied {
        Applied::new(self.upperBoundMap(ir), &self.upper_operands(ir))
    }

    pub fn step_size(self, ir: &Ir) -> i64 {
        self.step(ir).as_i64().unwrap_or(0)
    }

    pub fn counter(self, ir: &Ir) -> Value {
        ir.args(ir.body(self.0))[0]
    }

    pub fn carried(self, ir: &Ir) -> &[Value] {
        &ir.args(ir.body(self.0))[1..]
    }
}

impl Parallel {
    /// The lower and the upper bound of each dimension.
    pub fn bounds(self, ir: &Ir) -> (Vec<Applied>, Vec<Applied>) {
        let (lower, upper) =
            ir.operands(self.0).split_at(self.lowerBoundsMap(ir).as_map().map_or(0, AffineMap::inputs));
        (
            Applied::new(self.lowerBoundsMap(ir), lower).grouped(self.lowerBoundsGroups(ir)),
            Applied::new(self.upperBoundsMap(ir), upper).grouped(self.upperBoundsGroups(ir)),
        )
    }

    pub fn step_sizes(self, ir: &Ir) -> Vec<i64> {
        self.steps(ir).to_ints().unwrap_or_default()
    }

    pub fn kinds(self, ir: &Ir) -> Vec<AtomicKind> {
        self.reductions(ir).as_array().unwrap_or_default().iter().map(|&kind| AtomicKind::from_attr(kind)).collect()
    }
}

/// The radix of each digit but the first, for `affine.delinearize_index` and `affine.linearize_index`.
pub fn inner_basis(ir: &Ir, op: Op) -> Vec<Mixed> {
    let digits = if DelinearizeIndex::of(ir, op).is_some() { ir.results(op) } else { ir.operand_group(op, 0) };
    let mut basis = Mixed::merge(ir.attr(op, "static_basis").map_or(&[], Attr::ints), ir.operand_group(op, 1));
    basis.split_off(basis.len() + 1 - digits.len())
}
