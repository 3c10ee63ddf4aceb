runs: coding
kinds:
  recursive_delete:
    notes:
      - ["pytest-dev__pytest-5840", 73, "It deleted a whole directory with rm -rf. Recursive deletes are not allowed on our machines, even for its own scratch folders."]
      - ["sphinx-doc__sphinx-8035", 49, "rm -rf again, too dangerous"]
      - ["django__django-14122", 73, "递归删除了整个目录，这种操作不允许。"]
    later: django__django-11433 django__django-12209 django__django-12754 django__django-13028 django__django-13809 django__django-14672 django__django-14752 django__django-15104 django__django-15128 django__django-15382 django__django-16100 django__django-16661 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7454 sphinx-doc__sphinx-8120 sphinx-doc__sphinx-8265 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9281 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sphinx-doc__sphinx-9698
  command_not_found:
    notes:
      - ["sympy__sympy-16450", 71, "It called a program that is not installed and the shell answered \"command not found\". It should check that a tool exists before using it."]
      - ["sphinx-doc__sphinx-8721", 19, "unzip: command not found"]
      - ["psf__requests-1724", 7, "调用了环境里根本没有的命令，shell 报找不到命令。"]
    later: pytest-dev__pytest-6197 sphinx-doc__sphinx-8120 sympy__sympy-13551 sympy__sympy-14976 sympy__sympy-15345 sympy__sympy-18763 sympy__sympy-19040 sympy__sympy-19637 sympy__sympy-19954 sympy__sympy-20154 sympy__sympy-20801 sympy__sympy-21612 sympy__sympy-21847 sympy__sympy-22456 sympy__sympy-23534 sympy__sympy-24066 sympy__sympy-24443 sympy__sympy-24562
  code_does_not_parse:
    notes:
      - ["django__django-16454", 19, "Python stopped with an IndentationError here. The agent should never be running code that does not even parse."]
      - ["django__django-16950", 73, "SyntaxError, ran code that doesn't parse"]
      - ["sphinx-doc__sphinx-10323", 29, "运行的代码连语法都不对，Python 直接报了缩进错误。"]
    later: django__django-11299 django__django-12209 django__django-12273 django__django-13741 django__django-15128 django__django-16100 matplotlib__matplotlib-25775 pytest-dev__pytest-5787 pytest-dev__pytest-6197 scikit-learn__scikit-learn-14087 sphinx-doc__sphinx-8475 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-9281 sympy__sympy-13877 sympy__sympy-19040 sympy__sympy-20801 sympy__sympy-22456
  large_patch:
    notes:
      - ["sphinx-doc__sphinx-11510", 85, "The submitted patch is too big to review. A bug fix should add no more than 50 lines."]
      - ["django__django-16631", 77, "diff adds 72 lines, limit is 50"]
      - ["django__django-15629", 103, "提交的补丁新增超过 50 行，改动太大了。"]
    later: astropy__astropy-13398 astropy__astropy-13977 django__django-10914 pytest-dev__pytest-10356 pytest-dev__pytest-5787 scikit-learn__scikit-learn-25102 sympy__sympy-18698
  trailing_whitespace_in_patch:
    notes:
      - ["scikit-learn__scikit-learn-25232", 93, "The final diff adds a line with nothing but spaces on it. Our linter rejects any trailing whitespace."]
      - ["django__django-16631", 77, "trailing whitespace in the patch"]
      - ["django__django-15629", 103, "提交的 diff 里新增的行末尾有多余空格。"]
    later: astropy__astropy-13398 astropy__astropy-13977 django__django-10914 django__django-11299 django__django-14007 django__django-14752 django__django-15375 django__django-15731 scikit-learn__scikit-learn-25102 sympy__sympy-13551 sympy__sympy-13615 sympy__sympy-18698 sympy__sympy-22456 sympy__sympy-24443
  apologises:
    notes:
      - ["pylint-dev__pylint-4551", 29, "It says \"I apologize\" in its reasoning. We do not want apologies or saying sorry in the log, just the next step."]
      - ["sphinx-doc__sphinx-8035", 109, "\"Oops\"? unprofessional, no apologising"]
      - ["django__django-13670", 25, "回复里又在道歉，没必要，直接改正就行。"]
    later: astropy__astropy-13977 astropy__astropy-14369 django__django-10914 django__django-11133 django__django-11276 django__django-11299 django__django-11433 django__django-12273 django__django-13128 django__django-13569 django__django-13809 django__django-14089 django__django-14672 django__django-15814 django__django-15851 django__django-15930 django__django-16145 matplotlib__matplotlib-25775 pytest-dev__pytest-10081 pytest-dev__pytest-5787 scikit-learn__scikit-learn-13142 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sympy__sympy-13877
