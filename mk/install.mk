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

.PHONY: install
.SECONDEXPANSION:
install: all $$(INSTALL_STEPS)
	install -D -m 755 $(BUILD)/pixinspect '$(DESTDIR)$(BINDIR)/pixinspect'
	install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)/pixinspect' include/pixinspect/*.h
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/libpixinspect.a
	install -m 644 $(BUILD)/libpixinspect.so '$(DESTDIR)$(LIBDIR)/libpixinspect.so.$(VERSION)'
	ln -sf libpixinspect.so.$(VERSION) '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libpixinspect.so'
	install -d '$(DESTDIR)$(LIBDIR)/pkgconfig'
	sed -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
	    -e 's|@LIBS@|$(LIBRARY_LIBS)|' include/pixinspect.pc.in \
	    >'$(DESTDIR)$(LIBDIR)/pkgconfig/pixinspect.pc'
	install -D -m 644 LICENSE '$(DESTDIR)$(DATADIR)/doc/pixinspect/copyright'
	install -m 644 -t '$(DESTDIR)$(DATADIR)/doc/pixinspect' README.md
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/doc/pixinspect/docs' docs/*
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/man/man1' $(BUILD)/share/pixinspect.1
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/zsh/site-functions' $(BUILD)/share/_pixinspect
	install -D -m 644 $(BUILD)/share/pixinspect.bash \
	    '$(DESTDIR)$(DATADIR)/bash-completion/completions/pixinspect'
