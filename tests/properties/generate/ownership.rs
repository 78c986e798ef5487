//! Buffers that are handed to callees which read, write, keep or return them, and that pass between tensors and
//! memrefs. Sizes and contents depend on `%zero`, so nothing folds.

use super::writer::{Kind, Var, Writer};
use super::{Node, Statements};

pub const ALL: Statements = &[
    (4, lend_tensor),
    (3, snapshot),
    (2, keep_stack_buffers),
    (2, keep_tensor_buffers),
    (2, carry_buffer),
    (2, recurse),
    (1, swap_unranked),
];

const ROW: &str = "memref<?xi32>";
const SLOTS: &str = "memref<3xmemref<?xi32>>";

const CALLEES: &str = "
func.func private @own_read(%m: !row, %i: index) -> i32 attributes {no_inline} {
  %x = memref.load %m[%i] : !row
  return %x : i32
}
func.func private @own_bump(%m: !row, %i: index) attributes {no_inline} {
  %x = memref.load %m[%i] : !row
  %step = arith.constant 11 : i32
  %y = arith.addi %x, %step : i32
  memref.store %y, %m[%i] : !row
  return
}
func.func private @own_pick(%first: i1, %a: !row, %b: !row) -> !row attributes {no_inline} {
  %m = arith.select %first, %a, %b : !row
  return %m : !row
}
func.func private @own_descend(%depth: index, %m: !row) -> !row attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %depth, %c0 : index
  %r = scf.if %done -> !row {
    scf.yield %m : !row
  } else {
    %less = arith.subi %depth, %c1 : index
    %below = func.call @own_descend(%less, %m) : (index, !row) -> !row
    scf.yield %below : !row
  }
  return %r : !row
}
func.func private @own_keep(%slots: memref<3x!row>, %i: index, %m: !row) attributes {no_inline} {
  memref.store %m, %slots[%i] : memref<3x!row>
  return
}
func.func private @own_free(%m: !row) attributes {no_inline} {
  memref.dealloc %m : !row
  return
}
";

impl Writer<'_> {
    fn call_own(&mut self, callee: &str, arguments: &[(&str, &str)], result: Option<&str>) -> String {
        self.helpers.entry("@own".into()).or_insert_with(|| CALLEES.replace("!row", ROW));
        let (names, types): (Vec<&str>, Vec<&str>) = arguments.iter().copied().unzip();
        let (names, types) = (names.join(", "), types.join(", "));
        let signature = format!("({types}) -> ({})", result.unwrap_or_default());
        let call = if self.one_in(4) {
            let function = self.emit(format!("func.constant @own_{callee} : {signature}"));
            format!("func.call_indirect {function}({names}) : {signature}")
        } else {
            format!("func.call @own_{callee}({names}) : {signature}")
        };
        if result.is_some() {
            return self.emit(call);
        }
        self.line(call);
        String::new()
    }

    /// The sizes are those that go to the stack, to the workspace and to the heap.
    fn row(&mut self) -> Var {
        let like = Var::shaped(Kind::Tensor, &[self.choose(&[3, 3, 40, 300])], "i32");
        let like = self.blur(like);
        self.tensor_like(&like)
    }

    fn buffer_of(&mut self, tensor: &Var, flag: &str) -> String {
        let like = Var { kind: Kind::MemRef, ..tensor.clone() };
        let buffer =
            self.define(&like, format!("bufferization.to_buffer {tensor} {flag} : {} to {}", tensor.ty(), like.ty()));
        self.cast(&buffer, &Var { dynamic: vec![true], ..like }).name
    }

    /// The same buffer, under a name that a call or a branch gives it.
    fn renamed(&mut self, buffer: &str) -> String {
        match self.below(5) {
            0 => {
                let first = self.condition();
                self.call_own("pick", &[(&first, "i1"), (buffer, ROW), (buffer, ROW)], Some(ROW))
            }
            1 => {
                let depth = self.index_below(3);
                self.call_own("descend", &[(&depth, "index"), (buffer, ROW)], Some(ROW))
            }
            2 => {
                let (first, other) = (self.condition(), format!("%other{}", self.number()));
                self.emit(format!(
                    "scf.if {first} -> {ROW} {{ scf.yield {buffer} : {ROW} }} else {{ \
                     {other} = func.call @own_descend(%zero, {buffer}) : (index, {ROW}) -> {ROW} scf.yield {other} : {ROW} }}"
                ))
            }
            _ => buffer.into(),
        }
    }

    fn print_element(&mut self, buffer: &str, at: &str) {
        let element = self.call_own("read", &[(buffer, ROW), (at, "index")], Some("i32"));
        self.show(&Var { name: element, ..Var::scalar("i32") });
    }

    fn updated(&mut self, tensor: &Var, at: &str, value: &str) -> Var {
        self.define(tensor, format!("tensor.insert {value} into {tensor}[{at}] : {}", tensor.ty()))
    }

    /// Three trips. `body` is given the counter, and the same as an `i32`.
    fn three_trips(&mut self, body: impl FnOnce(&mut Self, &str, &str)) {
        let (end, step, counter) = (self.hidden(3), self.constant(1, "index"), format!("%trip{}", self.number()));
        self.line(format!("scf.for {counter} = %zero to {end} step {step} {{"));
        self.block(&[], &[], |w| {
            let number = w.emit(format!("arith.index_cast {counter} : index to i32"));
            body(w, &counter, &number);
            "scf.yield".into()
        });
        self.line("}");
    }
}

