# The program with known culprits that tests `blame`. mk/capture.mk builds capture/blame/.

TEST_PROGRAMS += $(BUILD)/tests/clients/culprits

$(BUILD)/tests/clients/culprits: $(wildcard tests/clients/culprits/*)
	@mkdir -p $(@D)
	$(CC) $(CLIENT_FLAGS) $(filter %.c,$^) -lGL -lEGL -lX11 -o $@
