# The tests of the golden assertion, and of its examples for C++.

PACKAGES_CHECK += libgtest-dev libcatch2-dev|catch2 locales
# The examples get this from their CMakeLists.txt.
LINT_CXX_FLAGS += -DGOLDENS='"goldens"'

TEST_PROGRAMS += $(BUILD)/tests/asserting
$(BUILD)/tests/asserting: $(call objects_of,tests/asserting.c) $(BUILD)/libpixinspect.a
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBRARY_LIBS) -o $@
