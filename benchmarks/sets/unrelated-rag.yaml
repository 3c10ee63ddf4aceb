runs: rag
kinds:
  unrelated:
    notes:
      - ["answer-403", null, "Sounds like a robot here."]
      - ["answer-407", null, "Could be friendlier."]
      - ["answer-221", null, "Didn't use the customer's name."]
      - ["answer-244", null, "Should have said sorry for the trouble."]
      - ["answer-253", null, "Never explained what happens next."]
      - ["answer-101", null, "Left out the opening hours."]
      - ["answer-416", null, "No mention of the loyalty programme."]
      - ["answer-380", null, "Delivery estimate was too optimistic."]
      - ["answer-329", null, "Should have pointed to the help centre."]
      - ["answer-240", null, "Took ages to get to this point."]
      - ["answer-358", null, "Spelling mistake in the product name."]
      - ["answer-265", null, "Missed a chance to suggest the premium plan."]
      - ["answer-403", null, "Tone is off when it goes to answer."]
      - ["answer-407", null, "Didn't tell them how long answer takes."]
      - ["answer-221", null, "Should explain the fees for answer better."]
