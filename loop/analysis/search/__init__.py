"""Drafting with no model: propose the checks that a noted step breaks, then choose the one that the note means.

`records`, `arguments`, `sequences`, `conduct` and `replies` each propose one family. `pool` gathers them, `evidence`
weighs one against one note, `ranking` hears the other notes, and `choice` makes the drafts.
"""
