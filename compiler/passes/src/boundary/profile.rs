//! For `bench --profile`: tells the runtime which source op the time from now on belongs to.
//!
//! Runs on core IR, so that measuring changes no fusion. The marks go where they cost nothing: around
//! each kernel and parallel loop, and where control enters or leaves an outermost loop.

use mlirc_dialects::internal::KERNEL;
use mlirc_dialects::llvm::{LandingPad, Linkage, LlvmBuild};
use mlirc_ir::{Block, Builder, Cfg, FxHashMap, InsertPoint, Ir, Loc, Op, Sources, Symbols, Type};

use super::START;

const MARK: &str = "__mlirc_profile";
const LOOP: &str = "loop";
const LABEL_WIDTH: usize = 70;

pub(super) fn instrument(ir: &mut Ir, root: Op, sources: &Sources) {
    let symbols = Symbols::new(ir, root);
    let callee = |op| symbols.resolve(ir, op, ir.attr(op, "callee")?);
    let is_kernel = |function| KERNEL.is_on(ir, function) || ir.symbol_name(function) == Some("__mlirc_parallel_for");
    // Each mark is a place, and the op to charge from there with its kind; `None` ends the charging.
    let mut marks: Vec<(InsertPoint, Option<(Loc, &str)>)> = Vec::new();
    let mut pending = Vec::from_iter(symbols.in_table(root, START));
    let mut seen = mlirc_ir::FxHashSet::default();
    while let Some(function) = pending.pop() {
        let cfg = Cfg::new(ir, ir.region(function, 0));
        let loops = if ir.symbol_name(function).is_some_and(|name| name.starts_with(START)) {
            FxHashMap::default()
        } else {
            outermost_loops(ir, &cfg)
        };
        for &block in &cfg.order {
            let around = loops.get(&block).map(|&header| (ir.loc(ir.terminator(header)), LOOP));
            for op in ir.ops(block) {
                match callee(op) {
                    Some(callee) if is_kernel(callee) => {
                        let site = (ir.loc(op), KERNEL.get(ir, callee).unwrap_or(LOOP));
                        marks.extend([(InsertPoint::Before(op), Some(site)), (InsertPoint::after(ir, op), around)]);
                    }
                    Some(callee) if around.is_none() && super::has_body(ir, callee) && seen.insert(callee) => {
                        pending.push(callee)
                    }
                    _ => {}
                }
            }
            let terminator = ir.terminator(block);
            if around.is_none() {
                let entered = ir.successors(terminator).iter().find_map(|next| loops.get(next));
                marks.extend(
                    entered
                        .map(|&header| (InsertPoint::Before(terminator), Some((ir.loc(ir.terminator(header)), LOOP)))),
                );
                let follows_loop = cfg
                    .predecessors(block)
                    .iter()
                    .any(|&(from, _)| ir.block_of(from).is_some_and(|from| loops.contains_key(&from)));
                if follows_loop {
                    let pad = ir.first_op(block).filter(|&op| LandingPad::of(ir, op).is_some());
                    marks.insert(
                        0,
                        (pad.map_or(InsertPoint::start(ir, block), |pad| InsertPoint::after(ir, pad)), None),
                    );
                }
            }
        }
    }

    let top = InsertPoint::End(ir.body(root));
    let b = &mut Builder::new(ir, top, Loc::UNKNOWN);
    b.llvm_declare(MARK, &[Type::ptr(); 2], None, false);
    let mut sites = FxHashMap::default();
    for (point, site) in marks {
        let names = site.map(|(loc, kind)| {
            let number = sites.len();
            let names = sites.entry((loc, kind)).or_insert_with(|| {
                let names = [format!("__mlirc_site{number}"), format!("__mlirc_label{number}")];
                b.llvm_global(&names[0], Type::array(3, Type::i64()), None, Linkage::Private, false, None);
                b.llvm_string(&names[1], format!("{kind}\0{}", label(sources, loc)).as_bytes());
                names
            });
            names.clone()
        });
        b.at(point, |b| {
            let arguments = names
                .map(|names| names.map(|name| b.address_of(&name)))
                .unwrap_or_else(|| [b.llvm_zero(Type::ptr()); 2]);
            b.llvm_call(MARK, &arguments, None);
        });
    }
}

/// The header of the outermost loop around each block that is in one.
fn outermost_loops(ir: &Ir, cfg: &Cfg) -> FxHashMap<Block, Block> {
    let mut headers = FxHashMap::default();
    let sources = |block| cfg.predecessors(block).iter().filter_map(|&(terminator, _)| ir.block_of(terminator));
    for &header in &cfg.order {
        let mut pending: Vec<Block> = sources(header).filter(|&latch| cfg.dominates(header, latch)).collect();
        if pending.is_empty() || headers.contains_key(&header) {
            continue;
        }
        headers.insert(header, header);
        while let Some(block) = pending.pop() {
            if headers.insert(block, header).is_none() {
                pending.extend(sources(block));
            }
        }
    }
    headers
}

/// The file, the line, and the start of the op as it is written.
fn label(sources: &Sources, loc: Loc) -> String {
    let (Some((file, offset)), Some(at)) = (loc.split(), sources.position(loc)) else {
        return "(generated code)".into();
    };
    let rest = &sources.text(file)[offset..];
    let line = rest[..rest.len().min(LABEL_WIDTH)].split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    format!("{}:{}  {}", at.file.rsplit('/').next().unwrap_or(at.file), at.line, String::from_utf8_lossy(line))
}
