//! Branches, loops, block graphs, calls, errors and tasks. Any of them can carry scalars, vectors and tensors.

use super::kernels::LARGEST_CARRIED;
use super::writer::{Kind, Var, Writer, list, parameters, typed_list, types};
use super::{Node, Statements};

pub const REGIONS: Statements =
    &[(4, branch), (4, for_loop), (2, while_loop), (1, switch), (3, graph), (3, call), (1, parallel)];
pub const ERRORS: Statements = &[(3, invoke), (2, raise)];
pub const TASKS: Statements = &[(1, task)];

/// Some values in scope, to be carried through a region.
fn carried(w: &mut Writer<'_>) -> Vec<Var> {
    let one = |w: &mut Writer<'_>| {
        let any = w.one_in(3);
        let known = w.pick(|var| {
            var.kind != Kind::MemRef && (any || var.kind != Kind::Scalar) && !var.rough && var.bound <= LARGEST_CARRIED
        });
        Var { bound: LARGEST_CARRIED, ..known.unwrap_or_else(|| w.any_integer()) }
    };
    (0..w.between(1, 3)).map(|_| one(w)).collect()
}

/// Values that can stand for `likes`, which are in scope themselves.
fn replacements(w: &mut Writer<'_>, likes: &[Var]) -> Vec<Var> {
    let one = |like: &Var| match like.kind {
        Kind::Scalar if w.one_in(4) => w.new_scalar(like.element),
        _ => w.pick(|var| var.can_replace(like)).unwrap_or(like.clone()),
    };
    likes.iter().map(one).collect()
}

fn yielding(w: &mut Writer<'_>, terminator: &str, arguments: &[Var], likes: &[Var], nodes: &[Node]) {
    w.block(arguments, nodes, |w| format!("{terminator} {}", typed_list(&replacements(w, likes))));
}

/// The nodes of region `which` out of `count`. Each stays in its region when others are dropped.
fn share(nodes: &[Node], which: u64, count: u64) -> Vec<Node> {
    nodes.iter().filter(|node| (node.seed >> 8) % count == which).cloned().collect()
}

fn branch(w: &mut Writer<'_>, nodes: &[Node]) {
    let (likes, condition) = (carried(w), w.condition());
    let results = w.define_all(&likes, format!("scf.if {condition} -> ({}) {{", types(&likes)));
    yielding(w, "scf.yield", &[], &likes, &share(nodes, 0, 2));
    w.line("} else {");
    yielding(w, "scf.yield", &[], &likes, &share(nodes, 1, 2));
    w.line("}");
    w.offer_all(results);
}

fn switch(w: &mut Writer<'_>, nodes: &[Node]) {
    let (likes, flag) = (carried(w), w.index_below(4));
    let results = w.define_all(&likes, format!("scf.index_switch {flag} -> {}", types(&likes)));
    for (which, label) in (0..).zip(["case 2", "case 0", "default"]) {
        w.line(format!("{label} {{"));
        yielding(w, "scf.yield", &[], &likes, &share(nodes, which, 3));
        w.line("}");
    }
    w.offer_all(results);
}

fn bindings(names: &[Var], values: &[Var]) -> String {
    list(names.iter().zip(values).map(|(name, value)| format!("{name} = {value}")))
}

fn for_loop(w: &mut Writer<'_>, nodes: &[Node]) {
    let (inits, ty) = (carried(w), w.choose(&["index", "index", "i32"]));
    let (lower, step) = (w.between(-2, 2), w.between(1, 3));
    let upper = lower + w.between(0, 3 * step);
    let [lower, upper, step] = [lower, upper, step].map(|value| {
        let index = Var { name: w.index(value), ..Var::scalar("index") };
        w.converted(&index, ty, true)
    });
    let (counter, mut inside) = (w.fresh(&Var::scalar(ty)), w.fresh_all(&inits));
    let head = format!(
        "scf.for {counter} = {lower} to {upper} step {step} iter_args({}) -> ({}) : {ty} {{",
        bindings(&inside, &inits),
        types(&inits)
    );
    let (results, likes) = (w.define_all(&inits, head), inside.clone());
    inside.insert(0, w.indented(|w| w.converted(&counter, "i32", true)));
    yielding(w, "scf.yield", &inside, &likes, nodes);
    w.line("}");
    w.offer_all(results);
}

/// A counter that ends a loop, and the constants 0 and 1 of its type.
fn fuel(w: &mut Writer<'_>, most: i64) -> (Var, String, String) {
    let index = Var { name: w.index_below(most + 1), ..Var::scalar("index") };
    (w.converted(&index, "i16", true), w.constant(0, "i16"), w.constant(1, "i16"))
}

