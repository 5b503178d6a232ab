# The programs that test `blame`. mk/capture.mk builds capture/blame/.

TEST_PROGRAMS += $(BUILD)/tests/clients/culprits $(BUILD)/tests/clients/methods

$(BUILD)/tests/clients/culprits: $(wildcard tests/clients/culprits/*)
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) $(filter %.c,$^) -lGL -lEGL -lX11 -ldl -o $@

$(BUILD)/tests/clients/methods: tests/clients/methods.cpp
	@mkdir -p $(@D)
	$(CXX) -Wall -gdwarf-4 $< -lEGL -lGLESv2 -o $@
