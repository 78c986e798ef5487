//! Erases the blocks that nothing branches to.

use mlirc_ir::{Cfg, Ir, Op, Region, traits};

pub(super) fn erase_unreachable_in(ir: &mut Ir, region: Region) {
    if ir.blocks(region).nth(1).is_some() {
        let cfg = Cfg::new(ir, region);
        for block in ir.blocks(region).filter(|&block| cfg.position(block).is_none()).collect::<Vec<_>>() {
            ir.erase_block(block);
        }
    }
}

/// At any depth of `root`.
pub fn erase_unreachable_blocks(ir: &mut Ir, root: Op) {
    let mut regions = Vec::new();
    ir.visit(root, &mut |op| {
        if !ir.has_trait(op, traits::UNREGISTERED) {
            regions.extend(ir.regions(op).iter().map(|&region| (op, region)));
        }
        true
    });
    for (op, region) in regions {
        if !ir.is_erased(op) {
            erase_unreachable_in(ir, region);
        }
    }
}