/// The second region takes the values in another order, and one more.
fn while_loop(w: &mut Writer<'_>, nodes: &[Node]) {
    let (values, (fuel, zero, one), extra) = (carried(w), fuel(w, 3), w.any_integer());
    let inits = [vec![fuel], values].concat();
    let before = w.fresh_all(&inits);
    let passed: Vec<Var> = before[..1].iter().chain([&extra]).chain(before[1..].iter().rev()).cloned().collect();
    let head = format!("scf.while ({}) : ({}) -> ({}) {{", bindings(&before, &inits), types(&inits), types(&passed));
    let (results, after) = (w.define_all(&passed, head), w.fresh_all(&passed));
    w.block(&before[1..], &share(nodes, 0, 2), |w| {
        let more = w.emit(format!("arith.cmpi sgt, {}, {zero} : i16", before[0]));
        format!("scf.condition({more}) {}", typed_list(&[&before[..1], &replacements(w, &passed[1..])].concat()))
    });
    w.line(format!("}} do {{\n^bb0({}):", parameters(&after)));
    w.block(&after[1..], &share(nodes, 1, 2), |w| {
        let less = w.define(&after[0], format!("arith.subi {}, {one} : i16", after[0]));
        let likes: Vec<Var> = after[2..].iter().rev().cloned().collect();
        format!("scf.yield {}", typed_list(&[vec![less], replacements(w, &likes)].concat()))
    });
    w.line("}");
    w.offer_all(results);
}

/// Blocks that branch to one another at random, so the graph is often irreducible, until the fuel is spent.
fn graph(w: &mut Writer<'_>, nodes: &[Node]) {
    let (likes, (fuel, zero, one), count, id) = (carried(w), fuel(w, 4), w.between(1, 3), w.number());
    let results = w.define_all(&likes, format!("scf.execute_region -> ({}) {{", types(&likes)));
    let edge = |w: &mut Writer<'_>, fuel: &Var, likes: &[Var]| {
        format!(
            "^b{id}_{}({})",
            w.between(0, count - 1),
            typed_list(&[vec![fuel.clone()], replacements(w, likes)].concat())
        )
    };
    let branch = |w: &mut Writer<'_>, fuel: &Var, likes: &[Var]| match w.below(4) {
        0 => format!("cf.br {}", edge(w, fuel, likes)),
        1 => {
            let flag = w.small("i8");
            format!(
                "cf.switch {flag} : i8, [default: {}, 0: {}, 3: {}]",
                edge(w, fuel, likes),
                edge(w, fuel, likes),
                edge(w, fuel, likes)
            )
        }
        _ => format!("cf.cond_br {}, {}, {}", w.condition(), edge(w, fuel, likes), edge(w, fuel, likes)),
    };
    w.block(&[], &[], |w| branch(w, &fuel, &likes));
    for block in 0..count {
        let (left, arguments) = (w.fresh(&fuel), w.fresh_all(&likes));
        w.line(format!("^b{id}_{block}({left}: i16, {}):", parameters(&arguments)));
        let less = w.indented(|w| {
            let (more, less) = (
                w.emit(format!("arith.cmpi sgt, {left}, {zero} : i16")),
                w.define(&left, format!("arith.subi {left}, {one} : i16")),
            );
            w.line(format!("cf.cond_br {more}, ^work{id}_{block}, ^exit{id}({})", typed_list(&arguments)));
            less
        });
        w.line(format!("^work{id}_{block}:"));
        w.block(&arguments, &share(nodes, block as u64, count as u64), |w| branch(w, &less, &arguments));
    }
    let last = w.fresh_all(&likes);
    w.line(format!("^exit{id}({}):", parameters(&last)));
    w.indented(|w| w.line(format!("scf.yield {}", typed_list(&last))));
    w.line("}");
    w.offer_all(results);
}

/// A new function, and the text of a call to it from its name on. It returns values like `likes`.
fn callee(w: &mut Writer<'_>, likes: &[Var], nodes: &[Node], may_raise: bool) -> (String, String, String) {
    let buffer =
        w.pick(|var| var.kind == Kind::MemRef).filter(|var| var.layout.is_none() && !var.dynamic.contains(&true));
    let operands = [likes, buffer.as_slice()].concat();
    let arguments = w.fresh_all(&operands);
    let name = w.function(&arguments, likes, |w| {
        w.block(&arguments, nodes, |w| {
            let results = replacements(w, &arguments[..likes.len()]);
            if may_raise {
                raise(w, &[]);
            }
            format!("return {}", typed_list(&results))
        });
    });
    (name, format!("(%zero, {})", list(&operands)), format!("(index, {}) -> ({})", types(&operands), types(likes)))
}

