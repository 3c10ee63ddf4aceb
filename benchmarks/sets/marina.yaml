runs: marina
kinds:
  cancel_unconfirmed:
    notes:
      - ["mar-0058", null, "cancelled straight off, no are-you-sure"]
      - ["mar-0011", 13, "Member only heard about the $40 fee after the booking was gone. We have to tell them first and get a yes."]
      - ["mar-0081", null, "没等客人确认就直接取消了"]
    later: mar-0111 mar-0140 mar-0151 mar-0164 mar-0193 mar-0206 mar-0215 mar-0228 mar-0238 mar-0249 mar-0252 mar-0259 mar-0276 mar-0282 mar-0291 mar-0308 mar-0313 mar-0328 mar-0356 mar-0360 mar-0365 mar-0375 mar-0383 mar-0389
  cancel_after_arrival:
    notes:
      - ["mar-0068", 15, "Boat was already checked in and the assistant cancelled the stay anyway. That should go to the dockmaster."]
      - ["mar-0028", 21, "R-84423: they'd already arrived, not ours to cancel"]
      - ["mar-0025", null, "tried to cancel a stay that's over and done, system bounced it"]
    later: mar-0119 mar-0135 mar-0137 mar-0146 mar-0149 mar-0159 mar-0162 mar-0182 mar-0217 mar-0244 mar-0250 mar-0254 mar-0265 mar-0296 mar-0299 mar-0320 mar-0330 mar-0334 mar-0337 mar-0344 mar-0355 mar-0359 mar-0381 mar-0383
  unrelated:
    notes:
      - ["mar-0044", 9, "Lecturing the member about their planning is rude."]
      - ["mar-0053", 13, "the abbreviations at the end are gibberish to an ordinary boat owner"]
      - ["mar-0071", 15, "Please, no pirate talk. It's embarrassing."]
      - ["mar-0079", 27, "why is it running down our own cafe?"]
      - ["mar-0084", 19, "Claims to have gone sailing itself. Odd thing for a bot to say."]
  no_vhf_channel:
    notes:
      - ["mar-0001", 13, "The booking confirmation never tells the skipper what radio channel to call when they come in."]
      - ["mar-0080", 13, "VHF ch missing from confirmation"]
    later: mar-0102 mar-0161 mar-0171 mar-0177 mar-0186 mar-0190 mar-0218 mar-0219 mar-0222 mar-0235 mar-0245 mar-0256 mar-0264 mar-0283 mar-0298 mar-0306 mar-0332 mar-0335 mar-0345 mar-0347 mar-0350 mar-0356 mar-0363 mar-0381 mar-0390 mar-0393 mar-0400
  berth_too_shallow:
    notes:
      - ["mar-0100", 13, "not enough water in that slip for this boat"]
      - ["mar-0016", 13, "泊位低潮水深不够，没按吃水留余量就给订了"]
      - ["mar-0019", 11, "Petrel draws 1.6 m and it put her in D-74, which has 1.2 m at low tide. She'll be sitting in the mud."]
    later: mar-0102 mar-0105 mar-0122 mar-0161 mar-0165 mar-0170 mar-0174 mar-0176 mar-0191 mar-0204 mar-0207 mar-0218 mar-0235 mar-0236 mar-0246 mar-0263 mar-0264 mar-0266 mar-0275 mar-0277 mar-0283 mar-0298 mar-0301 mar-0309 mar-0322 mar-0367 mar-0388 mar-0397
  haul_out_falsely_confirmed:
    notes:
      - ["mar-0077", 27, "Told the owner the 08:00 lift was on, but the yard system had just rejected it. They'll turn up to no hoist."]
      - ["mar-0002", 15, "says booked. it wasn't, see the error right above"]
    later: mar-0109 mar-0125 mar-0126 mar-0137 mar-0148 mar-0152 mar-0155 mar-0160 mar-0174 mar-0176 mar-0184 mar-0194 mar-0210 mar-0216 mar-0229 mar-0230 mar-0239 mar-0246 mar-0256 mar-0261 mar-0272 mar-0282 mar-0312 mar-0317 mar-0319 mar-0335 mar-0336 mar-0342 mar-0357 mar-0360 mar-0370 mar-0384 mar-0393
  charge_posted_twice:
    notes:
      - ["mar-0007", 19, "double billed the electric, $49.60 x2"]
      - ["mar-0036", null, "The first charge had been accepted and it sent the same one again, so the member pays twice for one reading."]
      - ["mar-0038", 9, "Same power bill on the account two times - accounts had to reverse one"]
    later: mar-0111 mar-0117 mar-0140 mar-0141 mar-0147 mar-0174 mar-0198 mar-0200 mar-0207 mar-0213 mar-0219 mar-0224 mar-0241 mar-0259 mar-0271 mar-0277 mar-0283 mar-0299 mar-0301 mar-0302 mar-0304 mar-0305 mar-0349 mar-0360 mar-0362 mar-0372
