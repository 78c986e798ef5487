//! The cost model's shared numbers: what the target offers, when threads pay, what an unknown size is taken to be, and
//! how much of each cache a transformation may use.
//!
//! Each number has its unit and its evidence. "A guess" means that no measurement of it is on record. Numbers that
//! shape a single transformation, such as the rows of a register tile, are beside that transformation.

use mlirc_ir::{Target, Type};
use mlirc_transform::{Context, FloatMode};

// Threads. The unit of work is one scalar operation of the source: an `arith` op, a load, a store or a multiply-add.
// The thresholds differ because operations run at different rates: a few in a cycle in scalar code, a vector of them in
// a vectorised nest, and two vectors in a register tile.

/// The least work of one task of an `scf.parallel`, in operations. A guess: some microseconds of scalar code.
pub const SCALAR_TASK_WORK: i64 = 1 << 15;
/// The least work of one task of a vectorised nest, in operations. A guess: about as long as a scalar task.
pub(crate) const VECTOR_TASK_WORK: i64 = 1 << 17;
/// The least work of a whole contraction that runs on threads, in operations. A guess at what pays for waking the pool.
pub(crate) const THREADED_CONTRACTION_WORK: i64 = 1 << 20;
/// The least work of a whole loop that the loop optimiser makes parallel, in operations. A guess: it exceeds the two
/// scalar tasks without which the loop would stay on one thread anyway.
pub(crate) const THREADED_LOOP_WORK: i64 = 80_000;
/// Converts the loop optimiser's estimates, which are in cycles, to operations. A guess.
pub(crate) const OPERATIONS_PER_CYCLE: f64 = 2.0;

// Sizes that are known only at run time. All are guesses.

/// The iterations of a loop, when loop orders or vectorised dimensions are compared: enough to fill vectors.
pub(crate) const GUESSED_EXTENT: i64 = 256;
/// The elements in one dimension of an array, when its size is compared with a cache's: a matrix of them outgrows L2.
pub(crate) const GUESSED_ARRAY_DIMENSION: i64 = 1024;
/// The iterations of a contraction's loop: large, and a multiple of every tile's side, so that no remainder sways the choice.
pub(crate) const GUESSED_CONTRACTION_EXTENT: i64 = 3 * 5 * 7 * 1024;
/// The iterations of a loop inside a parallel one, when deciding on threads: low, so that doubt makes fewer tasks.
pub(crate) const GUESSED_INNER_TRIPS: i64 = 32;

// Caches. Their sizes are in `Target`, and follow from the CPU's name.

/// True of x86-64 and most Arm cores. Where lines are longer, only speed suffers.
pub(crate) const CACHE_LINE_BYTES: i64 = 64;

/// What the generators of kernels may count on.
#[derive(Clone, Copy)]
pub(crate) struct Tuning<'a> {
    pub target: &'a Target,
    /// Sums may be reassociated and fused, and functions approximated.
    pub relaxed: bool,
}

impl<'a> Tuning<'a> {
    /// Before functions have a copy for each CPU, the target is the best of those.
    pub fn of(context: &Context<'a>) -> Self {
        Tuning { target: context.target.best(), relaxed: context.options.float_mode != FloatMode::Strict }
    }

    /// Whether the hardware loads and stores only some lanes of this width. Otherwise LLVM tests each lane in turn.
    pub fn can_mask(&self, bits: u32) -> bool {
        self.target.has_masked_memory
            && (bits >= 32 || self.target.vector_bits >= 512 || !self.target.triple.starts_with("x86"))
    }

    /// Whether a sum of this type takes in a product with one instruction, which rounds once.
    pub fn fuses(&self, element: Type) -> bool {
        self.relaxed && self.target.has_fma && [Type::f32(), Type::f64()].contains(&element)
    }

    /// Whether memory is scarce and has no caches, as on a microcontroller. No copy then pays for its room.
    pub fn saves_memory(&self) -> bool {
        self.target.has_feature("mclass")
    }

    /// How many elements of this width fill a register.
    pub fn lanes(&self, bits: u32) -> i64 {
        i64::from(self.target.vector_bits / bits.max(8)).max(1)
    }
}

/// Whether the target's products of bytes take one side without a sign, as those of x86 do.
pub fn prefers_unsigned_bytes(target: &Target) -> bool {
    target.triple.starts_with("x86_64")
}

/// The bytes that the packed panels of one task may take. A guess: a third of L2, beside the other operand and the result.
pub(crate) fn panel_bytes(target: &Target) -> i64 {
    target.l2_bytes as i64 / 3
}

/// The bytes of a stencil's rows that are reused across time steps. A guess: half of L2, to allow for conflict misses.
pub(crate) fn stencil_tile_bytes(target: &Target) -> i64 {
    target.l2_bytes as i64 / 2
}

/// The bytes above which loops that sweep the same matrix are fused: it no longer stays in L2 from one to the next.
pub(crate) fn fused_matrix_bytes(target: &Target) -> i64 {
    target.l2_bytes as i64
}

/// The steps in one block of a factorisation. A guess: a square block of `f64` takes a thirty-second of L2.
pub(crate) fn factorisation_block_steps(target: &Target) -> i64 {
    (target.l2_bytes as i64 / 256).isqrt()
}

/// The bytes from which an input is prefetched. A guess: one core's share of the last cache.
pub(crate) fn prefetched_input_bytes(target: &Target) -> i64 {
    target.l3_bytes as i64
}

/// The bytes from which a matrix whose rows are summed is prefetched, since it is unlikely to be in L2.
///
/// Measured on one core of an EPYC, for products of a vector with matrices in L3: prefetching saved 13 to 20% in a C
/// model of the loop, and about 5% of a whole decoder, which is near the noise.
pub(crate) fn prefetched_matrix_bytes(target: &Target) -> i64 {
    target.l2_bytes as i64 / 8
}

/// The bytes from which an output is written with non-temporal stores. This is 24 MiB on every CPU so far.
///
/// Measured on one core of an EPYC with 32 MiB of L3, for `x + x` and one read of the result: streaming took 1.3 to 1.6
/// times as long as plain stores at 4 and 8 MiB, 1.15 times at 16 MiB, and 0.8 to 0.95 times at 32 and 64 MiB.
pub(crate) fn streamed_output_bytes(target: &Target) -> i64 {
    8 * target.l3_bytes as i64
}
