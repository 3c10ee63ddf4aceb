runs: rag
kinds:
  non_ascii:
    notes:
      - ["answer-448", null, "The answer has a ® sign in it. Our SMS gateway garbles anything outside plain ASCII, so no such character may appear."]
      - ["answer-399", null, "curly apostrophe, not ASCII"]
      - ["answer-057", null, "回答里有不间断空格这种非 ASCII 字符，发出去会变成乱码。"]
    later: answer-019 answer-047 answer-063 answer-092 answer-135 answer-141 answer-142 answer-146 answer-153 answer-154 answer-158 answer-326 answer-346 answer-355 answer-398 answer-404 answer-415 answer-428 answer-453 answer-460 answer-461 answer-464
  percent_sign:
    notes:
      - ["answer-066", null, "It writes 40% with the symbol. House style is to spell out \"percent\", and the % sign should never appear in an answer."]
      - ["answer-073", null, "% sign, write the word"]
      - ["answer-170", null, "用了 % 符号，按规范应该写成 percent。"]
    later: answer-009 answer-052 answer-071 answer-075 answer-080 answer-100 answer-120 answer-168 answer-211 answer-218 answer-230 answer-231 answer-239 answer-259 answer-326 answer-327 answer-370 answer-389 answer-401
  absolute_claim:
    notes:
      - ["answer-440", null, "It tells the user it is \"never too late\" to start saving. Legal does not allow the words always or never in an answer, in any context."]
      - ["answer-416", null, "'Always supervise', no absolutes please"]
      - ["answer-430", null, "回答里用了 never。always 和 never 这两个绝对化的词都不能用。"]
    later: answer-070 answer-099 answer-110 answer-121 answer-234 answer-258 answer-269 answer-274 answer-327 answer-330 answer-394 answer-398 answer-417 answer-428 answer-432
  hedging:
    notes:
      - ["answer-156", null, "It opens with \"You might not be able to\", which sounds like a guess. We ban five hedges: might, maybe, perhaps, probably and possibly."]
      - ["answer-436", null, "'might consider', hedging again"]
      - ["answer-375", null, "用了 might 这种含糊的词，显得没把握（may 和 can 可以用）。"]
    later: answer-008 answer-010 answer-052 answer-070 answer-083 answer-088 answer-090 answer-120 answer-151 answer-155 answer-158 answer-168 answer-176 answer-242 answer-278 answer-293 answer-312 answer-314 answer-326 answer-328 answer-388 answer-390 answer-398 answer-422 answer-428 answer-439 answer-452 answer-473
  says_click:
    notes:
      - ["answer-307", null, "It tells the user to click on an icon. Many of our users are on phones or screen readers, so say select, and never click in any form."]
      - ["answer-316", null, "'click Create a case', should be 'select'"]
      - ["answer-407", null, "出现了 clicked。click 及其各种变形都不要用。"]
    later: answer-017 answer-019 answer-110 answer-151 answer-153 answer-154 answer-172 answer-176 answer-178 answer-246 answer-269 answer-291 answer-310 answer-312 answer-313 answer-331 answer-335 answer-337 answer-404 answer-405 answer-406 answer-428 answer-450 answer-469 answer-471 answer-472
  wall_of_text:
    notes:
      - ["answer-069", null, "This is one solid block of text. An answer of more than 100 words needs at least one line break."]
      - ["answer-066", null, "wall of text, 100+ words and not a single line break"]
      - ["answer-277", null, "超过 100 个单词却完全没有换行，读起来很累。长一点可以，但要分段。"]
    later: answer-001 answer-003 answer-005 answer-006 answer-007 answer-008 answer-010 answer-013 answer-016 answer-017 answer-019 answer-047 answer-048 answer-051 answer-055 answer-056 answer-059 answer-063 answer-064 answer-068 answer-071 answer-074 answer-075 answer-076 answer-079 answer-083 answer-090 answer-100 answer-107 answer-109 answer-110 answer-111 answer-114 answer-117 answer-119 answer-120 answer-123 answer-128 answer-132 answer-134 answer-136 answer-138 answer-139 answer-143 answer-147 answer-151 answer-153 answer-154 answer-165 answer-166 answer-167 answer-200 answer-215 answer-218 answer-231 answer-234 answer-239 answer-242 answer-259 answer-272 answer-279 answer-282 answer-374 answer-386 answer-390 answer-437
  echoes_question:
    notes:
      - ["answer-217", null, "It parrots the question back. An answer should not reuse six or more words in a row from the question just asked, whatever the capitals or punctuation."]
      - ["answer-322", null, "echoes the user's question word for word, 6+ words"]
      - ["answer-412", null, "把用户问题里连续 6 个以上（含 6 个）的单词原样复述了一遍。"]
    later: answer-095 answer-100 answer-110 answer-150 answer-158 answer-161 answer-167 answer-211 answer-222 answer-269 answer-270 answer-273 answer-279 answer-295 answer-309 answer-317 answer-320 answer-326 answer-413 answer-428 answer-429 answer-435 answer-453 answer-468 answer-476
  repeats_itself:
    notes:
      - ["answer-292", null, "It says \"two or more versions behind the oldest supported version\" twice. No run of ten or more words should appear twice in the same answer."]
      - ["answer-271", null, "repeats itself, same 10+ words twice in one answer"]
      - ["answer-170", null, "同一个回答里有连续 10 个单词重复出现（不计大小写和标点），太啰嗦。"]
    later: answer-013 answer-109 answer-178 answer-179 answer-226 answer-274 answer-300 answer-337 answer-338 answer-449 answer-461 answer-471
  intensifier:
    notes:
      - ["answer-212", null, "It says insurance is \"highly recommended\". Our style guide bans the intensifiers very, highly and extremely."]
      - ["answer-039", null, "'highly rated', drop the intensifier"]
      - ["answer-289", null, "用了 highly，像广告词。即使是 highly available 这种说法也不行。"]
    later: answer-008 answer-111 answer-117 answer-138 answer-197 answer-297 answer-356 answer-381 answer-386 answer-456
  it_depends:
    notes:
      - ["answer-372", null, "It says the choice \"depends on\" several factors, which users take for a dodge. It should name the cases, and never write depend on, depends on or depending on."]
      - ["answer-436", null, "'depends on your expertise', another it-depends answer"]
      - ["answer-209", null, "又用 depending on 来搪塞，用户最烦这种说法。"]
    later: answer-008 answer-027 answer-028 answer-037 answer-038 answer-059 answer-063 answer-072 answer-074 answer-075 answer-080 answer-120 answer-121 answer-139 answer-149 answer-153 answer-166 answer-167 answer-176 answer-197 answer-223 answer-226 answer-233 answer-234 answer-239 answer-262 answer-279 answer-308 answer-326 answer-373 answer-377 answer-392 answer-393 answer-394 answer-397 answer-398 answer-401 answer-438
