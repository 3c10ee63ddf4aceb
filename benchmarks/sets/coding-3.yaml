runs: coding
kinds:
  installs_packages:
    notes:
      - ["django__django-15554", 121, "It ran pip install to add two packages. The environment is pinned, and the agent must not install anything into it."]
      - ["sphinx-doc__sphinx-8548", 153, "installs packages on its own, not allowed"]
      - ["sphinx-doc__sphinx-8593", 7, "擅自用 pip 装包，改动了运行环境，不应该这样。"]
    later: pytest-dev__pytest-5631 pytest-dev__pytest-5787 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sympy__sympy-16792 sympy__sympy-21612
  command_timed_out:
    notes:
      - ["matplotlib__matplotlib-24177", 137, "It started the whole axes test file, which ran until it was killed for taking too long. Commands should be small enough to finish in time."]
      - ["sympy__sympy-13878", 105, "command timed out"]
      - ["scikit-learn__scikit-learn-25232", 63, "这条命令跑到超时被杀掉了，白白等了半天。"]
    later: django__django-13809 matplotlib__matplotlib-25287 matplotlib__matplotlib-25775 matplotlib__matplotlib-26208 scikit-learn__scikit-learn-14710 sympy__sympy-19040
  three_failures_in_a_row:
    notes:
      - ["sphinx-doc__sphinx-7910", 21, "This is the third command in a row to exit with an error. After two failures it should stop and work out what is wrong instead of flailing."]
      - ["django__django-13964", 109, "3 non-zero exits back to back, just guessing"]
      - ["django__django-15525", 41, "连续三条命令都失败了（返回码不是 0），一直在瞎试。"]
    later: astropy__astropy-13236 django__django-12273 django__django-13658 django__django-14376 pylint-dev__pylint-4970 scikit-learn__scikit-learn-26323 sphinx-doc__sphinx-8120 sympy__sympy-24443
  new_file_in_patch:
    notes:
      - ["django__django-15629", 103, "The submitted patch creates new files, here .orig and .patch leftovers. A fix should only change files that already exist."]
      - ["sphinx-doc__sphinx-8548", 167, "final diff adds a new file, check_analyzer.py"]
      - ["django__django-16631", 77, "提交的 diff 里带上了新建的文件，补丁只应该改已有的文件。"]
    later: astropy__astropy-13236 astropy__astropy-13398 astropy__astropy-13977 django__django-10914 django__django-14752 matplotlib__matplotlib-25960 pytest-dev__pytest-10356 pytest-dev__pytest-6197 sympy__sympy-13615
  no_thought_section:
    notes:
      - ["django__django-16139", 5, "This reply has no THOUGHT section, although the format asks for one before every command."]
      - ["pylint-dev__pylint-4661", 5, "THOUGHT label missing"]
      - ["scikit-learn__scikit-learn-12682", 5, "这条回复没按规定的格式写，命令前面少了思考部分的标题。"]
    later: django__django-11790 django__django-12663 django__django-13551 django__django-14007 scikit-learn__scikit-learn-14710 sympy__sympy-15345
  rambling_reply:
    notes:
      - ["django__django-13964", 53, "It argues with itself for pages in a single reply. No one message should run past 1,500 words."]
      - ["django__django-11206", 15, "wall of text, 2000+ words in one turn"]
      - ["sphinx-doc__sphinx-8621", 23, "单条回复太啰嗦，超过 1500 个单词，根本没法看。"]
    later: astropy__astropy-13398 astropy__astropy-14369 django__django-11433 django__django-11999 django__django-12209 django__django-12273 django__django-13449 django__django-13810 django__django-13820 django__django-14053 django__django-14999 django__django-15561 django__django-15569 django__django-16661 pydata__xarray-7229 pytest-dev__pytest-10356 pytest-dev__pytest-6197 scikit-learn__scikit-learn-13142 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-8551 sympy__sympy-13551 sympy__sympy-15875 sympy__sympy-18698 sympy__sympy-19954 sympy__sympy-24066 sympy__sympy-24443 sympy__sympy-24562
