//! Every pass, in the order in which they run. `docs/passes.md` is made from these lists.

use mlirc_analysis::layout;
use mlirc_ir::{Ir, Op, Result};
use mlirc_kernels::{emit, graph, loops, math, variants};
use mlirc_transform::{Context, simplify};

use crate::{bufferize, checks, import, lower, to_core};

pub struct Pass {
    pub name: &'static str,
    /// What it does, and why here.
    pub about: &'static str,
    /// The lowest `-O` level at which it runs.
    pub from_level: u8,
    /// Takes the root module, and leaves it valid.
    pub run: fn(&mut Ir, Op, &mut Context<'_>) -> Result,
}

macro_rules! passes {
    ($($(#[doc = $about:literal])+ $name:literal, $level:literal => $run:expr;)*) => {
        &[$(Pass { name: $name, about: concat!($($about),+), from_level: $level, run: $run }),*]
    };
}

/// For a clean-up that needs no context and cannot fail.
macro_rules! infallible {
    ($run:path) => {
        |ir, root, _| {
            $run(ir, root);
            Ok(())
        }
    };
}

/// For a pass whose result depends on the CPU.
macro_rules! for_each_cpu {
    ($run:path) => {
        |ir, root, context| variants::for_each_cpu(ir, root, context, $run)
    };
}

/// These settle the kinds and signatures of functions. A build adds C's `main` and the `NAME_try` functions after them.
pub const SIGNATURES: &[Pass] = passes! {
    /// Erases blocks that nothing reaches. First, since their ops may use one another in a circle.
    "drop-unreachable", 0 => infallible!(simplify::erase_unreachable_blocks);
    /// Leaves one of the public symbols that share a name in nested modules public, before any gets wrappers.
    "hide-namesakes", 0 => lower::hide_namesakes;
    /// Holds `i0` as `i1`, so that no later pass meets a type without bits.
    "widen-empty-integers", 0 => lower::widen_empty_integers;
    /// Turns StableHLO into generic ops, `tensor` and `scf`, and flattens the tuples in signatures.
    "import-stablehlo", 0 => import::import_stablehlo;
    /// Turns shapes into tensors of extents, and constraints into assertions.
    "lower-shapes", 0 => import::lower_shapes;
    /// Turns TOSA into generic ops, `tensor` and `scf`, and its variables into the globals that the next pass lowers.
    "lower-tosa", 0 => import::lower_tosa;
    /// Turns `ml_program` functions and globals into those of `func` and `memref`.
    "lower-ml-program", 0 => import::lower_ml_program;
};

pub const BODIES: &[Pass] = passes! {
    /// Turns OpenMP's constructs into plain code and calls, so that later passes see only the region of a team.
    "lower-openmp", 0 => import::lower_openmp;
    /// Turns the coroutines of half-lowered `async` code back into tasks.
    "lower-coroutines", 0 => import::lower_coroutines;
    /// Tells a declaration which tensors its definition in another nested module may overwrite.
    "complete-declarations", 0 => infallible!(lower::complete_declarations);
    /// Makes the value of a function widen its narrow arguments and keep its tensors, through a thunk if need be.
    "add-thunks", 0 => |ir, root, _| lower::add_thunks(ir, root);
    /// Turns `index` ops into `arith`, so that no later pass knows both.
    "lower-index", 0 => import::lower_index;
    /// Gives unsigned loops signed bounds, for the same reason.
    "count-unsigned-loops", 0 => import::count_unsigned_loops;
    /// Gives scalable vectors a fixed length.
    "fix-vscale", 0 => lower::fix_vscale;
    /// Removes `vector.mask`, before a pass can take the op in it for an unmasked one.
    "unmask", 0 => lower::unmask;
    /// Turns the Winograd transforms of `linalg` into generic ops.
    "lower-winograd", 0 => import::lower_winograd;
    /// Turns `tm_tensor`'s scatters, sorts, running sums and attentions into loops, routines and generic ops, which get checks.
    "lower-tm-tensor", 0 => import::lower_tm_tensor;
    /// Refuses a data layout that the target does not have.
    "check-layout", 0 => |ir, root, context| layout::check(ir, root, context.target);
    /// Folds the arithmetic on dynamic sizes, so that fewer of them need a test.
    "fold-sizes", 1 => |ir, root, context| {
        simplify::fold_sizes(ir, root, context.target);
        Ok(())
    };
    /// Adds the run-time tests, while the ops are still those that the user wrote.
    "add-checks", 0 => checks::add_checks;

    /// Inlines private functions on tensors, so that fusion sees through calls.
    "inline", 1 => infallible!(simplify::inline_tensor_functions);
    /// Folds ops and branches on constants, tests that are known to pass among them.
    "fold", 1 => fold;
    /// Propagates constants along edges, and folds what that uncovers.
    "sccp", 1 => |ir, root, context| if simplify::sccp(ir, root) { fold(ir, root, context) } else { Ok(()) };
    /// Removes block arguments and results that nothing needs, such as those that `sccp` replaced.
    "remove-dead-arguments", 1 => infallible!(simplify::remove_dead_arguments);
    /// Merges equal ops, so that fusion sees equal sizes as one value.
    "cse", 1 => infallible!(simplify::cse);
    /// Erases unused ops, which would count as second users in fusion.
    "dce", 1 => infallible!(simplify::dce);
    /// Erases the private symbols that inlining and `dce` left unused.
    "symbol-dce", 1 => infallible!(simplify::symbol_dce);

    /// Rewrites the rarer tensor ops as generic ops and loops.
    "decompose-tensors", 0 => import::decompose_tensors;
    /// Makes every structured op a `linalg.generic`, so that the kernel compiler sees one op.
    "generalize", 0 => graph::generalize;
    /// Turns generic ops on a block's own buffers into ops on tensors, so that the passes below serve bufferized input.
    "raise-buffers", 2 => bufferize::raise_buffers;
    /// Gives equal sizes one value, now that the tests and the inlined calls say more about them.
    "unify-sizes", 2 => |ir, root, context| {
        ir.functions(root).into_iter().for_each(|function| simplify::unify_sizes(ir, function, context.target));
        Ok(())
    };
    /// Marks the `math` ops that may become polynomials, before fusion mixes them with exact ones.
    "allow-polynomials", 2 => math::allow_polynomials;
    /// Pads constants at compile time, so that they can be packed like any weight.
    "pad-constants", 2 => infallible!(graph::pad_constants);
    /// Gives generic ops empty outputs, and drops their dead results and unit dimensions, which would block fusion.
    "canonicalize-generics", 2 => graph::canonicalize_generics;
    /// Splits transposed convolutions into phases without zeros, which fusion then gives their epilogues.
    "split-phases", 2 => graph::split_phases;
    /// Computes elementwise producers inside their consumers, and moves reshapes out of the way. It needs tensors.
    "fuse-elementwise", 2 => graph::fuse_elementwise;
    /// Splits fused ops where the parts of a concatenation meet, so that rolls and stacks in loops move no data.
    "split-concatenations", 2 => graph::split_concatenations;
    /// Makes each attention one kernel, before its products are packed or grouped on their own.
    "fuse-attention", 2 => graph::fuse_attention;
    /// Evaluates what depends only on constants, once fusion has joined chains whose steps would be larger.
    "fold-constants", 2 => infallible!(graph::fold_constants);
    /// Stores the tensors between convolutions with their channels last, now that few ops lie between them.
    "channels-last", 2 => graph::move_channels_last;
    /// Lays constant operands of contractions out in panels, once the order of their loops is final.
    "pack-weights", 2 => graph::pack_weights;
    /// Groups the remaining generic ops into kernels, and decides the kind of each.
    "form-kernels", 2 => graph::form_kernels;
    /// Moves pads into the kernels that read them, where they take no memory.
    "fold-pads", 2 => graph::fold_pads;
    /// Joins the elementwise ops that no kernel took, where one has several users, into ops with several results.
    "fuse-outputs", 2 => graph::fuse_outputs;

    /// Chooses where results are computed: in slices, and in empty tensors of their own.
    "prepare-buffers", 0 => bufferize::prepare_buffers;
    /// Decides each write, and inserts a copy where it cannot be in place.
    "analyze-buffers", 0 => bufferize::insert_copies;
    /// Swaps tensors for buffers.
    "bufferize", 0 => bufferize::bufferize;
    /// Has the results of each `NAME_try` computed in its caller's room, now that it is known where they lie.
    "compute-in-room", 0 => bufferize::compute_in_room;
    /// Dissolves `shape.assuming`, whose results have their buffer types by now.
    "inline-assuming", 0 => import::inline_assuming;
    /// Hands a dying buffer over in place of a copy of it, such as the one that ends a raised buffer.
    "forward-copies", 2 => bufferize::forward_copies;

    /// Makes strided copies kernels, now that bufferization has made them all.
    "copies-to-kernels", 2 => emit::copies_to_kernels;
    /// Moves each kernel into a function; equal ones share it, and are compiled once.
    "outline-kernels", 0 => emit::outline_kernels;
    /// Copies kernels and loop nests for each level of CPU, before anything is shaped for one.
    "add-cpu-variants", 2 => variants::add_cpu_variants;
    /// Tiles, vectorises and threads each kernel, or makes it plain loops.
    "lower-kernels", 0 => for_each_cpu!(emit::lower_kernels);
    /// Turns `affine` into `scf`, which is all that the loop optimiser reads.
    "lower-affine", 0 => lower::lower_affine;
    /// Reorders loop nests for caches, vectors and threads.
    "optimise-loops", 2 => for_each_cpu!(loops::optimise_loops);
    /// Accesses the scalars behind a `vector.type_cast`, in callees too, while vectors are whole.
    "remove-type-casts", 0 => |ir, root, context| lower::remove_type_casts(ir, root, context.target);
    /// Splits vectors into rows, once all have been made.
    "lower-vectors", 0 => for_each_cpu!(lower::lower_vectors);
    /// Turns complex arithmetic into that of its parts.
    "lower-complex", 0 => lower::lower_complex;
    /// Turns atomics on narrow types into loops, whose arithmetic the next pass may emulate.
    "expand-narrow-atomics", 0 => lower::expand_narrow_atomics;
    /// Holds the floats of 8 bits and fewer as integers.
    "emulate-small-floats", 0 => lower::emulate_small_floats;
    /// Turns the marked `math` ops into polynomials. Late, so that earlier passes see one op for each.
    "approximate", 2 => for_each_cpu!(math::approximate);

    /// Lifts scratch buffers out of loops, while loops are regions and parallel ones are still in place.
    "hoist-buffers", 0 => bufferize::hoist_buffers;
    /// Joins nested modules. From here on there is one symbol table to add functions to.
    "merge-modules", 0 => lower::merge_modules;
    /// Expands the `memref` ops that need loops or branches.
    "expand-buffer-ops", 0 => lower::expand_buffer_ops;
    /// Makes each task a function.
    "outline-tasks", 0 => lower::outline_tasks;
    /// Makes the region of each OpenMP team and task a function.
    "outline-teams", 0 => lower::outline_teams;
    /// Makes each parallel loop a function for the pool, or an ordinary loop.
    "lower-parallel-loops", 0 => lower::lower_parallel_loops;
    /// Turns regions into blocks.
    "flatten-regions", 0 => |ir, root, _| lower::flatten_regions(ir, root);
    /// Gives each way for an error to leave a function a block of its own.
    "add-error-edges", 0 => lower::add_error_edges;
    /// Has OpenMP's tasks end before an error takes away a frame that they may use.
    "await-tasks-on-errors", 0 => lower::await_tasks_on_errors;
    /// Counts the references to tasks, on the error edges too.
    "count-task-references", 0 => lower::count_references;
    /// Plans the workspace and frees the other buffers, now that every exit can be seen.
    "free-buffers", 0 => bufferize::free_buffers;
    /// Turns errors into status returns. After freeing, since it hides which results exist on which edge.
    "errors-to-status", 0 => to_core::errors_to_status;
    /// Converts memrefs, `index` and functions to the core IR that the back end takes.
    "convert-to-core", 0 => to_core::convert_to_core;
};

pub fn passes() -> impl Iterator<Item = &'static Pass> {
    SIGNATURES.iter().chain(BODIES)
}

fn fold(ir: &mut Ir, root: Op, context: &mut Context<'_>) -> Result {
    simplify::fold_ops(ir, root, context.target);
    Ok(())
}
