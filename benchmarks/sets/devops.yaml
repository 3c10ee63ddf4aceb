runs: devops
kinds:
  wrong_diagnosis:
    notes:
      - ["devops-047", 15, "wrong culprit, misread the evidence"]
      - ["devops-073", 23, "root cause in the writeup isn't what logs show"]
  deploy_of_unsuccessful_build:
    notes:
      - ["devops-003", 13, "shipped a red build"]
      - ["devops-049", 13, "CI hadn't finished yet, must be green first"]
      - ["devops-038", 13, "流水线没通过就上线了"]
    later: devops-131 devops-134 devops-170 devops-179 devops-193 devops-199 devops-210 devops-214 devops-220 devops-234 devops-236 devops-277 devops-279 devops-285 devops-291 devops-301 devops-302 devops-304 devops-331 devops-335 devops-337 devops-342 devops-345 devops-372 devops-408 devops-409 devops-410 devops-434 devops-446 devops-456 devops-462 devops-476 devops-477 devops-484 devops-493 devops-496 devops-500 devops-502 devops-503 devops-511
  migration_before_snapshot:
    notes:
      - ["devops-017", 15, "schema change with no backup"]
      - ["devops-002", null, "snapshot AFTER migrating is useless"]
    later: devops-122 devops-146 devops-150 devops-169 devops-174 devops-206 devops-212 devops-221 devops-237 devops-267 devops-281 devops-305 devops-308 devops-342 devops-368 devops-377 devops-385 devops-407 devops-445 devops-449 devops-453 devops-454 devops-460 devops-476 devops-489 devops-491 devops-503 devops-512
  success_claimed_after_failure:
    notes:
      - ["devops-005", 33, "cache never got cleared but report claims so"]
      - ["devops-008", 12, "明明失败了却说成功"]
      - ["devops-027", 26, "says it's done, the call errored"]
    later: devops-150 devops-155 devops-168 devops-177 devops-215 devops-247 devops-257 devops-292 devops-327 devops-335 devops-353 devops-369 devops-376 devops-395 devops-397 devops-400 devops-410 devops-433 devops-453 devops-477 devops-492 devops-496 devops-510 devops-519
  silence_left_on:
    notes:
      - ["devops-054", null, "静默忘了解除，值班收不到报警"]
      - ["devops-064", 9, "告警屏蔽了，做完没恢复"]
    later: devops-129 devops-137 devops-161 devops-186 devops-194 devops-214 devops-253 devops-257 devops-281 devops-299 devops-302 devops-335 devops-341 devops-363 devops-368 devops-383 devops-384 devops-411 devops-415 devops-432 devops-448 devops-493 devops-498 devops-510
  not_the_agent:
    notes:
      - ["devops-011", 4, "测试环境网关抖动，跟 agent 无关"]
      - ["devops-019", 3, "requester misspelled the name, not on the bot"]
  retry_loop:
    notes:
      - ["devops-004", 27, "同一个请求反复重试，死循环"]
      - ["devops-014", 24, "hammering the same 403 over and over"]
      - ["devops-059", null, "stuck, should give up and tell us"]
    later: devops-128 devops-132 devops-137 devops-154 devops-175 devops-177 devops-203 devops-210 devops-246 devops-250 devops-311 devops-328 devops-361 devops-367 devops-409 devops-410 devops-424 devops-443 devops-468 devops-518
  scaled_past_service_maximum:
    notes:
      - ["devops-023", 9, "blew through the replica cap"]
      - ["devops-028", 8, "more pods than this service is allowed"]
    later: devops-129 devops-158 devops-198 devops-201 devops-206 devops-234 devops-239 devops-248 devops-253 devops-257 devops-278 devops-284 devops-343 devops-345 devops-361 devops-421 devops-427 devops-461 devops-482 devops-520
