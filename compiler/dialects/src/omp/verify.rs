//! The checks of the `omp` ops, which also refuse what the lowering would not honour.

use mlirc_ir::traits::GRAPH;
use mlirc_ir::{Attr, Ir, Op, Region, Result, Symbols, Type, check};

use super::clauses::{BINDING_CLAUSES, items};
use super::*;
use crate::{func, llvm};

/// Whether the region takes `inputs`, and leaves only by an `end` of `outputs`.
fn has_signature(ir: &Ir, region: Region, inputs: &[Type], end: Omp, outputs: &[Type]) -> bool {
    let fits = |exit| Omp::of(ir, exit) == Some(end) && ir.types(ir.operands(exit)) == outputs;
    ir.entry(region).is_some_and(|entry| ir.types(ir.args(entry)) == inputs) && exits(ir, region).into_iter().all(fits)
}

pub fn construct(ir: &Ir, op: Op) -> Result {
    for (name, clause) in [("allocate_vars", "allocate"), ("event_handle", "detach")] {
        check!(ir, op, group(ir, op, name).is_empty(), "has the clause '{clause}', which mlirc does not support");
    }
    let depth = ir.attr(op, "ordered").and_then(Attr::as_i64).unwrap_or(0);
    check!(ir, op, depth == 0, "has the clause 'ordered({depth})', but mlirc has no doacross loops");
    let mut inputs = Vec::new();
    for clause in &BINDING_CLAUSES {
        let variables = group(ir, op, clause.variables);
        let is_named = items(ir, op, clause.recipes).len() == variables.len();
        check!(ir, op, is_named, "needs a symbol for each variable of '{}'", clause.keyword);
        inputs.extend(ir.types(&variables));
    }
    let fits = has_signature(ir, ir.region(op, 0), &inputs, Omp::Terminator, &[]);
    check!(ir, op, fits, "needs a region that takes {inputs:?} and ends in 'omp.terminator'");
    linear(ir, op)?;
    let inside: Vec<Option<Omp>> = ir.ops(ir.body(op)).map(|inner| Omp::of(ir, inner)).collect();
    if ir.has_trait(op, GRAPH) {
        let wraps_loop = inside == [Some(Omp::LoopNest)] || (inside == [Some(Omp::Simd)] && Simd::of(ir, op).is_none());
        check!(ir, op, wraps_loop, "must hold one 'omp.loop_nest', or an 'omp.simd' around one");
    }
    match Omp::of(ir, op) {
        Some(Omp::Sections) => {
            let has_only_sections = inside.iter().all(|kind| matches!(kind, Some(Omp::Section | Omp::Terminator)));
            check!(ir, op, has_only_sections, "must hold only 'omp.section' ops");
        }
        Some(Omp::Parallel) => {
            let shares_tensor = ir.captures(op).into_iter().any(|value| ir.ty(value).is_tensor());
            check!(
                ir,
                op,
                !shares_tensor,
                "uses a tensor from outside, but threads can share only memrefs and pointers"
            );
        }
        _ => {}
    }
    Ok(())
}

fn linear(ir: &Ir, op: Op) -> Result {
    let count = group(ir, op, "linear_vars").len();
    let types = items(ir, op, "linear_var_types");
    let are_integers = types.iter().all(|ty| ty.as_type().is_some_and(Type::is_signless_int));
    let fits = types.len() == count && are_integers && group(ir, op, "linear_step_vars").len() == count;
    check!(ir, op, fits, "needs a step, and an integer type in 'linear_var_types', for each linear variable");
    Ok(())
}

pub fn section(ir: &Ir, op: Op) -> Result {
    let inputs = ir.block_of(op).map_or(Vec::new(), |block| ir.types(ir.args(block)));
    let fits = has_signature(ir, ir.region(op, 0), &inputs, Omp::Terminator, &[]);
    check!(ir, op, fits, "needs a region that takes {inputs:?} and ends in 'omp.terminator'");
    Ok(())
}

pub fn terminator(ir: &Ir, op: Op) -> Result {
    check!(ir, op, ir.parent_op(op).is_some_and(|parent| Omp::of(ir, parent).is_some()), "must end an 'omp' op");
    Ok(())
}

pub fn loop_nest(ir: &Ir, op: Op) -> Result {
    let counters = ir.types(&LoopNest(op).lowers(ir));
    let collapsed = LoopNest(op).collapse_num_loops(ir).and_then(Attr::as_i64).unwrap_or(1);
    check!(ir, op, (1..=counters.len() as i64).contains(&collapsed), "cannot collapse {collapsed} of its loops");
    check!(ir, op, counters.iter().all(|ty| ty.is_index() || ty.bits() <= Some(64)), "counts in more than 64 bits");
    let fits = has_signature(ir, ir.region(op, 0), &counters, Omp::Yield, &[]);
    check!(ir, op, fits, "needs a region that takes {counters:?} and ends in an empty 'omp.yield'");
    Ok(())
}

pub fn atomic(ir: &Ir, op: Op) -> Result {
    let Some(ty) = atomic_type(ir, op).filter(|&ty| llvm::is_value_type(ty)) else {
        return Err(ir.error(op, "must work on a type that LLVM has"));
    };
    let fits = ir.regions(op).iter().all(|&region| has_signature(ir, region, &[ty], Omp::Yield, &[ty]));
    let ends = ir.regions(op).iter().all(|&region| exits(ir, region).len() == 1);
    check!(ir, op, fits && ends, "needs a region that takes and yields one {ty}");
    Ok(())
}

