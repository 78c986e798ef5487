//! Turns any tree of random numbers into a well-typed program without undefined behaviour.
//!
//! Each [`Node`] becomes one statement, whose number decides its kind and its operands. Since every
//! tree is a valid program, proptest shrinks a program by dropping nodes.

mod buffers;
mod control;
mod dynamic;
mod helpers;
mod kernels;
mod memory;
mod nests;
mod networks;
mod ownership;
mod products;
mod quantized;
mod scalars;
mod tensors;
mod vectors;
mod weights;
mod writer;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use proptest::prelude::*;
use writer::Writer;

#[derive(Clone, Debug)]
pub struct Node {
    seed: u64,
    /// The statements in its regions, if it has any.
    children: Vec<Node>,
}

pub fn programs(family: &Family) -> BoxedStrategy<Vec<Node>> {
    fn nodes(count: RangeInclusive<usize>, depth: usize) -> BoxedStrategy<Vec<Node>> {
        let children = if depth == 0 { Just(Vec::new()).boxed() } else { nodes(0..=depth + 1, depth - 1) };
        prop::collection::vec(
            (any::<u64>().no_shrink(), children).prop_map(|(seed, children)| Node { seed, children }),
            count,
        )
        .boxed()
    }
    nodes(1..=family.length, 3)
}

type Statement = fn(&mut Writer<'_>, &[Node]);
/// Kinds of statement, each with how often it is chosen.
type Statements = &'static [(u64, Statement)];

/// A kind of program.
pub struct Family {
    pub name: &'static str,
    /// Groups of statements, each with how often it is chosen.
    groups: &'static [(u64, Statements)],
    /// The most statements in the main function.
    length: usize,
    /// Whether errors can be raised, which upstream cannot do.
    raises: bool,
    /// Whether arrays are large enough to be tiled and threaded.
    pub large: bool,
    /// Whether `index` is 32 bits wide, and takes part in all arithmetic.
    narrow_index: bool,
}

const BASE: Family = Family { name: "", groups: &[], length: 14, raises: false, large: false, narrow_index: false };
const MIXED: &[(u64, Statements)] = &[
    (3, scalars::ALL),
    (4, control::REGIONS),
    (3, control::ERRORS),
    (1, control::TASKS),
    (2, memory::ALL),
    (2, vectors::ALL),
    (1, nests::ALL),
    (5, tensors::ALL),
    (3, kernels::ALL),
    (1, products::ALL),
];

pub const ARITHMETIC: Family = Family { name: "arithmetic", groups: &[(1, scalars::ALL)], length: 24, ..BASE };
pub const CONTROL: Family = Family { name: "control", groups: &[(3, scalars::ALL), (2, control::REGIONS)], ..BASE };
pub const ERRORS: Family = Family {
    name: "errors",
    groups: &[(4, scalars::ALL), (2, control::REGIONS), (4, control::ERRORS), (1, control::TASKS)],
    raises: true,
    ..BASE
};
pub const MEMORY: Family =
    Family { name: "memory", groups: &[(1, scalars::ALL), (1, control::REGIONS), (5, memory::ALL)], ..BASE };
pub const BUFFERS: Family = Family {
    name: "buffers",
    groups: &[(10, buffers::ALL), (4, memory::ALL), (1, control::REGIONS)],
    length: 20,
    ..BASE
};
pub const NARROW: Family = Family {
    name: "narrow-index",
    groups: &[(5, scalars::ALL), (2, control::REGIONS), (2, memory::ALL), (1, tensors::ALL), (1, kernels::ALL)],
    narrow_index: true,
    ..BASE
};
pub const VECTORS: Family =
    Family { name: "vectors", groups: &[(1, memory::ALL), (1, control::REGIONS), (6, vectors::ALL)], ..BASE };
pub const NESTS: Family = Family { name: "nests", groups: &[(1, nests::ALL)], length: 1, ..BASE };
pub const TENSORS: Family = Family {
    name: "tensors",
    groups: &[(3, control::REGIONS), (1, control::ERRORS), (7, tensors::ALL), (1, kernels::ALL)],
    raises: true,
    ..BASE
};
pub const KERNELS: Family =
    Family { name: "kernels", groups: &[(6, kernels::ALL), (2, products::ALL)], length: 9, ..BASE };
pub const DYNAMIC: Family =
    Family { name: "dynamic", groups: &[(1, dynamic::ALL), (1, kernels::ALL)], length: 8, ..BASE };
pub const NETWORKS: Family =
    Family { name: "networks", groups: &[(2, networks::ALL), (1, kernels::ALL)], length: 2, ..BASE };
pub const WEIGHTS: Family = Family { name: "weights", groups: &[(1, weights::ALL)], length: 2, ..BASE };
pub const QUANTIZED: Family = Family { name: "quantized", groups: &[(1, quantized::ALL)], length: 2, ..BASE };
pub const EVERYTHING: Family = Family { name: "everything", groups: MIXED, raises: true, ..BASE };
pub const OWNERSHIP: Family =
    Family { name: "ownership", groups: &[(8, ownership::ALL), (1, control::REGIONS)], length: 8, ..BASE };
pub const LARGE_NESTS: Family = Family { name: "large-nests", large: true, ..NESTS };
pub const LARGE_KERNELS: Family =
    Family { name: "large-kernels", groups: &[(3, kernels::ALL), (2, products::ALL)], length: 4, large: true, ..BASE };

/// What a module prints before each of its programs.
pub const SEPARATOR: &str = "next program\n";
/// What is printed before the bits of an `f64` that may be rounded differently.
pub const ROUGHLY: &str = "about ";

/// One module whose `main` runs each program in turn.
pub fn module(family: &Family, programs: &[Vec<Node>]) -> String {
    let (mut functions, mut helpers, mut main) = (String::new(), BTreeMap::new(), String::new());
    for (number, program) in programs.iter().enumerate() {
        functions += &Writer::program(family, &format!("p{number}"), program, &mut helpers);
        main += &format!("  vector.print str {SEPARATOR:?}\n");
        main += &if family.raises {
            format!(
                "  eh.invoke @p{number}(%zero) label ^next{number} ^failed{number} : (index) -> ()\n\
                 ^failed{number}(%e{number}: !eh.error):\n  eh.print %e{number}\n  cf.br ^next{number}\n^next{number}:\n"
            )
        } else {
            format!("  func.call @p{number}(%zero) : (index) -> ()\n")
        };
    }
    let layout = if family.narrow_index { "attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} " } else { "" };
    // The compiler cannot know that the global is zero, so values that depend on it are not folded.
    format!(
        "module {layout}{{\n{functions}{}memref.global @unknown : memref<i32> = dense<0>\nfunc.func @main() {{\n  \
         %cell = memref.get_global @unknown : memref<i32>\n  %held = memref.load %cell[] : memref<i32>\n  \
         %zero = arith.index_cast %held : i32 to index\n{main}  return\n}}\n}}\n",
        helpers.into_values().collect::<String>()
    )
}
