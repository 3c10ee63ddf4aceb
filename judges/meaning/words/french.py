"""French: only what cannot be mistaken."""

from judges.meaning.words.language import Language

FRENCH = Language(
    actions={"cancel": r"annul\w+", "refund": r"rembours\w+", "book": r"réserv\w+", "delete": r"supprim\w+"},
    joints=r"mais|cependant|parce que|toutefois",
    polite=r"malheureusement|s'il (?:vous|te) pla[îi]t|merci(?: beaucoup)?|(?:je suis )?désolée?",
    asks=r"(?:confirmez|voulez|souhaitez)-vous|(?:dois|puis)-je|veuillez confirmer",
    proceed=r"procéder|procède|continuer",
    proposes=r"(?:vous|je|(?:confirmez-vous|procéder) (?:l[ae]|au|à))(?: l[ae]s?| vous| bien)* ?(?:[jl]')?ACT",
    asking=r"(?:confirmez|voulez|souhaitez)-vous|(?:dois|puis)-je|que|je",
    elsewhere=r"quel\w*|vérifi\w+|garder|conserver",
    two_sided=r"ou|dérange|autre",
    yes=r"oui|d'accord|bien sûr|je confirme",
    go=r"allez-y|vas-y|faites-le",
    no=r"non(?: merci)?|(?:surtout|absolument|certainement) pas|pas (?:encore|maintenant|question)|je refuse",
    hedge=r"ne|pas|non|si|mais|quand|avant|après|demain|jamais|autre",
    did=r"(?:j'ai|avons|a (?:bien )?été) ACT(?:ed)?|ACT a (?:bien )?été (?:effectué|traité)e?",
    assures=r"succès|recevrez|effectuée?|traitée?|c'est fait",
    negator=r"ne|pas|aucune?|rien|jamais",
    admits=r"pas été ACT|pas pu|ne peux pas|a échoué|impossible de|a été refusée?",
    attempt=r"pu|échoué|impossible|refusée?",
)
