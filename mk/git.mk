# The programs that the tests of `changes`, and of `diff` under git, run.

PACKAGES_CHECK += git git-lfs
