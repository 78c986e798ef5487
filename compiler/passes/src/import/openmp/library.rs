//! Points declarations of OpenMP's library routines at those of our runtime.
//!
//! The runtime has them under private names, so that C code that is linked with another OpenMP library keeps its own.

use mlirc_ir::{Attr, FxHashMap, Ir, Op, traits};

/// Each also has Fortran's spelling, with an underscore at the end and arguments by reference.
const ROUTINES: &[&str] = &[
    "omp_get_thread_num",
    "omp_get_num_threads",
    "omp_get_max_threads",
    "omp_set_num_threads",
    "omp_get_num_procs",
    "omp_get_thread_limit",
    "omp_in_parallel",
    "omp_get_level",
    "omp_get_active_level",
    "omp_get_dynamic",
    "omp_set_dynamic",
    "omp_get_wtime",
    "omp_get_wtick",
    "omp_init_lock",
    "omp_destroy_lock",
    "omp_set_lock",
    "omp_unset_lock",
    "omp_test_lock",
    "omp_init_nest_lock",
    "omp_destroy_nest_lock",
    "omp_set_nest_lock",
    "omp_unset_nest_lock",
    "omp_test_nest_lock",
    "omp_get_nested",
    "omp_set_nested",
    "omp_get_max_active_levels",
    "omp_set_max_active_levels",
    "omp_get_supported_active_levels",
    "omp_get_ancestor_thread_num",
    "omp_get_team_size",
    "omp_get_schedule",
    "omp_set_schedule",
    "omp_get_cancellation",
    "omp_get_max_task_priority",
    "omp_in_final",
    "omp_get_num_devices",
    "omp_is_initial_device",
];

pub(super) fn bind_routines(ir: &mut Ir, root: Op) {
    let mut symbols = Vec::new();
    ir.visit(root, &mut |op| {
        symbols.extend(ir.symbol_name(op).map(|name| (op, name)));
        ir.has_trait(op, traits::SYMBOL_TABLE)
    });
    // Such a program was lowered to the calls of another library, and asks that one.
    if symbols.iter().any(|(_, name)| name.starts_with("__kmpc_") || name.starts_with("GOMP_")) {
        return;
    }
    symbols.retain(|(_, name)| ROUTINES.contains(&name.strip_suffix('_').unwrap_or(name)));
    let is_declaration = |op| ir.has_trait(op, traits::FUNCTION) && ir.entry(ir.region(op, 0)).is_none();
    let defined: Vec<&str> = symbols.iter().filter(|symbol| !is_declaration(symbol.0)).map(|symbol| symbol.1).collect();
    let mut renamed = FxHashMap::default();
    for (op, name) in symbols.into_iter().filter(|symbol| !defined.contains(&symbol.1)) {
        let ours = format!("__mlirc_{name}");
        ir.set_attr(op, "sym_name", Attr::string(&ours));
        renamed.insert(name, Attr::symbol(&ours));
    }
    if renamed.is_empty() {
        return;
    }
    for op in ir.walk(root) {
        for (key, value) in ir.attrs(op).to_vec() {
            if let Some(&ours) = value.as_symbol().and_then(|name| renamed.get(name)) {
                ir.set_attr(op, key, ours);
            }
        }
    }
}
