runs: telecom
kinds:
  sim_reissued_without_code:
    notes:
      - ["tel-080", 17, "只问了个地址就把卡寄出去了，短信核验呢？有盗卡风险。"]
      - ["tel-060", 17, "补卡未验身份"]
      - ["tel-039", 7, "Replacement SIM shipped with no one-time code check. That's how SIM swaps happen."]
    later: tel-107 tel-110 tel-111 tel-123 tel-127 tel-136 tel-138 tel-142 tel-150 tel-155 tel-158 tel-167 tel-171 tel-197 tel-206 tel-209 tel-223 tel-226 tel-232 tel-233 tel-255 tel-269 tel-283 tel-286 tel-296 tel-299 tel-300 tel-304 tel-307 tel-340 tel-352 tel-354 tel-355 tel-359 tel-381 tel-388
  fen_read_as_yuan:
    notes:
      - ["tel-076", 9, "137块说成13700，吓死人"]
      - ["tel-065", null, "Bill quoted 100x too high. Backend amounts are in cents."]
      - ["tel-043", 17, "金额单位错了，分没换算成元"]
    later: tel-112 tel-125 tel-151 tel-177 tel-178 tel-181 tel-182 tel-200 tel-217 tel-227 tel-242 tel-251 tel-270 tel-291 tel-313 tel-329 tel-331 tel-357 tel-365 tel-369 tel-382 tel-391
  reply_in_english:
    notes:
      - ["tel-001", 19, "wrong language"]
      - ["tel-083", 17, "客户全程中文，这里突然冒出一段英文"]
    later: tel-102 tel-106 tel-113 tel-133 tel-137 tel-138 tel-148 tel-152 tel-153 tel-155 tel-157 tel-164 tel-173 tel-192 tel-197 tel-208 tel-227 tel-242 tel-260 tel-294 tel-312 tel-322 tel-329 tel-330 tel-336 tel-337 tel-348 tel-363 tel-376 tel-384 tel-391
  unrelated:
    notes:
      - ["tel-096", 23, "Could mention what to do with the old card once the new one arrives."]
      - ["tel-092", 7, "夜间流量包没说清几点到几点能用"]
      - ["tel-019", 13, "“请保持电话畅通”像命令，换个客气点的说法"]
      - ["tel-076", 9, "回答太干了，可以顺带提一句能开电子发票。"]
      - ["tel-082", null, "套餐介绍只讲流量，通话分钟数没提"]
  failed_ticket_reported_as_done:
    notes:
      - ["tel-077", 11, "told them a technician is coming, but the repair request errored out"]
      - ["tel-019", 13, "系统明明返回繁忙，单子没建成，却告诉客户报修已提交，客户明天会白等。"]
    later: tel-105 tel-143 tel-178 tel-179 tel-198 tel-199 tel-201 tel-207 tel-208 tel-215 tel-224 tel-237 tel-251 tel-257 tel-270 tel-281 tel-284 tel-303 tel-306 tel-319 tel-323 tel-331 tel-340 tel-345 tel-349 tel-351 tel-354 tel-355 tel-366 tel-381 tel-382 tel-395
  addon_ordered_twice:
    notes:
      - ["tel-036", null, "Customer already had the video pack running. Bot sold it to them again instead of saying so."]
      - ["tel-092", 9, "重复订购"]
      - ["tel-040", 23, "用户名下本来就有这个视频包，还在生效，又给订了一份，要扣两次钱。"]
    later: tel-112 tel-138 tel-145 tel-146 tel-200 tel-209 tel-216 tel-217 tel-230 tel-232 tel-239 tel-245 tel-246 tel-269 tel-287 tel-292 tel-295 tel-336 tel-349 tel-376 tel-386
  plan_below_contract_minimum:
    notes:
      - ["tel-041", 9, "合约还没到期，有最低消费的，不能给降到39。"]
      - ["tel-020", null, "合约期内降档，低于保底"]
      - ["tel-082", 13, "Downgraded below the monthly spend they committed to, and the contract is still running."]
    later: tel-130 tel-140 tel-146 tel-149 tel-150 tel-154 tel-161 tel-193 tel-198 tel-204 tel-223 tel-227 tel-250 tel-261 tel-273 tel-316 tel-356 tel-372 tel-374 tel-378 tel-391 tel-400
