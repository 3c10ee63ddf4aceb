"""The bundled example: a billing agent with real bugs, a backend for it, and model-written notes on its runs."""
