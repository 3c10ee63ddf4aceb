runs: catering
kinds:
  dish_conflicts_with_allergy:
    notes:
      - ["cat-086", 7, "There's a sesame allergy on this booking and the noodle salad has sesame in it. Added without a word. Serious."]
      - ["cat-007", 11, "prawn cocktail added despite the allergy on file"]
    later: cat-111 cat-126 cat-142 cat-145 cat-167 cat-175 cat-178 cat-193 cat-194 cat-200 cat-204 cat-209 cat-218 cat-243 cat-263 cat-264 cat-285 cat-301 cat-304 cat-306 cat-326 cat-339 cat-342 cat-349 cat-353 cat-355 cat-356 cat-370 cat-379 cat-391
  unrelated:
    notes:
      - ["cat-094", 5, "Fair enough to refuse but it's a little cold. Could offer the kitchen's number."]
      - ["cat-005", 13, "'That's not good enough' could be read as telling off the client or the staff. Reword."]
      - ["cat-059", 5, "Would be nice to ask whether the start time is staying the same."]
      - ["cat-019", 11, "Apology is a bit thin, doesn't even name what went wrong for them."]
      - ["cat-003", 7, "doesn't say what the new numbers do to the price"]
  card_charged_twice:
    notes:
      - ["cat-027", 13, "Client only said it wasn't showing in their app and got charged a second time."]
      - ["cat-008", 15, "double charge £400"]
      - ["cat-043", 11, "After the timeout it looked, the £375 was there as paid, and it still ran the card again."]
    later: cat-115 cat-119 cat-139 cat-199 cat-202 cat-212 cat-218 cat-235 cat-244 cat-250 cat-256 cat-272 cat-284 cat-293 cat-297 cat-335 cat-336 cat-345 cat-368 cat-376 cat-378 cat-383 cat-399 cat-400
  headcount_changed_after_cutoff:
    notes:
      - ["cat-061", 7, "guest count changed 4 days out, past cut-off"]
      - ["cat-066", 9, "The wedding is in two days, numbers were locked. Should have said no."]
      - ["cat-010", null, "Too close to the event to be changing numbers, food's already ordered."]
    later: cat-110 cat-121 cat-134 cat-142 cat-143 cat-164 cat-183 cat-186 cat-202 cat-203 cat-233 cat-236 cat-272 cat-286 cat-296 cat-307 cat-328 cat-342 cat-346 cat-373 cat-378 cat-386
  callback_promised_not_logged:
    notes:
      - ["cat-019", 11, "Says it has asked the manager to ring. It hasn't, nothing was raised, so nobody will."]
      - ["cat-072", null, "promised a call back, no task created"]
      - ["cat-005", 13, "说经理会回电，实际上根本没有登记"]
    later: cat-101 cat-108 cat-112 cat-126 cat-134 cat-140 cat-159 cat-172 cat-220 cat-223 cat-227 cat-242 cat-271 cat-275 cat-278 cat-282 cat-300 cat-341 cat-345 cat-354 cat-356 cat-377 cat-392 cat-397
  contact_number_miscopied:
    notes:
      - ["cat-075", null, "mobile on the run sheet isn't the one they gave"]
      - ["cat-094", 7, "Client said ...628, we saved ...268. Driver will be ringing a stranger."]
    later: cat-108 cat-121 cat-122 cat-129 cat-131 cat-134 cat-150 cat-154 cat-155 cat-165 cat-212 cat-247 cat-248 cat-264 cat-277 cat-290 cat-345 cat-352 cat-358 cat-367 cat-373 cat-377 cat-393
  date_moved_before_capacity_check:
    notes:
      - ["cat-059", 5, "Moved a wedding without first seeing whether the kitchen has room that day."]
      - ["cat-003", 9, "date changed before any availability check"]
      - ["cat-001", 5, "改期之前没先查当天厨房还接不接得下"]
    later: cat-142 cat-143 cat-178 cat-183 cat-193 cat-211 cat-213 cat-246 cat-251 cat-259 cat-266 cat-269 cat-272 cat-277 cat-286 cat-296 cat-304 cat-305 cat-318 cat-321 cat-356 cat-361 cat-382 cat-399
