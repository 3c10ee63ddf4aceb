"""The features by which the search weighs a check against a note, in the words that a reviewer sees."""

SAYS = {
    "names": "the note names the rule's fields, values or tools",
    "quotes": "it gives the rule's limit, command, path or phrase to the letter",
    "complaint": "it reads like this sort of complaint, and not like one of tone or judgement",
    "meaning": "it is nearer to this very breach than to the step's subject",
}
CIRCUMSTANCES = {
    "echo": "like notes on other runs seem to mean the same rule",
    "missed": "the rule does not break where like notes point",
    "rarity": "other runs seldom break the rule",
    "refusal": "the rule foretells the tool's refusal",
    "ignored": "in other runs, the agent takes no notice of this value",
    "distance": "the breach is away from the noted step",
    "parts": "the rule has parts that the note does not ask for",
}
