# uv installs everything into .venv. If uv itself is missing, it goes into .tools.
UV := $(or $(shell command -v uv),.tools/bin/uv)
RUN := $(UV) run --locked

.PHONY: up test lint

up: | $(UV)
	$(RUN) ulti up

test: | $(UV)
	$(RUN) pytest --numprocesses 2 --dist loadgroup

lint: | $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

.tools/bin/uv:
	python3 -m venv .tools
	.tools/bin/python -m pip install --quiet uv
