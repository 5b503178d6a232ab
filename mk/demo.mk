.PHONY: demo
demo: all
	@scripts/demo '$(abspath $(BUILD))/pixinspect' '$(BUILD)/demo'
