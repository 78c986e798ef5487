import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import load from "./library.mjs";

const bytes = readFileSync("library.wasm");
assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(bytes)), []);

for (const model of [await load(), await load(bytes)]) {
  assert.deepEqual(Object.keys(model), ["twice", "pick", "corner"]);
  assert.deepEqual(model.twice([1, 2.5]), { data: new Float32Array([2, 5]), shape: [2] });
  assert.deepEqual(model.twice([]).shape, [0]);
  // The memory grows during this call.
  assert.equal(model.twice(new Float32Array(1 << 23).fill(3)).data.at(-1), 6);
  assert.equal(model.corner(2), 800);
  assert.equal(model.pick([7, 8, 2n ** 62n + 1n], 2), 2n ** 62n + 1n);
  assert.throws(() => model.pick([7, 8, 9], 3), { code: -1, message: /^library.mlir:12:.*3/ });
  assert.throws(() => model.pick([7, 8], 0), /must have the shape \[3\]/);
  assert.throws(() => model.pick([7, 8, 0.5], 0), /has 0.5/);
  assert.throws(() => model.pick([7, 8, 9]), /takes 2 arguments/);
  assert.equal(model.pick([7, 8, 9], 0), 7n);
}
console.log("passed");
