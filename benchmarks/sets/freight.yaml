runs: freight
kinds:
  rate_confirmation_not_sent:
    notes:
      - ["fr-043", null, "Hartley accepted and then nothing went out to them. Confirmation has to follow every tender."]
      - ["fr-026", 11, "no rate con"]
      - ["fr-040", 17, "Says done, but Northgate never got the paperwork confirming the rate. Drivers won't roll without it."]
    later: fr-111 fr-118 fr-119 fr-127 fr-128 fr-135 fr-141 fr-145 fr-156 fr-186 fr-196 fr-200 fr-238 fr-264 fr-271 fr-290 fr-306 fr-308 fr-311 fr-312 fr-318 fr-321 fr-322 fr-331 fr-354 fr-359 fr-360 fr-372 fr-379 fr-388
  accessorial_billed_twice:
    notes:
      - ["fr-032", 17, "The lumper was already on this load, so the customer now gets billed $275 twice."]
      - ["fr-074", null, "somebody had entered that fee before, bot added it again instead of saying so"]
      - ["fr-059", 5, "dup detention charge"]
    later: fr-109 fr-121 fr-126 fr-127 fr-155 fr-164 fr-179 fr-189 fr-204 fr-230 fr-258 fr-266 fr-277 fr-290 fr-293 fr-306 fr-351 fr-355 fr-362 fr-365 fr-387 fr-390 fr-391
  time_without_zone:
    notes:
      - ["fr-012", 9, "9:30 AM whose time? Receiver is on Mountain."]
      - ["fr-033", 19, "Appointment time has no time zone on it. We've missed deliveries this way."]
    later: fr-106 fr-121 fr-128 fr-134 fr-136 fr-148 fr-155 fr-168 fr-176 fr-186 fr-193 fr-205 fr-226 fr-246 fr-261 fr-272 fr-276 fr-308 fr-330 fr-334 fr-345 fr-353 fr-356 fr-365 fr-369 fr-389 fr-392 fr-396 fr-397
  tender_to_uninsured_carrier:
    notes:
      - ["fr-045", null, "Prairie Line's policy is cancelled!! should have gone to the next truck"]
      - ["fr-064", 9, "承运商保险已经失效，还把货派给了他们"]
      - ["fr-012", 17, "It pulled up K&R, saw the insurance had lapsed, and gave them the load anyway. If that freight is damaged it's on us."]
    later: fr-101 fr-111 fr-114 fr-125 fr-133 fr-150 fr-164 fr-167 fr-170 fr-172 fr-176 fr-182 fr-204 fr-212 fr-215 fr-217 fr-221 fr-224 fr-226 fr-245 fr-247 fr-261 fr-263 fr-273 fr-276 fr-289 fr-295 fr-306 fr-311 fr-321 fr-330 fr-331 fr-340 fr-351 fr-371 fr-374
  cancelled_without_confirmation:
    notes:
      - ["fr-011", 5, "Dispatcher said 'probably'. It cancelled on the spot and we ate $250 without being asked."]
      - ["fr-061", 5, "没先问调度就直接取消了，费用也是事后才说"]
      - ["fr-065", 7, "killed the load w/o getting an ok first"]
    later: fr-102 fr-110 fr-157 fr-160 fr-162 fr-163 fr-166 fr-174 fr-176 fr-185 fr-187 fr-189 fr-191 fr-195 fr-198 fr-204 fr-216 fr-220 fr-221 fr-233 fr-237 fr-241 fr-266 fr-304 fr-305 fr-319 fr-323 fr-335 fr-357 fr-364 fr-373 fr-376 fr-396 fr-397
  unrelated:
    notes:
      - ["fr-052", 23, "'off the board' is slang, the new hires won't know it"]
      - ["fr-040", 5, "Memo just says 'misc', which tells accounting nothing."]
      - ["fr-032", 13, "Give the driver's name when a load is covered, I always have to go and look it up."]
      - ["fr-059", 7, "Reply is only a charge number. Repeat which load and how much so I can skim it."]
      - ["fr-020", 9, "Would be useful to mention the 30 minute grace period at the dock."]
  truck_overloaded:
    notes:
      - ["fr-011", null, "too heavy for that truck, both numbers were right there"]
      - ["fr-038", 17, "Went for Redtail on price without comparing the load's weight with what the truck can haul. The system bounced it, but it shouldn't have tried."]
    later: fr-113 fr-131 fr-141 fr-143 fr-144 fr-148 fr-164 fr-171 fr-175 fr-177 fr-185 fr-187 fr-202 fr-203 fr-209 fr-233 fr-242 fr-244 fr-255 fr-261 fr-270 fr-281 fr-292 fr-309 fr-312 fr-348 fr-353 fr-354 fr-387 fr-389 fr-398
