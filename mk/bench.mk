# `make bench` runs every row that this machine can; `make bench BENCH='G3 C --no-peers'` fewer.
# `BENCH='C --cpu host'` runs the CPU's rows on the host back end, in place of OpenCL.

BENCH ?=
PEERS := $(if $(filter $(BUILD)/venv/installed,$(VENV)),$(BUILD)/venv/peers-installed)

$(BUILD)/venv/peers-installed: bench/requirements.txt $(VENV)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

.PHONY: bench
bench: library extension $(PEERS)
	@$(MAKE) --no-print-directory command || echo 'Without the command, the F rows are left out.'
	$(PYTHON) -m bench --build $(BUILD) $(BENCH)
