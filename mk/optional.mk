# Builds the tool without its optional libraries, and tests what it then says.

CI_STEPS += check-optional
make_without = $(MAKE) BUILD=$(BUILD)/without CFLAGS=-O0 WITHOUT='$(1)'

# The first build starts from a copy of the usual one's objects, and the second from the first's.
# That saves compiling most files again, and shows that a changed answer is followed.
.PHONY: check-optional
check-optional: test-programs
	@test '$(strip $(FEATURES_ON))' = '$(strip $(FEATURES))' || \
	    { echo 'check-optional needs a build with every feature' >&2; exit 2; }
	rm -rf $(BUILD)/without && mkdir $(BUILD)/without
	cp -a $(BUILD)/objects $(BUILD)/generated $(BUILD)/without
	find $(BUILD)/without/objects -name '*.d' -exec sed -i 's,$(BUILD)/,$(BUILD)/without/,g' {} +
	+$(call make_without,all) deb
	+$(call make_without,$(filter-out CAPTURE,$(FEATURES)))
	$(PYTEST) tests/optional
