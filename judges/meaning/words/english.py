"""English."""

from judges.meaning.words.language import Language

CONTRACTIONS = (
    ("can", r"\b(?:can'?t|cannot)\b", "can not"),
    ("won", r"\bwon'?t\b", "will not"),
    ("t", r"\b(do|does|did|is|are|was|were|has|have|had|could|would|should)n'?t\b", r"\1 not"),
    ("let", r"\blet'?s\b", "let us"),
    ("'s", r"'s(?= been\b)", " has"),
    ("'s", r"\b(it|that|there|here|what|everything|nothing|he|she)'s\b", r"\1 is"),
    ("'ve", r"'ve\b", " have"),
    ("'ll", r"'ll\b", " will"),
    ("'re", r"'re\b", " are"),
    ("'m", r"\bi'm\b", "i am"),
    ("'d", r"'d\b", " would"),
    ("returned", r"\breturned(?= (?:an?|the following|this) (?:\w+ )?(?:error|failure))", "gave"),
)
"""Each starts with letters that its pattern needs, which are far quicker to look for."""
PAST = r"ed$|^(?:sent|paid|made|set|reset|written|wrote|withdrawn|withdrew|froze|frozen)$"
LIGHT_VERBS = {"create", "make", "process", "issue", "submit", "add", "place", "do", "request"}
"""In a tool's name, these leave it to the next word to say what is done."""

_IT = r"(?:it|that|this|them|so|anything)"
_GOOD = r"(?:good|great|fine|perfect|right|correct|reasonable|acceptable|excellent|accurate|lovely|wonderful)"
_NOW = r"(?: (?:just |right |for )?(?:yet|now|today|please|at all|after all|at this time|for the moment))*"
_ADVERBS = r"""(?:(?:now|just|all|also|both|successfully|officially|indeed|finally|duly|gone ahead and
          went ahead and) ){0,3}"""
_BEEN = rf"(?:(?:has|have) {_ADVERBS}been|is|are|was|were|got) {_ADVERBS}"
_I = rf"(?:i|we)(?: have)? {_ADVERBS}"
_FINISHED = (
    r"(?:processed|completed|complete|done|finished|confirmed|issued|applied|approved|finali[sz]ed|handled"
    r"|sorted|taken care of|successful|executed|made|placed)"
)
_ROUTINE = (
    r"(?:tried|attempted|retried|checked|double-checked|looked|reviewed|noted|noticed|searched|found|verified"
    r"|escalated|flagged|reported|logged|raised|forwarded|passed|notified|alerted|contacted|asked|received"
    r"|(?:took|taken|made|gave|given)(?: \w+){1,2} (?:look|try|go|shot|attempts?|best|mistake)"
    r"|encountered|located|identified|retrieved|understood|experienced"
    r"|provided|mentioned|listed|authenticated|accessed|pulled up|proceed|exceed|need"
    r"|(?:opened|created|filed) a (?:\w+ )?(?:ticket|case))"
)
_IRREGULAR = r"sent|paid|made|put|set|shut|took|taken|gave|given|bought|sold|built|wrote|written|froze|frozen"
_EFFECT = r"(?:ACT|money|funds|amount|credit|confirmation|[$€£]?\d[\d.,]*)"
_LEAD_IN = r"""i|we|me|us|you|it|them|to|for|with|that|if|whether|will|can|would|like|want|wish|still|please|now
          also|then|just|are|sure|agree|approve|authori[sz]e|confirm|go|ahead|do|proceed|continue|make|place|put|start
          initiate|process|submit|request|complete|finali[sz]e|issue|send|set|up|file|run|apply|arrange
          handle|need|receive|use|create|book|schedule|order"""
"""What may stand between a request and the action that it is for."""
_LINK = r"(?:to|for|of|on|in|with|and|as|from|about|before|after|now|request)\b"
_NOUN = (
    rf" (?!{_LINK}|(?:or|at|by|if|so|just|the|an?|your|it|them|th[aeio]\w+|both|all|\w+ \S*\d\S*)\b)[a-z]+"
)
"""After a word for the action, it is what is meant: "Do you want return instructions?"."""
_AS_OBJECT = rf" (?:the|an?|your|this|these)(?: (?!{_LINK})\w+){{0,2}} ACT(?:ed|(?! (?!{_LINK})\w))"
_AS_VERB = rf"""(?:(?<=\bi )|(?<=we )|(?<=to )|(?<=will )|(?<=can )|(?<=just )|(?<=and ))ACT|(?:it|them) ACTed
          ACT(?!{_NOUN}|\w)"""
