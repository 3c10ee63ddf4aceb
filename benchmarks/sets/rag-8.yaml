runs: rag
kinds:
  link_in_answer:
    notes:
      - ["answer-133", null, "The answer pastes a web address. Links go stale and we show sources separately, so no http or https URL belongs in an answer, even one taken from the passages."]
      - ["answer-443", null, "link in the answer, a markdown one is no better"]
      - ["answer-318", null, "回答里贴了好几个网址，我们不允许在回答里放链接。"]
    later: answer-153 answer-175 answer-286 answer-313 answer-334 answer-338 answer-346 answer-445 answer-450 answer-456 answer-457 answer-458 answer-461 answer-465 answer-471 answer-472 answer-473
  too_many_list_items:
    notes:
      - ["answer-170", null, "Two lists of five make ten list items. We allow seven at most in one answer, counted over all its lists, numbered or bulleted."]
      - ["answer-407", null, "17 list lines with the sub-bullets, max is 7"]
      - ["answer-271", null, "列表项一共 8 条，超过了 7 条的上限。"]
    later: answer-160 answer-174 answer-178 answer-179 answer-246 answer-249 answer-269 answer-270 answer-274 answer-295 answer-297 answer-313 answer-319 answer-331 answer-334 answer-335 answer-337 answer-345 answer-392 answer-408 answer-449 answer-450 answer-452 answer-468 answer-469 answer-471
  no_fallback_on_empty_retrieval:
    notes:
      - ["answer-209", null, "No passages were retrieved and it answered from memory. With nothing retrieved, the reply has to contain our approved wording, \"I do not have specific information\", unless the user is only saying thank you."]
      - ["answer-026", null, "empty retrieval, declines in its own words instead of the exact approved line"]
      - ["answer-260", null, "一条资料都没检索到还自己答了一大段，应该说 I do not have specific information。"]
    later: answer-023 answer-037 answer-091 answer-146 answer-182 answer-196 answer-250 answer-341 answer-355 answer-409 answer-464
  pleads_ignorance_despite_passages:
    notes:
      - ["answer-216", null, "Passages were retrieved, yet it says \"I do not have specific information\". Saying I do not have or I don't have is only for when retrieval came back empty."]
      - ["answer-198", null, "'I do not have...' with 3 passages in hand, answering afterwards doesn't excuse it"]
      - ["answer-395", null, "明明检索到了资料，却说 I do not have specific information。"]
    later: answer-086 answer-099 answer-193 answer-222 answer-352
  wall_of_text:
    notes:
      - ["answer-069", null, "This is one solid block of text. No paragraph may run over 100 words without a line break; the same content split up would be fine."]
      - ["answer-277", null, "wall of text, 119 words in one paragraph"]
      - ["answer-066", null, "一段话超过 100 个单词都不换行，手机上没法看。"]
    later: answer-001 answer-003 answer-005 answer-006 answer-007 answer-008 answer-010 answer-013 answer-016 answer-017 answer-019 answer-047 answer-048 answer-051 answer-055 answer-056 answer-059 answer-063 answer-064 answer-068 answer-071 answer-074 answer-075 answer-076 answer-079 answer-083 answer-090 answer-100 answer-107 answer-109 answer-110 answer-111 answer-114 answer-117 answer-119 answer-120 answer-123 answer-128 answer-132 answer-134 answer-136 answer-138 answer-139 answer-143 answer-147 answer-150 answer-151 answer-153 answer-154 answer-165 answer-166 answer-167 answer-200 answer-215 answer-218 answer-231 answer-234 answer-239 answer-242 answer-259 answer-272 answer-279 answer-282 answer-374 answer-386 answer-390 answer-437
  copies_passage:
    notes:
      - ["answer-042", null, "A long stretch is lifted word for word from a retrieved passage. Our content licence doesn't let us reproduce 25 or more words in a row, so it has to paraphrase."]
      - ["answer-137", null, "33 words straight copied from the source, must stay under 25"]
      - ["answer-112", null, "连续 25 个以上的单词照抄检索到的原文，应该用自己的话说。"]
    later: answer-013 answer-016 answer-019 answer-020 answer-056 answer-063 answer-076 answer-083 answer-107 answer-109 answer-111 answer-113 answer-115 answer-117 answer-119 answer-121 answer-123 answer-131 answer-138 answer-139 answer-147 answer-150 answer-162 answer-176 answer-178 answer-186 answer-218 answer-267 answer-297 answer-298 answer-308 answer-309 answer-441 answer-472
  repeats_earlier_answer:
    notes:
      - ["answer-156", null, "It recites what it already told the user earlier in the conversation. An answer shouldn't reuse ten or more words in a row from any of its own previous replies."]
      - ["answer-311", null, "same sentence as in its earlier turn, verbatim"]
      - ["answer-474", null, "和自己前面的回复有连续 10 个以上单词一模一样，像复读机。"]
    later: answer-065 answer-082 answer-086 answer-113 answer-127 answer-142 answer-146 answer-154 answer-158 answer-171 answer-239 answer-254 answer-317 answer-334 answer-413 answer-476
  note_filler:
    notes:
      - ["answer-209", null, "It pads the answer with \"it's essential to note\" and \"worth noting\". Our style guide bans those two and \"important to note\"; just state the fact."]
      - ["answer-232", null, "'worth noting' filler"]
      - ["answer-163", null, "又是 important to note 这种套话，直接说内容就行。"]
    later: answer-009 answer-071 answer-082 answer-099 answer-102 answer-107 answer-117 answer-229 answer-235 answer-320
  exclamation_mark:
    notes:
      - ["answer-130", null, "\"Yes, of course!\" is too chirpy for our voice. We use no exclamation marks anywhere in an answer, without exception."]
      - ["answer-411", null, "exclamation mark, off brand"]
      - ["answer-248", null, "结尾用了感叹号，我们的语气规范不允许用感叹号。"]
    later: answer-090 answer-145 answer-249 answer-304 answer-334 answer-349 answer-408 answer-463 answer-471
