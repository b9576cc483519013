# The command's packages; the library needs none of them. utf8proc and fast_float are required. Each
# of the others is used if found, and `make WITH_HDF5=0` leaves one out.

PKG_CONFIG ?= pkg-config
has_package = $(shell $(PKG_CONFIG) --exists $(1) 2>/dev/null && echo 1 || echo 0)
package_flags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1)))

FEATURE_FLAGS :=
FEATURE_LIBS := -lutf8proc

# $(call linked_feature,NAME,its name in pkg-config)
define linked_feature
ifndef WITH_$(1)
WITH_$(1) := $$(call has_package,$(2))
endif
ifeq ($$(WITH_$(1)),1)
FEATURE_FLAGS += -DHAVE_$(1) $$(call package_flags,$(2))
FEATURE_LIBS += $$(shell $$(PKG_CONFIG) --libs $(2))
endif
endef

$(eval $(call linked_feature,CAIRO,cairo))
$(eval $(call linked_feature,JANSSON,jansson))
$(eval $(call linked_feature,LIBZIP,libzip))
$(eval $(call linked_feature,ZLIB,zlib))
$(eval $(call linked_feature,ZSTD,libzstd))

# libhdf5 brings some thirty libraries with it, which take longer to load than a small table takes
# to bin, and the next two as many. So they are not linked: a reader opens its library, by the name
# found here, when it meets such a file.
# $(call loaded_feature,NAME,its name in pkg-config and after "lib")
define loaded_feature
ifndef WITH_$(1)
WITH_$(1) := $$(call has_package,$(2))
endif
ifeq ($$(WITH_$(1)),1)
$(1)_FOLDERS := $$(patsubst -L%,%,$$(shell $$(PKG_CONFIG) --libs-only-L $(2))) \
                $$(shell $$(PKG_CONFIG) --variable=libdir $(2))
$(1)_FILE := $$(realpath $$(firstword $$(wildcard $$($(1)_FOLDERS:%=%/lib$(2).so)) \
                                      $$(shell $$(CC) -print-file-name=lib$(2).so)))
$(1)_SONAME := $$(shell objdump -p $$($(1)_FILE) | sed -n 's/^ *SONAME *//p')
FEATURE_FLAGS += -DHAVE_$(1) $$(call package_flags,$(2)) \
                 -D$(1)_FOLDER=\"$$(dir $$($(1)_FILE))\" -D$(1)_SONAME=\"$$($(1)_SONAME)\"
endif
endef

$(eval $(call loaded_feature,HDF5,hdf5))
$(eval $(call loaded_feature,NETCDF,netcdf))
$(eval $(call loaded_feature,FITS,cfitsio))
# This one brings the C++ and OpenMP run-time libraries, and is opened for the first expression.
$(eval $(call loaded_feature,MUPARSER,muparser))

# fast_float is a C++ header. What uses it needs no C++ run-time library.
FEATURE_SOURCES := src/io/number.cpp

# Clang's check of function types would bring that library in.
unchecked_calls = $(if $(findstring clang,$(shell $(CXX) --version)),-fno-sanitize=function)

$(BUILD)/obj/%.o: %.cpp
	@mkdir -p $(@D)
	$(call brief,$<)$(CXX) -std=c++11 -fno-exceptions -fno-rtti $(BASE_FLAGS) $(PART_FLAGS) $(CPPFLAGS) $(CXXFLAGS) \
	    $(unchecked_calls) -MMD -MP -c $< -o $@

# Objects that depend on this file are rebuilt when a package comes or goes.
FEATURE_STAMP := $(BUILD)/features
ifneq ($(strip $(file <$(FEATURE_STAMP))),$(strip $(FEATURE_FLAGS)))
.PHONY: $(FEATURE_STAMP)
endif
$(FEATURE_STAMP):
	@mkdir -p $(@D)
	@echo '$(FEATURE_FLAGS)' > $@
