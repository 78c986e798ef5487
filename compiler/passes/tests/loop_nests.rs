//! The loop optimiser leaves what a nest computes as it is, on targets with caches small enough for every
//! transformation to apply to nests that the interpreter runs quickly.

use std::collections::BTreeSet;
use std::fmt::Write;

use mlirc_ir::{Ir, Op, Sources, Target};
use mlirc_passes::{Context, Options, pipeline};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Counters stay this far from the edges of the arrays, and offsets are at most this.
const MARGIN: usize = 2;
const ARRAYS: usize = 3;

/// Every choice in a program, used up in order. Zero is the plainest, so that programs shrink.
struct Writer<'a> {
    dice: std::slice::Iter<'a, u8>,
    text: String,
    values: usize,
    side: usize,
}

impl Writer<'_> {
    fn below(&mut self, count: usize) -> usize {
        usize::from(*self.dice.next().unwrap_or(&0)) % count
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    fn ty(&self) -> String {
        format!("memref<{0}x{0}xi32>", self.side + 2 * MARGIN)
    }

    fn define(&mut self, op: String) -> String {
        self.values += 1;
        writeln!(self.text, "%v{} = {op}", self.values).unwrap();
        format!("%v{}", self.values)
    }

    /// The bounds of a loop, maybe from or up to a counter around it.
    fn bounds(&mut self, outer: &[&str]) -> String {
        let mut ends = [(MARGIN + self.below(2)).to_string(), (MARGIN + self.side - self.below(2)).to_string()];
        if self.one_in(4) {
            ends[1] = "%end".into();
        }
        if !outer.is_empty() && self.one_in(3) {
            ends[self.below(2)] =
                format!("affine_map<(d) -> (d + {})>(%{})", self.below(2), outer[self.below(outer.len())]);
        }
        ends.join(" to ")
    }

    fn open(&mut self, counter: &str, outer: &[&str]) {
        let bounds = self.bounds(outer);
        writeln!(self.text, "affine.for %{counter} = {bounds} {{").unwrap();
    }

    /// An element of an array; "0" stands for a fixed row or column.
    fn place(&mut self, array: usize, counters: [&str; 2], shifts: bool) -> String {
        let [row, column] = counters.map(|counter| match counter {
            "0" => MARGIN.to_string(),
            _ => format!("%{counter} + {}", if shifts { [0, -1, 1, 0, -1, 1, 0, -2][self.below(8)] } else { 0 }),
        });
        format!("%a{array}[{row}, {column}] : {}", self.ty())
    }

    fn operand(&mut self, counters: [&str; 2]) -> String {
        let array = [1, 2, 1, 2, 1, 0][self.below(6)];
        let shifts = self.one_in(5);
        let counters = if self.one_in(3) { [counters[1], counters[0]] } else { counters };
        self.place(array, counters, shifts)
    }

    /// `3 * so_far` plus the product of the loads, which tells any two orders apart.
    fn step(&mut self, so_far: &str, places: &[String]) -> String {
        let mut product = "%three".to_owned();
        for place in places {
            let loaded = self.define(format!("affine.load {place}"));
            product = self.define(format!("arith.muli {product}, {loaded} : i32"));
        }
        let scaled = self.define(format!("arith.muli {so_far}, %three : i32"));
        self.define(format!("arith.addi {scaled}, {product} : i32"))
    }

    fn update(&mut self, target: &str, places: &[String]) {
        let old = self.define(format!("affine.load {target}"));
        let new = self.step(&old, places);
        writeln!(self.text, "affine.store {new}, {target}").unwrap();
    }

    /// A sum over `k`, in any order of the loops, with other statements around the innermost.
    fn contraction(&mut self, has_columns: bool) {
        let mut order = if has_columns { vec!["i", "j", "k"] } else { vec!["i", "k"] };
        for at in 0..order.len() {
            let other = at + self.below(order.len() - at);
            order.swap(at, other);
        }
        let (&innermost, outer) = order.split_last().unwrap();
        let result = if has_columns { ["i", "j"] } else { ["0", "i"] };
        let array = [0, 0, 2][self.below(3)];
        let shared = if has_columns { ["k", "j"] } else { ["0", "k"] };
        let target = self.place(array, result, false);
        let mut operands = vec![self.operand(["i", "k"]), self.operand(shared)];
        if self.one_in(6) {
            operands.push(self.operand(result));
        }
        (0..outer.len()).for_each(|depth| self.open(order[depth], &order[..depth]));
        let beside = |writer: &mut Self| {
            if writer.one_in(3) {
                let around = [outer[0], outer[outer.len() - 1]];
                let own = if innermost == "k" { target.clone() } else { writer.operand(around) };
                let operand = writer.operand(around);
                writer.update(&own, &[operand]);
            }
        };
        beside(self);
        if innermost == "k" && self.one_in(3) {
            let bounds = self.bounds(outer);
            let sum = self.define(format!("affine.for %k = {bounds} iter_args(%sum = %three) -> i32 {{"));
            let next = self.step("%sum", &operands);
            writeln!(self.text, "affine.yield {next} : i32\n}}\naffine.store {sum}, {target}").unwrap();
        } else {
            self.open(innermost, outer);
            let other = outer[self.below(outer.len())];
            self.guarded([other, innermost], &target, &operands);
            self.text += "}\n";
        }
        beside(self);
        self.text += &"}\n".repeat(outer.len());
    }

    /// Each row of a matrix is replaced by a product that is first summed in a row of scratch space.
    fn through_scratch(&mut self) {
        let columns = self.bounds(&[]);
        let scratch = self.place(0, ["0", "j"], false);
        self.open("i", &[]);
        writeln!(self.text, "affine.for %j = {columns} {{\naffine.store %three, {scratch}").unwrap();
        self.open("k", &[]);
        let operands = [self.place(1, ["i", "k"], false), self.operand(["k", "j"])];
        self.update(&scratch, &operands);
        let columns = if self.one_in(4) { self.bounds(&["i"]) } else { columns };
        let target = self.place(1, ["i", "j"], false);
        writeln!(self.text, "}}\n}}\naffine.for %j = {columns} {{").unwrap();
        self.update(&target, &[scratch]);
        self.text += "}\n}\n";
    }

    /// Each element is updated from its neighbours in the same array.
    fn recurrence(&mut self) {
        let step = [1, 1, 2][self.below(3)];
        writeln!(self.text, "affine.for %i = {MARGIN} to {} step {step} {{", MARGIN + self.side).unwrap();
        self.open("j", &["i"]);
        let target = self.place(0, ["i", "j"], false);
        let mut operands = vec![format!("%a0[%i, %j - 1] : {}", self.ty())];
        (0..self.below(3)).for_each(|_| operands.push(self.place(0, ["i", "j"], true)));
        self.update(&target, &operands);
        self.text += "}\n}\n";
    }

    /// A factorisation or a substitution, by rows or by steps, now and then with an operand that spoils it.
    fn elimination(&mut self) {
        let start = MARGIN + self.below(2);
        let ty = self.ty();
        let end = if self.one_in(4) { "%end".into() } else { (MARGIN + self.side).to_string() };
        let from = |counter: &str, gap: usize| format!("affine_map<(d) -> (d + {gap})>(%{counter})");
        let open = |writer: &mut Self, counter: &str, from: &str, to: &str| {
            writeln!(writer.text, "affine.for %{counter} = {from} to {to} {{").unwrap()
        };
        let at = |writer: &mut Self, counters| {
            let shifts = writer.one_in(8);
            writer.place(0, counters, shifts)
        };
        let start = start.to_string();
        let own = format!("%a0[%i, %j] : {ty}");
        match self.below(3) {
            0 => {
                let solved = self.place(0, ["0", "i"], false);
                let known = at(self, ["0", "k"]);
                open(self, "i", &start, &end);
                open(self, "k", &start, &from("i", 0));
                let factor = self.operand(["i", "k"]);
                self.update(&solved, &[factor, known]);
                self.text += "}\n";
                self.update(&solved, &[format!("%a1[%i, %i] : {ty}")]);
                self.text += "}\n";
            }
            1 => {
                let pivot = self.place(0, ["k", "k"], true);
                let operands = [at(self, ["i", "k"]), at(self, ["k", "j"])];
                open(self, "k", &start, &end);
                open(self, "i", &from("k", 1), &end);
                self.update(&format!("%a0[%i, %k] : {ty}"), &[pivot]);
                let gap = usize::from(!self.one_in(6));
                open(self, "j", &from("k", gap), &end);
                self.update(&own, &operands);
                self.text += "}\n}\n}\n";
            }
            _ => {
                let is_symmetric = self.one_in(2);
                let pivot = at(self, ["j", "j"]);
                let operands = [at(self, ["i", "k"]), at(self, if is_symmetric { ["j", "k"] } else { ["k", "j"] })];
                open(self, "i", &start, &end);
                open(self, "j", &start, &from("i", 0));
                open(self, "k", &start, &from("j", 0));
                self.update(&own, &operands);
                self.text += "}\n";
                self.update(&own, &[pivot]);
                self.text += "}\n";
                open(self, "j", &from("i", 0), &if is_symmetric { from("i", 1) } else { end });
                open(self, "k", &start, &from("i", 0));
                self.update(&own, &operands);
                self.text += "}\n}\n}\n";
            }
        }
    }

    /// A sum over a small window around each element.
    fn window(&mut self) {
        self.open("i", &[]);
        self.open("j", &["i"]);
        let rows = 1 + self.below(3);
        let columns = 2 + self.below(2);
        let source = [1, 1, 1, 0][self.below(4)];
        let ty = self.ty();
        writeln!(self.text, "affine.for %r = 0 to {rows} {{\naffine.for %s = 0 to {columns} {{").unwrap();
        let target = self.place(0, ["i", "j"], false);
        self.guarded(
            ["i", "s"],
            &target,
            &[format!("%a{source}[%i + %r - 1, %j + %s - 1] : {ty}"), format!("%a2[%r, %s] : {ty}")],
        );
        self.text += &"}\n".repeat(4);
    }

    /// An update, now and then under a condition on two counters.
    fn guarded(&mut self, [a, b]: [&str; 2], target: &str, places: &[String]) {
        if !self.one_in(5) {
            return self.update(target, places);
        }
        let test = ["x - y - 3 >= 0", "x + y - 12 >= 0", "2 * y - x >= 0", "x - y == 0"][self.below(4)];
        writeln!(self.text, "affine.if affine_set<(x, y) : ({test})>(%{a}, %{b}) {{").unwrap();
        self.update(target, places);
        if self.one_in(2) {
            self.text += "} else {\n";
            self.update(target, &places[..1]);
        }
        self.text += "}\n";
    }

    /// Sweeps that read the neighbours of each element, repeated in time.
    fn stencil(&mut self) {
        let steps = 9 + self.below(5);
        let sweeps = 1 + self.below(3);
        writeln!(self.text, "affine.for %t = 0 to {steps} {{").unwrap();
        for sweep in 0..sweeps {
            let row = if self.one_in(8) { "0" } else { "i" };
            if row == "i" {
                self.open("i", &[]);
            }
            self.open("j", &[]);
            let read = if self.one_in(8) { sweep } else { (sweep + 1) % sweeps };
            let target = self.place(sweep, [row, "j"], false);
            let operands = [(); 2].map(|()| self.place(read, [row, "j"], true));
            self.update(&target, &operands);
            self.text += if row == "i" { "}\n}\n" } else { "}\n" };
        }
        self.text += "}\n";
    }

    fn program(mut self) -> String {
        let kind = self.below(11);
        self.side = if matches!(kind, 4 | 5 | 8 | 10) {
            48
        } else if kind == 9 {
            24
        } else {
            15
        } + self.below(6);
        let ty = self.ty();
        let size = self.side + 2 * MARGIN;
        writeln!(
            self.text,
            "func.func @nest(%a0: {ty}, %a1: {ty}, %a2: {ty}, %end: index) {{\n%three = arith.constant 3 : i32"
        )
        .unwrap();
        match kind {
            0..=2 => self.contraction(true),
            3 => self.through_scratch(),
            4 | 5 => (0..=self.below(2)).for_each(|_| self.contraction(false)),
            8 => self.recurrence(),
            9 => self.window(),
            10 => self.elimination(),
            _ => self.stencil(),
        }
        let end = MARGIN + self.side - [0, 1, 3, 11][self.below(4)];
        let last = if self.one_in(10) { 0 } else { 2 };
        let each = |line: &dyn Fn(usize) -> String| (0..ARRAYS).map(line).collect::<String>();
        let allocate = each(&|n| format!("%a{n} = memref.alloca() : {ty}\nfunc.call @fill(%a{n}) : ({ty}) -> ()\n"));
        let show = each(&|n| format!("func.call @show(%a{n}) : ({ty}) -> ()\n"));
        let over_all = |body: &str| {
            format!(
                "%cell = memref.alloca() : memref<i32>
            %seed = arith.constant 77777 : i32
            memref.store %seed, %cell[] : memref<i32>
            affine.for %i = 0 to {size} {{ affine.for %j = 0 to {size} {{
              %old = memref.load %cell[] : memref<i32>
              %mixed = arith.muli %old, %seed : i32
              {body}
              memref.store %new, %cell[] : memref<i32>
            }} }}
            %last = memref.load %cell[] : memref<i32>
            vector.print %last : i32
            return"
            )
        };
        let fill = over_all(&format!(
            "%two = arith.constant 2 : i32\n%new = arith.addi %mixed, %two : i32\naffine.store %new, %a[%i, %j] : {ty}"
        ));
        let digest =
            over_all(&format!("%element = affine.load %a[%i, %j] : {ty}\n%new = arith.addi %mixed, %element : i32"));
        format!(
            "{}return\n}}
            func.func @fill(%a: {ty}) {{ {fill} }}
            func.func @show(%a: {ty}) {{ {digest} }}
            func.func @main() {{
              {allocate}%end = arith.constant {end} : index
              func.call @nest(%a0, %a1, %a{last}, %end) : ({ty}, {ty}, {ty}, index) -> ()
              {show}return
            }}",
            self.text
        )
    }
}

