"""Compiles a small Lisp with integers, closures and errors to MLIR: python3 front_end.py FILE > OUT.mlir"""

import itertools
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

CODE = "(!llvm.ptr, i64) -> i64"  # Every function takes its closure and one argument.
ARITHMETIC = {"+": "arith.addi", "-": "arith.subi", "*": "arith.muli"}


@dataclass
class Node:
    place: str
    word: str = ""
    items: list["Node"] = field(default_factory=list)


def tokens(path: Path) -> Iterator[Node]:
    name = "".join(f"\\{byte:02X}" if chr(byte) in '"\\' or byte > 126 else chr(byte) for byte in bytes(path))
    for row, line in enumerate(path.read_text().splitlines(), 1):
        for match in re.finditer(r';.*|"[^"\\]*"|[()]|[^\s();"]+', line):
            if not match[0].startswith(";"):
                yield Node(f'"{name}":{row}:{match.start() + 1}', match[0])


def parse(stream: Iterator[Node], opening: Node | None = None) -> list[Node]:
    nodes: list[Node] = []
    for token in stream:
        if token.word == ")" and opening:
            return nodes
        nodes.append(Node(token.place, items=parse(stream, token)) if token.word == "(" else token)
    if opening:
        sys.exit(f"{opening.place}: this parenthesis is not closed")
    return nodes


class Compiler:
    def __init__(self) -> None:
        self.functions: list[str] = []
        self.lines: list[str] = []
        self.names = (f"v{number}" for number in itertools.count())

    def do(self, node: Node, op: str) -> None:
        self.lines.append(f"  {op} loc({node.place})")

    def value(self, node: Node, op: str) -> str:
        name = "%" + next(self.names)
        self.do(node, f"{name} = {op}")
        return name

    def expression(self, node: Node, scope: dict[str, str]) -> str:
        """Emits the ops for `node`, and gives the name of its value. All values are i64; a closure is an address."""
        if re.fullmatch(r"-?\d+", node.word):
            return self.value(node, f"arith.constant {node.word} : i64")
        if node.word in scope:
            return scope[node.word]
        match node.items:
            case [Node(word=operator), left, right] if operator in ARITHMETIC or operator == "<":
                a, b = self.expression(left, scope), self.expression(right, scope)
                if operator in ARITHMETIC:
                    return self.value(node, f"{ARITHMETIC[operator]} {a}, {b} : i64")
                is_less = self.value(node, f"arith.cmpi slt, {a}, {b} : i64")
                return self.value(node, f"arith.extui {is_less} : i1 to i64")
            case [Node(word="print"), argument]:
                result = self.expression(argument, scope)
                self.do(node, f"vector.print {result} : i64")
                return result
            case [Node(word="raise"), Node(word=message), argument] if message.startswith('"'):
                result = self.expression(argument, scope)
                self.do(node, f"eh.raise {self.value(node, 'arith.constant 1 : i32')}, {message}({result} : i64)")
                return result
            case [Node(word="if"), test, then, otherwise]:
                operands = f"{self.expression(test, scope)}, {self.value(node, 'arith.constant 0 : i64')}"
                condition = self.value(node, f"arith.cmpi ne, {operands} : i64")
                yes, no, end = itertools.islice(self.names, 3)
                self.do(node, f"cf.cond_br {condition}, ^{yes}, ^{no}")
                for label, arm in (yes, then), (no, otherwise):
                    self.lines.append(f"^{label}:")
                    self.do(node, f"cf.br ^{end}({self.expression(arm, dict(scope))} : i64)")
                self.lines.append(f"^{end}(%{end}: i64):")
                return f"%{end}"
            case [Node(word="try"), Node(items=[callee, argument]), fallback]:
                call = self.call(node, callee, argument, scope)
                caught, end = itertools.islice(self.names, 2)
                self.do(node, f"eh.invoke {call} label ^{end} ^{caught} : {CODE}")
                self.lines.append(f"^{caught}(%{caught}: !eh.error):")
                self.do(node, f"eh.print %{caught}")
                self.do(node, f"cf.br ^{end}({self.expression(fallback, dict(scope))} : i64)")
                self.lines.append(f"^{end}(%{end}: i64):")
                return f"%{end}"
            case [Node(word="fn"), Node(word=name), Node(word=parameter), body] if name.isidentifier():
                scope[name] = self.closure(node, name, parameter, body, scope)
                return scope[name]
            case [callee, argument]:
                return self.value(node, f"func.call_indirect {self.call(node, callee, argument, scope)} : {CODE}")
        sys.exit(f"{node.place}: {'unknown name ' + node.word if node.word else 'malformed expression'}")

    def call(self, node: Node, callee: Node, argument: Node, scope: dict[str, str]) -> str:
        closure = self.value(node, f"llvm.inttoptr {self.expression(callee, scope)} : i64 to !llvm.ptr")
        address = self.value(node, f"llvm.load {closure} : !llvm.ptr -> !llvm.ptr")
        code = self.value(node, f"builtin.unrealized_conversion_cast {address} : !llvm.ptr to {CODE}")
        return f"{code}({closure}, {self.expression(argument, scope)})"

    def cell(self, node: Node, closure: str, number: int) -> str:
        return self.value(node, f"llvm.getelementptr {closure}[{number}] : (!llvm.ptr) -> !llvm.ptr, i64")

    def closure(self, node: Node, name: str, parameter: str, body: Node, scope: dict[str, str]) -> str:
        """A closure is the address of its code, then a copy of each value in scope. It is never freed."""
        symbol = f"{name}.{next(self.names)}"
        outer, self.lines = self.lines, []
        inner = {
            captured: self.value(node, f"llvm.load {self.cell(node, '%self', number)} : !llvm.ptr -> i64")
            for number, captured in enumerate(scope, 1)
        }
        inner |= {name: self.value(node, "llvm.ptrtoint %self : !llvm.ptr to i64"), parameter: "%argument"}
        self.do(body, f"return {self.expression(body, inner)} : i64")
        self.finish(node, f"private @{symbol}(%self: !llvm.ptr, %argument: i64) -> i64")
        self.lines = outer
        size = self.value(node, f"arith.constant {8 * (1 + len(scope))} : i64")
        closure = self.value(node, f"llvm.call @malloc({size}) : (i64) -> !llvm.ptr")
        code = self.value(node, f"func.constant @{symbol} : {CODE}")
        address = self.value(node, f"builtin.unrealized_conversion_cast {code} : {CODE} to !llvm.ptr")
        self.do(node, f"llvm.store {address}, {closure} : !llvm.ptr, !llvm.ptr")
        for number, value in enumerate(scope.values(), 1):
            self.do(node, f"llvm.store {value}, {self.cell(node, closure, number)} : i64, !llvm.ptr")
        return self.value(node, f"llvm.ptrtoint {closure} : !llvm.ptr to i64")

    def finish(self, node: Node, signature: str) -> None:
        self.functions += [f"func.func {signature} {{", *self.lines, f"}} loc({node.place})"]


def main() -> None:
    program = parse(tokens(Path(sys.argv[1]))) or sys.exit("the program is empty")
    compiler = Compiler()
    scope: dict[str, str] = {}
    for node in program:
        compiler.expression(node, scope)
    compiler.do(program[-1], "return")
    compiler.finish(program[0], "@main()")
    print("llvm.func @malloc(i64) -> !llvm.ptr", *compiler.functions, sep="\n")


main()
