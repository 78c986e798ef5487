#!/usr/bin/env -S node --no-warnings
// Runs a WASI executable under Node: run-wasi.mjs PROGRAM [ARGUMENT]...
// The program sees the current folder.
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, preopens: { ".": "." }, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), wasi.getImportObject());
process.exitCode = wasi.start(instance);
