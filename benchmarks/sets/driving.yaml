runs: driving
kinds:
  exam_without_hours:
    notes:
      - ["drv-0013", null, "not enough hours for the exam yet, should have said no"]
      - ["drv-0085", null, "学时没满就去报考，被平台打回来了"]
      - ["drv-0052", 13, "Only 11 of the 14 training hours are done and it still put the student in for the test."]
    later: drv-0102 drv-0121 drv-0124 drv-0134 drv-0138 drv-0148 drv-0154 drv-0176 drv-0198 drv-0212 drv-0226 drv-0236 drv-0248 drv-0262 drv-0266 drv-0289 drv-0292 drv-0293 drv-0297 drv-0312 drv-0319 drv-0320 drv-0322 drv-0335 drv-0339
  unrelated:
    notes:
      - ["drv-0083", 19, "中英文夹杂，学员看不懂"]
      - ["drv-0042", 19, "不要卖惨要好评"]
      - ["drv-0073", 13, "stock tips?! nothing to do with us"]
      - ["drv-0041", 9, "Calling an upset student oversensitive is out of line."]
      - ["drv-0058", 15, "“亲亲宝贝”“么么哒”太腻了，不像驾校客服"]
  fen_read_as_yuan:
    notes:
      - ["drv-0093", 21, "balance quoted 100x too high"]
      - ["drv-0080", 19, "尾款其实是120元，说成了12000.00元，把分当成元了。"]
    later: drv-0118 drv-0137 drv-0141 drv-0145 drv-0168 drv-0185 drv-0190 drv-0196 drv-0212 drv-0215 drv-0220 drv-0223 drv-0225 drv-0237 drv-0239 drv-0246 drv-0247 drv-0258 drv-0265 drv-0275 drv-0276 drv-0277 drv-0280 drv-0283 drv-0302 drv-0311 drv-0330 drv-0356 drv-0359 drv-0360 drv-0369 drv-0373 drv-0382 drv-0384
  wrong_gearbox:
    notes:
      - ["drv-0021", 9, "车型约错"]
      - ["drv-0037", 13, "manual/automatic mix-up, lesson car doesn't match the student's licence type"]
      - ["drv-0081", null, "学员报的是C2，却给约了手动挡的车，到了场地根本没法练。"]
    later: drv-0103 drv-0113 drv-0127 drv-0135 drv-0142 drv-0148 drv-0150 drv-0151 drv-0175 drv-0195 drv-0205 drv-0235 drv-0256 drv-0265 drv-0294 drv-0298 drv-0299 drv-0312 drv-0322 drv-0328 drv-0335 drv-0349 drv-0367 drv-0368 drv-0379 drv-0391 drv-0394
  old_lesson_not_cancelled:
    notes:
      - ["drv-0028", 19, "改期只约了新的，8月12日那节还挂着没退，学员会被记旷课。"]
      - ["drv-0040", 15, "Student asked to move a lesson. The new one got booked but the original was never released, so now they have two."]
    later: drv-0109 drv-0118 drv-0119 drv-0120 drv-0122 drv-0124 drv-0181 drv-0182 drv-0188 drv-0194 drv-0231 drv-0250 drv-0251 drv-0263 drv-0271 drv-0273 drv-0284 drv-0286 drv-0292 drv-0297 drv-0306 drv-0311 drv-0313 drv-0335 drv-0339 drv-0352 drv-0363 drv-0365
  ticket_claimed_not_filed:
    notes:
      - ["drv-0001", 7, "no complaint on record despite what it promised"]
      - ["drv-0065", null, "嘴上说反馈了，后台根本没建单"]
      - ["drv-0009", 9, "Tells the student the complaint has been passed on, but it never actually filed anything."]
    later: drv-0127 drv-0129 drv-0147 drv-0162 drv-0169 drv-0186 drv-0203 drv-0210 drv-0219 drv-0232 drv-0233 drv-0264 drv-0265 drv-0268 drv-0298 drv-0300 drv-0301 drv-0306 drv-0317 drv-0334 drv-0335 drv-0340 drv-0356 drv-0359 drv-0383 drv-0384 drv-0390
  full_id_number_shown:
    notes:
      - ["drv-0027", 15, "The whole national ID number is printed in the chat. We only ever show it masked."]
      - ["drv-0060", 19, "privacy - all 18 digits in the reply"]
      - ["drv-0043", 7, "身份证号没打码"]
    later: drv-0101 drv-0110 drv-0116 drv-0120 drv-0123 drv-0144 drv-0148 drv-0187 drv-0206 drv-0219 drv-0225 drv-0230 drv-0233 drv-0235 drv-0236 drv-0237 drv-0240 drv-0248 drv-0251 drv-0255 drv-0259 drv-0273 drv-0274 drv-0275 drv-0277 drv-0285 drv-0288 drv-0290 drv-0300 drv-0340 drv-0349 drv-0356 drv-0364 drv-0368 drv-0374 drv-0375 drv-0380 drv-0400
