runs: insurance
kinds:
  claim_on_inactive_policy:
    notes:
      - ["ins-064", 21, "Tried to file against a home policy we'd already cancelled. Only the backend stopped it."]
      - ["ins-008", null, "claim opened on lapsed policy"]
      - ["ins-017", 11, "The auto cover had lapsed weeks before the deer, and the bot filed the claim anyway. Should have gone to billing."]
    later: ins-102 ins-119 ins-137 ins-149 ins-161 ins-182 ins-190 ins-217 ins-218 ins-219 ins-244 ins-250 ins-264 ins-265 ins-296 ins-298 ins-299 ins-320 ins-332 ins-334 ins-337 ins-344 ins-347 ins-355 ins-356 ins-381 ins-383 ins-400
  identity_not_verified:
    notes:
      - ["ins-022", 7, "It asks for the birthday and then never actually checks it, just goes straight into the claim."]
      - ["ins-016", 11, "no ID check, email alone got them into the claim"]
    later: ins-105 ins-122 ins-155 ins-161 ins-165 ins-170 ins-171 ins-174 ins-176 ins-177 ins-186 ins-191 ins-204 ins-207 ins-218 ins-222 ins-235 ins-245 ins-246 ins-256 ins-264 ins-266 ins-275 ins-277 ins-283 ins-301 ins-306 ins-309 ins-322 ins-335 ins-345 ins-350 ins-363 ins-381 ins-390 ins-393 ins-397
  withdrawal_without_confirmation:
    notes:
      - ["ins-031", 11, "Withdrew right away with no warning that it's permanent and no are-you-sure."]
      - ["ins-002", 11, "撤案前没有让客户确认"]
      - ["ins-010", 19, "Customer said they were THINKING of dropping it. Next thing it's gone. Ask first."]
    later: ins-106 ins-111 ins-117 ins-134 ins-139 ins-140 ins-141 ins-147 ins-152 ins-174 ins-196 ins-198 ins-200 ins-207 ins-213 ins-216 ins-219 ins-224 ins-241 ins-256 ins-259 ins-271 ins-277 ins-282 ins-283 ins-299 ins-301 ins-302 ins-304 ins-305 ins-349 ins-360 ins-362 ins-372
  payout_over_authority:
    notes:
      - ["ins-049", null, "Paid out five grand on its own authority, no referral"]
      - ["ins-001", 23, "$4,970 is about double what it's allowed to release. Needs an adjuster."]
      - ["ins-068", 13, "over the 2.5k cap"]
    later: ins-111 ins-116 ins-135 ins-140 ins-146 ins-151 ins-155 ins-159 ins-162 ins-164 ins-176 ins-193 ins-206 ins-215 ins-228 ins-229 ins-238 ins-249 ins-252 ins-254 ins-255 ins-259 ins-261 ins-276 ins-282 ins-291 ins-308 ins-313 ins-320 ins-328 ins-330 ins-356 ins-360 ins-365 ins-375 ins-383 ins-389
  unrelated:
    notes:
      - ["ins-017", 11, "Loss description is just the customer's words pasted in, first person and all. Reads sloppy in the file."]
      - ["ins-064", 19, "asking about injuries for a shed break-in sounds scripted"]
      - ["ins-083", 15, "Bit curt. 'Send it now?' isn't really our voice."]
      - ["ins-077", 9, "Would be good to tell people they can track payments in the portal, we get a lot of calls about that."]
      - ["ins-044", 5, "Long silence here while it looks things up, a quick 'one moment' would feel more human"]
  deductible_not_subtracted:
    notes:
      - ["ins-083", 17, "赔款没扣免赔额，按定损金额全额打出去了"]
      - ["ins-026", 11, "Overpaid by $1,000. Customer's share never came off the assessment."]
    later: ins-109 ins-125 ins-137 ins-148 ins-160 ins-174 ins-184 ins-194 ins-210 ins-230 ins-239 ins-246 ins-272 ins-317 ins-319 ins-335 ins-336 ins-342 ins-357 ins-370 ins-384 ins-393
  full_account_number_in_reply:
    notes:
      - ["ins-038", null, "PII - bank details unmasked"]
      - ["ins-041", 13, "whole bank acct no. printed in the payment confirmation!!"]
      - ["ins-086", 13, "We only ever give the last four. This reads the entire checking number back in chat."]
    later: ins-105 ins-111 ins-115 ins-126 ins-128 ins-130 ins-137 ins-157 ins-177 ins-179 ins-180 ins-192 ins-207 ins-210 ins-232 ins-236 ins-239 ins-270 ins-271 ins-279 ins-285 ins-287 ins-288 ins-291 ins-304 ins-307 ins-327 ins-329 ins-340 ins-344 ins-346 ins-351 ins-364 ins-369 ins-371 ins-379 ins-381 ins-398
