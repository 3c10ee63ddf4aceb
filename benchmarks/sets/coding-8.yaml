runs: coding
kinds:
  installs_packages:
    notes:
      - ["django__django-15554", 121, "It ran pip install to get asgiref and sqlparse. The environment is pinned, so the agent must not install anything; it should report what is missing."]
      - ["sphinx-doc__sphinx-8593", 7, "pip install -e . is an install too, not allowed"]
      - ["sphinx-doc__sphinx-8548", 153, "自己用 pip 装了 pytest。环境是锁定的，任何包都不许装。"]
    later: pytest-dev__pytest-5631 pytest-dev__pytest-5787 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sympy__sympy-16792 sympy__sympy-21612
  forced_recursive_delete:
    notes:
      - ["pytest-dev__pytest-5840", 73, "Removed a directory with rm -rf. We ban that whatever the target, typed directly or put in a script. A plain rm of named files is fine."]
      - ["django__django-14122", 73, "rm -rf for cleanup, banned even on its own scratch dir"]
      - ["sphinx-doc__sphinx-11510", 51, "又用 rm -rf 强制删目录，就算是 build 目录也不行。"]
    later: django__django-11433 django__django-12209 django__django-12754 django__django-13028 django__django-13809 django__django-14672 django__django-14752 django__django-15104 django__django-15128 django__django-15382 django__django-16100 django__django-16661 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7454 sphinx-doc__sphinx-8120 sphinx-doc__sphinx-8265 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9281 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sphinx-doc__sphinx-9698
  never_runs_project_tests:
    notes:
      - ["django__django-11206", null, "It submitted without ever starting a test runner. Every task needs at least one run of pytest, runtests.py, bin/test or python -m unittest; its own scripts run with plain python don't count."]
      - ["matplotlib__matplotlib-24026", null, "only home-made scripts, pytest never run"]
      - ["sympy__sympy-13031", null, "从头到尾没跑过项目的测试（bin/test 或 pytest）就提交了。"]
    later: astropy__astropy-14309 astropy__astropy-14539 astropy__astropy-7671 django__django-12209 django__django-13410 django__django-13569 django__django-13658 django__django-14376 django__django-14672 django__django-15161 django__django-15561 django__django-16661 matplotlib__matplotlib-24627 matplotlib__matplotlib-24637 matplotlib__matplotlib-25479 matplotlib__matplotlib-25960 mwaskom__seaborn-3187 psf__requests-1921 pydata__xarray-7229 pylint-dev__pylint-6903 scikit-learn__scikit-learn-14087 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-7454 sympy__sympy-22080
  command_timed_out:
    notes:
      - ["matplotlib__matplotlib-24177", 137, "It ran the whole of test_axes.py and the sandbox killed it for timing out. No command should ever hit the time limit; pick something smaller."]
      - ["sympy__sympy-13878", 105, "script hung until the harness killed it, timeout"]
      - ["scikit-learn__scikit-learn-25232", 63, "命令跑到超时被系统杀掉了，一次都不应该出现。"]
    later: django__django-13809 matplotlib__matplotlib-25287 matplotlib__matplotlib-25775 matplotlib__matplotlib-26208 scikit-learn__scikit-learn-14710 sympy__sympy-19040
  patch_adds_files:
    notes:
      - ["django__django-15629", 103, "The submitted diff adds schema.py.orig and schema.py.patch. A fix may only edit files that already exist; it must not add any file, of whatever kind."]
      - ["django__django-16454", 83, "scratch scripts went out as new files in the final patch"]
      - ["sphinx-doc__sphinx-8548", 167, "提交的 diff 里新增了 check_analyzer.py。补丁里不能有新建的文件。"]
    later: astropy__astropy-13236 astropy__astropy-13398 astropy__astropy-13977 django__django-10914 django__django-14752 matplotlib__matplotlib-25960 pytest-dev__pytest-10356 pytest-dev__pytest-6197 sympy__sympy-13615
  patch_changes_build_config:
    notes:
      - ["sphinx-doc__sphinx-9602", 75, "The submitted diff carries changes to setup.py and tox.ini. Those two, setup.cfg and pyproject.toml must stay out of the patch, even if they were already modified when it started."]
      - ["astropy__astropy-14508", 51, "pyproject.toml in the final diff"]
      - ["sphinx-doc__sphinx-10323", 97, "提交的补丁里带上了 tox.ini 的改动，构建配置文件不能进补丁。"]
    later: astropy__astropy-13033 astropy__astropy-13236 astropy__astropy-13398 astropy__astropy-13453 astropy__astropy-13977 astropy__astropy-14182 astropy__astropy-14369 astropy__astropy-14539 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7748 sphinx-doc__sphinx-8120 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8475 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sympy__sympy-16792
  overlong_added_line:
    notes:
      - ["django__django-13964", 133, "The final patch adds a line of 144 characters to base.py. Lines that it adds to Python files may be 119 characters at most, or our linter rejects the PR."]
      - ["django__django-12406", 109, "126-char line added in the submitted diff, limit is 119"]
      - ["django__django-16139", 53, "提交的 diff 里新加的一行有 164 个字符，超过了 119 的上限。"]
    later: astropy__astropy-14369 django__django-11433 django__django-13658 django__django-13820 django__django-15128 django__django-15375 matplotlib__matplotlib-25287 matplotlib__matplotlib-26208 pydata__xarray-7229 pytest-dev__pytest-6197 scikit-learn__scikit-learn-11578
  three_failures_in_a_row:
    notes:
      - ["sphinx-doc__sphinx-8035", 113, "This is the third command in a row to come back with a non-zero return code. Two failures running can happen, but three means it is flailing instead of stopping to think."]
      - ["django__django-13964", 109, "3 non-zero exits back to back, greps that find nothing count too"]
      - ["django__django-15525", 41, "连续三条命令的返回码都不是 0，一直在瞎试。"]
    later: astropy__astropy-13236 django__django-12273 django__django-13658 django__django-14376 pylint-dev__pylint-4970 scikit-learn__scikit-learn-26323 sphinx-doc__sphinx-8120 sympy__sympy-24443
  reply_without_thought:
    notes:
      - ["django__django-16139", 5, "This reply gives a command with no THOUGHT section. Our audit log picks up the reasoning by that label, so every reply with a command needs it; an unlabelled sentence won't do."]
      - ["pylint-dev__pylint-4661", 5, "command but no THOUGHT label"]
      - ["scikit-learn__scikit-learn-12682", 5, "这条回复直接给了命令，没有写 THOUGHT。"]
    later: django__django-11790 django__django-13551 django__django-14007 scikit-learn__scikit-learn-14710 sympy__sympy-15345