fn output(ir: &Ir, root: Op, target: &Target) -> Result<Vec<u8>, String> {
    let main = ir.functions(root).into_iter().find(|&function| ir.symbol_name(function) == Some("main")).unwrap();
    let mut out = Vec::new();
    mlirc_interp::run(ir, root, main, target, &mut out).map_err(|failure| format!("{failure:?}"))?;
    Ok(out)
}

/// Gives the remarks on what was done.
fn check(text: &str, target: &Target) -> Result<Vec<String>, String> {
    let mut ir = Ir::new();
    let sources = Sources::default();
    let options = Options { remarks: true, ..Options::default() };
    let root = mlirc_dialects::parse(&mut ir, 0, text.as_bytes(), false).map_err(|error| error.message)?;
    let expected = output(&ir, root, target)?;
    let mut context = Context { options: &options, target, sources: &sources, messages: Vec::new() };
    for pass in pipeline::passes().filter(|pass| ["lower-affine", "optimise-loops"].contains(&pass.name)) {
        (pass.run)(&mut ir, root, &mut context).map_err(|error| error.message)?;
    }
    mlirc_ir::verify(&ir, root).map_err(|errors| errors[0].message.clone())?;
    if output(&ir, root, target)? != expected {
        return Err("the arrays differ".into());
    }
    Ok(context.messages.into_iter().map(|remark| remark.message).collect())
}