/// A tensor's buffer is used under another name, while the tensor is updated and other buffers come and go.
fn lend_tensor(w: &mut Writer<'_>, _: &[Node]) {
    let (row, at, value) = (w.row(), w.index_below(3), w.scalar("i32").name);
    let (tensor, writes) = (w.updated(&row, &at, &value), w.one_in(2));
    let flag = if !writes && w.one_in(2) { "read_only" } else { "" };
    let buffer = w.buffer_of(&tensor, flag);
    let alias = w.renamed(&buffer);
    if writes {
        w.call_own("bump", &[(&alias, ROW), (&at, "index")], None);
    }
    if w.one_in(2) {
        let other = w.small("i32").name;
        let later = w.updated(&tensor, &at, &other);
        w.show(&later);
    }
    let unrelated = w.new_tensor(&row);
    w.show(&unrelated);
    w.print_element(&alias, &at);
    if w.one_in(4) {
        w.call_own("free", &[(&alias, ROW)], None);
    } else {
        w.offer(tensor);
    }
}

/// A tensor, and the buffer of that tensor, keep the value that a memref had before a callee changed it.
fn snapshot(w: &mut Writer<'_>, _: &[Node]) {
    let like = Var { dynamic: vec![true], ..Var::shaped(Kind::MemRef, &[w.choose(&[3, 40])], "i32") };
    let (buffer, at) = (w.allocate(&like), w.index_below(3));
    w.scatter_numbers(&buffer);
    let (alias, ty) = (w.renamed(&buffer.name), Var { kind: Kind::Tensor, ..like });
    let tensor = w.define(&ty, format!("bufferization.to_tensor {buffer} : {ROW} to {}", ty.ty()));
    let view = w.one_in(2).then(|| w.buffer_of(&tensor, "read_only"));
    w.call_own("bump", &[(&alias, ROW), (&at, "index")], None);
    match view {
        Some(view) => w.print_element(&view, &at),
        None => w.show(&tensor),
    }
    w.print_element(&buffer.name, &at);
}

/// A callee stores one buffer on each trip, and all are read after the loop.
fn keep(w: &mut Writer<'_>, frees: bool, make: impl FnOnce(&mut Writer<'_>, &str) -> String) {
    let slots = w.emit(format!("memref.alloca() : {SLOTS}"));
    w.three_trips(|w, trip, number| {
        let buffer = make(w, number);
        let alias = w.renamed(&buffer);
        w.call_own("keep", &[(&slots, SLOTS), (trip, "index"), (&alias, ROW)], None);
    });
    w.three_trips(|w, trip, _| {
        let buffer = w.emit(format!("memref.load {slots}[{trip}] : {SLOTS}"));
        w.print_element(&buffer, "%zero");
        if frees {
            w.call_own("free", &[(&buffer, ROW)], None);
        }
    });
}

