PYTHON ?= python3
BIN := .venv/bin
BUILT_FROM := pyproject.toml hatch_build.py $(wildcard judge/sandbox/launcher/*)
# The tests start Python hundreds of times, and each start would compile judge again without bytecode.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --dist loadgroup --no-loadscope-reorder

.PHONY: setup grade test check lint bench peers

setup: .venv/.installed

.venv/.installed: $(BUILT_FROM)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "judge needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.installed-%: .venv/.installed
	$(BIN)/pip install --quiet --editable '.[$(if $(filter test,$*),test$(comma)cluster,$*)]'
	@touch $@

comma := ,

# Status 1 means that a report was written with some grades left open, such as for a missing compiler.
grade: setup
	$(BIN)/judge grade submissions || test $$? -eq 1 -a -f reports/submissions/index.html

test: .venv/.installed-test
	$(PYTEST) $(TESTS)

check: lint
	$(PYTEST) -q -m 'not slow and not timed' --durations=5

lint: .venv/.installed-test .venv/.installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(CC) -std=gnu11 -O2 -Wall -Wextra -Wshadow -Werror -o /dev/null judge/sandbox/launcher/*.c
	$(CC) -ansi -pedantic -Wall -Wextra -Wshadow -Werror -DJUDGE_MILLISECONDS=1 -DJUDGE_STACK_MB=1 \
		-c -o /dev/null judge/grading/watch.c

# The other judges, which the benchmarks and one export test run.
peers: .venv-peers/.installed

.venv-peers/.installed:
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet problemtools bapctools
	@touch $@

bench: setup peers
	$(BIN)/python -m benchmarks $(ROWS)
