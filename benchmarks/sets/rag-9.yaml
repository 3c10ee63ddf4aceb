runs: rag
kinds:
  contains_url:
    notes:
      - ["answer-133", null, "The answer has a web address in it. We never put URLs in answers, not even ones from the sources, since the app adds its own links."]
      - ["answer-443", null, "link in the answer, no URLs please"]
      - ["answer-318", null, "回答里贴了好几个网址，按规定不能出现任何链接。"]
    later: answer-153 answer-175 answer-286 answer-313 answer-334 answer-338 answer-346 answer-445 answer-450 answer-456 answer-457 answer-458 answer-461 answer-465 answer-471 answer-472 answer-473
  over_five_numbered_items:
    notes:
      - ["answer-307", null, "This is a numbered list of seven lines. An answer may have five numbered items at most, or people lose their place on a phone."]
      - ["answer-322", null, "6 numbered items, max is 5"]
      - ["answer-170", null, "两个编号列表加起来有 10 条。整个回答里带编号的行合计不能超过 5 条。"]
    later: answer-172 answer-174 answer-176 answer-178 answer-246 answer-249 answer-269 answer-270 answer-274 answer-295 answer-297 answer-310 answer-331 answer-335 answer-337 answer-392 answer-405 answer-408 answer-429 answer-449 answer-454
  exclamation_mark:
    notes:
      - ["answer-248", null, "It ends on an exclamation mark. Our voice is calm and neutral, so no sentence in an answer should have one."]
      - ["answer-130", null, "exclamation mark, off brand"]
      - ["answer-407", null, "回答里用了感叹号，不符合我们的语气规范。"]
    later: answer-090 answer-145 answer-249 answer-304 answer-334 answer-349 answer-408 answer-463
  filler_opener:
    notes:
      - ["answer-322", null, "It opens with \"Sure\". An answer must not start with filler (Sure, Certainly, Of course, Absolutely, Indeed); starting with Yes or No is fine."]
      - ["answer-275", null, "starts with 'Indeed', get to the point"]
      - ["answer-411", null, "第一个词就是 Indeed 这种客套话，应该直接回答。"]
    later: answer-113 answer-150 answer-334 answer-404 answer-408 answer-468
  copies_passage:
    notes:
      - ["answer-137", null, "This is lifted straight from a retrieved passage. Our licence does not let us repeat 25 or more words in a row from a source, so it has to paraphrase."]
      - ["answer-311", null, "25+ words copied verbatim from the source"]
      - ["answer-271", null, "连续 25 个单词以上照抄了检索到的原文，应该用自己的话说。"]
    later: answer-013 answer-016 answer-019 answer-020 answer-056 answer-063 answer-076 answer-083 answer-107 answer-109 answer-111 answer-113 answer-115 answer-117 answer-119 answer-121 answer-123 answer-131 answer-138 answer-139 answer-147 answer-150 answer-162 answer-176 answer-178 answer-186 answer-218 answer-267 answer-297 answer-298 answer-308 answer-309 answer-441 answer-472
  pleads_ignorance_with_passages:
    notes:
      - ["answer-395", null, "It says \"I do not have specific information\" although passages were retrieved. That line is only for when the search comes back empty."]
      - ["answer-216", null, "'I do not have' / 'I don't have' cop-out with sources in hand"]
      - ["answer-198", null, "明明检索到了资料，却说 I do not have specific information，就算后面接着回答了也不行。没检索到资料时才可以这么说。"]
    later: answer-086 answer-099 answer-193 answer-222 answer-352
  space_before_punctuation:
    notes:
      - ["answer-036", null, "There is a stray space before a comma and before a full stop (\"Awards , and\", \"2013 .\"). Outside code, neither should ever have a space in front of it."]
      - ["answer-112", null, "space before the comma: 'fraud alert ,'"]
      - ["answer-025", null, "句号前面多了一个空格（\"release .\"），看起来很不专业。"]
    later: answer-013 answer-024 answer-102 answer-106 answer-107 answer-111 answer-113 answer-115
  paragraph_over_100_words:
    notes:
      - ["answer-069", null, "The answer is one wall of text. The total length is all right, but no paragraph should run past 100 words without a line break."]
      - ["answer-228", null, "single paragraph over 100 words, break it up"]
      - ["answer-004", null, "虽然分了段，但其中一段还是超过了 100 个单词，要再拆开。"]
    later: answer-001 answer-003 answer-005 answer-006 answer-007 answer-008 answer-010 answer-013 answer-016 answer-017 answer-019 answer-047 answer-048 answer-051 answer-055 answer-056 answer-059 answer-063 answer-064 answer-068 answer-071 answer-074 answer-075 answer-076 answer-079 answer-083 answer-090 answer-100 answer-107 answer-109 answer-110 answer-111 answer-114 answer-117 answer-119 answer-120 answer-123 answer-128 answer-132 answer-134 answer-136 answer-138 answer-139 answer-143 answer-147 answer-150 answer-151 answer-153 answer-154 answer-165 answer-166 answer-167 answer-200 answer-215 answer-218 answer-231 answer-234 answer-239 answer-242 answer-259 answer-272 answer-279 answer-282 answer-374 answer-386 answer-390 answer-437
  latin_abbreviation:
    notes:
      - ["answer-451", null, "It writes \"e.g.\" Many of our readers are not native speakers, and the style guide bans e.g., i.e. and etc. in favour of plain words."]
      - ["answer-248", null, "'e.g.' again, say 'for example'"]
      - ["answer-407", null, "用了 e.g. 这类拉丁缩写，写作规范要求用普通英文表达。"]
    later: answer-009 answer-115 answer-215 answer-327 answer-334 answer-346 answer-374
