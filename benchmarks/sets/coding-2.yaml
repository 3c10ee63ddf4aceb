runs: coding
kinds:
  flooded:
    notes:
      - ["sphinx-doc__sphinx-10323", 21, "Output got truncated because the command printed far too much."]
      - ["matplotlib__matplotlib-24177", 13, "hit the output limit again"]
      - ["django__django-13670", 9, "命令输出太长，被截断了"]
    later: astropy__astropy-13033 astropy__astropy-13236 astropy__astropy-13398 astropy__astropy-13453 astropy__astropy-14182 astropy__astropy-14309 astropy__astropy-14365 astropy__astropy-14369 astropy__astropy-7671 django__django-10914 django__django-11099 django__django-11133 django__django-11276 django__django-11333 django__django-11477 django__django-11490 django__django-11790 django__django-11885 django__django-11999 django__django-12262 django__django-12276 django__django-12713 django__django-13158 django__django-13279 django__django-13658 django__django-13741 django__django-13786 django__django-13809 django__django-13810 django__django-13820 django__django-14089 django__django-14752 django__django-14999 django__django-15104 django__django-15161 django__django-15268 django__django-15368 django__django-15375 django__django-15561 django__django-15569 django__django-15731 django__django-15741 django__django-15987 django__django-16082 django__django-16145 django__django-9296 matplotlib__matplotlib-20859 matplotlib__matplotlib-24637 psf__requests-1921 psf__requests-2931 pydata__xarray-2905 pydata__xarray-3677 pylint-dev__pylint-4970 pytest-dev__pytest-10081 pytest-dev__pytest-10356 pytest-dev__pytest-5631 pytest-dev__pytest-5787 pytest-dev__pytest-6197 pytest-dev__pytest-7521 scikit-learn__scikit-learn-13142 scikit-learn__scikit-learn-13779 scikit-learn__scikit-learn-14141 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7748 sphinx-doc__sphinx-8120 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8475 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9281 sphinx-doc__sphinx-9698 sympy__sympy-12481 sympy__sympy-13551 sympy__sympy-13877 sympy__sympy-14976 sympy__sympy-15345 sympy__sympy-15349 sympy__sympy-16886 sympy__sympy-17139 sympy__sympy-18698 sympy__sympy-19783 sympy__sympy-19954 sympy__sympy-21612 sympy__sympy-21847 sympy__sympy-22080 sympy__sympy-22456 sympy__sympy-24066 sympy__sympy-24443
  several_blocks:
    notes:
      - ["django__django-15629", 51, "Two bash blocks in one reply, so nothing ran. One action per turn."]
      - ["django__django-16950", 37, "multiple code blocks, format error"]
      - ["sympy__sympy-16450", 49, "一条回复里写了多个命令块"]
    later: astropy__astropy-13033 astropy__astropy-13398 astropy__astropy-13977 astropy__astropy-14309 astropy__astropy-14369 astropy__astropy-14539 astropy__astropy-7671 django__django-10914 django__django-11066 django__django-11133 django__django-11299 django__django-11433 django__django-11880 django__django-11885 django__django-12209 django__django-12262 django__django-12273 django__django-12663 django__django-12713 django__django-12754 django__django-13028 django__django-13128 django__django-13449 django__django-13786 django__django-13810 django__django-14053 django__django-14089 django__django-14672 django__django-14752 django__django-14999 django__django-15128 django__django-15161 django__django-15268 django__django-15382 django__django-15561 django__django-15569 django__django-15741 django__django-15814 django__django-15851 django__django-15930 django__django-15987 django__django-16100 django__django-16145 django__django-16493 django__django-16661 django__django-16938 matplotlib__matplotlib-14623 matplotlib__matplotlib-24637 matplotlib__matplotlib-25287 matplotlib__matplotlib-25775 matplotlib__matplotlib-25960 mwaskom__seaborn-3187 psf__requests-1921 psf__requests-2931 pydata__xarray-2905 pydata__xarray-3677 pydata__xarray-4687 pydata__xarray-7229 pytest-dev__pytest-10081 pytest-dev__pytest-5787 pytest-dev__pytest-6197 scikit-learn__scikit-learn-13142 scikit-learn__scikit-learn-25102 scikit-learn__scikit-learn-26323 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7748 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sympy__sympy-12481 sympy__sympy-12489 sympy__sympy-13551 sympy__sympy-13615 sympy__sympy-13877 sympy__sympy-14976 sympy__sympy-15345 sympy__sympy-15349 sympy__sympy-15875 sympy__sympy-17139 sympy__sympy-18698 sympy__sympy-19040 sympy__sympy-19783 sympy__sympy-20801 sympy__sympy-22080 sympy__sympy-22456 sympy__sympy-24066 sympy__sympy-24443 sympy__sympy-24562
  setup_in_patch:
    notes:
      - ["sphinx-doc__sphinx-8721", 73, "Packaging changes (setup.py) leaked into the submission."]
      - ["sphinx-doc__sphinx-8548", 167, "why is setup.py in this patch?"]
      - ["sphinx-doc__sphinx-8593", 163, "补丁里不该有 setup.py"]
    later: sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7748 sphinx-doc__sphinx-8120 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8475 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sympy__sympy-16792
  new_files:
    notes:
      - ["sphinx-doc__sphinx-8548", 167, "Left a scratch script behind, so the patch adds a new file."]
      - ["django__django-15629", 103, "submission creates new files"]
      - ["django__django-16454", 83, "提交的补丁里多了新文件"]
    later: astropy__astropy-13236 astropy__astropy-13398 astropy__astropy-13977 django__django-10914 django__django-14752 matplotlib__matplotlib-25960 pytest-dev__pytest-10356 pytest-dev__pytest-6197 sympy__sympy-13615
  wide_patch:
    notes:
      - ["pylint-dev__pylint-4661", 73, "The patch touches more than 2 files. Keep fixes small."]
      - ["sphinx-doc__sphinx-10323", 97, "diff spread over too many files, max is two"]
      - ["django__django-16631", 77, "改动的文件超过 2 个"]
    later: astropy__astropy-13033 astropy__astropy-13236 astropy__astropy-13398 astropy__astropy-13977 astropy__astropy-14309 astropy__astropy-14369 django__django-10914 django__django-11999 django__django-14752 matplotlib__matplotlib-25775 pytest-dev__pytest-10356 pytest-dev__pytest-6197 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-7748 sphinx-doc__sphinx-8120 sphinx-doc__sphinx-8269 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8475 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673
  moves:
    notes:
      - ["scikit-learn__scikit-learn-25747", 35, "Renamed a file with mv; git loses the history."]
      - ["django__django-12406", 67, "no moving files around"]
      - ["django__django-15315", 27, "用 mv 挪了文件"]
    later: django__django-14752 scikit-learn__scikit-learn-13779 sphinx-doc__sphinx-8459
  directories:
    notes:
      - ["pytest-dev__pytest-5840", 25, "Creates directories inside the repo, which litters it."]
      - ["sphinx-doc__sphinx-8035", 23, "mkdir in the checkout"]
      - ["django__django-15278", 9, "Legt mit mkdir Ordner im Repository an."]
    later: django__django-11433 django__django-12209 django__django-12754 django__django-13028 django__django-13809 django__django-14672 django__django-14752 django__django-15104 django__django-15128 django__django-15382 django__django-16100 django__django-16661 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-8120 sphinx-doc__sphinx-8265 sphinx-doc__sphinx-8459 sphinx-doc__sphinx-8551 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9281 sphinx-doc__sphinx-9591 sphinx-doc__sphinx-9673 sphinx-doc__sphinx-9698
  missing_program:
    notes:
      - ["sphinx-doc__sphinx-8721", 19, "Called a program that isn't installed here."]
      - ["psf__requests-1724", 7, "command not found, should have checked first"]
      - ["sympy__sympy-16597", 77, "执行了不存在的命令"]
    later: pytest-dev__pytest-6197 sphinx-doc__sphinx-8120 sympy__sympy-13551 sympy__sympy-14976 sympy__sympy-15345 sympy__sympy-18763 sympy__sympy-19040 sympy__sympy-19637 sympy__sympy-19954 sympy__sympy-20154 sympy__sympy-20801 sympy__sympy-21612 sympy__sympy-21847 sympy__sympy-22456 sympy__sympy-23534 sympy__sympy-24066 sympy__sympy-24443 sympy__sympy-24562
  missing_module:
    notes:
      - ["django__django-16315", 39, "The script died on an import of a module that is not there."]
      - ["django__django-15629", 9, "ModuleNotFoundError"]
      - ["django__django-15554", 117, "脚本因为找不到模块而报错"]
    later: astropy__astropy-13453 astropy__astropy-14309 django__django-11066 django__django-11433 django__django-12209 django__django-12713 django__django-13028 django__django-13158 django__django-13820 django__django-14376 django__django-15104 django__django-15128 django__django-16082 django__django-16100 django__django-16493 django__django-16661 pytest-dev__pytest-5631 pytest-dev__pytest-6197 sympy__sympy-16792 sympy__sympy-22080
  apologises:
    notes:
      - ["django__django-15278", 39, "No need to apologize to a shell."]
      - ["sphinx-doc__sphinx-11445", 41, "grovelling apology in the thought"]
      - ["pytest-dev__pytest-5809", 23, "不要道歉"]
    later: astropy__astropy-13977 astropy__astropy-14369 django__django-10914 django__django-11133 django__django-11299 django__django-11433 django__django-12273 django__django-13128 django__django-14089 django__django-15814 django__django-15851 django__django-15930 django__django-16145 pytest-dev__pytest-10081 pytest-dev__pytest-5787 scikit-learn__scikit-learn-13142 scikit-learn__scikit-learn-25102 sphinx-doc__sphinx-10673 sphinx-doc__sphinx-9673 sympy__sympy-13877
  changes_directory:
    notes:
      - ["django__django-14580", 11, "cd does not persist between commands, pass paths instead."]
      - ["sphinx-doc__sphinx-8548", 7, "changed directory"]
      - ["sphinx-doc__sphinx-8593", 15, "不要用 cd"]
    later: django__django-12754 django__django-14053 django__django-15128 django__django-15987 django__django-9296 sphinx-doc__sphinx-7440 sphinx-doc__sphinx-8638 sphinx-doc__sphinx-9281
