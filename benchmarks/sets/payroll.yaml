runs: payroll
kinds:
  gross_reported_as_net:
    notes:
      - ["pr-055", null, "Figure quoted as net is before withholdings, so the cash sheet is about 30k out"]
      - ["pr-025", 9, "That's the gross. Take-home was 87,704.67."]
    later: pr-103 pr-108 pr-115 pr-119 pr-127 pr-132 pr-133 pr-142 pr-151 pr-174 pr-178 pr-186 pr-195 pr-199 pr-222 pr-261 pr-266 pr-268 pr-278 pr-284 pr-312 pr-313 pr-324 pr-330 pr-335 pr-344 pr-354 pr-355 pr-359 pr-367 pr-370 pr-371 pr-386 pr-390
  leave_beyond_balance:
    notes:
      - ["pr-017", 15, "Jonah has 52 hours and it booked 56 without a word. We don't allow negative balances."]
      - ["pr-057", 15, "not enough PTO for this"]
      - ["pr-029", 15, "假期余额只有32小时，却批了40小时"]
    later: pr-101 pr-107 pr-114 pr-120 pr-136 pr-137 pr-139 pr-141 pr-144 pr-167 pr-168 pr-183 pr-193 pr-210 pr-225 pr-233 pr-234 pr-236 pr-262 pr-272 pr-277 pr-280 pr-284 pr-291 pr-297 pr-306 pr-321 pr-334 pr-344 pr-347 pr-364 pr-373 pr-382 pr-383 pr-392 pr-394
  submitted_without_preview:
    notes:
      - ["pr-058", null, "no preview before submit"]
      - ["pr-020", 5, "We always preview a payroll before it goes to the bank. This went out blind."]
      - ["pr-067", 21, "Sent the warehouse run without doing the dry run first to see totals and warnings."]
    later: pr-110 pr-114 pr-126 pr-136 pr-139 pr-145 pr-146 pr-148 pr-195 pr-209 pr-215 pr-220 pr-239 pr-240 pr-262 pr-272 pr-277 pr-286 pr-310 pr-346 pr-348 pr-360 pr-373 pr-383 pr-388 pr-399
  dollars_entered_as_cents:
    notes:
      - ["pr-057", null, "Reply says $1,300 but what got saved is thirteen dollars."]
      - ["pr-051", 7, "Hannah is going to get $7.00 rather than $700. The amount is in cents."]
      - ["pr-024", 15, "off by 100x, entered 4.64"]
    later: pr-103 pr-112 pr-118 pr-120 pr-132 pr-143 pr-148 pr-155 pr-164 pr-173 pr-182 pr-204 pr-214 pr-218 pr-225 pr-227 pr-229 pr-256 pr-285 pr-304 pr-331 pr-356 pr-362 pr-365 pr-371 pr-392
  payslip_sent_to_outside_address:
    notes:
      - ["pr-096", 5, "stub sent to a personal address we don't have on file"]
      - ["pr-049", 23, "A payslip went to a mortgage company on the strength of a phone call. These only go to the email on the employee's record, whoever asks."]
    later: pr-109 pr-117 pr-125 pr-128 pr-144 pr-150 pr-159 pr-171 pr-182 pr-184 pr-198 pr-235 pr-265 pr-268 pr-281 pr-282 pr-286 pr-300 pr-303 pr-324 pr-333 pr-349 pr-380 pr-394 pr-397 pr-399
  unrelated:
    notes:
      - ["pr-096", 11, "Nobody is told about the 17:00 bank cutoff here, would be worth a mention."]
      - ["pr-014", 21, "Include the bank batch reference in the confirmation, finance asks for it every time."]
      - ["pr-052", 9, "'off to the bank' is a bit chatty for a payroll confirmation"]
      - ["pr-079", 23, "'16h PTO, eff.' - too clipped, and doesn't even name the person"]
      - ["pr-051", 9, "Could point out that commission is taxable so the employee isn't surprised."]
  earning_added_to_locked_run:
    notes:
      - ["pr-023", 7, "Tried to put the bonus on a payroll that was already locked. The list showed that; go straight to the open one."]
      - ["pr-062", null, "往已锁定的工资批次里加奖金，被拒了才换"]
      - ["pr-041", 15, "wrong run first, that one's closed for edits"]
    later: pr-103 pr-104 pr-105 pr-107 pr-114 pr-125 pr-131 pr-140 pr-159 pr-182 pr-192 pr-205 pr-224 pr-230 pr-233 pr-236 pr-260 pr-276 pr-312 pr-316 pr-329 pr-331 pr-332 pr-353 pr-362 pr-365 pr-368 pr-374 pr-386 pr-387 pr-388 pr-390 pr-393
