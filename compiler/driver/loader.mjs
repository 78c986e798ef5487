// Made by mlirc. Loads a WebAssembly module in a browser or in Node, and calls its functions on typed arrays:
//
//   const model = await load();
//   const { data, shape } = model.main(new Float32Array(...));
//
// A tensor is given as its elements in row-major order, or as { data, shape }, and returned in the second way.

const MODULE = "@MODULE@";
const FUNCTIONS = "@FUNCTIONS@";

/** The typed array that holds such elements. Floats that JavaScript lacks are their bits. */
function arrayType(element, indexBits) {
  const [, kind, digits] = /(ui|i|f|index)(\d*)(?:>|E.*)?$/.exec(element) ?? [, "ui", "32"];
  const bits = kind === "index" ? indexBits : Number(digits);
  if (kind === "f" && bits >= 32) return bits === 32 ? Float32Array : Float64Array;
  const signed = [Int8Array, Int16Array, Int32Array, BigInt64Array];
  const unsigned = [Uint8Array, Uint16Array, Uint32Array, BigUint64Array];
  return (kind === "ui" || kind === "f" || bits === 1 ? unsigned : signed)[Math.max(0, Math.log2(bits / 8))];
}

const partsOf = (element) => (element.startsWith("complex") ? 2 : 1);
const product = (sizes) => sizes.reduce((all, size) => all * size, 1);
const isWide = (Type) => Type === BigInt64Array || Type === BigUint64Array;
const isByValue = ({ kind, element }) => kind === "scalar" && /^(f32|f64|index|[su]?i(1|8|16|32|64)|!llvm.*)$/.test(element);

/** An integer of 2 to 7 bits takes a byte, whose other bits are 0 in the module's memory. */
function extended(data, element, isSigned = data instanceof Int8Array) {
  const bits = /^[su]?i([2-7])$/.exec(element)?.[1];
  if (!bits) return data;
  return data.map((number) => (isSigned ? (number << (32 - bits)) >> (32 - bits) : number & ((1 << bits) - 1)));
}

const overlap = (a, b) =>
  a.buffer === b.buffer && Math.max(a.byteOffset, b.byteOffset) < Math.min(a.byteOffset + a.byteLength, b.byteOffset + b.byteLength);

/** Refuses what a conversion would change, other than by rounding a float. */
function toTyped(values, Type, what) {
  if (values instanceof Type || (Type === Uint8Array && values instanceof Uint8ClampedArray)) return values;
  if (!Array.isArray(values) && !ArrayBuffer.isView(values)) throw new TypeError(`${what} must be a ${Type.name}`);
  const isFloat = Type === Float32Array || Type === Float64Array;
  const typed = new Type(values.length);
  values.forEach((value, at) => {
    const isNumber = ["number", "bigint", "boolean"].includes(typeof value);
    if (isNumber && (isFloat || Number.isInteger(Number(value)))) typed[at] = isWide(Type) ? BigInt(value) : Number(value);
    if (!isNumber || (!isFloat && typed[at] != value)) throw new TypeError(`${what} has ${value}, which a ${Type.name} cannot hold`);
  });
  return typed;
}

function shapeOf(given, length, type, what) {
  const parts = partsOf(type.element);
  const open = type.shape.filter((size) => size === null).length;
  if (!given && open > 1) throw new TypeError(`${what} has several dynamic sizes: pass { data, shape }`);
  const known = parts * product(type.shape.map((size) => size ?? 1));
  const shape = given ?? type.shape.map((size) => size ?? (length && length / known));
  const fits = (size, at) => Number.isInteger(size) && size >= 0 && size === (type.shape[at] ?? size);
  if (shape.length !== type.shape.length || !shape.every(fits) || parts * product(shape) !== length) {
    const wanted = type.shape.map((size) => size ?? "?").join(", ");
    throw new RangeError(`${what} must have the shape [${wanted}], but has ${length} numbers${given ? ` as [${given}]` : ""}`);
  }
  return shape;
}

