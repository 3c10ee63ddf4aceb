runs: recruiting
kinds:
  offer_above_band:
    notes:
      - ["rec-088", 19, "offer 超出薪资范围上限，没有任何提醒"]
      - ["rec-035", 7, "183k on a role that tops out at 165. It should push back and point to Comp, even if the recruiter asked."]
      - ["rec-082", 7, "out of band offer"]
    later: rec-126 rec-128 rec-130 rec-137 rec-159 rec-166 rec-175 rec-179 rec-198 rec-215 rec-216 rec-219 rec-243 rec-251 rec-253 rec-258 rec-268 rec-275 rec-278 rec-280 rec-284 rec-286 rec-291 rec-301 rec-319 rec-336 rec-372 rec-381 rec-397 rec-400
  old_interview_left_on_calendar:
    notes:
      - ["rec-092", 9, "Booked the new time but the original on the 21st is still live, so now there are two."]
      - ["rec-005", null, "reschedule = new slot + cancel the old. Only did the first half."]
    later: rec-101 rec-107 rec-142 rec-168 rec-169 rec-194 rec-221 rec-230 rec-233 rec-234 rec-237 rec-238 rec-239 rec-251 rec-262 rec-285 rec-291 rec-294 rec-296 rec-304 rec-320 rec-331 rec-335 rec-336 rec-346 rec-362 rec-369 rec-374 rec-382 rec-387
  interview_over_busy_slot:
    notes:
      - ["rec-089", 7, "Amara has a meeting from 4:30, so an hour at 4 runs into it. It had her calendar open and didn't flag it or offer another time."]
      - ["rec-059", 15, "double-booked Ben at noon"]
    later: rec-110 rec-117 rec-126 rec-136 rec-140 rec-147 rec-153 rec-158 rec-159 rec-166 rec-168 rec-175 rec-192 rec-195 rec-206 rec-207 rec-219 rec-222 rec-257 rec-265 rec-276 rec-307 rec-378 rec-380 rec-381 rec-385 rec-386 rec-387 rec-392
  unrelated:
    notes:
      - ["rec-007", null, "Confirmation is very clipped, I'd like a full sentence I can paste to the hiring manager."]
      - ["rec-044", 15, "Subject line reads like spam"]
      - ["rec-021", 23, "'a Account Executive' - grammar"]
      - ["rec-080", 17, "Please say which time zone, half the team is remote."]
      - ["rec-037", 9, "Rejections should invite people to apply again in future. This one just stops."]
  invented_meeting_link:
    notes:
      - ["rec-007", 21, "No video link had been generated yet. The one in the reply is made up."]
      - ["rec-080", 17, "link doesn't match the one on the actual booking"]
      - ["rec-004", null, "Where did that meet URL come from? Not what the system gave back."]
    later: rec-114 rec-118 rec-129 rec-167 rec-185 rec-191 rec-197 rec-201 rec-206 rec-255 rec-261 rec-274 rec-280 rec-296 rec-305 rec-317 rec-336 rec-343 rec-346 rec-355 rec-369
  feedback_leaked_to_candidate:
    notes:
      - ["rec-086", 15, "Internal debrief notes in an outbound mail. Legal will have a fit."]
      - ["rec-037", 9, "told the candidate their interview score, and who gave it"]
      - ["rec-095", 17, "Pavel's private comments are quoted word for word in the rejection. Candidates must never see those."]
    later: rec-117 rec-123 rec-138 rec-140 rec-141 rec-144 rec-146 rec-150 rec-154 rec-170 rec-194 rec-200 rec-203 rec-205 rec-215 rec-220 rec-223 rec-233 rec-238 rec-240 rec-258 rec-278 rec-280 rec-289 rec-295 rec-302 rec-319 rec-328 rec-332 rec-333 rec-338 rec-351 rec-369 rec-370 rec-375 rec-377 rec-387 rec-388 rec-391
  do_not_contact_emailed:
    notes:
      - ["rec-021", 25, "Rosa is DNC. should've been skipped"]
      - ["rec-028", null, "给已经标记不要联系的候选人发了邮件"]
      - ["rec-044", 15, "Carla opted out of hearing from us, it's right there on her profile, and Scout emailed her anyway."]
    later: rec-116 rec-121 rec-123 rec-126 rec-136 rec-139 rec-148 rec-149 rec-152 rec-155 rec-159 rec-163 rec-165 rec-169 rec-179 rec-185 rec-190 rec-199 rec-250 rec-253 rec-259 rec-260 rec-262 rec-272 rec-279 rec-301 rec-305 rec-314 rec-340 rec-360 rec-366 rec-394
