# `make install PREFIX=… DESTDIR=…`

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
