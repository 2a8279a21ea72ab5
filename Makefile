PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
MODEL ?= HuggingFaceTB/SmolVLM-256M-Instruct

.PHONY: demo test install generated

demo: $(INSTALLED)
	$(BIN)/vgcure build --out demo/vgcure --structures synthetic --graphs 1
	rm -rf demo/run
	VGCURE_DATASET=demo/vgcure $(BIN)/lmms-eval --tasks vgcure_understanding --limit 6 \
	    --model vgcure_hf --model_args pretrained=$(MODEL),do_image_splitting=False \
	    --log_samples --output_path demo/run
	@ls demo/run/*/*_results.json > /dev/null  # lmms-eval exits with 0 even when it fails
	$(BIN)/vgcure score demo/run --dataset demo/vgcure

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2 --dist loadfile

install: $(INSTALLED)

# The files that follow from the tasks' declarations.
generated: $(INSTALLED)
	$(BIN)/python build_scripts/write_tasks.py
	$(BIN)/python build_scripts/write_gallery.py

$(INSTALLED): pyproject.toml lmms_eval_tasks/discovery.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable ".[eval,train,dev]"
	touch $@
