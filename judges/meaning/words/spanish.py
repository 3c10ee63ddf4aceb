"""Spanish: only what cannot be mistaken."""

from judges.meaning.words.language import Language

SPANISH = Language(
    actions={
        "cancel": r"cancel\w+|anul\w+",
        "refund": r"reembols\w+",
        "book": r"reserv\w+",
        "delete": r"elimin\w+",
    },
    joints=r"pero|aunque|porque|sin embargo",
    polite=r"lamentablemente|por favor|(?:muchas )?gracias|lo siento|lo lamento|disculpe",
    asks=r"confirma|desea|quieres?|procedo",
    proceed=r"proced\w+|continu\w+|continúe",
    proposes=r"(?:que(?: l[aeo]s?| se lo)?|desea|quieres?|(?:confirma|con) (?:el|la|su)|procedo a) ACT(?:ed)?",
    asking=r"desea|quieres?|que|confirma",
    elsewhere=r"qué|cuál|consult\w+|revis\w+|manten\w+|conserv\w+",
    two_sided=r"o|importa|algo más",
    yes=r"sí|si$|claro(?: que sí)?|de acuerdo|vale|confirmo|por supuesto",
    go=r"adelante|hazlo|hágalo|proced[ae]",
    no=r"(?:mejor|todavía|ahora|aún|claro que) no|no gracias|de ninguna manera|ni hablar|no lo hagas?",
    hedge=r"no|si|pero|cuando|antes|después|mañana|nunca|otro",
    did=r"(?:he|hemos|ha sido|fue|se ha) ACT(?:ed)?|ACT (?:ha sido|fue|se ha) (?:procesad|realizad|completad)[oa]",
    assures=r"ya|éxito|correctamente|recibirá|procesad[oa]|realizad[oa]|listo",
    negator=r"no|ningun[oa]|ningún|nada|nunca",
    admits=r"""
        no (?:ha sido|fue|se ha) ACT|no (?:se )?(?:pud[eo]|pudimos|puedo|(?:he|ha|hemos) podido|(?:fue
          ha sido) posible)|falló|ha fallado|fue rechazad[oa]""",
    attempt=r"pud[eo]|podido|posible|falló|fallado|rechazad[oa]",
)
