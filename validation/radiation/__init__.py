"""The radiation solver's benchmarks, one module each."""
