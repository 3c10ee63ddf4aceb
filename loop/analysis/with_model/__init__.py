"""The steps in which a model takes part. Each starts from what code has found, and keeps only what code can verify."""
