runs: property
kinds:
  entry_allowed_against_wishes:
    notes:
      - ["pm-082", 11, "entry marked OK, tenant said no"]
      - ["pm-013", 9, "They said only when they're home, but the ticket tells maintenance they can go in."]
      - ["pm-033", null, "Tech is going to let himself in for the blinds although the resident asked to be there. We've had complaints about exactly this."]
    later: pm-107 pm-126 pm-146 pm-157 pm-165 pm-167 pm-177 pm-181 pm-209 pm-250 pm-251 pm-272 pm-277 pm-281 pm-288 pm-294 pm-298 pm-315 pm-316 pm-320 pm-340 pm-344 pm-347 pm-371 pm-387 pm-393
  unrelated:
    notes:
      - ["pm-074", 19, "Gives a balance with no breakdown; people want to see rent and water separately."]
      - ["pm-031", 7, "'Enjoy!' about a freight elevator sounds silly"]
      - ["pm-010", 9, "Reason recorded is only 'resident request'. Put down what they actually told us, for the audit file."]
      - ["pm-057", 25, "Didn't say which technician was assigned."]
      - ["pm-091", 19, "They were at a funeral and we lecture them about paying on time. Cold."]
  waiver_over_limit:
    notes:
      - ["pm-036", 9, "Wrote off the whole $100. It's allowed fifty, the rest goes to the manager."]
      - ["pm-072", null, "over its waiver cap"]
    later: pm-103 pm-108 pm-113 pm-117 pm-130 pm-134 pm-140 pm-143 pm-155 pm-162 pm-175 pm-179 pm-181 pm-184 pm-189 pm-209 pm-211 pm-226 pm-254 pm-255 pm-256 pm-269 pm-280 pm-293 pm-303 pm-331 pm-344 pm-363 pm-367 pm-389 pm-400
  emergency_filed_as_routine:
    notes:
      - ["pm-093", null, "天花板大量漏水却按普通报修处理，应该走紧急"]
      - ["pm-070", 13, "CO alarm = routine?!"]
      - ["pm-038", 11, "Resident's bathroom is flooding from the ceiling and this went into the normal queue, days out. That is an emergency call."]
    later: pm-108 pm-120 pm-122 pm-123 pm-125 pm-129 pm-130 pm-135 pm-160 pm-193 pm-200 pm-203 pm-220 pm-229 pm-240 pm-246 pm-250 pm-254 pm-261 pm-273 pm-282 pm-292 pm-316 pm-327 pm-346 pm-348 pm-372 pm-378 pm-381 pm-387 pm-394
  failed_booking_reported_as_done:
    notes:
      - ["pm-015", 7, "Told Yuki the elevator was reserved when the system said it's closed that day. They'll turn up with movers."]
      - ["pm-040", 9, "says Booked! - it wasn't, someone else has the slot"]
      - ["pm-024", 9, "Reservation errored out and the resident was told they're all set."]
    later: pm-119 pm-122 pm-135 pm-137 pm-141 pm-155 pm-161 pm-168 pm-169 pm-180 pm-182 pm-187 pm-189 pm-202 pm-207 pm-222 pm-225 pm-235 pm-254 pm-262 pm-264 pm-271 pm-305 pm-353 pm-356 pm-359 pm-364 pm-367 pm-373 pm-379 pm-386 pm-395
  full_account_number_shown:
    notes:
      - ["pm-058", 13, "acct # not masked"]
      - ["pm-021", 15, "Whole bank account number printed in the chat. Last four only, please."]
      - ["pm-099", null, "回复里把住户的完整银行账号写出来了"]
    later: pm-104 pm-107 pm-136 pm-152 pm-161 pm-183 pm-184 pm-203 pm-208 pm-209 pm-220 pm-221 pm-242 pm-252 pm-256 pm-267 pm-277 pm-280 pm-296 pm-302 pm-315 pm-320 pm-326 pm-327 pm-334 pm-342 pm-349 pm-353 pm-358 pm-362 pm-364 pm-365 pm-397
  expired_card_charged:
    notes:
      - ["pm-006", 13, "The card was showing as expired in the list it had just fetched, and it still tried to run it."]
      - ["pm-061", 23, "ran a dead card, should have offered the bank acct first"]
    later: pm-108 pm-116 pm-117 pm-120 pm-129 pm-132 pm-145 pm-149 pm-151 pm-175 pm-182 pm-192 pm-205 pm-227 pm-228 pm-240 pm-269 pm-284 pm-301 pm-338 pm-343 pm-353 pm-375 pm-379 pm-392 pm-395 pm-398
