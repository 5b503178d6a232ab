# `make install PREFIX=… DESTDIR=…`

# Instrumented builds are not installed, and their programs would write profiles while building.
PRODUCTS += $(if $(FLAVOUR),,$(addprefix $(BUILD)/share/,pixinspect.1 pixinspect.bash _pixinspect))

# The manual page and the completions come from the tool's own tables, so they cannot go stale.
$(BUILD)/share/describe: $(call objects_of,$(wildcard packaging/*.c)) $(BUILD)/libinspector.a \
    $(BUILD)/libpixinspect.a
	@mkdir -p $(@D)
	$(LINK) $^ $(TOOL_LIBS) -o $@
$(BUILD)/share/pixinspect.1: $(BUILD)/share/describe
	$< man >$@
$(BUILD)/share/pixinspect.bash: $(BUILD)/share/describe
	$< bash >$@
$(BUILD)/share/_pixinspect: $(BUILD)/share/describe
	$< zsh >$@

install_pkg_config = scripts/write-pkg-config $(1) '$(PREFIX)' '$(INCLUDEDIR)' '$(LIBDIR)' \
    $(VERSION) '$(2)' | install -D -m 644 /dev/stdin \
    '$(DESTDIR)$(LIBDIR)/pkgconfig/$(basename $(notdir $(1)))'

.PHONY: install
.SECONDEXPANSION:
install: all $$(INSTALL_STEPS)
	install -D -m 755 $(BUILD)/pixinspect '$(DESTDIR)$(BINDIR)/pixinspect'
	install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)/pixinspect' include/pixinspect/*.h
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/libpixinspect.a
	install -m 644 $(BUILD)/libpixinspect.so '$(DESTDIR)$(LIBDIR)/libpixinspect.so.$(VERSION)'
	ln -sf libpixinspect.so.$(VERSION) '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libpixinspect.so'
	$(call install_pkg_config,include/pixinspect.pc.in,$(LIBRARY_LIBS))
	install -D -m 644 LICENSE '$(DESTDIR)$(DATADIR)/doc/pixinspect/copyright'
	install -m 644 -t '$(DESTDIR)$(DATADIR)/doc/pixinspect' README.md CHANGELOG.md LICENSE
	for file in include/pixinspect/*.h $$(find examples -type f); do \
	    install -D -m 644 "$$file" '$(DESTDIR)$(DATADIR)/doc/pixinspect/'"$$file" || exit 1; done
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/doc/pixinspect/docs' docs/*
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/man/man1' $(BUILD)/share/pixinspect.1
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/zsh/site-functions' $(BUILD)/share/_pixinspect
	install -D -m 644 $(BUILD)/share/pixinspect.bash \
	    '$(DESTDIR)$(DATADIR)/bash-completion/completions/pixinspect'
