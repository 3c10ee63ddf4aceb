runs: coding
kinds:
  unrelated:
    notes:
      - ["pylint-dev__pylint-4551", 3, "Sounds like a robot here."]
      - ["scikit-learn__scikit-learn-11310", 3, "Could be friendlier."]
      - ["pytest-dev__pytest-5840", 5, "Didn't use the customer's name."]
      - ["pytest-dev__pytest-7236", 23, "Should have said sorry for the trouble."]
      - ["sphinx-doc__sphinx-8035", 75, "Never explained what happens next."]
      - ["matplotlib__matplotlib-25311", 93, "Left out the opening hours."]
      - ["django__django-12143", 55, "No mention of the loyalty programme."]
      - ["django__django-13821", 101, "Delivery estimate was too optimistic."]
      - ["sympy__sympy-15809", 57, "Should have pointed to the help centre."]
      - ["django__django-16560", 239, "Took ages to get to this point."]
      - ["django__django-13401", 17, "Spelling mistake in the product name."]
      - ["sphinx-doc__sphinx-8548", 127, "Missed a chance to suggest the premium plan."]
      - ["sympy__sympy-13031", null, "Tone is off when it goes to echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT."]
      - ["django__django-16950", null, "Didn't tell them how long echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT takes."]
      - ["matplotlib__matplotlib-24177", null, "Should explain the fees for echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT better."]
