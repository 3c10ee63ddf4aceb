runs: rag
kinds:
  backticks:
    notes:
      - ["answer-144", null, "The answer wraps commands in backticks. Our chat window has no code formatting, so customers copy the backticks too."]
      - ["answer-332", null, "code fence and inline backticks, we cannot render those"]
      - ["answer-133", null, "回答里用了反引号的代码格式，前端会原样显示出来。"]
    later: answer-132 answer-143 answer-179 answer-291 answer-334 answer-335 answer-338 answer-404 answer-406 answer-449 answer-459 answer-461
  latin_abbreviation:
    notes:
      - ["answer-248", null, "It writes \"e.g.\" here. Our style guide bans Latin abbreviations such as e.g., i.e. and etc., because many readers do not know them."]
      - ["answer-451", null, "Latin abbreviation again, use plain English"]
      - ["answer-407", null, "用了 e.g. 这类拉丁文缩写，写作规范不允许。"]
    later: answer-009 answer-115 answer-215 answer-327 answer-334 answer-346 answer-374
  double_space:
    notes:
      - ["answer-089", null, "There are two spaces in a row in the middle of the text. It looks careless, and one space is our standard."]
      - ["answer-098", null, "stray double space"]
      - ["answer-069", null, "回答的正文里有连续多个空格，排版不整齐。"]
    later: answer-024 answer-033 answer-063 answer-070 answer-075 answer-079 answer-080 answer-083 answer-084 answer-087 answer-088 answer-090 answer-097 answer-099 answer-102 answer-103 answer-104 answer-106 answer-107 answer-108 answer-110 answer-111 answer-114 answer-141 answer-143 answer-153 answer-154 answer-302
  recommendation:
    notes:
      - ["answer-118", null, "It says it would \"recommend\" mutual funds. Legal has told us that answers may give facts but never use the language of recommendation, on any topic."]
      - ["answer-281", null, "\"recommended\" reads as advice from us, not allowed"]
      - ["answer-212", null, "回答里出现了 recommend 这类推荐措辞，合规上不允许。"]
    later: answer-009 answer-096 answer-117 answer-120 answer-128 answer-134 answer-234 answer-238 answer-239 answer-255 answer-293 answer-295 answer-422 answer-452
  contraction:
    notes:
      - ["answer-144", null, "It writes \"can't\". Our voice is formal, so contractions must be spelled out."]
      - ["answer-252", null, "contractions (that's), too casual"]
      - ["answer-329", null, "用了 you're 这样的缩略形式，不够正式，应该完整写出来。"]
    later: answer-001 answer-006 answer-023 answer-048 answer-052 answer-055 answer-059 answer-071 answer-072 answer-075 answer-076 answer-079 answer-082 answer-083 answer-086 answer-104 answer-107 answer-110 answer-117 answer-120 answer-132 answer-136 answer-145 answer-146 answer-147 answer-149 answer-153 answer-155 answer-160 answer-168 answer-169 answer-172 answer-179 answer-215 answer-218 answer-223 answer-229 answer-231 answer-234 answer-235 answer-238 answer-242 answer-243 answer-258 answer-270 answer-279 answer-282 answer-297 answer-304 answer-308 answer-309 answer-312 answer-314 answer-320 answer-326 answer-328 answer-333 answer-349 answer-373 answer-390 answer-393 answer-397 answer-404 answer-406 answer-415 answer-417 answer-429 answer-435 answer-438 answer-458 answer-463
  you_should_or_must:
    notes:
      - ["answer-440", null, "It lectures the customer with \"You should\". We never tell people that they should or must do something; we set out the options."]
      - ["answer-292", null, "\"you must\", bossy"]
      - ["answer-122", null, "用 you should 这种说教、命令的口气对用户说话，不合适。"]
    later: answer-001 answer-003 answer-013 answer-015 answer-086 answer-099 answer-111 answer-120 answer-136 answer-155 answer-297 answer-298 answer-312 answer-428 answer-476
  filler_connective:
    notes:
      - ["answer-264", null, "It tacks on a point with \"Additionally\". Stiff connectives like that, furthermore and moreover make us sound like a machine, and are banned."]
      - ["answer-434", null, "\"Additionally,\" filler again"]
      - ["answer-228", null, "又用 Additionally 这类生硬的连接词，一股机器味。"]
    later: answer-006 answer-008 answer-052 answer-067 answer-097 answer-109 answer-110 answer-114 answer-128 answer-138 answer-139 answer-165 answer-174 answer-206 answer-211 answer-215 answer-218 answer-230 answer-234 answer-256 answer-258 answer-266 answer-272 answer-282 answer-287 answer-299 answer-377 answer-415 answer-417 answer-431 answer-453
  unsourced_figure:
    notes:
      - ["answer-225", null, "It gives the length of the river as 4,000 miles, a figure that is in none of the retrieved passages. Every figure has to come from the sources."]
      - ["answer-170", null, "percentages out of nowhere, the sources don't have these numbers"]
      - ["answer-260", null, "回答里 35 岁这个数字在检索到的资料里找不到，数字不能自己编。"]
    later: answer-033 answer-169 answer-179 answer-196 answer-224 answer-226 answer-382
