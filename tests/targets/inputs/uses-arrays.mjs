import assert from "node:assert/strict";
import load from "./arrays.mjs";

const model = await load();
const floats = new Float32Array([1, 2, 0, 0]);
model.twice(floats.subarray(0, 2), floats.subarray(0, 2));
model.twice(floats.subarray(2), floats.subarray(0, 2));
assert.deepEqual([...floats], [2, 4, 4, 8]);
assert.throws(() => model.twice(floats.subarray(0, 2), floats.subarray(1, 3)), /cannot overlap/);
assert.deepEqual([...model.nibbles([-2, 3]).data], [-4, 6]);
assert.throws(() => model.nibbles([100, 0]), /i4 cannot hold/);
console.log("passed");
