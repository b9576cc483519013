# The plug-in for Parquet, Arrow IPC and JSON Lines. It is built on the Arrow C++ that pkg-config
# finds, else on the one in a pyarrow wheel, which `make setup` or `make arrow` puts in ARROW_WHEEL.
# With neither, or with WITH_ARROW=0, `make` leaves it out.

ARROW_WHEEL ?= $(abspath $(BUILD))/pyarrow
export ARROW_WHEEL
HAS_SYSTEM_ARROW := $(call has_package,'parquet >= 27')
WITH_ARROW ?= $(if $(wildcard $(ARROW_WHEEL)/include),1,$(HAS_SYSTEM_ARROW))

PLUGIN_FOLDER := $(BUILD)/plugins
ARROW_PLUGIN := $(PLUGIN_FOLDER)/arrow.so
ARROW_SOURCES := $(wildcard src/io/read/formats/arrow/plugin/*.cpp)
ARROW_OBJECT := $(BUILD)/obj/arrow_plugin.o

ifeq ($(HAS_SYSTEM_ARROW),1)
ARROW_FLAGS := $(call package_flags,parquet)
ARROW_LIBS := $(shell $(PKG_CONFIG) --libs parquet)
else
ARROW_FLAGS := -isystem $(ARROW_WHEEL)/include
# The wheel's libraries go beside the plug-in, here and when it is installed.
ARROW_LIBS = $(wildcard $(ARROW_WHEEL)/lib*.so.*) -Wl,--disable-new-dtags,-rpath,'$$ORIGIN'
ARROW_LINKS = ln -sf $(ARROW_WHEEL)/lib*.so.* $(PLUGIN_FOLDER)
$(ARROW_OBJECT): | $(ARROW_WHEEL)/include
endif

.PHONY: arrow
arrow pytest-input test-mpi test-docs test-install: $(ARROW_PLUGIN)
all: $(if $(filter 1,$(WITH_ARROW)),arrow)

$(ARROW_WHEEL)/include:
	sh tools/fetch-arrow.sh $(ARROW_WHEEL)

# The sources are compiled as one, since most of the time goes on Arrow's headers.
$(ARROW_OBJECT): $(ARROW_SOURCES)
	@mkdir -p $(@D)
	$(call brief,$@)$(CXX) -std=c++20 -fPIC -fvisibility=hidden $(BASE_FLAGS) $(ARROW_FLAGS) $(CPPFLAGS) \
	    $(CXXFLAGS) -g1 -MMD -MP $(addprefix -include ,$(filter-out $<,$(ARROW_SOURCES))) -c $< -o $@

$(ARROW_PLUGIN): $(ARROW_OBJECT)
	@mkdir -p $(@D)
	@$(ARROW_LINKS)
	$(call brief,$@)$(CXX) -shared -pthread $(CXXFLAGS) $(LDFLAGS) $^ $(ARROW_LIBS) -o $@
