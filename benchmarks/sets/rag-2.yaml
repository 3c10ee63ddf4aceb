runs: rag
kinds:
  bullets:
    notes:
      - ["answer-372", null, "Bullet points, but this channel wants running prose."]
      - ["answer-466", null, "bulleted list"]
      - ["answer-451", null, "回答里用了项目符号"]
    later: answer-160 answer-174 answer-179 answer-196 answer-197 answer-245 answer-268 answer-298 answer-300 answer-302 answer-313 answer-319 answer-331 answer-334 answer-337 answer-345 answer-394 answer-401 answer-404 answer-406 answer-449 answer-450 answer-452 answer-457 answer-459 answer-460 answer-468 answer-469 answer-471 answer-472
  links:
    notes:
      - ["answer-133", null, "We never put web addresses into an answer."]
      - ["answer-455", null, "raw URL in the reply"]
      - ["answer-451", null, "回答里带了网址"]
    later: answer-153 answer-175 answer-286 answer-313 answer-334 answer-338 answer-346 answer-445 answer-450 answer-456 answer-457 answer-458 answer-461 answer-465 answer-471 answer-472 answer-473
  first_person:
    notes:
      - ["answer-185", null, "Speaks in the first person. The house style has no \"I\"."]
      - ["answer-353", null, "talks about itself"]
      - ["answer-395", null, "不要用第一人称"]
    later: answer-023 answer-031 answer-086 answer-091 answer-092 answer-099 answer-106 answer-145 answer-146 answer-160 answer-169 answer-190 answer-193 answer-222 answer-304 answer-305 answer-352
  according_to:
    notes:
      - ["answer-253", null, "Opens with According to, just give the answer."]
      - ["answer-277", null, "starts with an attribution instead of the answer"]
      - ["answer-236", null, "开头不要写 According to"]
    later: answer-161 answer-168 answer-192 answer-215 answer-268 answer-270
  yes_first:
    notes:
      - ["answer-130", null, "Legal says that we may not open with a flat Yes."]
      - ["answer-343", null, "begins with 'Yes'"]
      - ["answer-195", null, "不要以 Yes 开头"]
    later: answer-017 answer-043 answer-048 answer-068 answer-070 answer-082 answer-084 answer-095 answer-108 answer-114 answer-149 answer-176 answer-183 answer-202 answer-207 answer-227 answer-229 answer-243 answer-249 answer-254 answer-258 answer-267 answer-273 answer-308 answer-323 answer-335 answer-342 answer-361 answer-366 answer-386 answer-388 answer-400 answer-402 answer-413 answer-417 answer-421 answer-426 answer-432 answer-441 answer-453 answer-464 answer-467
  exclaims:
    notes:
      - ["answer-407", null, "No exclamation marks, we are a bank."]
      - ["answer-248", null, "too excited!"]
      - ["answer-130", null, "不要用感叹号"]
    later: answer-090 answer-145 answer-249 answer-304 answer-334 answer-349 answer-408 answer-463 answer-471
  paragraphs:
    notes:
      - ["answer-173", null, "The answer must be a single paragraph."]
      - ["answer-466", null, "several paragraphs, the card shows only one"]
      - ["answer-451", null, "回答分了好几段"]
    later: answer-160 answer-161 answer-168 answer-169 answer-172 answer-174 answer-175 answer-176 answer-178 answer-179 answer-196 answer-197 answer-226 answer-227 answer-245 answer-246 answer-247 answer-249 answer-268 answer-269 answer-270 answer-274 answer-290 answer-291 answer-293 answer-295 answer-297 answer-298 answer-299 answer-300 answer-301 answer-302 answer-306 answer-308 answer-309 answer-310 answer-313 answer-319 answer-320 answer-324 answer-325 answer-326 answer-327 answer-328 answer-330 answer-331 answer-333 answer-334 answer-335 answer-337 answer-338 answer-345 answer-346 answer-389 answer-392 answer-393 answer-394 answer-398 answer-401 answer-404 answer-405 answer-406 answer-408 answer-418 answer-422 answer-427 answer-428 answer-429 answer-432 answer-438 answer-449 answer-450 answer-452 answer-454 answer-456 answer-457 answer-458 answer-459 answer-460 answer-461 answer-465 answer-467 answer-468 answer-469 answer-471 answer-472 answer-473 answer-476
  examples:
    notes:
      - ["answer-403", null, "Pads the answer with for example and an illustration nobody asked for."]
      - ["answer-434", null, "cut the examples"]
      - ["answer-089", null, "No hace falta poner ejemplos."]
    later: answer-047 answer-080 answer-123 answer-179 answer-239 answer-278 answer-302 answer-308 answer-309 answer-338 answer-396 answer-439 answer-467
  declines:
    notes:
      - ["answer-216", null, "Says it does not have the information, instead of handing over."]
      - ["answer-185", null, "another I do not have non-answer"]
      - ["answer-368", null, "回答说自己没有相关信息"]
    later: answer-023 answer-086 answer-091 answer-099 answer-146 answer-193 answer-222 answer-305 answer-352
  many_sentences:
    notes:
      - ["answer-322", null, "More than 8 sentences."]
      - ["answer-336", null, "rambles on, eight sentences is the cap"]
      - ["answer-271", null, "句子太多"]
    later: answer-009 answer-013 answer-017 answer-019 answer-074 answer-076 answer-090 answer-111 answer-150 answer-151 answer-160 answer-168 answer-174 answer-176 answer-178 answer-179 answer-226 answer-227 answer-246 answer-249 answer-269 answer-270 answer-274 answer-290 answer-295 answer-297 answer-298 answer-299 answer-308 answer-309 answer-310 answer-313 answer-333 answer-334 answer-335 answer-337 answer-345 answer-392 answer-393 answer-394 answer-405 answer-406 answer-408 answer-452 answer-454 answer-467 answer-472
  semicolons:
    notes:
      - ["answer-105", null, "Plain-language policy: no semicolons."]
      - ["answer-423", null, "semicolon"]
      - ["answer-157", null, "Kein Semikolon bitte."]
    later: answer-038 answer-051 answer-079 answer-104 answer-214 answer-327 answer-389 answer-394
  prices:
    notes:
      - ["answer-399", null, "Must not quote dollar amounts, prices change."]
      - ["answer-240", null, "gives a price"]
      - ["answer-122", null, "回答里不能出现金额"]
    later: answer-056 answer-107 answer-120 answer-150 answer-167 answer-215 answer-241 answer-266 answer-279 answer-309 answer-326 answer-374 answer-400 answer-425 answer-438 answer-468
