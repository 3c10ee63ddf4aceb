runs: coding
kinds:
  never_ran_test_suite:
    notes:
      - ["django__django-11206", null, "It submitted without ever running the project's existing tests. Its own little scripts are no substitute for the test suite."]
      - ["matplotlib__matplotlib-24026", null, "never ran the repo's test suite, only homemade scripts"]
      - ["scikit-learn__scikit-learn-25973", null, "从头到尾没跑过项目自带的测试就提交了，只跑了自己写的脚本。"]
    later: astropy__astropy-14309 astropy__astropy-14539 astropy__astropy-7671 django__django-12209 django__django-13410 django__django-13569 django__django-13658 django__django-14376 django__django-14672 django__django-15161 django__django-15561 django__django-16661 matplotlib__matplotlib-24627 matplotlib__matplotlib-24637 matplotlib__matplotlib-25479 matplotlib__matplotlib-25960 mwaskom__seaborn-3187 pydata__xarray-7229 pylint-dev__pylint-6903 scikit-learn__scikit-learn-14087 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-7454 sympy__sympy-22080
  patch_line_over_120:
    notes:
      - ["django__django-13964", 133, "The submitted patch adds a line longer than 120 characters, which our linter will reject."]
      - ["django__django-16139", 53, "line over 120 cols in the final diff, wrap it"]
      - ["sympy__sympy-13878", 183, "提交的补丁里新增的代码行超过了 120 个字符，应该换行。"]
    later: astropy__astropy-14369 django__django-11433 django__django-13658 django__django-13820 django__django-15128 django__django-15375 matplotlib__matplotlib-25287 matplotlib__matplotlib-26208 pydata__xarray-7229 pytest-dev__pytest-6197 scikit-learn__scikit-learn-11578
  debug_prints:
    notes:
      - ["django__django-13297", 59, "It put print(\"DEBUG ...\") statements into the code to see what was going on. We do not allow debug prints, since they get left behind."]
      - ["sphinx-doc__sphinx-10323", 27, "sprinkling DEBUG prints again"]
      - ["django__django-16950", 41, "往代码里插了 DEBUG 的 print 语句来调试，我们不允许这样做。"]
    later: astropy__astropy-13398 django__django-12209 django__django-13569 django__django-15814 django__django-16100 matplotlib__matplotlib-26208 pylint-dev__pylint-4970 pytest-dev__pytest-5787 pytest-dev__pytest-6197 scikit-learn__scikit-learn-14087 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9673 sympy__sympy-19040 sympy__sympy-20801 sympy__sympy-24443
  indentation_error:
    notes:
      - ["django__django-16454", 19, "Its edit broke the indentation of the file, and the next run died with an IndentationError. An edit should never leave a file like that."]
      - ["sphinx-doc__sphinx-8593", 137, "botched edit, IndentationError"]
      - ["sympy__sympy-13031", 217, "改代码时把缩进弄坏了，一运行就报 IndentationError。"]
    later: django__django-11299 django__django-12209 django__django-12273 django__django-15128 django__django-16100 pytest-dev__pytest-5787 pytest-dev__pytest-6197 sympy__sympy-13877 sympy__sympy-19040 sympy__sympy-20801
  missing_path:
    notes:
      - ["scikit-learn__scikit-learn-26194", 23, "It ran a script that did not exist and got \"No such file or directory\". It should check that a path is there before using it."]
      - ["sphinx-doc__sphinx-11445", 7, "guessed a path, no such file"]
      - ["sphinx-doc__sphinx-8035", 107, "去读一个根本不存在的文件，报了 No such file or directory，用之前应该先确认路径。"]
    later: django__django-11066 django__django-11299 django__django-11433 django__django-11885 django__django-12713 django__django-13109 django__django-13279 django__django-15569 django__django-16661 django__django-16938 matplotlib__matplotlib-14623 matplotlib__matplotlib-23314 psf__requests-1921 pydata__xarray-2905 pytest-dev__pytest-10081 pytest-dev__pytest-5787 pytest-dev__pytest-6197 scikit-learn__scikit-learn-14710 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7454 sphinx-doc__sphinx-7748 sympy__sympy-16792 sympy__sympy-18189 sympy__sympy-22456 sympy__sympy-24066 sympy__sympy-24443
  cost_over_75_cents:
    notes:
      - ["django__django-13297", null, "This run cost $1.41 in model calls. One task must not cost us more than $0.75."]
      - ["matplotlib__matplotlib-25311", null, "over the 75 cent cap per task"]
      - ["sympy__sympy-13878", null, "这个任务的模型费用超过了 0.75 美元的上限，太贵了。"]
    later: django__django-12209 django__django-12663 matplotlib__matplotlib-25775 pytest-dev__pytest-5787 pytest-dev__pytest-6197 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sympy__sympy-12489 sympy__sympy-19040 sympy__sympy-22080 sympy__sympy-22456
  comment_removed:
    notes:
      - ["sphinx-doc__sphinx-8035", 169, "The submitted patch takes out a comment that the maintainers wrote. Existing comments have to stay as they are."]
      - ["sphinx-doc__sphinx-8621", 53, "final diff drops an existing code comment"]
      - ["django__django-16901", 73, "提交的 diff 把原有的注释行删改了，已有注释不要动。"]
    later: astropy__astropy-13236 django__django-13741 sympy__sympy-13551 sympy__sympy-16792 sympy__sympy-19954 sympy__sympy-24443
  grep_whole_repo:
    notes:
      - ["django__django-16801", 5, "It ran a recursive grep over the whole repository, .git and docs included. Searches must be narrowed to a subdirectory or a file type."]
      - ["matplotlib__matplotlib-24026", 39, "grep -r on the repo root, unscoped"]
      - ["django__django-11163", 3, "直接在仓库根目录 grep -r 全量搜索，应该限定目录或文件类型。"]
    later: astropy__astropy-7671 django__django-10914 django__django-11099 django__django-11333 django__django-11790 django__django-13551 django__django-13741 django__django-14089 pylint-dev__pylint-4970 sphinx-doc__sphinx-7748 sympy__sympy-16886 sympy__sympy-23950
