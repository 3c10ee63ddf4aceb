"""German: only what cannot be mistaken."""

from judges.meaning.words.language import Language

GERMAN = Language(
    actions={
        "cancel": r"stornier\w+",
        "refund": r"(?:rück|zurück)?erstatt\w+",
        "book": r"(?:ge)?buch\w+",
        "delete": r"(?:ge)?lösch\w+",
    },
    joints=r"aber|jedoch|weil",
    polite=r"leider|bitte|danke(?: schön)?|vielen dank|(?:es )?tut mir leid|entschuldigung",
    asks=r"soll ich|darf ich|möchten sie|wollen sie|bestätigen sie",
    proceed=r"fortfahren",
    proposes=r"""
        (?:soll|darf|möchten|wollen) [^?]{0,120}(?<!die )(?<!der )(?<!den )(?<!zur )ACT(?=\?)
        bestätigen sie die ACT(?= de[rs]|\W*$)""",
    asking=r"soll|darf|möchten|wollen|ich|sie",
    elsewhere=r"welche\w*|prüfen|behalten",
    two_sided=r"oder|dagegen|noch etwas",
    yes=r"ja|gerne?|einverstanden|in ordnung|ich bestätige",
    go=r"machen sie das|mach das",
    no=r"nein(?: danke)?|auf (?:gar )?keinen fall|(?:lieber|noch|jetzt) nicht",
    hedge=r"nicht|kein\w*|nein|wenn|falls|aber|erst|später|morgen|nie|andere\w*",
    did=r"(?:ich habe|wir haben|wurde)(?: (?!nicht|kein|versucht)\w+){0,5} ACT$",
    assures=r"erfolgreich|erledigt|erhalten|trotzdem",
    negator=r"nicht|kein\w*|nichts|nie",
    admits=r"nicht ACT|fehlgeschlagen|(?:konnte|kann)(?: \w+){0,5} nicht|abgelehnt|nicht möglich",
    attempt=r"fehlgeschlagen|konnte|abgelehnt|möglich",
)
