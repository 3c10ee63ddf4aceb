runs: rag
kinds:
  ignores_passages:
    notes:
      - ["answer-252", null, "It wrote a full answer from its own knowledge: fewer than half of its words appear anywhere in the retrieved passages."]
      - ["answer-257", null, "barely uses the passages, mostly its own wording"]
      - ["answer-380", null, "回答基本没用检索到的资料，一大半的词在资料里都找不到。"]
    later: answer-038 answer-104 answer-197 answer-274 answer-352 answer-356 answer-394 answer-422 answer-426
  says_it_has_no_information:
    notes:
      - ["answer-098", null, "It tells the user \"I do not have specific information\". We do not want that stock refusal in any answer."]
      - ["answer-419", null, "canned I-don't-have-information line"]
      - ["answer-026", null, "又说自己没有相关信息，这种推脱的话不要出现。"]
    later: answer-091 answer-146 answer-193 answer-222 answer-305 answer-352
  too_many_paragraphs:
    notes:
      - ["answer-221", null, "The answer is chopped into too many paragraphs. The chat bubble should hold four at most."]
      - ["answer-170", null, "5+ paragraphs, too fragmented"]
      - ["answer-163", null, "分段太多，超过四段了。"]
    later: answer-160 answer-168 answer-169 answer-174 answer-179 answer-226 answer-274 answer-290 answer-297 answer-298 answer-299 answer-302 answer-308 answer-309 answer-310 answer-313 answer-319 answer-324 answer-330 answer-331 answer-333 answer-334 answer-335 answer-337 answer-338 answer-345 answer-346 answer-392 answer-393 answer-398 answer-405 answer-406 answer-428 answer-429 answer-432 answer-449 answer-450 answer-454 answer-457 answer-467 answer-468 answer-469 answer-471
  exclamation_mark:
    notes:
      - ["answer-407", null, "\"No problem!\" is too chirpy. Our style guide does not allow exclamation marks."]
      - ["answer-411", null, "exclamation mark, keep it neutral"]
      - ["answer-130", null, "回答里用了感叹号，语气太夸张。"]
    later: answer-090 answer-145 answer-249 answer-304 answer-334 answer-349 answer-408 answer-463 answer-471
  opens_with_yes_or_no:
    notes:
      - ["answer-094", null, "It opens with a flat \"Yes,\". Legal asked us never to begin with a yes or no verdict, only with the facts."]
      - ["answer-062", null, "starts with a bare yes/no"]
      - ["answer-221", null, "一开头就用 Yes 或 No 下结论，应该直接陈述事实。"]
    later: answer-017 answer-043 answer-048 answer-051 answer-064 answer-068 answer-070 answer-082 answer-084 answer-092 answer-095 answer-108 answer-114 answer-124 answer-135 answer-149 answer-176 answer-183 answer-202 answer-207 answer-210 answer-227 answer-229 answer-243 answer-247 answer-249 answer-250 answer-251 answer-254 answer-258 answer-267 answer-273 answer-283 answer-294 answer-308 answer-323 answer-335 answer-341 answer-342 answer-361 answer-366 answer-386 answer-388 answer-400 answer-402 answer-409 answer-413 answer-417 answer-421 answer-426 answer-432 answer-441 answer-442 answer-453 answer-464 answer-467
  quotes_dollar_amount:
    notes:
      - ["answer-240", null, "It quotes exact dollar amounts. Such figures go stale, and compliance does not allow them in answers."]
      - ["answer-122", null, "$50, $1mm: no money figures please"]
      - ["answer-281", null, "回答里给出了具体的美元金额，合规上不允许。"]
    later: answer-056 answer-107 answer-120 answer-150 answer-167 answer-215 answer-241 answer-266 answer-279 answer-309 answer-326 answer-374 answer-400 answer-425 answer-438 answer-468
