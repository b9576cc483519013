# Installing, the source archive, the demo, and the tests that use an installed clhist.
# Folders are always quoted, so PREFIX and DESTDIR may hold spaces.

BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
INSTALL ?= install
# The command looks here, from wherever it is.
PLUGINDIR = $(BINDIR)/../lib/clhist

HEADERS := $(wildcard include/*.h)
HEADER_PARTS := $(wildcard include/clhist/*.h)
MANUAL := $(wildcard docs/*.md)
KERNEL_FOLDERS := $(sort $(dir $(KERNEL_SOURCES)))
kernels_in = $(wildcard $(1)*.h $(1)*.cl)
GENERATED_HELP := $(BUILD)/clhist.1 $(BUILD)/clhist.bash

.PHONY: install uninstall dist demo test-install test-docs
all: $(GENERATED_HELP)

$(BUILD)/fill-template: $(call objects_of,tools/fill_template.c) $(COMMAND_OBJECTS) $(STATIC_LIBRARY)
	$(call brief,$@)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(FEATURE_LIBS) $(LIBRARY_LIBS) -o $@

$(GENERATED_HELP): $(BUILD)/%: packaging/%.in $(BUILD)/fill-template
	sed 's/@VERSION@/$(VERSION)/' $< | $(BUILD)/fill-template > $@

# $(call install_files,MODE,FILES,FOLDER)
install_files = mkdir -p '$(DESTDIR)$(3)' && $(INSTALL) -m $(1) $(2) '$(DESTDIR)$(3)'
remove_files = rm -f $(foreach file,$(notdir $(1)),'$(DESTDIR)$(2)/$(file)')
space := $(subst ,, )
escape_spaces = $(subst $(space),\$(space),$(1))

# The loader finds a new library in a system folder only once its cache is rebuilt.
refresh_loader = if [ -z '$(DESTDIR)' ] && [ "$$(id -u)" = 0 ] && \
    grep -qsxF '$(LIBDIR)' /etc/ld.so.conf /etc/ld.so.conf.d/*; then /sbin/ldconfig; fi

# $(call install_library,NAME,SONAME)
define install_library
$(call install_files,644,$(BUILD)/lib$(1).a $(BUILD)/lib$(1).so.$(VERSION),$(LIBDIR))
ln -sf lib$(1).so.$(VERSION) '$(DESTDIR)$(LIBDIR)/$(2)'
ln -sf $(2) '$(DESTDIR)$(LIBDIR)/lib$(1).so'
endef

# $(call install_pkg_config,PACKAGE,its own lines, each in quotes)
define install_pkg_config
printf '%s\n' 'prefix=$(call escape_spaces,$(PREFIX))' \
    'libdir=$(call escape_spaces,$(subst $(PREFIX)/,$${prefix}/,$(LIBDIR)))' \
    'includedir=$(call escape_spaces,$(subst $(PREFIX)/,$${prefix}/,$(INCLUDEDIR)))' '' \
    'Name: $(1)' 'Version: $(VERSION)' 'Cflags: -I$${includedir}' $(2) \
    > '$(DESTDIR)$(LIBDIR)/pkgconfig/$(1).pc'
chmod 644 '$(DESTDIR)$(LIBDIR)/pkgconfig/$(1).pc'
endef

install: all $(BUILD)/clhist
	$(call install_files,755,$(BUILD)/clhist $(if $(filter 1,$(WITH_MPI)),$(BUILD)/clhist-mpi),$(BINDIR))
	$(call install_library,clhist,$(SONAME))
	$(call install_library,clhist_io,$(IO_SONAME))
	$(if $(filter 1,$(WITH_ARROW)),$(call install_files,644,$(PLUGIN_FOLDER)/* $(wildcard $(ARROW_WHEEL)/*.txt),$(PLUGINDIR)))
	$(call install_files,644,$(HEADERS),$(INCLUDEDIR))
	$(call install_files,644,$(HEADER_PARTS),$(INCLUDEDIR)/clhist)
	$(foreach folder,$(KERNEL_FOLDERS),$(call install_files,644,$(call kernels_in,$(folder)),$(DATADIR)/clhist/$(folder)) &&) true
	$(call install_files,644,$(MANUAL) LICENSE,$(DATADIR)/doc/clhist)
	$(call install_files,644,$(BUILD)/clhist.1,$(MANDIR)/man1)
	mkdir -p '$(DESTDIR)$(DATADIR)/bash-completion/completions' '$(DESTDIR)$(LIBDIR)/pkgconfig'
	$(INSTALL) -m 644 $(BUILD)/clhist.bash '$(DESTDIR)$(DATADIR)/bash-completion/completions/clhist'
	$(call install_pkg_config,clhist,'Description: Exact histograms on any OpenCL device' \
	    'Libs: -L$${libdir} -lclhist' 'Libs.private: $(LIBRARY_LIBS)')
	$(call install_pkg_config,clhist-io,'Description: Saved results of clhist' 'Requires: clhist' \
	    'Libs: -L$${libdir} -lclhist_io' 'Libs.private: $(IO_LIBRARY_LIBS)')
	@$(refresh_loader)

uninstall:
	rm -f '$(DESTDIR)$(PLUGINDIR)'/arrow.so '$(DESTDIR)$(PLUGINDIR)'/libarrow.so.* '$(DESTDIR)$(PLUGINDIR)'/libparquet.so.*
	$(call remove_files,LICENSE.txt NOTICE.txt,$(PLUGINDIR))
	rmdir '$(DESTDIR)$(PLUGINDIR)' 2>/dev/null || true
	$(call remove_files,clhist clhist-mpi,$(BINDIR))
	$(call remove_files,$(STATIC_LIBRARY) $(SHARED_LIBRARY) $(SONAME) libclhist.so,$(LIBDIR))
	$(call remove_files,$(STATIC_IO_LIBRARY) $(SHARED_IO_LIBRARY) $(IO_SONAME) libclhist_io.so,$(LIBDIR))
	$(call remove_files,clhist.pc clhist-io.pc,$(LIBDIR)/pkgconfig)
	$(call remove_files,$(HEADERS),$(INCLUDEDIR))
	$(call remove_files,$(HEADER_PARTS),$(INCLUDEDIR)/clhist)
	rmdir '$(DESTDIR)$(INCLUDEDIR)/clhist' 2>/dev/null || true
	$(foreach folder,$(KERNEL_FOLDERS),$(call remove_files,$(call kernels_in,$(folder)),$(DATADIR)/clhist/$(folder));)
	$(call remove_files,$(MANUAL) LICENSE,$(DATADIR)/doc/clhist)
	$(call remove_files,clhist.1,$(MANDIR)/man1)
	$(call remove_files,clhist,$(DATADIR)/bash-completion/completions)
	for folder in $(addprefix clhist/,$(filter-out cl/,$(KERNEL_FOLDERS))) clhist/cl clhist doc/clhist; do \
	    rmdir '$(DESTDIR)$(DATADIR)'/$$folder 2>/dev/null || true; done
	@$(refresh_loader)

# The list is written out, and not asked of git, so that an unpacked archive can make one too.
DIST_FILES := $(wildcard Makefile README.md LICENSE pyproject.toml .clang-format .clang-tidy .ci \
                         bench cl docs examples include mk packaging src tests tools)
DIST_ARCHIVE := $(BUILD)/clhist-$(VERSION).tar.gz

dist:
	@mkdir -p $(BUILD)
	find $(DIST_FILES) -name __pycache__ -prune -o ! -type d ! -name '*~' -print | LC_ALL=C sort | \
	    tar --owner=0 --group=0 --numeric-owner --transform='s,^,clhist-$(VERSION)/,S' \
	    -czf $(DIST_ARCHIVE) --files-from=-

$(BUILD)/make-events: $(call objects_of,tools/make_events.c)
	$(call brief,$@)$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

$(BUILD)/demo/events.csv: $(BUILD)/make-events
	@mkdir -p $(@D)
	$< 1000000 > $@

$(BUILD)/demo/muons.csv: $(BUILD)/make-events
	@mkdir -p $(@D)
	$< 100000 muons > $@

# docs/images/demo.png is a copy of this picture.
demo: $(BUILD)/clhist $(BUILD)/demo/events.csv $(BUILD)/demo/muons.csv
	$(BUILD)/clhist --dims 3
	$(BUILD)/clhist $(BUILD)/demo/events.csv -c mass -b 400 -r 0.5:300 --log-bins mass --log-scale \
	    --title 'Mass of simulated muon pairs (GeV)' --format chart -o $(BUILD)/demo/demo.png
	@echo 'The picture is in $(BUILD)/demo/demo.png'

test-install: all $(BUILD)/clhist dist $(VENV)
	MAKE='$(MAKE)' PYTHON='$(PYTHON)' CC='$(CC)' CXX='$(CXX)' bash tests/install/run.sh $(BUILD) $(VERSION)

PAGES ?= $(wildcard README.md) $(MANUAL)

test-docs: all $(BUILD)/clhist $(BUILD)/make-events $(VENV)
	rm -rf $(BUILD)/docs-prefix
	$(MAKE) -s install DESTDIR= PREFIX='$(abspath $(BUILD))/docs-prefix'
	$(PYTHON) tests/docs/run_examples.py $(BUILD)/docs-prefix $(BUILD)/make-events $(PAGES)