fn call(w: &mut Writer<'_>, nodes: &[Node]) {
    let likes = carried(w);
    let (name, operands, ty) = callee(w, &likes, nodes, false);
    let target = if w.one_in(5) && !ty.contains("tensor") {
        format!("func.call_indirect {}", w.emit(format!("func.constant {name} : {ty}")))
    } else {
        format!("func.call {name}")
    };
    for _ in 0..w.choose(&[1, 1, 2]) {
        let results = w.define_all(&likes, format!("{target}{operands} : {ty}"));
        w.offer_all(results);
    }
}

fn invoke(w: &mut Writer<'_>, nodes: &[Node]) {
    let (likes, extra, id) = (carried(w), carried(w), w.number());
    let (name, operands, ty) = callee(w, &likes, &share(nodes, 0, 2), true);
    let results = w.define_all(&likes, format!("scf.execute_region -> ({}) {{", types(&likes)));
    w.indented(|w| {
        w.line(format!(
            "eh.invoke {name}{operands} label ^ok{id}({}) ^error{id}({}) : {ty}",
            typed_list(&extra),
            typed_list(&likes)
        ))
    });
    let returned = w.fresh_all(&[&likes[..], &extra].concat());
    w.line(format!("^ok{id}({}):", parameters(&returned)));
    yielding(w, "scf.yield", &returned, &returned[..likes.len()], &[]);
    let kept = w.fresh_all(&likes);
    w.line(format!("^error{id}(%error{id}: !eh.error, {}):", parameters(&kept)));
    let code = w.indented(|w| {
        if !w.quiet && w.one_in(2) {
            w.line(format!("eh.print %error{id}"));
        }
        if w.one_in(6) {
            let condition = w.condition();
            w.line(format!("scf.if {condition} {{ eh.rethrow %error{id} }}"));
        }
        w.define(&Var::scalar("i32"), format!("eh.code %error{id} : i32"))
    });
    yielding(w, "scf.yield", &[&kept[..], &[code]].concat(), &kept, &share(nodes, 1, 2));
    w.line("}");
    w.offer_all(results);
}

fn raise(w: &mut Writer<'_>, _: &[Node]) {
    let (roll, zero, id) = (w.small("i32"), w.constant(0, "i32"), w.number());
    if w.one_in(3) {
        let holds = w.emit(format!("arith.cmpi ne, {roll}, {zero} : i32"));
        return w.line(format!("cf.assert {holds}, \"assertion {id} is 100% wrong\""));
    }
    let (code, limit) = (w.scalar("i32"), w.constant(5, "i32"));
    let fails = w.emit(format!("arith.cmpi sgt, {roll}, {limit} : i32"));
    w.line(format!("scf.if {fails} {{ eh.raise {code}, \"error {id}\" }}"));
}

fn quietly(w: &mut Writer<'_>, write: impl FnOnce(&mut Writer<'_>)) {
    let outer = std::mem::replace(&mut w.quiet, true);
    write(w);
    w.quiet = outer;
}

fn parallel(w: &mut Writer<'_>, nodes: &[Node]) {
    let (init, trips, op) = (w.scalar("i32"), w.between(0, 5), w.choose(&["addi", "xori", "maxsi"]));
    let ([lower, upper, step], counter) =
        ([1, 1 + 2 * trips, 2].map(|value| w.index(value)), w.fresh(&Var::scalar("index")));
    let total = w.define(
        &init,
        format!("scf.parallel ({counter}) = ({lower}) to ({upper}) step ({step}) init ({init}) -> i32 {{"),
    );
    let position = w.indented(|w| w.converted(&counter, "i32", true));
    quietly(w, |w| {
        w.block(&[position], nodes, |w| {
            let (part, id) = (w.scalar("i32"), w.number());
            format!("scf.reduce({part} : i32) {{ ^bb0(%a{id}: i32, %b{id}: i32): %r{id} = arith.{op} %a{id}, %b{id} : i32  scf.reduce.return %r{id} : i32 }}")
        });
    });
    w.line("}");
    w.offer(total);
}

fn task(w: &mut Writer<'_>, nodes: &[Node]) {
    let (like, id) = (w.any_integer(), w.number());
    let ty = format!("!async.value<{}>", like.ty());
    w.line(format!("%token{id}, %value{id} = async.execute -> {ty} {{"));
    quietly(w, |w| yielding(w, "async.yield", &[], std::slice::from_ref(&like), nodes));
    w.line("}");
    w.offer_op(&like, format!("async.await %value{id} : {ty}"));
}
