"""The benchmarks of the radiation solver, all on the radiating sphere."""
