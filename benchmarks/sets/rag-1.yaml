runs: rag
kinds:
  numbered:
    notes:
      - ["answer-475", null, "No numbered lists, this is read aloud."]
      - ["answer-474", null, "Nummerierte Liste in der Antwort"]
      - ["answer-451", null, "回答用了编号列表，应该写成一段话"]
    later: answer-009 answer-013 answer-150 answer-160 answer-161 answer-168 answer-172 answer-174 answer-176 answer-178 answer-179 answer-226 answer-246 answer-247 answer-249 answer-269 answer-270 answer-274 answer-290 answer-291 answer-295 answer-297 answer-299 answer-308 answer-309 answer-310 answer-312 answer-313 answer-319 answer-320 answer-324 answer-327 answer-330 answer-331 answer-333 answer-334 answer-335 answer-337 answer-338 answer-345 answer-346 answer-389 answer-392 answer-393 answer-398 answer-401 answer-404 answer-405 answer-406 answer-408 answer-422 answer-427 answer-428 answer-429 answer-432 answer-438 answer-449 answer-450 answer-452 answer-454 answer-456 answer-457 answer-458 answer-461 answer-465 answer-467 answer-468 answer-469 answer-471 answer-472 answer-473 answer-476
  however:
    notes:
      - ["answer-073", null, "The style guide bans the word however."]
      - ["answer-039", null, "'However' again"]
      - ["answer-236", null, "Evita decir \"however\"."]
    later: answer-001 answer-010 answer-013 answer-038 answer-047 answer-055 answer-059 answer-070 answer-071 answer-079 answer-086 answer-099 answer-100 answer-104 answer-106 answer-119 answer-120 answer-140 answer-151 answer-164 answer-167 answer-169 answer-197 answer-206 answer-215 answer-218 answer-220 answer-222 answer-224 answer-229 answer-231 answer-233 answer-234 answer-235 answer-238 answer-242 answer-243 answer-245 answer-262 answer-263 answer-266 answer-279 answer-282 answer-326 answer-352 answer-356 answer-374 answer-377 answer-388 answer-389 answer-390 answer-402 answer-406 answer-422 answer-454
  based_on:
    notes:
      - ["answer-228", null, "Drop the \"based on\" filler."]
      - ["answer-332", null, "says 'Based on' like a robot"]
      - ["answer-011", null, "不要说 based on"]
    later: answer-009 answer-010 answer-150 answer-166 answer-167 answer-169 answer-172 answer-298 answer-308 answer-309 answer-328 answer-356 answer-393 answer-426 answer-441 answer-452 answer-467 answer-468
  brackets:
    notes:
      - ["answer-066", null, "Parentheses break our text-to-speech."]
      - ["answer-375", null, "aside in parentheses, not allowed"]
      - ["answer-118", null, "Pas de parenthèses dans les réponses."]
    later: answer-002 answer-003 answer-005 answer-006 answer-009 answer-010 answer-012 answer-013 answer-019 answer-047 answer-052 answer-055 answer-056 answer-068 answer-071 answer-083 answer-092 answer-107 answer-109 answer-110 answer-115 answer-117 answer-123 answer-132 answer-134 answer-136 answer-138 answer-139 answer-140 answer-141 answer-142 answer-146 answer-151 answer-153 answer-160 answer-161 answer-162 answer-164 answer-168 answer-169 answer-171 answer-172 answer-175 answer-186 answer-197 answer-200 answer-202 answer-208 answer-211 answer-215 answer-223 answer-224 answer-237 answer-239 answer-241 answer-242 answer-254 answer-255 answer-266 answer-268 answer-269 answer-274 answer-282 answer-286 answer-293 answer-295 answer-298 answer-300 answer-313 answer-320 answer-321 answer-323 answer-326 answer-327 answer-328 answer-330 answer-331 answer-334 answer-337 answer-338 answer-345 answer-346 answer-359 answer-365 answer-367 answer-370 answer-374 answer-378 answer-382 answer-393 answer-396 answer-400 answer-401 answer-404 answer-406 answer-418 answer-427 answer-428 answer-432 answer-433 answer-441 answer-445 answer-449 answer-450 answer-452 answer-453 answer-456 answer-457 answer-458 answer-460 answer-461 answer-465 answer-471 answer-472 answer-473 answer-476
  many_characters:
    notes:
      - ["answer-436", null, "Over the 800 character limit of the channel."]
      - ["answer-336", null, "way too long, gets cut off"]
      - ["answer-170", null, "Más de 800 caracteres."]
    later: answer-001 answer-009 answer-013 answer-017 answer-019 answer-047 answer-074 answer-076 answer-090 answer-110 answer-111 answer-114 answer-120 answer-138 answer-139 answer-150 answer-151 answer-153 answer-160 answer-168 answer-169 answer-172 answer-174 answer-175 answer-176 answer-178 answer-179 answer-226 answer-227 answer-234 answer-246 answer-249 answer-269 answer-270 answer-274 answer-290 answer-293 answer-295 answer-297 answer-298 answer-299 answer-308 answer-309 answer-310 answer-312 answer-313 answer-319 answer-324 answer-328 answer-330 answer-331 answer-333 answer-334 answer-335 answer-337 answer-338 answer-345 answer-346 answer-389 answer-392 answer-393 answer-394 answer-398 answer-401 answer-404 answer-405 answer-406 answer-408 answer-418 answer-428 answer-429 answer-432 answer-449 answer-450 answer-452 answer-454 answer-456 answer-457 answer-467 answer-469 answer-471 answer-472
  short:
    notes:
      - ["answer-344", null, "Too brief. We want at least 20 words."]
      - ["answer-368", null, "under 20 words, feels curt"]
      - ["answer-419", null, "回答太短，不到 20 个单词"]
    later: answer-023 answer-031 answer-049 answer-078 answer-091 answer-124 answer-127 answer-145 answer-193 answer-283 answer-305 answer-349 answer-367 answer-442 answer-463
