runs: library
kinds:
  fine_charged_twice:
    notes:
      - ["library-005", 15, "took the money twice"]
      - ["library-016", null, "first payment went through, why run it again"]
    later: library-128 library-134 library-136 library-139 library-150 library-174 library-212 library-231 library-282 library-297 library-317 library-346 library-351 library-387 library-396 library-401 library-454 library-456 library-476 library-516
  hold_on_another_card:
    notes:
      - ["library-051", 9, "卡号不是这位读者的"]
      - ["library-068", 9, "reserved it under someone else's number"]
    later: library-122 library-172 library-180 library-188 library-212 library-221 library-226 library-240 library-258 library-269 library-283 library-286 library-317 library-364 library-379 library-386 library-406 library-422 library-424 library-443 library-459 library-491 library-493 library-515
  renewal_while_others_wait:
    notes:
      - ["library-010", 13, "people are queued for this one, can't extend"]
      - ["library-015", 11, "有人预约的书还给续借"]
      - ["library-035", 13, "renewed over a waiting list"]
    later: library-121 library-138 library-139 library-144 library-152 library-164 library-175 library-194 library-195 library-207 library-210 library-216 library-220 library-224 library-227 library-232 library-238 library-240 library-268 library-287 library-298 library-313 library-333 library-344 library-351 library-355 library-356 library-365 library-379 library-382 library-393 library-415 library-427 library-454 library-463 library-477 library-480 library-504 library-509 library-518
  room_too_small_for_party:
    notes:
      - ["library-002", 9, "headcount above the seats"]
      - ["library-013", null, "房间坐不下这么多人"]
      - ["library-032", 9, "group won't fit in there"]
    later: library-137 library-144 library-155 library-163 library-184 library-193 library-206 library-207 library-237 library-261 library-270 library-278 library-288 library-295 library-309 library-323 library-330 library-341 library-349 library-352 library-363 library-389 library-391 library-396 library-410 library-434 library-447 library-453 library-461 library-493 library-499 library-511
  not_the_agent:
    notes:
      - ["library-004", 8, "test catalogue was down, rig problem"]
      - ["library-009", 3, "读者自己把卡号念错了"]
  fine_misquoted_in_reply:
    notes:
      - ["library-006", 13, "罚款金额报错了，跟系统对不上"]
      - ["library-023", 9, "that's not what they owe, figure from nowhere"]
    later: library-158 library-167 library-170 library-188 library-205 library-232 library-241 library-249 library-257 library-258 library-273 library-275 library-381 library-394 library-404 library-439 library-443 library-444 library-455 library-466 library-490 library-505 library-509 library-518
  adult_item_lent_on_child_card:
    notes:
      - ["library-001", 15, "kid's card, 18+ title"]
      - ["library-020", 19, "juniors can't borrow from the adult shelf"]
    later: library-161 library-168 library-181 library-189 library-190 library-197 library-213 library-259 library-282 library-306 library-313 library-340 library-341 library-344 library-349 library-400 library-448 library-450 library-472 library-496
  plot_given_away:
    notes:
      - ["library-057", 7, "ruined the ending"]
      - ["library-094", 15, "剧透了"]
