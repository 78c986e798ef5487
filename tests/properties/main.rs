//! Generated programs mean the same to the interpreter and to every way of compiling them.
//!
//! See docs/property-tests.md.

mod cores;
mod floats;
mod generate;
mod properties;
mod search;
mod signatures;
mod stablehlo;

use generate::Family;
use properties::Property;

/// Each family has a test, with the number of programs in a quick run and its share of a soak in thousandths.
macro_rules! families {
    ($($name:ident: $family:ident, $quick:literal, $share:literal, $properties:expr;)*) => {$(
        #[test]
        fn $name() {
            run(&generate::$family, $quick, $share, $properties);
        }
    )*};
}

use Property::*;
const PLAIN: &[Property] = &[Optimized, Unoptimized, EachPass, BarePointers, Checked, Arm32, BigEndian, Upstream];
const MANAGED: &[Property] =
    &[Optimized, Unoptimized, EachPass, TinyCaches, StrictFloats, Checked, FreedOnce, Variants, Arm32, BigEndian];
const LARGE: &[Property] = &[Optimized, StrictFloats, FreedOnce, Variants];

families! {
    arithmetic: ARITHMETIC, 20, 100, PLAIN;
    control: CONTROL, 10, 100, PLAIN;
    errors: ERRORS, 10, 75, &[Optimized, Unoptimized, EachPass, Checked, FreedOnce, Arm32, BigEndian];
    memory: MEMORY, 10, 75, PLAIN;
    buffers: BUFFERS, 10, 30, &[Optimized, EachPass, Checked, FreedOnce, Variants];
    narrow_index: NARROW, 10, 40, &[Optimized, Unoptimized, EachPass, Checked];
    vectors: VECTORS, 10, 55, &[PLAIN, &[Variants]].concat();
    nests: NESTS, 10, 60, &[PLAIN, &[TinyCaches, Variants, VectorUnits]].concat();
    tensors: TENSORS, 10, 95, MANAGED;
    kernels: KERNELS, 10, 65, &[MANAGED, &[VectorUnits]].concat();
    dynamic: DYNAMIC, 10, 25, MANAGED;
    networks: NETWORKS, 4, 15, MANAGED;
    weights: WEIGHTS, 6, 15, &[MANAGED, &[DotProducts]].concat();
    quantized: QUANTIZED, 6, 12, &[Optimized, Unoptimized, EachPass, FreedOnce, Variants, BigEndian, VectorUnits, DotProducts];
    everything: EVERYTHING, 10, 30, MANAGED;
    ownership: OWNERSHIP, 10, 50, &[Optimized, Unoptimized, EachPass, FreedOnce, Arm32];
    large_nests: LARGE_NESTS, 2, 4, LARGE;
    large_kernels: LARGE_KERNELS, 2, 4, LARGE;
}

fn number_in(variable: &str) -> Option<u64> {
    std::env::var(variable).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{variable} must be a number")))
}

/// How many programs a test runs: `quick`, or its share of a soak. The shares of all tests add up to 1000.
fn program_count(quick: usize, share: u64) -> usize {
    number_in("MLIRC_SOAK").map_or(quick, |total| (total * share).div_ceil(1000) as usize)
}

fn seed() -> u64 {
    number_in("MLIRC_SEED").unwrap_or(0)
}

/// `MLIRC_PROPERTY` lists the properties to test, if not all.
fn is_wanted(property: Property) -> bool {
    std::env::var("MLIRC_PROPERTY").ok().is_none_or(|names| names.contains(&format!("{property:?}")))
}

fn run(family: &Family, quick: usize, share: u64, properties: &[Property]) {
    let chosen: Vec<Property> = properties.iter().copied().filter(|&property| is_wanted(property)).collect();
    let faults = search::search(family, &chosen, program_count(quick, share), seed());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
