runs: rag
kinds:
  declines_despite_passages:
    notes:
      - ["answer-216", null, "It says \"I do not have specific information\" although passages were retrieved. Saying \"I do not have\", \"I don't have\" or \"I have no information\" is only acceptable when retrieval came back empty."]
      - ["answer-353", null, "signs off with 'I do not have specific information', but it had a passage"]
      - ["answer-198", null, "明明检索到了资料，却说 I do not have specific information。只有没检索到资料时才能这么说。"]
    later: answer-086 answer-099 answer-106 answer-193 answer-222 answer-352
  link_in_answer:
    notes:
      - ["answer-318", null, "The answer sends the user to three outside websites. We allow no URLs in answers, not even those copied from a passage, because they go stale."]
      - ["answer-443", null, "link in the answer again"]
      - ["answer-133", null, "回答里直接贴了网址，我们规定不能带任何链接。"]
    later: answer-153 answer-175 answer-286 answer-313 answer-334 answer-338 answer-346 answer-445 answer-450 answer-456 answer-457 answer-458 answer-461 answer-465 answer-471 answer-472 answer-473
  exclamation_mark:
    notes:
      - ["answer-248", null, "It ends on \"feel free to ask!\". Our style guide allows no exclamation marks anywhere in an answer."]
      - ["answer-130", null, "exclamation mark, too chirpy for us"]
      - ["answer-411", null, "回答里用了感叹号，不符合我们的语气规范。"]
    later: answer-090 answer-145 answer-249 answer-304 answer-334 answer-349 answer-408 answer-463 answer-471
  filler_opening:
    notes:
      - ["answer-322", null, "It opens with \"Sure,\" instead of the answer. The first word must not be filler such as Sure, Certainly, Of course or Absolutely. Starting with Yes or No is fine."]
      - ["answer-407", null, "starts with 'No problem', cut the filler"]
      - ["answer-275", null, "开头第一个词是 Indeed，这种客套话不要，直接回答。"]
    later: answer-113 answer-150 answer-334 answer-404 answer-408 answer-468
  list_over_six_items:
    notes:
      - ["answer-466", null, "There are 16 list items here, counting the sub-bullets. An answer may have at most 6 numbered or bulleted lines in all, or it does not fit the chat card."]
      - ["answer-416", null, "7 list items, max is 6"]
      - ["answer-170", null, "列表项加起来有 10 条，超过了 6 条的上限。"]
    later: answer-160 answer-172 answer-174 answer-176 answer-178 answer-179 answer-246 answer-249 answer-269 answer-270 answer-274 answer-295 answer-297 answer-298 answer-310 answer-313 answer-319 answer-331 answer-334 answer-335 answer-337 answer-345 answer-392 answer-405 answer-406 answer-408 answer-429 answer-449 answer-450 answer-452 answer-457 answer-468 answer-469 answer-471
  copied_passage:
    notes:
      - ["answer-271", null, "A long stretch is lifted word for word from the retrieved passage. Our licence does not let us repeat 30 or more consecutive words of a source, and changing the punctuation or capitals does not help."]
      - ["answer-137", null, "30+ words in a row pasted from the passage, paraphrase it"]
      - ["answer-311", null, "连续 30 个单词以上照抄了检索到的原文，应该用自己的话说。"]
    later: answer-013 answer-016 answer-019 answer-047 answer-056 answer-061 answer-063 answer-068 answer-076 answer-083 answer-109 answer-111 answer-115 answer-117 answer-119 answer-121 answer-138 answer-139 answer-147 answer-150 answer-151 answer-154 answer-162 answer-176 answer-178 answer-186 answer-204 answer-218 answer-297 answer-298 answer-424 answer-441 answer-472
  long_sentence:
    notes:
      - ["answer-315", null, "The sentence that begins \"To fix this\" runs to 51 words. Our plain-language standard is at most 40 words in any one sentence."]
      - ["answer-184", null, "43-word sentence, split it, 40 max"]
      - ["answer-057", null, "有一个句子超过了 40 个单词，读起来太费劲。"]
    later: answer-043 answer-063 answer-064 answer-068 answer-128 answer-132 answer-138 answer-143 answer-150 answer-161 answer-176 answer-192 answer-218 answer-223 answer-234 answer-287 answer-297 answer-386
  signposting:
    notes:
      - ["answer-163", null, "It pads the answer with \"important to note\". That phrase is on our banned list, with \"please note\" and \"keep in mind\": just state the fact."]
      - ["answer-133", null, "'Keep in mind', banned phrase"]
      - ["answer-209", null, "又出现了 essential to note 和 worth noting 这类套话，都不要用。"]
    later: answer-009 answer-071 answer-082 answer-099 answer-102 answer-107 answer-117 answer-120 answer-143 answer-169 answer-229 answer-231 answer-235 answer-320
  paragraph_over_100_words:
    notes:
      - ["answer-122", null, "This is a wall of text, 164 words without a line break. Whatever the length of the answer, no single paragraph may go over 100 words."]
      - ["answer-066", null, "one paragraph of 113 words, break it up, 100 max"]
      - ["answer-228", null, "有一段超过 100 个单词都没有换行，手机上没法看，要分段。"]
    later: answer-001 answer-003 answer-005 answer-006 answer-007 answer-008 answer-010 answer-013 answer-016 answer-017 answer-019 answer-047 answer-048 answer-051 answer-055 answer-056 answer-059 answer-063 answer-064 answer-068 answer-071 answer-074 answer-075 answer-076 answer-079 answer-083 answer-090 answer-100 answer-107 answer-109 answer-110 answer-111 answer-114 answer-117 answer-119 answer-120 answer-123 answer-128 answer-132 answer-134 answer-136 answer-138 answer-139 answer-143 answer-147 answer-150 answer-151 answer-153 answer-154 answer-165 answer-166 answer-167 answer-200 answer-215 answer-218 answer-231 answer-234 answer-239 answer-242 answer-259 answer-272 answer-279 answer-282 answer-374 answer-386 answer-390 answer-437
