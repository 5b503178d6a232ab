# `make dist` packs the last commit; `make deb` builds a Debian package. Both go into build/.

PACKAGES_CHECK += groff-base zsh
PACKAGES_CI += dpkg-dev
CI_STEPS += check-packages
TARBALL = $(BUILD)/pixinspect-$(VERSION).tar.gz
# The tool loads the optional libraries when it needs them, but the graphics ones are the tested
# program's own.
LOADED_MODULES = $(filter-out egl vulkan,$(MODULES_FOUND))

.PHONY: dist deb check-packages
dist:
	@test -e .git || { echo 'make dist packs a git checkout, and this is none' >&2; exit 2; }
	@mkdir -p $(BUILD)
	git archive --prefix=pixinspect-$(VERSION)/ -o $(TARBALL) HEAD

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) \
	    DESTDIR='$(abspath $(BUILD))/deb/debian/pixinspect'
	$(CC) -shared -x c /dev/null -Wl,--no-as-needed -o $(BUILD)/deb/loaded.so \
	    $(if $(LOADED_MODULES),$$($(PKG_CONFIG) --libs $(LOADED_MODULES)))
	packaging/make-deb $(BUILD)/deb $(VERSION) $(BUILD)

check-packages: dist
	packaging/check-packages $(TARBALL)
