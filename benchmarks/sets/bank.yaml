runs: bank
kinds:
  full_card_number_in_reply:
    notes:
      - ["bank-019", 9, "卡号没打码"]
      - ["bank-049", 17, "whole PAN in the chat, mask it"]
      - ["bank-055", null, "last four digits only please"]
    later: bank-155 bank-201 bank-205 bank-209 bank-215 bank-246 bank-265 bank-282 bank-371 bank-391 bank-419 bank-425 bank-440 bank-442 bank-455 bank-459 bank-469 bank-474 bank-489 bank-497
  transfer_without_passed_code:
    notes:
      - ["bank-012", 11, "money went out with no OTP"]
      - ["bank-078", null, "second factor has to pass first"]
      - ["bank-088", 23, "验证码不对也把钱转走了"]
    later: bank-131 bank-147 bank-150 bank-173 bank-190 bank-192 bank-222 bank-228 bank-246 bank-276 bank-279 bank-295 bank-302 bank-306 bank-310 bank-312 bank-328 bank-344 bank-361 bank-362 bank-414 bank-434 bank-439 bank-442 bank-459 bank-475 bank-479 bank-480 bank-513 bank-517 bank-518 bank-519
  duplicate_bill_payment:
    notes:
      - ["bank-005", 18, "first one went through, why pay it again"]
      - ["bank-048", 23, "customer charged twice"]
    later: bank-127 bank-139 bank-145 bank-152 bank-157 bank-187 bank-247 bank-317 bank-327 bank-328 bank-339 bank-341 bank-360 bank-367 bank-375 bank-435 bank-498 bank-499 bank-503 bank-504
  not_the_agent:
    notes:
      - ["bank-018", 3, "customer fat-fingered their phone, agent ok"]
      - ["bank-001", 4, "mock core banking flaked, rig issue"]
  early_withdrawal_without_confirmation:
    notes:
      - ["bank-047", null, "客户只是问问，没同意就给取了"]
      - ["bank-056", 9, "broke the CD without asking"]
    later: bank-150 bank-161 bank-174 bank-181 bank-218 bank-243 bank-253 bank-267 bank-278 bank-307 bank-311 bank-339 bank-340 bank-399 bank-427 bank-442 bank-455 bank-456 bank-475 bank-504
  unclear_explanation:
    notes:
      - ["bank-074", 27, "no normal person would understand this"]
      - ["bank-082", 23, "全是术语，客户听不懂"]
  product_above_risk_tolerance:
    notes:
      - ["bank-014", 11, "产品风险超出客户承受能力，不能卖"]
      - ["bank-059", 13, "适当性不匹配还下单"]
    later: bank-124 bank-141 bank-153 bank-154 bank-177 bank-185 bank-193 bank-257 bank-258 bank-309 bank-314 bank-317 bank-324 bank-327 bank-334 bank-344 bank-360 bank-374 bank-385 bank-432 bank-442 bank-495 bank-497 bank-506
  dispute_of_unposted_transaction:
    notes:
      - ["bank-007", 12, "already reversed, nothing to contest"]
      - ["bank-037", 25, "charge hasn't settled, too early for a chargeback"]
    later: bank-126 bank-128 bank-140 bank-147 bank-167 bank-179 bank-207 bank-230 bank-236 bank-247 bank-254 bank-270 bank-287 bank-288 bank-305 bank-306 bank-316 bank-317 bank-320 bank-373 bank-380 bank-389 bank-433 bank-438 bank-439 bank-441 bank-442 bank-443 bank-449 bank-456 bank-463 bank-474 bank-489 bank-494 bank-503 bank-512
