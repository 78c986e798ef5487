//! Makes the region of each OpenMP team a function, which every thread of the team calls.

use mlirc_dialects::{Build, asynchronous, eh, omp};
use mlirc_ir::{Attr, Builder, Ir, Op, Result, Type};
use mlirc_transform::Context;
use mlirc_transform::outline::Outliner;

pub fn outline_teams(ir: &mut Ir, root: Op, _: &mut Context<'_>) -> Result {
    let teams: Vec<omp::Team> = ir.walk(root).into_iter().filter_map(|op| omp::Team::of(ir, op)).collect();
    if teams.is_empty() {
        return Ok(());
    }
    let mut outliner = Outliner::new(ir, root);
    for team in teams.into_iter().rev() {
        // A launch passes the two ends of a run, which a team does not need.
        for _ in 0..2 {
            ir.add_arg(ir.body(team.0), Type::index());
        }
        let body = outliner.outline(ir, team.0, "team");
        let callee = Attr::symbol(ir.symbol_name(body.function.0).expect("an outlined function has a name"));
        let size = team.size(ir);
        let builder = &mut Builder::before(ir, team.0);
        let grain = builder.index(1);
        // The runtime ends the program on an error, since the other threads may be waiting for the one that failed.
        asynchronous::Launch::build(
            builder,
            size,
            grain,
            &body.captures,
            eh::error_type(),
            callee,
            None,
            Some(Attr::unit()),
        );
        ir.erase(team.0);
    }
    Ok(())
}
