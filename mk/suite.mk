# The suite runner, and the examples that show it in use.

TOOL_MODULES += yaml-0.1:0.2.1:libyaml-dev nettle:3.4:nettle-dev
PACKAGES_BUILD += libyaml-dev nettle-dev
PACKAGES_CHECK += cmake python3-yaml valgrind

ACTIONLINT_HOME = $(BUILD)/actionlint
LINT_STEPS += lint-workflows
.PHONY: lint-workflows
lint-workflows:
	@scripts/lint-workflows '$(ACTIONLINT_HOME)' examples/github-actions/*.yml
