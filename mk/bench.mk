# `make bench` runs every row that this machine can; `make bench BENCH='G3 C --no-peers'` fewer.

BENCH ?=
PEERS := $(if $(filter $(BUILD)/venv/installed,$(VENV)),$(BUILD)/venv/peers-installed)

$(BUILD)/venv/peers-installed: bench/requirements.txt $(VENV)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

.PHONY: bench
bench: all $(PEERS)
	$(PYTHON) -m bench --build $(BUILD) $(BENCH)
