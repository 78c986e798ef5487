# Builds digits.wasm and its loader. `make serve` shows the page at http://localhost:8000.
MLIRC ?= mlirc

all: digits.wasm digits.mjs

digits.wasm: digits.mlir
	$(MLIRC) $< --target wasm32-unknown-unknown

digits.mjs: digits.mlir
	$(MLIRC) $< --target wasm32-unknown-unknown --emit js

serve: all
	python3 -m http.server --bind 127.0.0.1 8000

.PHONY: all serve