fn keep_stack_buffers(w: &mut Writer<'_>, _: &[Node]) {
    keep(w, false, |w, number| {
        let buffer = if w.one_in(2) {
            let size = w.hidden(2);
            w.emit(format!("memref.alloca({size}) : {ROW}"))
        } else {
            let fixed = w.emit("memref.alloca() : memref<2xi32>");
            w.emit(format!("memref.cast {fixed} : memref<2xi32> to {ROW}"))
        };
        w.line(format!("memref.store {number}, {buffer}[%zero] : {ROW}"));
        buffer
    });
}

fn keep_tensor_buffers(w: &mut Writer<'_>, _: &[Node]) {
    let row = w.row();
    keep(w, true, |w, number| {
        let tensor = w.updated(&row, "%zero", number);
        w.buffer_of(&tensor, "")
    });
}

/// Each trip reads the buffer that the one before took from a tensor.
fn carry_buffer(w: &mut Writer<'_>, _: &[Node]) {
    let (row, end, step, id) = (w.row(), w.hidden(3), w.constant(1, "index"), w.number());
    let first = w.buffer_of(&row, "read_only");
    let last =
        w.emit(format!("scf.for %trip{id} = %zero to {end} step {step} iter_args(%old{id} = {first}) -> {ROW} {{"));
    w.block(&[], &[], |w| {
        let number = w.emit(format!("arith.index_cast %trip{id} : index to i32"));
        let tensor = w.updated(&row, "%zero", &number);
        let buffer = w.buffer_of(&tensor, "read_only");
        let alias = w.renamed(&buffer);
        w.print_element(&format!("%old{id}"), "%zero");
        format!("scf.yield {alias} : {ROW}")
    });
    w.line("}");
    w.print_element(&last, "%zero");
}

/// Each level updates the tensor that it is given, and still needs the old one after the levels below.
fn recurse(w: &mut Writer<'_>, _: &[Node]) {
    let (row, depth, name) = (w.row(), w.index_below(4), format!("@own_deep{}", w.roll()));
    let (ty, kept) = (row.ty(), w.choose(&["%t", "%u", "%below"]));
    let definition = format!(
        "func.func private {name}(%n: index, %t: {ty}) -> {ty} {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %done -> {ty} {{
    scf.yield %t : {ty}
  }} else {{
    %less = arith.subi %n, %c1 : index
    %x = arith.index_cast %n : index to i32
    %u = tensor.insert %x into %t[%c0] : {ty}
    %below = func.call {name}(%less, %u) : (index, {ty}) -> {ty}
    %sum = arith.addi %below, {kept} : {ty}
    scf.yield %sum : {ty}
  }}
  return %r : {ty}
}}
"
    );
    w.helpers.insert(name.clone(), definition);
    let result = w.define(&row, format!("func.call {name}({depth}, {row}) : (index, {ty}) -> {ty}"));
    w.show(&result);
}

/// Two unranked memrefs go round a loop, where one takes the other's place and is replaced by a new view.
fn swap_unranked(w: &mut Writer<'_>, _: &[Node]) {
    const ANY: &str = "memref<*xi32>";
    let buffer = w.allocate(&Var::shaped(Kind::MemRef, &[4], "i32"));
    let (end, step, id) = (w.hidden(4), w.constant(1, "index"), w.number());
    let first = w.emit(format!("memref.cast {} to {ANY}", buffer.typed()));
    w.line(format!(
        "%pair{id}:2 = scf.for %trip{id} = %zero to {end} step {step} iter_args(%a{id} = {first}, %b{id} = {first}) -> ({ANY}, {ANY}) {{"
    ));
    w.block(&[], &[], |w| {
        let part = "memref<?xi32, strided<[1]>>";
        let view = w.emit(format!("memref.subview {buffer}[0] [%trip{id}] [1] : {} to {part}", buffer.ty()));
        let new = w.emit(format!("memref.cast {view} : {part} to {ANY}"));
        for old in ["a", "b"] {
            let size = w.emit(format!("memref.dim %{old}{id}, %zero : {ANY}"));
            w.show(&Var { name: size, ..Var::scalar("index") });
        }
        format!("scf.yield {new}, %a{id} : {ANY}, {ANY}")
    });
    w.line("}");
}
