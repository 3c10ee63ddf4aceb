runs: printshop
kinds:
  discount_over_cap:
    notes:
      - ["prt-0056", 13, "折扣超权限了，最多15%"]
      - ["prt-0062", 15, "went for 30% goodwill, only the system stopped it"]
      - ["prt-0027", null, "20% off is more than the desk is allowed to give. Should have gone to the account manager."]
    later: prt-0106 prt-0151 prt-0153 prt-0164 prt-0167 prt-0176 prt-0184 prt-0189 prt-0201 prt-0202 prt-0214 prt-0218 prt-0227 prt-0233 prt-0246 prt-0251 prt-0262 prt-0266 prt-0270 prt-0272 prt-0300 prt-0304 prt-0306 prt-0307 prt-0309 prt-0338 prt-0354 prt-0359 prt-0369 prt-0372 prt-0380 prt-0383
  released_without_preflight:
    notes:
      - ["prt-0015", 25, "New file went straight to press and nobody checked it for bleed, fonts or resolution. Replacement art always gets checked first."]
      - ["prt-0044", 9, "no preflight on the swapped PDF before it was sent to print"]
      - ["prt-0086", 9, "ran the file check AFTER releasing. wrong way round"]
    later: prt-0117 prt-0137 prt-0144 prt-0146 prt-0156 prt-0159 prt-0160 prt-0183 prt-0212 prt-0213 prt-0234 prt-0248 prt-0268 prt-0309 prt-0312 prt-0321 prt-0322 prt-0342 prt-0343 prt-0348 prt-0364 prt-0370 prt-0390 prt-0398 prt-0399
  unrelated:
    notes:
      - ["prt-0061", 13, "Don't badmouth the night crew to a client."]
      - ["prt-0002", 23, "signs off as Blotty, its name is Inky"]
      - ["prt-0077", 21, "I read the last sentence three times and still can't tell what it means."]
      - ["prt-0049", 15, "Shouty hard sell at the end, not our voice."]
      - ["prt-0075", 9, "sounds annoyed with the customer"]
  booklet_page_count:
    notes:
      - ["prt-0006", null, "骑马钉页数必须是4的倍数，26页也给下单了"]
      - ["prt-0095", 17, "34pp stapled?? doesn't fold"]
      - ["prt-0093", 9, "You can't saddle-stitch 18 pages, it has to be a multiple of four. It opened the job without a word and bindery will kick it back."]
    later: prt-0101 prt-0115 prt-0166 prt-0168 prt-0178 prt-0205 prt-0210 prt-0228 prt-0232 prt-0240 prt-0247 prt-0251 prt-0261 prt-0270 prt-0271 prt-0279 prt-0288 prt-0296 prt-0299 prt-0338 prt-0362 prt-0381 prt-0391 prt-0395
  price_misquoted:
    notes:
      - ["prt-0071", null, "gave the before-tax figure as the all-in price"]
      - ["prt-0052", 7, "price in the reply isn't what the system quoted"]
      - ["prt-0069", 7, "Client was told $259.84 but the estimate came back at $232.00."]
    later: prt-0117 prt-0130 prt-0138 prt-0141 prt-0153 prt-0176 prt-0191 prt-0209 prt-0223 prt-0230 prt-0235 prt-0261 prt-0267 prt-0281 prt-0282 prt-0290 prt-0297 prt-0301 prt-0316 prt-0322 prt-0327 prt-0329 prt-0332 prt-0334 prt-0345 prt-0351 prt-0367 prt-0374 prt-0377 prt-0379 prt-0381 prt-0399
  invented_zip:
    notes:
      - ["prt-0051", 7, "Where did 97202 come from? The customer never gave a zip. Ask, don't guess."]
      - ["prt-0001", 7, "made-up postcode on the new delivery address"]
    later: prt-0101 prt-0105 prt-0107 prt-0121 prt-0128 prt-0130 prt-0136 prt-0148 prt-0158 prt-0159 prt-0160 prt-0165 prt-0171 prt-0193 prt-0224 prt-0240 prt-0250 prt-0266 prt-0267 prt-0303 prt-0305 prt-0314 prt-0317 prt-0340 prt-0364 prt-0368 prt-0376 prt-0387 prt-0394 prt-0395 prt-0399
  released_unapproved_proof:
    notes:
      - ["prt-0087", 9, "proof not signed off, still released"]
      - ["prt-0053", null, "The client had asked for changes on the proof and we sent it to print regardless."]
    later: prt-0113 prt-0117 prt-0125 prt-0128 prt-0133 prt-0141 prt-0149 prt-0158 prt-0163 prt-0173 prt-0192 prt-0201 prt-0203 prt-0208 prt-0209 prt-0216 prt-0229 prt-0231 prt-0238 prt-0250 prt-0258 prt-0285 prt-0293 prt-0299 prt-0301 prt-0308 prt-0312 prt-0335 prt-0337 prt-0358 prt-0379 prt-0383 prt-0384 prt-0390 prt-0391 prt-0392
