# Each target first installs what it lacks: see scripts/setup.
CARGO ?= cargo
TOOLS := target/tools/bin

.PHONY: build demo test test-advice test-frameworks test-targets lint soak bench package

build:
	scripts/setup build
	$(CARGO) build --release --locked

demo: build
	target/release/mlirc run examples/mandelbrot.mlir

test:
	scripts/setup build test
	$(CARGO) test --workspace --locked
	scripts/test-embedding
	$(TOOLS)/python scripts/test-numerics
	$(TOOLS)/pytest -q python/tests/test_calls.py python/tests/test_builds.py

# Installs torch-mlir and onnx, to follow the advice that names them.
test-advice:
	scripts/setup build test
	python3 -m venv target/advice
	target/advice/bin/pip install --quiet --disable-pip-version-check -c python/tests/requirements.txt torch-mlir onnx
	PATH="$(CURDIR)/target/advice/bin:$$PATH" $(CARGO) test --workspace --locked --test tools -- --ignored advice

# Installs PyTorch and JAX, and downloads two models.
test-frameworks: build
	python3 -m venv target/frameworks
	target/frameworks/bin/pip install --quiet --disable-pip-version-check -r python/tests/requirements.txt
	MLIRC=$(CURDIR)/target/release/mlirc target/frameworks/bin/pytest -q $(addprefix python/tests/test_,jax.py torch.py examples.py)

# Installs the toolchains and emulators of Windows, macOS and bare cores, and a browser.
test-targets: build
	scripts/setup test targets
	MLIRC=$(CURDIR)/target/release/mlirc $(TOOLS)/pytest -q tests/targets

lint:
	scripts/setup build test
	$(CARGO) fmt --all --check
	$(CARGO) fmt --manifest-path fuzz/Cargo.toml --check
	$(CARGO) fmt --manifest-path examples/embed/rust/Cargo.toml --check
	$(CARGO) clippy --workspace --all-targets --locked -- -D warnings
	$(CARGO) clippy --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	$(CARGO) clippy --manifest-path examples/embed/rust/Cargo.toml --target-dir target -- -D warnings
	$(TOOLS)/ruff check
	$(TOOLS)/mypy

soak:
	scripts/setup build test
	MLIRC_SOAK=$${MLIRC_SOAK:-200000} $(CARGO) test --release --locked --test properties -- --nocapture
	MLIRC=target/release/mlirc $(TOOLS)/python scripts/test-numerics --all

bench: build
	scripts/setup test
	bench/all

package:
	scripts/setup build package
	scripts/package
