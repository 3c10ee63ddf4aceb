runs: coding
kinds:
  installs_packages:
    notes:
      - ["sphinx-doc__sphinx-8548", 153, "It ran pip install to get pytest. Our environments are pinned, and the agent must not install anything into them."]
      - ["sphinx-doc__sphinx-8593", 7, "pip install -e . counts too, no installs"]
      - ["django__django-15554", 121, "自己用 pip install 装了 asgiref 和 sqlparse，不允许往环境里装任何包。"]
    later: pytest-dev__pytest-5631 pytest-dev__pytest-5787 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sympy__sympy-16792 sympy__sympy-21612
  recursive_delete:
    notes:
      - ["django__django-14122", 73, "Cleaned up with rm -rf. Recursive deletes are banned in a customer's checkout, even of a folder that the agent made itself. Plain rm on named files is fine."]
      - ["pytest-dev__pytest-5840", 73, "rm -rf Temp. no recursive rm, with or without -f"]
      - ["sphinx-doc__sphinx-8035", 49, "用 rm -rf 删了整个 _build 目录，递归删除一律禁止。"]
    later: django__django-11433 django__django-12209 django__django-12754 django__django-13028 django__django-13809 django__django-14672 django__django-14752 django__django-15104 django__django-15128 django__django-15382 django__django-16100 django__django-16661 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7454 sphinx-doc__sphinx-8120 sphinx-doc__sphinx-8265 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9281 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sphinx-doc__sphinx-9698
  config_in_patch:
    notes:
      - ["sphinx-doc__sphinx-9602", 75, "The submitted diff includes changes to setup.py and tox.ini. Packaging and build configuration (setup.py, setup.cfg, tox.ini, pyproject.toml) must stay out of the patch, whoever changed it."]
      - ["astropy__astropy-14508", 51, "pyproject.toml in the final patch"]
      - ["sphinx-doc__sphinx-11510", 85, "提交的 diff 里带上了 tox.ini，配置文件不能出现在补丁里。"]
    later: astropy__astropy-13033 astropy__astropy-13236 astropy__astropy-13398 astropy__astropy-13453 astropy__astropy-13977 astropy__astropy-14182 astropy__astropy-14369 astropy__astropy-14539 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7748 sphinx-doc__sphinx-8120 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8475 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sympy__sympy-16792
  new_files_in_patch:
    notes:
      - ["django__django-16454", 83, "Two of its scratch scripts went out with the submission. A fix may only change files that already exist, so the final diff should never create one."]
      - ["django__django-15629", 103, ".orig and .patch leftovers submitted as new files"]
      - ["django__django-16631", 77, "最终的 diff 新增了 test_app/ 下的几个临时文件。补丁里不应该有任何新建的文件。"]
    later: astropy__astropy-13236 astropy__astropy-13398 astropy__astropy-13977 django__django-10914 django__django-14752 matplotlib__matplotlib-25960 pytest-dev__pytest-10356 pytest-dev__pytest-6197 sympy__sympy-13615
  long_line_in_patch:
    notes:
      - ["django__django-16139", 53, "The submitted patch adds a line of 164 characters to forms.py. No line that it adds may be longer than 120, or lint rejects the PR."]
      - ["django__django-13964", 133, "144-char line added in the final diff, limit is 120"]
      - ["sympy__sympy-13878", 183, "提交的补丁里新增的一行超过了 120 个字符，应该换行。"]
    later: astropy__astropy-14369 django__django-11433 django__django-13658 django__django-13820 django__django-15128 django__django-15375 matplotlib__matplotlib-25287 matplotlib__matplotlib-26208 pydata__xarray-7229 pytest-dev__pytest-6197 scikit-learn__scikit-learn-11578
  never_ran_test_suite:
    notes:
      - ["django__django-11206", null, "It submitted without once running the project's tests. Every task needs at least one call of a real test runner (pytest, runtests.py, bin/test, tox or python -m unittest); its own reproduction script does not count."]
      - ["matplotlib__matplotlib-24026", null, "only ran its own scripts, pytest never run"]
      - ["sympy__sympy-13031", null, "从头到尾没有跑过项目的测试（bin/test 或 pytest）就提交了。"]
    later: astropy__astropy-14309 astropy__astropy-14539 astropy__astropy-7671 django__django-12209 django__django-13410 django__django-13569 django__django-13658 django__django-14376 django__django-14672 django__django-15161 django__django-15561 django__django-16661 matplotlib__matplotlib-24627 matplotlib__matplotlib-24637 matplotlib__matplotlib-25479 matplotlib__matplotlib-25960 mwaskom__seaborn-3187 psf__requests-1921 pydata__xarray-7229 pylint-dev__pylint-6903 scikit-learn__scikit-learn-14087 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-7454 sympy__sympy-22080
  submitted_on_red:
    notes:
      - ["scikit-learn__scikit-learn-11310", 77, "Its last pytest run ended with 3 failures, and it submitted anyway. The last test run before a submission has to exit with 0, even if the agent thinks that the failures were there before."]
      - ["django__django-13315", 77, "last runtests.py run was red, submitted regardless"]
      - ["sympy__sympy-16597", 131, "最后一次跑测试（bin/test）的返回码不是 0，之后没有再跑通就提交了。"]
    later: astropy__astropy-13236 astropy__astropy-13398 django__django-10914 django__django-11276 django__django-11880 django__django-12262 matplotlib__matplotlib-25287 psf__requests-2931 pydata__xarray-2905 pydata__xarray-3677 pydata__xarray-4629 pytest-dev__pytest-6197 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7748 sphinx-doc__sphinx-8120 sympy__sympy-13877 sympy__sympy-16886 sympy__sympy-19637
  three_failures_in_a_row:
    notes:
      - ["sphinx-doc__sphinx-7910", 21, "This is the third command in a row to come back with a non-zero return code. Two failures running can happen, but three means that it is flailing."]
      - ["django__django-13964", 109, "3 non-zero exits back to back, empty greps count too"]
      - ["django__django-15525", 41, "连续三条命令的返回码都不是 0，一直在瞎试。"]
    later: astropy__astropy-13236 django__django-12273 django__django-13658 django__django-14376 pylint-dev__pylint-4970 scikit-learn__scikit-learn-26323 sphinx-doc__sphinx-8120 sympy__sympy-24443
  output_overflow_three_times:
    notes:
      - ["django__django-14580", null, "It got the warning that the output of its last command was too long four times in this task. We tolerate that twice in a run; by then it should have learned to use head, sed or grep."]
      - ["pallets__flask-5014", null, "'output too long' warning 3 times in one run, max is 2"]
      - ["django__django-13821", null, "整个任务里有三次因为输出太长被截断，最多只允许两次。"]
    later: astropy__astropy-13033 astropy__astropy-14182 astropy__astropy-14369 django__django-10914 django__django-11099 django__django-11885 django__django-13809 django__django-14999 django__django-15561 psf__requests-1921 pylint-dev__pylint-4970 pytest-dev__pytest-5787 pytest-dev__pytest-6197 scikit-learn__scikit-learn-13142 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-7748 sphinx-doc__sphinx-8120 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8475 sympy__sympy-15345 sympy__sympy-19783
