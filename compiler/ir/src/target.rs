//! The machine that code is made for, as plain values.

use crate::{Type, TypeKind};

/// Widths and alignments, as LLVM has them for a target. A module's `dlti.dl_spec` can change `index_bits`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DataLayout {
    pub pointer_bits: u32,
    pub index_bits: u32,
    pub big_endian: bool,
    /// Widths in bits, ascending, each with its alignment in bytes.
    pub int_alignments: Vec<(u32, u64)>,
    pub float_alignments: Vec<(u32, u64)>,
    /// A float or vector of a width that is not listed is aligned to its size, rounded up to a power of two.
    pub vector_alignments: Vec<(u32, u64)>,
}

impl DataLayout {
    pub fn index_type(&self) -> Type {
        Type::int(self.index_bits)
    }

    /// The distance between two array elements of this type. `None` for a type without a size, and for
    /// a memref, whose descriptor only its lowering knows.
    pub fn size_of(&self, ty: Type) -> Option<u64> {
        self.size_and_alignment(ty).map(|(size, _)| size)
    }

    pub fn align_of(&self, ty: Type) -> Option<u64> {
        self.size_and_alignment(ty).map(|(_, alignment)| alignment)
    }

    /// The width of an integer, a float, `index` or a pointer.
    pub fn bits_of(&self, ty: Type) -> Option<u32> {
        match ty.kind() {
            TypeKind::Index => Some(self.index_bits),
            TypeKind::Ptr(_) => Some(self.pointer_bits),
            _ => ty.bits(),
        }
    }

    fn size_and_alignment(&self, ty: Type) -> Option<(u64, u64)> {
        let padded =
            |bits: u64, alignment: u64| Some((bits.div_ceil(8).checked_next_multiple_of(alignment)?, alignment));
        let listed = |table: &[(u32, u64)], bits: u64| {
            let entry = table.iter().find(|entry| u64::from(entry.0) == bits);
            padded(bits, entry.map_or(bits.div_ceil(8).next_power_of_two(), |entry| entry.1))
        };
        let repeated = |count: u64, (size, alignment): (u64, u64)| Some((size.checked_mul(count)?, alignment));
        match ty.kind() {
            TypeKind::Int(..) | TypeKind::Index => {
                let bits = self.bits_of(ty)?;
                padded(
                    bits.into(),
                    self.int_alignments.iter().find(|entry| entry.0 >= bits).or(self.int_alignments.last())?.1,
                )
            }
            TypeKind::Float(kind) => listed(&self.float_alignments, kind.bits().into()),
            TypeKind::Ptr(_) => listed(&[], self.pointer_bits.into()),
            TypeKind::Complex(part) => repeated(2, self.size_and_alignment(*part)?),
            TypeKind::Array(length, element) => repeated(*length, self.size_and_alignment(*element)?),
            // A vector of several dimensions is an array of rows.
            TypeKind::Vector { shape, element, .. } => {
                let (lanes, outer) = shape.split_last().unwrap_or((&1, &[]));
                let row =
                    listed(&self.vector_alignments, u64::from(self.bits_of(*element)?).checked_mul(*lanes as u64)?)?;
                outer.iter().try_fold(row, |inner, &count| repeated(count as u64, inner))
            }
            TypeKind::Struct { fields, packed, .. } => {
                let (mut end, mut strictest) = (0u64, 1);
                for &field in fields.as_ref()? {
                    let (size, alignment) = self.size_and_alignment(field)?;
                    let alignment = if *packed { 1 } else { alignment };
                    end = end.checked_next_multiple_of(alignment)?.checked_add(size)?;
                    strictest = strictest.max(alignment);
                }
                Some((end.checked_next_multiple_of(strictest)?, strictest))
            }
            _ => None,
        }
    }
}

/// What the passes know of the target. The back end fills it in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub triple: String,
    pub cpu: String,
    /// In LLVM's spelling: `+avx2,-avx512f`.
    pub features: String,
    /// Every feature that is on, those that the triple, the CPU's name or another feature implies too.
    pub enabled_features: Vec<&'static str>,
    pub layout: DataLayout,
    /// The width of a vector register; 0 if there are none.
    pub vector_bits: u32,
    pub vector_registers: u32,
    /// Whether a fused multiply-add is one instruction.
    pub has_fma: bool,
    /// Whether masked vector loads and stores are single instructions.
    pub has_masked_memory: bool,
    /// Whether aligned vectors can be stored past the caches.
    pub has_streaming_stores: bool,
    /// Whether IEEE's `maximum` and `minimum` are single instructions.
    pub has_float_extremes: bool,
    /// Whether multiplying a vector by powers of two, as `ldexp` does, is one instruction.
    pub has_vector_scale: bool,
    pub has_threads: bool,
    /// Without one, every buffer lies in an arena that the caller gives.
    pub has_heap: bool,
    /// Data cache sizes that blocking may count on. They follow from the CPU's name, never from the
    /// machine that compiles, so that builds are reproducible.
    pub l2_bytes: u64,
    /// One core's share of the last cache.
    pub l3_bytes: u64,
    /// The better CPUs that the program has code for too, by rising level.
    pub variants: Vec<Variant>,
}

/// A CPU that has all that the target has, and more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    /// What a CPU that runs its code reports at least. The target itself is level 0.
    pub level: u32,
    pub name: &'static str,
    pub target: Target,
    /// Whether it does nothing better than the level before but sums of products of narrow integers.
    pub adds_only_integer_products: bool,
}

impl Target {
    /// `name` is LLVM's, such as `dotprod` or `mve`.
    pub fn has_feature(&self, name: &str) -> bool {
        self.enabled_features.contains(&name)
    }

    pub fn at_level(&self, level: i64) -> &Target {
        self.variants.iter().find(|variant| i64::from(variant.level) == level).map_or(self, |variant| &variant.target)
    }

    /// The CPU that decisions for all levels, such as the layout of weights, are to suit best.
    pub fn best(&self) -> &Target {
        self.variants.last().map_or(self, |variant| &variant.target)
    }
}

impl Default for Target {
    /// Baseline x86-64, for tests that need no back end.
    fn default() -> Target {
        let layout = DataLayout {
            pointer_bits: 64,
            index_bits: 64,
            big_endian: false,
            int_alignments: vec![(8, 1), (16, 2), (32, 4), (64, 8), (128, 16)],
            float_alignments: Vec::new(),
            vector_alignments: Vec::new(),
        };
        Target {
            triple: "x86_64-unknown-linux-gnu".into(),
            cpu: "x86-64".into(),
            features: String::new(),
            enabled_features: Vec::new(),
            layout,
            vector_bits: 128,
            vector_registers: 16,
            has_fma: false,
            has_masked_memory: false,
            has_streaming_stores: true,
            has_float_extremes: false,
            has_vector_scale: false,
            has_threads: true,
            has_heap: true,
            l2_bytes: 256 << 10,
            l3_bytes: 3 << 20,
            variants: Vec::new(),
        }
    }
}
