"""The review app. Its pages show and ask, and call `loop` for everything else."""