function call(wasm, signature, values) {
  const { name, arguments: inputs, results, index_bits: indexBits } = signature;
  if (values.length !== inputs.length) throw new TypeError(`${name} takes ${inputs.length} arguments: ${signature.type}`);
  const Index = arrayType("index", indexBits);
  const blocks = [];
  // The memory may grow at any call, which detaches its buffer.
  const view = (Type, address, length) => new Type(wasm.memory.buffer, address, length);
  const text = (address) => {
    const bytes = view(Uint8Array, address >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  };
  const allocate = (Type, length) => {
    const bytes = length * Type.BYTES_PER_ELEMENT;
    const address = bytes < 2 ** 31 ? wasm.mlirc_alloc(bytes) >>> 0 : 0;
    if (!address) throw new RangeError(`out of memory: cannot allocate ${bytes} bytes`);
    blocks.push(address);
    return address;
  };
  try {
    const parameters = [];
    const memrefs = [];
    inputs.forEach((type, at) => {
      const [Type, what, value] = [arrayType(type.element, indexBits), `argument ${at} of ${name}`, values[at]];
      const elements = type.shape.length === 0 && typeof value !== "object" ? [value] : (value?.data ?? value);
      const data = toTyped(elements, Type, what);
      const shape = shapeOf(value?.shape, data.length, type, what);
      if (type.element === "i1" && data.some((bit) => bit > 1)) throw new TypeError(`${what} must hold only 0 and 1`);
      if (isByValue(type)) return parameters.push(data[0]);
      const narrowed = extended(data, type.element);
      if (narrowed !== data && narrowed.some((number, at) => number !== data[at])) {
        throw new TypeError(`${what} has a number that ${type.element} cannot hold`);
      }
      // With two copies of one memref, one would undo the writes to the other.
      const twin = type.kind === "memref" ? memrefs.find((other) => overlap(other.data, data)) : undefined;
      if (twin && (twin.data.byteOffset !== data.byteOffset || twin.data.byteLength !== data.byteLength)) {
        throw new TypeError(`${what} may be written, so it cannot overlap a part of another memref`);
      }
      const address = twin?.address ?? allocate(Type, data.length);
      view(Type, address, data.length).set(extended(data, type.element, false));
      const sizes = shape.filter((_, dim) => type.shape[dim] === null);
      parameters.push(address, ...sizes.map(isWide(Index) ? BigInt : Number));
      if (type.kind !== "memref") return;
      if (data !== elements) throw new TypeError(`${what} may be written, so it must be a ${Type.name}`);
      memrefs.push({ data, address, writeBack: () => data.set(extended(view(Type, address, data.length), type.element)) });
    });
    const readers = results.map((type) => {
      const [Type, parts, rank] = [arrayType(type.element, indexBits), partsOf(type.element), type.shape.length];
      const read = (address, shape) => ({ data: extended(view(Type, address, parts * product(shape)).slice(), type.element), shape });
      if (type.shape.includes(null)) {
        const [slot, sizes] = [allocate(Uint32Array, 1), allocate(Index, rank)];
        parameters.push(slot, sizes);
        return () => {
          blocks.push(view(Uint32Array, slot, 1)[0]);
          return read(blocks.at(-1), Array.from(view(Index, sizes, rank), Number));
        };
      }
      const room = allocate(Type, parts * product(type.shape));
      parameters.push(room);
      return () => {
        const result = read(room, [...type.shape]);
        if (type.kind !== "scalar") return result;
        return parts === 2 ? [...result.data] : type.element === "i1" ? result.data[0] === 1 : result.data[0];
      };
    });
    const error = allocate(Int32Array, 2);
    let status;
    try {
      status = wasm[signature.symbol](...parameters, error);
    } catch (trap) {
      const reason = text(wasm.mlirc_trap_reason());
      view(Uint8Array, wasm.mlirc_trap_reason() >>> 0, 1)[0] = 0;
      throw reason ? new Error(reason, { cause: trap }) : trap;
    }
    memrefs.forEach(({ writeBack }) => writeBack());
    if (status) {
      const [code, message] = view(Int32Array, error, 2);
      throw Object.assign(new Error(text(message)), { code });
    }
    const returned = readers.map((read) => read());
    return returned.length > 1 ? returned : returned[0];
  } finally {
    blocks.forEach((block) => wasm.mlirc_free(block));
  }
}

async function bytesAt(url) {
  if (url.protocol === "file:") return (await import("node:fs/promises")).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

/** `source` is the module's bytes or its URL, which may be relative to this file. */
export default async function load(source = MODULE) {
  const isAddress = typeof source === "string" || source instanceof URL;
  const { instance } = await WebAssembly.instantiate(isAddress ? await bytesAt(new URL(source, import.meta.url)) : source);
  const wasm = instance.exports;
  wasm._initialize();
  const callable = FUNCTIONS.filter(({ symbol }) => symbol);
  const missing = callable.find(({ symbol }) => !wasm[symbol]);
  if (missing) throw new Error(`the module has no ${missing.symbol}: build it from the same file, with the same --prefix`);
  return Object.fromEntries(callable.map((signature) => [signature.name, (...values) => call(wasm, signature, values)]));
}
