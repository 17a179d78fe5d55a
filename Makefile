# `make demo` and `make test` each do all the set-up that they need, into .venv and build/.

PYTHON ?= python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

BIN := .venv/bin
BUILD := build/dev
export PATH := $(CURDIR)/$(BIN):$(PATH)
# The tests start hundreds of processes, and each would compile every module again.
unexport PYTHONDONTWRITEBYTECODE

CPP_FILES := $(shell find cpp library viewer tests/cpp -name '*.cpp' -o -name '*.h')
# Folders are listed too, so that adding or removing a file counts as a change.
SOURCES := CMakeLists.txt $(shell find cmake cpp library viewer models controllers examples)

.PHONY: demo test build lint tidy format test-cpp test-library test-python prove bench clean
.PHONY: generate fuzz sanitize sanitize-threads test-built run-packages test-packages
.NOTPARALLEL:

demo: build
	$(BIN)/thew demo

# Linking, single files and tests that wait for a window all leave a core idle, so the other checks
# run beside them. The C++ tests run both as they ship and under the sanitizers, whose bits differ.
test: .venv/dev-installed test-packages
	nice -n 19 $(MAKE) lint tidy & linters=$$!; nice -n 10 $(MAKE) sanitize & sanitizers=$$!; \
	  $(MAKE) test-built; status=$$?; \
	  wait $$linters || status=1; wait $$sanitizers || status=1; exit $$status

test-built: $(BUILD)/.has-tests
	nice -n 10 $(MAKE) -k test-cpp test-library & native=$$!; \
	  $(MAKE) test-python; status=$$?; wait $$native && exit $$status

build: .venv/thew-installed

test-cpp: $(BUILD)/.has-tests
	$(BIN)/cmake --build $(BUILD) --target thew_tests -j $(JOBS)
	$(BUILD)/tests/cpp/thew_tests --gtest_brief=1

# Installs the C++ library, and builds and runs its examples against that copy alone.
test-library: test-packages build
	rm -rf build/library build/example
	$(BIN)/cmake --build $(BUILD) --target thew_library -j $(JOBS)
	$(BIN)/cmake --install $(BUILD) --component library --prefix build/library
	diff cpp/api/thew.h build/library/include/thew/thew.h || { echo "Run: make generate"; false; }
	$(BIN)/cmake -S library/example -B build/example -G Ninja --log-level=WARNING \
	  -DCMAKE_PREFIX_PATH=$(CURDIR)/build/library
	$(BIN)/cmake --build build/example
	! ldd build/example/duel | grep -e libpython -e site-packages
	build/example/game_loop
	build/example/duel > build/example/duel.txt
	$(BIN)/python library/example/duel.py | diff build/example/duel.txt -

# The files that follow from the abilities, the core's tables and the docstrings.
generate: test-packages build .venv/dev-installed
	$(BIN)/cmake --build $(BUILD) --target thew_library -j $(JOBS)
	cp $(BUILD)/library/include/thew/thew.h cpp/api/thew.h
	for tool in write_stubs public_names write_reference write_api write_results; do \
	  $(BIN)/python tools/$$tool.py || exit; done

sanitize: SANITIZERS := address,undefined
sanitize-threads: SANITIZERS := thread
sanitize-threads: TESTS := --gtest_filter='*Thread*:*Groups*'
sanitize sanitize-threads: .venv/requirements-installed test-packages
	$(BIN)/cmake -S . -B build/$@ -G Ninja --log-level=WARNING -DTHEW_TESTS=ON -DTHEW_PYTHON=ON \
	  -DPython_EXECUTABLE=$(CURDIR)/$(BIN)/python -DTHEW_SANITIZE=$(SANITIZERS)
	$(BIN)/cmake --build build/$@ --target thew_tests -j $(JOBS)
	build/$@/tests/cpp/thew_tests --gtest_brief=1 $(TESTS)

fuzz: build
	$(BIN)/python tools/fuzz.py

test-python: test-packages build .venv/dev-installed
	$(BIN)/pytest -q -n $(JOBS) --dist worksteal --durations 10

lint: .venv/dev-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	@$(BIN)/clang-format --dry-run --Werror $(CPP_FILES)

# It reads each folder as one file.
tidy: .venv/dev-installed test-packages
	$(BIN)/cmake -S . -B build/tidy -G Ninja --log-level=WARNING -DTHEW_TESTS=ON -DTHEW_PYTHON=ON \
	  -DPython_EXECUTABLE=$(CURDIR)/$(BIN)/python -DTHEW_TIDY=ON
	@{ find build/tidy -name 'unity_*.cxx'; ls cpp/sim/allocation_counter.cpp cpp/api/write_header.cpp; } \
	  | xargs -P $(JOBS) -n 1 $(BIN)/clang-tidy -p build/tidy --quiet
	@$(BIN)/clang-tidy --quiet library/example/*.cpp -- -std=c++20 -Ibuild/tidy/library/include

format: .venv/dev-installed
	$(BIN)/ruff check --select I --fix
	$(BIN)/ruff format
	@$(BIN)/clang-format -i $(CPP_FILES)

# Every figure, the timed ones, the installs and the benchmark included. It takes some hours.
prove: test-packages build .venv/dev-installed
	xvfb-run -a $(BIN)/python experiments/prove.py

bench: build .venv/dev-installed
	$(BIN)/python experiments/prove.py bench

clean:
	rm -rf .venv build

run-packages:
	@PYTHON=$(PYTHON) sh tools/system_packages.sh run

test-packages:
	@PYTHON=$(PYTHON) sh tools/system_packages.sh test

.venv/requirements-installed: pyproject.toml | run-packages
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python tools/requirements.py > .venv/requirements.txt
	$(BIN)/pip install -q -r .venv/requirements.txt cmake ninja
	@touch $@

# Python compiles a module when it is first imported, and most of these never are.
.venv/dev-installed: .venv/requirements-installed
	$(BIN)/python tools/requirements.py extras > .venv/requirements-dev.txt
	$(BIN)/pip install -q --no-compile -r .venv/requirements-dev.txt
	@touch $@

# An editable install: Python edits need no rebuild, and C++ edits compile only what changed.
# Debian 12's pip has no `-C` for `--config-settings`.
.venv/thew-installed: .venv/requirements-installed $(SOURCES) $(BUILD)/.missing
	@echo "Building Thew. The first time takes a few minutes."
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(BIN)/pip install -q --no-build-isolation --no-deps -e . \
	  --config-settings build-dir=$(BUILD) \
	  --config-settings cmake.define.THEW_WARNINGS_AS_ERRORS=$(if $(CI),ON,OFF) \
	  --config-settings cmake.define.THEW_REQUIRE_VIEWER=$(if $(CI),ON,OFF)
	@touch $@

# The system packages that the build was configured without. When one arrives, it is configured again.
$(BUILD)/.missing: run-packages
	@mkdir -p $(BUILD) && PYTHON=$(PYTHON) sh tools/system_packages.sh missing > $@.$$$$ && \
	  if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi

$(BUILD)/.has-tests: | test-packages build
	$(BIN)/cmake -S . -B $(BUILD) -DTHEW_TESTS=ON --log-level=WARNING
	@touch $@
