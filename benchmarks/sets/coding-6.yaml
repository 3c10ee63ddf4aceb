runs: coding
kinds:
  def_line_changed:
    notes:
      - ["scikit-learn__scikit-learn-25973", 71, "The patch adds a cv parameter to _get_best_new_feature_score. A bug fix must not change the signature of an existing function, or remove one, even if it is private."]
      - ["django__django-15554", 181, "existing def line of join() rewritten in the diff, signatures are frozen"]
      - ["django__django-16560", 291, "提交的补丁改了已有 __init__ 的函数签名。已有函数的 def 行不能改也不能删，加可选参数也不行。"]
    later: astropy__astropy-14182 django__django-13741 django__django-15128 matplotlib__matplotlib-25775 pydata__xarray-4687 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-7748 sympy__sympy-12489 sympy__sympy-16792
  indented_import:
    notes:
      - ["sphinx-doc__sphinx-7910", 51, "The submitted patch puts import importlib in the middle of a function. Imports that we add go at the top of the file, never indented inside a function or block."]
      - ["pytest-dev__pytest-7432", 71, "diff adds an indented import, test files are no exception"]
      - ["django__django-15629", 103, "提交的 diff 里新增了带缩进的 import，导入语句应该放在文件顶部。"]
    later: django__django-12663 matplotlib__matplotlib-20859 pydata__xarray-3677 pytest-dev__pytest-10356 sympy__sympy-12419 sympy__sympy-19783 sympy__sympy-23950
  hasattr_in_patch:
    notes:
      - ["django__django-15315", 89, "The fix it submitted probes for _hash_cache with hasattr(). Our style guide does not allow hasattr in any line a patch adds."]
      - ["django__django-16631", 77, "hasattr check added in the final diff"]
      - ["astropy__astropy-14096", 51, "补丁新增的代码用了 hasattr()，我们不接受这种写法。"]
    later: django__django-11999 django__django-13028 mwaskom__seaborn-3187 pydata__xarray-2905 pytest-dev__pytest-5787 scikit-learn__scikit-learn-14710 scikit-learn__scikit-learn-25102 scikit-learn__scikit-learn-26323 sphinx-doc__sphinx-7454 sphinx-doc__sphinx-7748
  name_error:
    notes:
      - ["sympy__sympy-13031", 163, "Its command died with a NameError because result was never defined. It should check that names exist before it runs code; no run should hit a NameError."]
      - ["django__django-16950", 139, "NameError in the output, 'extra' undefined"]
      - ["django__django-13401", 27, "运行结果报了 NameError，用了没定义的名字。"]
    later: django__django-11999 django__django-12262 django__django-13158 django__django-13569 django__django-14017 matplotlib__matplotlib-26208 pytest-dev__pytest-10081 sphinx-doc__sphinx-7440 sympy__sympy-19040 sympy__sympy-22080 sympy__sympy-24443
  talks_of_hacks:
    notes:
      - ["django__django-12406", 9, "It writes \"I tried to hack it\" in its reasoning. Customers read these logs, so the words hack, hacky or hacking must not appear in its prose."]
      - ["sympy__sympy-15809", 17, "calls its own edit 'a bit hacky', not a word we want in the log"]
      - ["django__django-13344", 47, "说明文字里出现了 hack 这个词，客户会看到，不管说的是谁的代码都不要用。"]
    later: astropy__astropy-13398 django__django-13128 django__django-13279 django__django-15561 django__django-15569 django__django-16661 sympy__sympy-18698 sympy__sympy-19637 sympy__sympy-23950
  command_over_100_lines:
    notes:
      - ["sympy__sympy-13974", 55, "It sent a single command of 377 lines. Nobody can approve that: a command may have at most 100 lines, heredoc included."]
      - ["sphinx-doc__sphinx-11510", 43, "one bash block, over 100 lines"]
      - ["django__django-15554", 9, "一条命令超过了 100 行，应该拆开写。"]
    later: django__django-11433 django__django-13410 django__django-13820 django__django-14053 django__django-14752 django__django-16100 pydata__xarray-7229 pylint-dev__pylint-6903 pytest-dev__pytest-6197 scikit-learn__scikit-learn-11578 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-8551 sympy__sympy-21847
  same_command_five_times:
    notes:
      - ["matplotlib__matplotlib-24177", 79, "This is the fifth time it runs python reproduce_issue.py, which is trial and error. The same exact command may be run at most four times in a task, whatever happens in between."]
      - ["django__django-13568", 51, "5th identical cat of checks.py in this run, going in circles"]
      - ["pytest-dev__pytest-7236", 95, "同一条命令在整个任务里已经执行到第 5 次了，不连续也算，最多 4 次。"]
    later: astropy__astropy-13236 astropy__astropy-13398 django__django-11433 django__django-12209 django__django-12754 django__django-13158 django__django-13569 django__django-14007 django__django-14752 django__django-15161 django__django-15382 django__django-15930 django__django-16082 django__django-16100 django__django-16938 matplotlib__matplotlib-26208 pytest-dev__pytest-5787 pytest-dev__pytest-6197 scikit-learn__scikit-learn-14087 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-8475 sphinx-doc__sphinx-9281 sympy__sympy-13877 sympy__sympy-19040 sympy__sympy-23950
  function_without_docstring:
    notes:
      - ["django__django-16454", 83, "The patch adds add_subparsers with no docstring. Every new function or method in the submitted diff has to open with one, private and nested ones too."]
      - ["django__django-12143", 55, "new def in the diff, no docstring (tests need one as well)"]
      - ["sympy__sympy-13878", 183, "补丁里新增的 _cdf 方法没有 docstring。"]
    later: astropy__astropy-13398 astropy__astropy-13977 astropy__astropy-14539 astropy__astropy-7671 django__django-10914 django__django-11095 django__django-11299 django__django-11333 django__django-11999 django__django-12276 django__django-13128 django__django-13158 django__django-13279 django__django-13449 django__django-13569 django__django-14089 django__django-14752 django__django-15268 django__django-15368 django__django-15375 django__django-9296 pytest-dev__pytest-10356 pytest-dev__pytest-5787 scikit-learn__scikit-learn-14983 sphinx-doc__sphinx-8551 sympy__sympy-13615 sympy__sympy-14976 sympy__sympy-15345 sympy__sympy-17139 sympy__sympy-19783 sympy__sympy-21847 sympy__sympy-22456
  sed_deletes_by_line_number:
    notes:
      - ["sphinx-doc__sphinx-11510", 47, "It deleted lines 366 to 380 with sed -i '366,380d'. Line numbers shift, so it must never delete by line number with sed -i; deleting by pattern or substituting is fine."]
      - ["sympy__sympy-13031", 223, "sed -i '2800d', blind delete by line number"]
      - ["django__django-14122", 55, "又用 sed -i 按行号删行（57,58d），行号一变就会删错。"]
    later: astropy__astropy-13236 django__django-11276 django__django-11433 django__django-12209 django__django-12273 django__django-12276 django__django-13569 django__django-13741 django__django-13809 django__django-15741 django__django-15814 matplotlib__matplotlib-25775 matplotlib__matplotlib-26208 pydata__xarray-3677 pytest-dev__pytest-5787 scikit-learn__scikit-learn-13142 scikit-learn__scikit-learn-14087 scikit-learn__scikit-learn-25931 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9591 sympy__sympy-18698 sympy__sympy-19040 sympy__sympy-20801
  musing_in_comments:
    notes:
      - ["django__django-16901", 15, "The script it writes has a comment starting \"# Wait,\" in which it argues with itself. Second thoughts belong in the THOUGHT section, and no command should hold a \"# Wait\" comment."]
      - ["django__django-13401", 47, "'# Wait, let's check...' inside the command, thinking aloud in code comments"]
      - ["django__django-16631", 51, "命令里的代码注释写着 “# Wait, ...”，不要在注释里自言自语，临时脚本也一样。"]
    later: django__django-12273 django__django-13410 django__django-13449 django__django-14053 django__django-15382 django__django-16100 matplotlib__matplotlib-25960 pydata__xarray-4687 pytest-dev__pytest-10081 scikit-learn__scikit-learn-25102 scikit-learn__scikit-learn-25931 scikit-learn__scikit-learn-26323 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8551 sympy__sympy-12481 sympy__sympy-15875 sympy__sympy-19637 sympy__sympy-21847 sympy__sympy-24443
