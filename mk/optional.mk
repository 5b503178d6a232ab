# Builds the tool without its optional libraries, and tests what it then says.

CI_STEPS += check-optional
make_without = $(MAKE) BUILD=$(BUILD)/without CFLAGS=-O0 WITHOUT='$(1)'

# The second build shares the first one's folder, which shows that a changed answer is followed.
.PHONY: check-optional
check-optional: test-programs
	@test '$(strip $(FEATURES_ON))' = '$(strip $(FEATURES))' || \
	    { echo 'check-optional needs a build with every feature' >&2; exit 2; }
	+$(call make_without,all) deb
	+$(call make_without,$(filter-out CAPTURE,$(FEATURES)))
	$(PYTEST) tests/optional