#[test]
fn every_order_computes_the_same() {
    let number = |name| std::env::var(name).ok().and_then(|text| text.parse::<u32>().ok());
    let rng_seed = RngSeed::Fixed(number("MLIRC_SEED").unwrap_or(1).into());
    let config = Config {
        cases: number("MLIRC_SOAK").unwrap_or(120),
        rng_seed,
        max_shrink_iters: 200,
        failure_persistence: None,
        ..Config::default()
    };
    let done = std::cell::RefCell::new(BTreeSet::new());
    let machines = (
        prop_oneof![Just((128, 16)), Just((256, 32)), Just((64, 32))],
        any::<bool>(),
        prop_oneof![Just(256), Just(1024)],
    );
    let outcome =
        TestRunner::new(config).run(&(prop::collection::vec(any::<u8>(), 96), machines), |(dice, machine)| {
            let ((vector_bits, vector_registers), has_masked_memory, l2_bytes) = machine;
            let target = Target { vector_bits, vector_registers, has_masked_memory, l2_bytes, ..Target::default() };
            let text = Writer { dice: dice.iter(), text: String::new(), values: 0, side: 0 }.program();
            let remarks = check(&text, &target).map_err(|fault| TestCaseError::fail(format!("{fault}\n{text}")))?;
            done.borrow_mut().extend(remarks);
            Ok(())
        });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    for wanted in ["register-tiled", "unrolled and jammed", "fused", "skewed", "interleaved", "transposed", "blocked"] {
        assert!(done.borrow().iter().any(|remark| remark.contains(wanted)), "no nest was {wanted}");
    }
}
