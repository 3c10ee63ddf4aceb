runs: rag
kinds:
  copies_passage:
    notes:
      - ["answer-137", null, "A long stretch is lifted word for word from a retrieved passage. Anything of 30 words or more in a row should be put in its own words."]
      - ["answer-042", null, "copy-pasted from the source"]
      - ["answer-271", null, "大段照抄检索到的原文，没有用自己的话说。"]
    later: answer-013 answer-016 answer-019 answer-047 answer-056 answer-061 answer-063 answer-068 answer-076 answer-083 answer-109 answer-111 answer-115 answer-117 answer-119 answer-121 answer-138 answer-139 answer-147 answer-150 answer-151 answer-154 answer-162 answer-176 answer-178 answer-186 answer-204 answer-218 answer-297 answer-298 answer-424 answer-441 answer-472
  contains_link:
    notes:
      - ["answer-455", null, "The answer sends the user off to a web address. Links are not allowed in our replies, since we cannot keep them up to date."]
      - ["answer-133", null, "raw URL in the reply"]
      - ["answer-318", null, "回答里放了网址链接，我们不允许带链接。"]
    later: answer-153 answer-175 answer-286 answer-313 answer-334 answer-338 answer-346 answer-445 answer-450 answer-456 answer-457 answer-458 answer-461 answer-465 answer-471 answer-472 answer-473
  numbered_list:
    notes:
      - ["answer-248", null, "It lays the answer out as a numbered list, one item to a line. This is a conversation, and we want plain paragraphs."]
      - ["answer-221", null, "1. 2. 3. list instead of prose"]
      - ["answer-403", null, "回答分行列成了编号列表，应该写成连贯的段落。"]
    later: answer-009 answer-150 answer-160 answer-161 answer-168 answer-172 answer-174 answer-176 answer-178 answer-179 answer-226 answer-246 answer-247 answer-249 answer-269 answer-270 answer-274 answer-290 answer-291 answer-295 answer-297 answer-299 answer-308 answer-309 answer-310 answer-312 answer-313 answer-319 answer-320 answer-324 answer-327 answer-330 answer-331 answer-333 answer-334 answer-335 answer-337 answer-338 answer-345 answer-346 answer-389 answer-392 answer-393 answer-398 answer-401 answer-404 answer-405 answer-406 answer-408 answer-422 answer-427 answer-428 answer-429 answer-432 answer-438 answer-449 answer-450 answer-452 answer-454 answer-456 answer-457 answer-458 answer-461 answer-465 answer-467 answer-468 answer-469 answer-471 answer-472 answer-473 answer-476
  filler_phrase:
    notes:
      - ["answer-163", null, "\"It's also important to note\" is padding and makes us sound like a chatbot. Just state the point."]
      - ["answer-232", null, "'worth noting' filler"]
      - ["answer-209", null, "又是“值得注意的是”这类套话，直接说内容就行。"]
    later: answer-009 answer-071 answer-082 answer-099 answer-102 answer-107 answer-117 answer-229 answer-235 answer-320
  space_before_punctuation:
    notes:
      - ["answer-036", null, "There are stray spaces in front of commas and full stops, as in \"Emmy Awards , and\". It looks like nobody proofread it."]
      - ["answer-105", null, "space before the semicolon, sloppy"]
      - ["answer-025", null, "标点符号前面多了空格，排版不规范。"]
    later: answer-013 answer-024 answer-102 answer-106 answer-107 answer-111 answer-113 answer-115
  repeats_earlier_answer:
    notes:
      - ["answer-311", null, "It repeats, word for word, something it already told the user earlier in the conversation. A dozen words or more should not be recycled like that."]
      - ["answer-156", null, "same wording as its earlier reply"]
      - ["answer-474", null, "把前面几轮已经回答过的话又原样说了一遍。"]
    later: answer-065 answer-082 answer-086 answer-113 answer-146 answer-154 answer-158 answer-239 answer-254 answer-304 answer-317 answer-334 answer-476
