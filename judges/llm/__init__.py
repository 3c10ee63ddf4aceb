"""Everything that talks to a model. Callers use `gateway`."""
