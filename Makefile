PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
MODEL ?= HuggingFaceTB/SmolVLM-256M-Instruct

# It would take minutes to compile all of torch and lmms-eval, so Python compiles and keeps only what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo lint check quick-tests test all-tests install docs generated benchmark

demo: $(INSTALLED)
	$(BIN)/vgcure build --out demo/vgcure --structures synthetic --graphs 1
	rm -rf demo/run
	@echo "Running $(MODEL), which takes a few minutes; its log is demo/lmms-eval.log"
	VGCURE_DATASET=demo/vgcure $(BIN)/lmms-eval --tasks vgcure_understanding --limit 6 \
	    --model vgcure_hf --model_args pretrained=$(MODEL),do_image_splitting=False --gen_kwargs max_new_tokens=64 \
	    --log_samples --output_path demo/run > demo/lmms-eval.log 2>&1 && ls demo/run/*/*_results.json \
	    || { tail -n 20 demo/lmms-eval.log; exit 1; }
	$(BIN)/vgcure report demo/run --dataset demo/vgcure --out demo/report.html

lint: docs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The quick loop, with no model or download.
check: $(INSTALLED)
	$(MAKE) --jobs 2 lint quick-tests

quick-tests: $(INSTALLED)
	$(BIN)/pytest -m "not slow"

test: $(INSTALLED)
	$(MAKE) --jobs 2 lint all-tests

all-tests: $(INSTALLED)
	$(BIN)/pytest -n 2 --dist worksteal

install: $(INSTALLED)

# The manual, as a searchable site in site/.
docs: $(INSTALLED)
	$(BIN)/mkdocs build --strict

# The files that follow from the declarations of the tasks and commands.
generated: $(INSTALLED)
	$(BIN)/python build_scripts/write_tasks.py
	$(BIN)/python build_scripts/write_gallery.py
	$(BIN)/python build_scripts/write_commands.py

# The figures of docs/reference/performance.md. Each script's --help says how to measure only some.
benchmark: $(INSTALLED)
	$(BIN)/python build_scripts/benchmark_waits.py
	OMP_NUM_THREADS=1 $(BIN)/python build_scripts/benchmark_eval.py short --graphs 1 --plain-stride 12 --cpu-time

# uv unpacks torch in a third of pip's time.
$(INSTALLED): pyproject.toml constraints.txt lmms_eval_tasks/discovery.py
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt uv
	$(BIN)/uv pip install --python $(BIN)/python --constraint constraints.txt --editable ".[api,eval,train,dev]"
	touch $@