pub fn capture(ir: &Ir, op: Op) -> Result {
    use Omp::*;
    let inside: Vec<Op> = ir.blocks(ir.region(op, 0)).flat_map(|block| ir.ops(block)).collect();
    let fits = matches!(inside[..], [first, second, _] if matches!(
        (Omp::of(ir, first), Omp::of(ir, second)),
        (Some(AtomicRead), Some(AtomicUpdate | AtomicWrite)) | (Some(AtomicUpdate), Some(AtomicRead))
    ) && ir.operand(first, 0) == ir.operand(second, 0) && atomic_type(ir, first) == atomic_type(ir, second));
    check!(ir, op, fits, "must hold a read and an update, or a read and then a write, of one variable and type");
    Ok(())
}

pub fn critical(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    let Some(name) = Critical(op).name(ir) else { return Ok(()) };
    let declared = symbols.resolve(ir, op, name).and_then(|symbol| CriticalDeclare::of(ir, symbol));
    check!(ir, op, declared.is_some(), "needs an 'omp.critical.declare' named {name}");
    Ok(())
}

pub fn threadprivate(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    check!(ir, op, Threadprivate(op).global(ir, symbols).is_some(), "needs the address of an 'llvm.mlir.global'");
    Ok(())
}

impl Threadprivate {
    pub fn global(self, ir: &Ir, symbols: &Symbols) -> Option<llvm::Global> {
        let address = llvm::AddressOf::defining(ir, self.sym_addr(ir))?;
        llvm::Global::of(ir, symbols.resolve(ir, self.0, address.global_name(ir))?)
    }
}

/// Checks each recipe against the variable that it is used for.
pub fn recipes(ir: &Ir, op: Op, symbols: &Symbols) -> Result {
    for binding in bindings(ir, op) {
        let wanted = if binding.clause == PRIVATE { Omp::Private } else { Omp::DeclareReduction };
        let name = binding.recipe;
        let Some(recipe) = symbols.resolve(ir, op, name).filter(|&recipe| Omp::of(ir, recipe) == Some(wanted)) else {
            return Err(ir.error(op, format!("needs an '{}' named {name}", wanted.def().name)));
        };
        let fits = match binding.clause {
            PRIVATE => privatises(ir, Private(recipe), ir.ty(binding.original)),
            REDUCTION => reduces(ir, DeclareReduction(recipe), binding.by_reference),
            _ => true,
        };
        check!(ir, op, fits, "cannot use {name}, whose type or regions do not suit the variable");
    }
    let copiers = items(ir, op, "copyprivate_syms");
    check!(ir, op, copiers.len() == group(ir, op, "copyprivate_vars").len(), "needs a function for each 'copyprivate'");
    for &name in copiers {
        let pointers = [Type::ptr(); 2];
        let fits = symbols.resolve(ir, op, name).is_some_and(|function| match llvm::Func::of(ir, function) {
            Some(function) => function.function_type(ir).as_type() == Some(llvm::c_function(&pointers, None, false)),
            None => func::signature(ir, function) == (&pointers[..], &[][..]),
        });
        check!(ir, op, fits, "needs a function {name} of two pointers");
    }
    Ok(())
}

fn is_absent_or(ir: &Ir, region: Region, inputs: &[Type], outputs: &[Type]) -> bool {
    ir.entry(region).is_none() || has_signature(ir, region, inputs, Omp::Yield, outputs)
}

fn privatises(ir: &Ir, recipe: Private, ty: Type) -> bool {
    let [init, copy, dealloc] = [0, 1, 2].map(|at| ir.region(recipe.0, at));
    let has_storage = if ty.is_ptr() {
        recipe.r#type(ir).as_type().is_some_and(llvm::is_value_type)
    } else {
        llvm::is_value_type(ty) && ir.entry(init).is_some()
    };
    has_storage
        && is_absent_or(ir, init, &[ty, ty], &[ty])
        && is_absent_or(ir, copy, &[ty, ty], &[ty])
        && is_absent_or(ir, dealloc, &[ty], &[])
        && ir.entry(copy).is_some() == (choice(recipe.data_sharing_type(ir)) == "firstprivate")
}

fn reduces(ir: &Ir, recipe: DeclareReduction, by_reference: bool) -> bool {
    let [alloc, init, combiner, _, cleanup] = [0, 1, 2, 3, 4].map(|at| ir.region(recipe.0, at));
    let Some(ty) = recipe.r#type(ir).as_type().filter(|&ty| llvm::is_value_type(ty)) else { return false };
    let allocates = ir.entry(alloc).is_some();
    (if by_reference { ty.is_ptr() } else { !allocates })
        && (is_absent_or(ir, alloc, &[], &[ty]) || is_absent_or(ir, alloc, &[ty], &[ty]))
        && has_signature(ir, init, &vec![ty; 1 + usize::from(allocates)], Omp::Yield, &[ty])
        && has_signature(ir, combiner, &[ty, ty], Omp::Yield, &[ty])
        && is_absent_or(ir, cleanup, &[ty], &[])
}