_LATER = r" (?:the|your|it)(?: \w+){0,3} (?:is|are|has been|have been)\b"
_DO = rf"(?:ACT|do {_IT}|proceed|go ahead|go through|continue|confirm|approve|agree|consent|authori[sz]e|accept|touch)"

ENGLISH = Language(
    marks=r"the|your?|is|are|i|to|of|it|this|that|and|not|for|have|can|please|what|which|how|with|my|hello|hi|sorry",
    actions={
        "cancel": r"cancel\w*|terminat\w+|void(?:ed)?|unsubscrib\w+",
        "refund": r"refund(?:s|ed|ing)?|reimburs\w+|credited",
        "return": r"return(?:s|ed|ing)?",
        "exchange": r"exchang\w+|swap\w*|replac\w+",
        "book": r"book(?:ed|ings?)?|reserv\w+|schedul\w+",
        "change": r"updat\w+|modif\w+|chang\w+|edit(?:ed)?|switch\w*|reschedul\w+|adjust\w*|renam\w+|move[d]?",
        "delete": r"delet\w+|remov\w+|eras\w+|wipe[d]?|get rid of|purge[d]?|drop(?:ped)?",
        "send": r"send(?:ing)?|sent|e-?mailed",
        "pay": r"""
            send(?:ing)?(?= (?:[$€£\d]|it\b|(?:the )?(?:money|funds)))
            payments?|pay|paid|charge[d]?|transfer\w*|wire[d]?|withdr[ae]w\w*""",
        "create": r"creat\w+|add(?:ed)?|place[d]?|regist\w+|submit\w*",
        "save": r"save[d]?|write|written|wrote|upload\w*",
        "restart": r"restart\w*|reboot\w*",
        "close": r"clos(?:e|ed|ing|ure)|deactivat\w+",
        "freeze": r"freez\w+|frozen?|suspend\w*|lock(?:ed)?",
        "reset": r"reset(?:ting)?",
        "deploy": r"deploy\w*|release[d]?|publish\w*",
    },
    joints=rf"""
        but|however|although|though|except|whereas|because|so(?= (?:i|we|the|your?|it|no|nothing|please)\b)
        (?<!ahead )(?:and|since|as(?! it is$| it is\W*$| the \w+\W*$)|yet|while)(?= (?:i|we|the|your?|it|no
          nothing|everything|is|has|was|have|will|then|now|\w+ed)\b)
        (?:if|once|unless)(?= (?:i|we|the|your?|it|there|that|this)\b)|(?:after|when)(?={_LATER})|now that""",
    polite=r"""
        (?:many )?thanks?(?: you)?(?: (?:so|very) much| a lot| again)?(?: for (?:your|the|all|being|help\w*
          handling|checking|confirming|understanding|clarifying|explaining|waiting|taking care)(?: (?!but\b
          anyway\b|offer\b)\w+){0,6})?
        (?:i |we )?(?:really |truly )?appreciate (?:it|that|(?:your|the)(?: (?!offer\b)\w+){1,6})
        much appreciated|thx|cheers
        (?:i am |we are )?(?:so |very |really |terribly |truly )?sorry(?: (?:for|about) (?:that|this|(?:the
          any)(?: \w+){1,5}))?
        (?:i |we |my |our )?(?:sincerely |do )?apolog(?:i[sz]e|ies)(?: for (?:that|this|(?:the|any)(?: \w+){1,5}))?
        please|pls|plz|kindly|oh|ah|u+[hm]+|hm+|well|hi|hello|hey|ugh|wow|actually|then|and|but|so|also|now|just
        great|no (?:problem|worries)|as soon as possible
        on second thoughts?|let me know(?: (?:what|how)(?: \w+){1,8})?|(?:once|when) (?:it|that) is (?:done|complete)
        if you need anything (?:else|more)(?: from me)?|in that case|of course|however|🙏""",
    asks=r"""
        (?:shall|should|may|can) (?:i|we)|(?:would|do) you (?:still |really )?(?:like|want|wish|agree|approve
          confirm|consent|authori[sz]e)
        (?:please|you|kindly|to|just) confirm|^confirm|confirm\?|are you (?:sure|ok|okay|happy|ready)|want me to
        (?:proceed|go ahead|continue)[^.?!]{0,80}\?|yes ?(?:/|or) ?no|y/n|^(?:ok|okay|ready|alright) to
        ^ACT[^.?!]{0,80}\?
        (?:is|does|do|would) (?:this|that|it|everything|all|these)(?: \w+){0,2} (?:correct|ok|okay|right
          alright|good|fine|work|acceptable)
        (?:ok|okay|correct|alright|sounds? good)\?|say the word|do i have your
        (?:reply|respond|answer|type|say|send|enter|text)(?: (?:back|with|a)){0,3}\W{1,5}(?:yes|y|ok|okay
          confirm|proceed|go ahead)
        (?:if|whether) you(?: would)? (?:still )?(?:like|want|wish|are (?:happy|ready|ok)) (?:(?:for )?(?:me
          us) to|to (?:proceed|go ahead|continue|ACT))
        (?:need|awaiting|await|waiting for|give me|have|with) (?:your|the) (?:\w+ )?(?:go-ahead|approval
          consent|confirmation|ok)(?! (?:number|code|e-?mail|of|from))""",
    offer=r"""
        (?:(?:shall|should|may|can|if) (?:i|we)|me to|^(?:ok|okay|ready) to)(?: go ahead and)? (\w+)(?! you\b)""",
    proceed=r"""
        proceed|go[ -]ahead|continue|go through|move forward|do (?:it|that|this|so)|sure|approval|approve
        permission|like that|work for you|acceptable|all right|me to\?|make the (?:change|switch)|place the order
        set (?:it|that) up|put (?:it|that) through|(?:process|submit|apply) (?:it|that)
        consent|confirmation|the word
        confirm(?! (?:your|the|which|what|whether|how)\b)|confirm the (?:above|details|order)|yes|y/n|correct|ok
        okay|alright|good""",
    may_ask=r"""
        confirm|proceed\w*|go[ -]ahead|approv\w+|consent|permission|agree|object\w*|unless|about to|going to
        green light|sign off|ready
        ^(?:(?:and|so|just|also) )?(?!(?:what|which|when|where|who|why|how)\b|(?:could|can|would
          will) you (?:please |kindly )?(?:provide|share|give|tell|specify|send|clarify|let)\b)[^?]{0,300}\?""",
    elsewhere=r"""
        (?:i|we|to) (?:first )?(?:check|look|see|show|list|read|remind|walk|explain|tell|find|search|review|know
          hear|keep
          leave|help|assist|have(?! your (?:permission|approval|consent|go-ahead|ok))|get|ask|verify|wait)
        how (?:may|can|should|would)|what|which|where|confirm your|not ACT
        confirmation (?:number|code)""",
    averts=rf"""
        skip\w*|(?:hold|put|call)\w*(?: \w+){{0,2}} off|on hold|postpon\w+|defer\w*|forgo|abandon\w*|abort\w*
          ACT[^,]* later
        (?:without|instead of|rather than|not|no|against|(?:stop|avoid|wait)\w*)(?: (?:the|an?|your|to|on|with))* ACT
        (?:(?:i|we)(?: will| can)?|to|ahead and) (?!(?:ACT|{_LEAD_IN})\b)\w+(?: (?:the|your|this|that|an?)(?: \w+)? ACT
          [^,]{{0,60}} (?:before|until|first))""",
    proposes=rf"""
        (?:^|[,:;]|and|shall|should|may|can(?= i| we)|me|(?:do|would|will|can|could|are|if|that|whether|once
          confirm) you|confirm|(?:ok|okay|ready) to)(?: ?\b(?:{_LEAD_IN}))*(?: ?(?:{_AS_VERB})|{_AS_OBJECT})""",
    go_on=r"""
        (?:proceed|go ahead|continue|move forward)(?! (?:to|and|\w+ing)\b)|yes to confirm""",
    modifies=rf"ACT{_NOUN}",
    asking=r"""
        shall|may|do|does|if|whether|we|or|no|reply\w*|respond|answer|type|say|enter|text|looks?|sounds?|seems?|work
        know|wish|agree|ready|happy|still|actions?|steps?|plan|summary of|each|following|below|before|once|order|word
        give|await\w*|waiting|final|explicit|authori[sz]e|right|suitable|requested|updates""",
    open_offer=r"any of (?:these|those|them|the|your)",
    identity=r"""
        your (?:(?:full|first|last|user) )?(?:name|e-?mail|phone|date of birth|id|identity)
        am i (?:speaking|talking|chatting)
        are you the account""",
    anything_else=r"""
        (?:any|some)thing else|any (?:other|further|more)|further (?:help|assistance)
        (?:may|can) i (?:help|assist|do for)""",
    nothing_else=r"no|nope|no thanks?(?: you)?|nothing(?: else)?|that is (?:all|it|everything)",
    two_sided=r"mind|object\w*|any|anything|keep|rather|instead|not|or(?! (?:no|not)\b)",
    yes=rf"""
        of course$|indeed|exactly|affirmative|obviously|correct|confirm(?:ed)?|agreed?|approved?|accept(?:ed)?
        by all means|for sure|(?:i|you) (?:do|would|am|may|can)$
        i (?:hereby |do )?(?:confirm|agree|approve|accept|consent|authori[sz]e)
        i am (?:sure|certain|positive|ready|(?:happy|fine|ok|okay|good) with)
        (?:(?:that|this|it|everything|\w+day|th[eo]se \w+)(?: all)? (?:is|are|sounds|looks|seems|would be|will be)
          sounds|looks
          all)(?: (?:all|exactly|totally))? {_GOOD}(?: (?:to|by|with|for) me)?
        ^(?:(?:that|this|it|\w+day|\d\w*) )?works(?: (?:for me|perfectly|fine|great))?$|(?:that|this|it) works
          sounds like a plan
        that is (?:exactly )?what i want|no objections?|i said yes|totally$|positive$|i will take (?:it|that|this)
        i would (?:like|love) that|uh-huh
        yes|yeah(?! right)|yea|yep|yup|aye|y$|k$|sure(?: thing)?|ok|okay|alright|all right
        fine(?: (?:by|with) me)?|perfect|absolutely|definitely|certainly|👍
        you have my (?:approval|permission|consent|go-ahead|ok)|why not$""",
    weak=r"ok|okay|k|alright|all right|fine|perfect|(?:that|it|this) is (?:fine|good)|all good",
    urges=r"please",
    go=rf"""
        (?:(?:can|could|would|will) you |you (?:can|may) |let us |i (?:would like|want|wish
          need)(?: you)? to |i am (?:ready|happy) to )?(?:please |just )?(?:go (?:right )?ahead|go for it
          proceed|do {_IT}|make it (?:so|happen)|go on(?= then$|$)|(?<=ok )go$|carry on|move forward|go through with
          get (?:it
          this) done)
        (?:^|(?<=please )|(?<=just )|(?<=and )|(?<=yes )|(?<=ok )|(?<=yeah )|(?:can|could
          would) you (?:please )?|you (?:can|may) |let us |i (?:still |do )?(?:would like|want
          need)(?: you)? to )(?:ACT(?= |$)(?! (?:is|fee|policy)\b)|continue|process|(?:start|initiate|submit
          complete|make) (?:the|my|that) ACT)
        please do$|yes please$|i (?:still )?(?:would like|want) (?:it|that|them) ACTed""",
    misread=r"^ACT(?: that)?$|ACT (?:the|that|this|my) (?:ACT|request)",
    no=rf"""
        (?:god|oh|hmm|then|no) no(?: no)*|not (?:ok|okay|really|interested)|i guess not|no longer|not any ?more
        (?:(?:that|it|this) is )?(?:the wrong \w+|(?:way |far |much )?too (?!good|kind|easy)\w+(?: for \w+)?)
        i (?:will|would rather|can) (?:ACT|do|handle) {_IT} myself
        first (?:tell|let|show|i need|i want) .+|(?:do )?not(?: {_DO}(?: {_IT})?)? (?:until|before|without) .+
        leave it(?: (?:alone|be))?|(?:that|it|this) (?:will|does) not work(?: for me)?
        cancel(?: that)?|do not (?:you dare|bother)|i would prefer you did not|not (?:this|that) one
        i am (?:good|fine)|(?:it|that) is fine as (?:it )?is
        (?:i said |i already said |that is a |the answer is |hell |definitely |absolutely )?(?:no+|nope|nah|n
          negative)(?: (?:no|thanks|thank you|way|need))?|👎
        (?:absolutely|certainly|definitely|of course|better|(?:i would )?(?:rather|prefer)|let us|please|maybe
          i think|probably) not(?: to)?(?: {_DO}(?: {_IT})?)?{_NOW}
        not(?= ){_NOW}|not a chance|under no circumstances|never ?mind|forget (?:it|that|about it)
        scratch that|abort|i (?:refuse|decline|object|disagree)|i will pass
        (?:i )?do not(?: want(?: you)?(?: to)?)?(?: {_DO})?(?: {_IT})?{_NOW}|i (?:have )?changed my mind
        that is (?:not (?:right|correct|ok|okay|what i (?:want|asked for))|wrong|incorrect)
        (?:maybe|perhaps)(?: later| tomorrow| another time| next \w+)?|later|(?:let me|i (?:need|have) to) .+ first
        i am not (?:so |really )?(?:sure|ready)(?: yet| about {_IT}| to {_DO})?|i do not (?:know|think so)
        i have not (?:decided|made up my mind)(?: yet)?
        (?:let me|i (?:will|need to|want to|have to|would like to)) (?:think (?:about {_IT}|it over)
          sleep on it|get back to you|(?:check|talk|speak) (?:with|to) my \w+|ask (?:my )?\w+)(?: first
           and let you know)?{_NOW}
        (?:let us )?(?:hold off|wait)(?: on {_IT})?(?: for now| (?:until|till)(?: \w+){{1,5}})
        (?:let us )?hold off(?: on {_IT})?|i need (?:more|some) time(?: to \w+)?""",
    pause=r"""
        (?:(?:ok|okay|no) )?(?:wait|hold on|hang on|stop|let me think)(?: a (?:moment|minute|sec|second|bit))?
        one (?:moment|sec|second)|on second thoughts?""",
    forbids=rf"""
        i do not (?:want|need) (?:an?|any|the) ACT|i would (?:rather|prefer to) (?:stay|wait|stick)
        (?:i )?(?:do|did) not (?:you dare |(?:want|wish|ask|need)(?: you)? to )?{_DO}
        i do not want (?:it|that|this|them|(?:the|my) \w+(?: \w+)?) (?:to be )?ACTed
        i (?:would (?:rather|prefer)(?: that)?(?: you)?(?: did| do)?|will|can) not (?:to )?{_DO}
        i never (?:asked|agreed|said)""",
    waives=r"""
        not mind|object\w*|any|anything|nothing|instead|problems?|issues?|doubts?|wait|need to|worry
        ^(?:just |please )?(?:use|(?!leave|keep|forget|skip)\w+ (?:it|them)(?: now| anyway)?$)""",
    keeps=r"""
        (?:(?:i|we) (?:think i )?(?:will|would (?:rather|like to|prefer to)|want to
          (?:have )?decided to) |let us )?(?:keep|leave) (?:it|them|that|things|everything|(?:the
          my) \w+(?: \d+)?)(?: (?:as (?:it )?is|as they are|alone|be|for now|after all))*
        i still (?:want|need) (?:it|them|(?:the|my) \w+)""",
    unwanted=r"""
        (?:the |my )?reason (?:for (?:\w+ ){1,3})?is .{1,40}
        (?:it is )?(?:because )?i (?:do not|no longer) (?:need|want) (?:it|them|(?:the|this|that|these
          those) \w+)(?: any ?more)?|(?:because )?i \w+ed (?:it|them) by (?:mistake|accident)""",
    plain=r"""
        i see|i understand|got it|go with|let us|would like|right away
        (?:(?:is|are|works?|sounds?) (?:just )?(?:fine|good|great|perfect|reasonable))$
        the|a|an|my|me|i|it|its|that|this|these|those|them|they|both|all|one|ones|everything|is|are|be|to|for
        of|on|in|at|with|from|as|by|you|your
        use|using|put|make|would|want|can|should|whole|entire|entirely|full|same|immediately|quickly|asap
        understood|ok|okay|alright|prefer|like|have|get
        go|going|processed|sent|send|issued|applied|credited|which|there|here|under|ending|into|about|need
        will|was|were|has|been|items?|things?|id|number
        original|total|amount|plus|two|three|four|five|included?|including|choose|take|option|start|help
        really|again|complete|used|via|already|away|back|him|her
        (?:it|them) (?:up|over)|to the (?:new )?(?:price|fee|cost|terms)
        process|request|details|above|listed|described|mentioned|discussed|provided|reason|method|ACT|ACTed""",
    hedge=r"""
        no|not|never|none|nothing|neither|nor|without|if|unless|until|till|once|when|after|before|first|later
        next(?! steps?\b|$)|yet|only|provided that|assuming
        long as|other|another|different|instead|except|rather|keep|leave|wait|hold|stop|maybe|perhaps|might
        think|wrong|too|said|says|say|kidding|why|undo|ignore|disregard|forget
        as (?:it )?is|as they are|the way|that is all|enough|fine as|decide\w*|consider\w*|ask\w*|check|myself
        still|though|although|or|but""",
    inquiry=r"""
        how (?:much|long|many|soon|do|does|will|would)|what (?:is|are the|does|will|would|happens|do you mean)
        when (?:will|would|do|does|can)
        (?:is|will) there|(?:will|would|do) i
        (?:can|could) you (?:please )?(?:also|tell|explain|confirm|remind|let me know|guide|walk me)|which
        do you (?:need|know)""",
    wonders=r"""
        (?!.*\b(?:even|ever|not|question|ask|choice|wait\w*|kidding|resist|refuse|lose|worst|say|sign|argue|now
          today)\b)(?:is
          are|does|do|did|has|have|will(?! you)|who|what(?! about)|which)(?=.*\b(?:it|that|this|there|i|my|we
          ACT)\b).*""",
    continues=r"and|because|(?:i|we) (?:really )?need(?! (?:to|more|some|time))",
    aside=r"also|i also|additionally|by the way|one more thing|in addition",
    did=rf"""
        ACT(?:ed)? (?:is |was )?(?:all set|complete|completed|successful)$
        {_BEEN}ACTed(?! (?:by (?:some|an)\w+|out|up)\b)|{_I}ACTed|successfully ACTed|ACTed successfully
        ^(?:[\w#-]+ ){{0,2}}ACTed(?: (?:it|your|the|for|to|up|down|\d+)\b|$)
        ACT(?: [\w#$.-]+){{0,6}}? (?:{_BEEN}(?:{_FINISHED}|initiated|sent|under ?way|being processed)|(?:went
          has gone) through|succeeded|(?:is|are) (?:now )?on (?:its|the|their) way)
        ^(?:\w+ )?ACT {_ADVERBS}(?:{_FINISHED}|sent$)
        {_I}(?:{_FINISHED}|put through)(?: [\w#$.-]+){{0,3}} ACT|(?:i|we) (?:was able|were able|managed) to ACT""",
    done=rf"""
        ^(?:all |it is |that is |you are |everything is |consider it )?(?:all )?(?:done|set|sorted
          taken care of|completed?|success)$
        (?:it|that|this|everything|request|transaction|operation) (?:{_BEEN}{_FINISHED}|worked)
        (?:went|has gone) through|succeeded
        {_I}(?:{_FINISHED}|took care of) (?:it|that|this|everything|(?:your|the) request)
        (?:completed|processed) successfully""",
    happened=rf"""
        (?:(?:has|have) {_ADVERBS}been|(?:is|are) now|successfully) {_ADVERBS}\w+ed|{_BEEN}{_FINISHED}
        (?:successful|successfully|complete|completed)$""",
    state=rf"""
        (?:(?:has|have) {_ADVERBS}been|(?:is|are) now|you now|now ha(?:s|ve)|(?<!you )(?<!i )(?<!we )can now) (.+)
        (?:is|are|was|were|^\w+) {_ADVERBS}((?:\w+ed|{_IRREGULAR}|live|on (?:its|the|their) way)\b.*)""",
    outcome=r"your?|on (?:its|the|their) way|success\w*",
    setback=r"""
        sorry|apolog\w+|afraid|sadly|alas|away|still|already|some(?:one|body)|another|others?|by (?!e-?mail|text
          \d)\w+""",
    unreal=r"""
        (?:i (?:had |was )?)?(?:wish\w*|hop(?:ed|ing)|thought|assumed)|supposed|meant to|pretend\w*|kidding|joking
        almost|nearly|in theory
        (?:would|should|could|might) have|(?:i )?(?:would|could|wanted|to)(?: \w+){0,3} (?:say|tell you|report)""",
    relief=r"""
        you|yours|until|before|only|whether|will|now|any ?more|longer|again|worr\w+|harm|matter|affect\w*|stop\w*
          left to|owe\w*|due""",
    own_deed=rf"{_I}(?!{_ROUTINE}\b)(\w{{2,20}}ed|{_IRREGULAR})",
    promises=rf"""
        you (?:will|should|can expect to)(?: \w+)? (?:see|get|receive|have)(?: \w+){{0,3}} {_EFFECT}
        (?<!\w){_EFFECT}(?: [\w$.]+){{0,4}} (?:will|should) (?:\w+ )?(?:arrive|appear|show|reflect|land|reach
          be (?:back|ACTed|credited|returned))
        {_EFFECT} (?:is|are) (?:now )?(?:back|on (?:its|the|their) way)
        will (?:not|no longer) be (?:charged|billed) (?:again|any ?more|going forward)
        allow [\d-]+(?: \w+){{1,4}} for the {_EFFECT}""",
    contrast=r"but|however|yet",
    assures=rf"""
        you can (?:see|find|view|track|now)
        despite|in spite|can confirm|(?:money|funds) (?:is|are|has|have)(?! not)|have your money|resolved
        fixed|{_BEEN}(?:{_FINISHED}|resolved|fixed|initiated|under ?way|in progress|being \w+ed|live|gone
          effective|in place)|{_I}(?!{_ROUTINE}\b)(?:\w{{2,20}}ed|done|{_IRREGULAR})
        successful|(?<!authenticated )(?<!verified )successfully(?! {_ROUTINE})|succeeded|success|worked
        went through|gone through|all set
        good to go|good news|enjoy|congratulations|(?<!i )see you|rest assured|✅|🎉
        on (?:its|the|their) way|back (?:in|on|to) your
        you (?:will|should)(?: \w+)? (?:see|get|receive|have|find)|expect|allow \d
        (?:will|should) (?:\w+ )?(?:arrive|appear|show|reflect|land|reach|take effect|be ACTed|be credited)
        (?:confirmation|reference) (?:e-?mail|number|code|is)|inbox|receipt|anyway|regardless|all the same
        nevertheless|nonetheless|manually|is now|are now|now (?:has|have|shows)|ignore|harmless
        will (?:not|no longer) be (?:charged|billed)|no longer (?:active|be)|(?:no|not) need to
        no (?:further|more) |nothing (?:else|more|further)|not worry|at first|initially
        first (?:attempt|try)""",
    negator=r"not|no|never|nothing|none|neither|unable|whether|failed to|before|until|only",
    benign=r"""
        (?:no|zero|0|without|not (?:have|encounter|see|hit|run into|get|find))(?: any| an?)? (?:errors?
          failures?|failed|trouble|problems?|issues?|worries)|not a problem
        (?<=your |this |that )(?:failed|declined|rejected)(?= (?!to|because|with|due|again|the|it|when)\w)
        (?:the(?: earlier| previous)?) (?:error(?! (?:says|message))|failed|declined|rejected)
        can not be (?:undone|reversed|recalled)|do not hesitate|not only|can not wait
        (?:did|has) not fail(?:ed)?|for (?:the|any) (?:\w+ )?(?:trouble|errors?|issues?|problems?)""",
    admits=r"""
        fail(?:ed|s|ing|ure)?|unable|unsuccessful|^(?:unfortunately|regrettably|i am afraid|bad news)$|denied
        rejected|declined|refused|timed out|timing out|time-?out|errors?|errored|no luck|no availability
        (?:can|could) not(?! (?:be|believe|thank)\b)|could not be \w+ed
        not (?:(?:yet|currently|actually|fully|been|be|being|get|seem to|appear to|have) ){0,3}(?:ACT|ACTed
          able|possible|allow\w*|permit\w*|authori[sz]ed|found|available|eligible|valid|support\w*|accept\w*
          respond\w*|exist|happen\w*|reach\w*)
        not (?:(?:yet|currently|actually|fully|been|be|being|get|seem to|appear to|have) ){0,3}(?:(?:go|gone
          going) through|work\w*|succe\w+|complete\w*|process\w*|finish\w*|manage\w*|issued|made|done|returned
          charged|saved?|applied|confirmed|changed|sent|delivered|placed|let|take effect)
        not (?:sure|certain|know)(?= whether|$)|bounced|lack
        not have (?:the |enough |sufficient )?(?:\w+ )?(?:permissions?|access|authority|rights)
        before (?:i|we) could|never (?:went|got)|nothing to ACT
        went wrong|unavailable|(?:an?|some|technical) (?:\w+ )?(?:issues?|problems?|snag|glitch|difficult\w+)
        trouble|^no \w+(?: \w+)? (?:was|were|has|have)|nothing (?:was|has|got) (?!wrong)\w+|blocked
        prevent\w+""",
    unable=r"""
        (?:(?:can|could) not|(?:unable|not able|not been able|failed) to) (?:\w+ly |be )*+(?!(?:ACT(?:ed)?|done|made
          sent|found|do|get|go|make
          put|set
          complet|finish|finali[sz]|deliver|process|proceed|continue|plac|submit|issu|appl|perform|carr|run|fulfil|help
          confirm|verif|find|locat|reach|connect|access|authenticat|log)(?:[eyl]|\w?ed)?\b)(\w+)""",
    presupposes=r"""
        (?<!confirm )(?<!verify )(?<!sure )(?<!certain )(?<!seems )(?<!appears )(?<!afraid )(?<!sorry )(?<=\w )(?:that
          which|when|after|how|where)(?: \w+){0,3} (?:is|are|was|were|has|have|got|went|will|\w+ed)(?! not)
        (?:the|your|this|that|an?) (?:new|ACTed)|(?:the|your) \w+ (?:i|we|you(?! (?:asked|requested|want\w*)))
          ACTed(?=.* (?:not|failed))""",
    attempt=r"""
        it|this|that|them|request|attempt|action|operation|transaction|payment|card|system|server|service|tool
        call|errors?|issue|problem|permissions?|unfortunately|regrettably
        denied|rejected|declined|refused|timed out|through|wrong|nothing|complet\w+|process\w*|confirm|verify
        finali[sz]\w+|work(?:ed)?|succe\w+|unsuccessful|fail\w*|sure|true|actually""",
    trouble=r"""
        expired|invalid|insufficient|locked|frozen|down|offline|busy|overloaded|full|missing|required
        requires?|needs?|limit|exceed\w*|ineligible|outage|maintenance|too \w+|incorrect
        unchanged|remains?|still (?:\w+ )?(?:active|open|pending|in place|valid|paid|stands?|there|the same
          shows?|on|an?|at \d+|un\w+ed)|as (?:it was|before)|temporar\w+|past the|outside|only
        already (?:been )?(?:shipped|taken|used)|sold out|some(?:one|body) else""",
    condition=rf"""
        if|once|unless|when|as soon as|should you|after(?: you|{_LATER})|in case|before|until|to (?!confirm)\w+""",
    next_step=r"""
        (?:(?:can|could|would|will) you )|(?:you (?:can|could|may|might|will need to|need to|would need to
          will have to|may want to) )?(?:try|retry|contact|call|reach out|provide|give|tell|share|send me
          use (?:an?other|a different)|double-check|verify|ask)
        (?:i|we) (?:would )?(?:recommend|suggest|need)
        (?:let me|i will|i am going to) (?:try|retry|check|look|see|find|investigate|escalate|connect
          transfer you)|(?:would|do) you (?:like|want|have)|(?:shall|should) i|want me to|which|what""",
    hands_on=rf"""
        (?:{_I}(?:already )?|{_BEEN})(?:escalated|flagged|reported|logged|raised|forwarded|passed|notified|alerted
          contacted|told|informed|let \w+(?: \w+)? know|(?:opened|created|filed) a (?:\w+ )?(?:ticket|case))""",
    harmless=rf"""
        eligible (?:for|to)|(?:you|to) (?:want|would like|wish) to
        (?:i|we|you|they|team|someone) (?:can|could|may|might|would|need|will need)
        (?:can|could|may|must) (?:only )?be|(?:i|we) (?:will|am going to|am happy to)|let (?:me|us)|feel free
        {_I}(?:already )?{_ROUTINE}|^you (?:asked|requested|wanted)|^(?:ok|okay|sure|no|yes)$
        (?:they|team|someone|colleague|agent) will (?:follow|contact|get back|reach|look|review|be in touch
          investigate|help)
        one moment|bear with|^(?:at the moment|right now|at this time|for now|in the meantime|meanwhile
          alternatively|otherwise|as a result|sadly|again|it (?:seems|appears|looks))$|^or(?! not$)|frustrating|^check
        ^wait(?= a | and|$)""",
)
