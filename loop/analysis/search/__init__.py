"""Drafting with no model: propose the checks that a noted step breaks, then choose the one that the note says.

`records`, `arguments`, `sequences`, `conduct`, `commands`, `replies` and `writing` each propose one family. `pool`
finds which candidates break at each note, `reading` what the note says of them, `score` weighs the two, and `choice`
makes the drafts and the questions.
"""
