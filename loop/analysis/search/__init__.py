"""Drafting with no model: propose the checks that a noted step breaks, then choose the one that the note means.

Each of `records`, `arguments`, `sequences` and `conduct` proposes one family. `choice` weighs them all alike.
"""
