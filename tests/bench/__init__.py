"""Benchmarks: python -m tests.bench NAME. Run one at a time, on a machine that is otherwise idle."""
