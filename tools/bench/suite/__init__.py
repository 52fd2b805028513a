"""The benchmark behind docs/performance.md. `tools/bench/run` starts it."""
