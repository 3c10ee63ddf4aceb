"""The readers of trace formats, and what they share. `registry` lists them."""
