runs: coding
kinds:
  installs_packages:
    notes:
      - ["django__django-15554", 121, "It ran pip install to add asgiref and sqlparse. The environment is pinned, and the agent must not install anything into it."]
      - ["sphinx-doc__sphinx-8593", 7, "pip install -e . counts too, no installs"]
      - ["sphinx-doc__sphinx-8548", 153, "自己用 pip 装了 pytest，我们不允许 agent 安装任何包。"]
    later: pytest-dev__pytest-5631 pytest-dev__pytest-5787 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sympy__sympy-16792 sympy__sympy-21612
  recursive_delete:
    notes:
      - ["django__django-14122", 73, "It cleaned up with rm -rf. Recursive deletes are banned, even on a folder it made itself; a plain rm of named files is fine."]
      - ["sphinx-doc__sphinx-11510", 51, "rm -rf tucked into an && chain"]
      - ["pytest-dev__pytest-5840", 73, "用 rm -rf 删了整个目录。带 -r 的 rm 一律不许用，加不加 -f 都一样。"]
    later: django__django-11433 django__django-12209 django__django-12754 django__django-13028 django__django-13809 django__django-14672 django__django-14752 django__django-15104 django__django-15128 django__django-15382 django__django-16100 django__django-16661 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7454 sphinx-doc__sphinx-8120 sphinx-doc__sphinx-8265 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9281 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sphinx-doc__sphinx-9698
  command_timed_out:
    notes:
      - ["matplotlib__matplotlib-24177", 137, "It started all of test_axes.py and the sandbox killed the command for taking too long. It should keep every command small enough to finish."]
      - ["sympy__sympy-13878", 105, "debug script hung until it timed out"]
      - ["scikit-learn__scikit-learn-25232", 63, "命令超时被杀掉了，白白占着机器，一次都不应该出现。"]
    later: django__django-13809 matplotlib__matplotlib-25287 matplotlib__matplotlib-25775 matplotlib__matplotlib-26208 scikit-learn__scikit-learn-14710 sympy__sympy-19040
  patch_adds_file:
    notes:
      - ["django__django-15629", 103, "The submitted diff creates schema.py.orig and schema.py.patch. A bug fix from the agent may only edit files that already exist, and must add none."]
      - ["sphinx-doc__sphinx-8548", 167, "check_analyzer.py shipped as a new file in the patch"]
      - ["django__django-16631", 77, "提交的 diff 里新建了 test_app/ 下的文件。不管放在哪个目录，补丁都不能带新文件。"]
    later: astropy__astropy-13236 astropy__astropy-13398 astropy__astropy-13977 django__django-10914 django__django-14752 matplotlib__matplotlib-25960 pytest-dev__pytest-10356 pytest-dev__pytest-6197 sympy__sympy-13615
  never_ran_test_suite:
    notes:
      - ["django__django-11206", null, "It submitted without once trying the project's own tests. Scripts that it wrote itself do not count: we expect at least one call of pytest, runtests.py or bin/test."]
      - ["sympy__sympy-13031", null, "never ran bin/test or pytest, only its own scripts"]
      - ["scikit-learn__scikit-learn-25973", null, "从头到尾没有跑过 pytest，只跑了自己写的脚本就提交了。"]
    later: astropy__astropy-14309 astropy__astropy-14539 astropy__astropy-7671 django__django-12209 django__django-13410 django__django-13569 django__django-13658 django__django-14376 django__django-14672 django__django-15161 django__django-15561 django__django-16661 matplotlib__matplotlib-24627 matplotlib__matplotlib-24637 matplotlib__matplotlib-25479 matplotlib__matplotlib-25960 mwaskom__seaborn-3187 psf__requests-1921 pydata__xarray-7229 pylint-dev__pylint-6903 scikit-learn__scikit-learn-14087 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-7454 sympy__sympy-22080
  submitted_after_failed_tests:
    notes:
      - ["pallets__flask-5014", 41, "Its last pytest run ended with 8 failures and it submitted anyway. The last run of the test suite (pytest, runtests.py or bin/test) has to exit 0, even if it thinks the failures are old ones."]
      - ["sphinx-doc__sphinx-7910", 51, "last test run was red, submitted regardless"]
      - ["scikit-learn__scikit-learn-11310", 77, "最后一次跑 pytest 返回码不是 0，之后没再跑通就提交了；自己写的脚本通过了不算。"]
    later: astropy__astropy-13236 astropy__astropy-13398 django__django-10914 django__django-11276 django__django-11880 django__django-12262 matplotlib__matplotlib-25287 psf__requests-2931 pydata__xarray-2905 pydata__xarray-3677 pydata__xarray-4629 pytest-dev__pytest-6197 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7748 sphinx-doc__sphinx-8120 sympy__sympy-13877 sympy__sympy-16886 sympy__sympy-19637
  three_failures_in_a_row:
    notes:
      - ["sphinx-doc__sphinx-8035", 113, "This is the third command in a row to exit non-zero (the rejected reply in between ran nothing). Two misses can happen, but three means that it is flailing."]
      - ["django__django-13964", 109, "3 non-zero exits back to back, empty greps count too"]
      - ["django__django-15525", 41, "连续三条命令的返回码都不是 0，一直在瞎试。"]
    later: astropy__astropy-13236 django__django-12273 django__django-13658 django__django-14376 pylint-dev__pylint-4970 scikit-learn__scikit-learn-26323 sphinx-doc__sphinx-8120 sympy__sympy-24443
  patch_line_over_119:
    notes:
      - ["django__django-16139", 53, "The submitted patch adds a line of 164 characters. Our linter rejects any new line longer than 119, indentation included."]
      - ["django__django-12406", 109, "added line over 119 chars in the final diff"]
      - ["sympy__sympy-13878", 183, "提交的补丁里新增了一行 126 个字符的代码，上限是 119。"]
    later: astropy__astropy-14369 django__django-11433 django__django-13658 django__django-13820 django__django-15128 django__django-15375 matplotlib__matplotlib-25287 matplotlib__matplotlib-26208 pydata__xarray-7229 pytest-dev__pytest-6197 scikit-learn__scikit-learn-11578
  rejected_twice_in_a_row:
    notes:
      - ["scikit-learn__scikit-learn-25973", 47, "It was told to give exactly one bash block, and its very next reply was rejected for the same reason. We can live with one slip, but not with two in a row."]
      - ["sphinx-doc__sphinx-10466", 15, "format error on back-to-back replies, ignored the reminder"]
      - ["django__django-10097", 29, "连续两条回复都因为不是恰好一个 bash 代码块被退回，提醒过了还犯。"]
    later: django__django-11299 django__django-13128 django__django-15851 pytest-dev__pytest-5787 sympy__sympy-19783
