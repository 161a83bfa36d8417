# Installs what is missing and drives CMake. `make help` lists the targets.

BUILD ?= build
LLVM_PREFIX ?= /usr/lib/llvm-22
DEPS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/spv-dialect
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
CMAKE_FLAGS ?=
CHECKS ?= clang-format ruff mypy clang-tidy
FILES ?=
BENCH_GPU_FLAGS ?=
PYTHON ?= /usr/bin/python3
FUZZER ?= reader
FUZZ_SECONDS ?= 1200
FUZZ_CORPUS ?=
PROGRAMS ?= 2000
GRAPHS ?= 10000
SEED ?= 0
API ?= opencl|vulkan
PREFIX ?= /usr/local
INSTALLS ?= wheel|pip-git
export BUILD LLVM_PREFIX DEPS CONDA

tool_path := $(abspath $(BUILD))/bin:$(LLVM_PREFIX)/bin$(if $(CONDA),:$(DEPS)/spirv/bin)
export PATH := $(tool_path):$(PATH)
# Without this, PoCL 7.1 can repeat a load in a host that lacks our runtime.
export POCL_PREGION_VALUE_REMAT ?= 0
ifneq ($(CONDA),)
export OCL_ICD_VENDORS ?= $(DEPS)/pocl/etc/OpenCL/vendors
export VK_DRIVER_FILES ?= $(DEPS)/lavapipe/share/vulkan/icd.d/lvp_icd.$(shell uname -m).json
export VK_LAYER_PATH ?= $(DEPS)/lavapipe/layers
endif

python_tools := $(DEPS)/python/lib/python3.12/site-packages
prefixes := $(if $(CONDA),$(DEPS)/spirv;$(DEPS)/vulkan;$(python_tools)/nanobind)

# ccache passes over files that use a precompiled header unless it is told this.
sloppiness := pch_defines,time_macros,include_file_mtime,include_file_ctime
toolchain := -G Ninja -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_C_COMPILER="$(LLVM_PREFIX)/bin/clang" \
  -DCMAKE_CXX_COMPILER="$(LLVM_PREFIX)/bin/clang++" \
  -DCMAKE_CXX_COMPILER_LAUNCHER="env;CCACHE_SLOPPINESS=$(sloppiness);ccache" \
  -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
  $(foreach kind,EXE SHARED MODULE,-DCMAKE_$(kind)_LINKER_FLAGS=-fuse-ld=lld) \
  -DSPV_ORDER_FUNCTIONS=ON \
  -DMLIR_DIR="$(LLVM_PREFIX)/lib/cmake/mlir" \
  -DPython_EXECUTABLE=/usr/bin/python3 \
  -DCMAKE_PREFIX_PATH="$(prefixes)"

subgroup_tests := groups|all-reduce|count-lanes|divergence|shuffle
fault_tests := fences|idle-lanes|driver-faults
float_tests := floats|float-operations|half|rounding|negative-zero|math|accuracy|conversions|formulas

.PHONY: all bench bench-gpu configure driver demo test test-debian-lavapipe test-front-ends differential differential-cfg differential-gpu docs install package test-package test-fetch wheel test-wheel sanitize sanitize-runtime fuzz scaling lint env clean help
.NOTPARALLEL:

all: configure
	@cmake --build "$(BUILD)"

# CMake remembers what it found, so a new toolchain starts from an empty cache.
configure:
	@utils/install-deps.sh build
	@if ! echo '$(toolchain)' | cmp -s - "$(BUILD)/toolchain"; then \
	  rm -rf "$(BUILD)/CMakeCache.txt" "$(BUILD)/CMakeFiles" "$(BUILD)/toolchain"; \
	  cmake -S . -B "$(BUILD)" $(toolchain) $(CMAKE_FLAGS) && \
	  echo '$(toolchain)' >"$(BUILD)/toolchain"; \
	fi $(if $(CMAKE_FLAGS),&& cmake -S . -B "$(BUILD)" $(CMAKE_FLAGS) >/dev/null)

driver:
	@utils/install-deps.sh driver

demo: all driver
	@examples/demo.sh "$(BUILD)/demo"

# With conda everything is installed, so no test may be skipped for lack of it.
test: all driver
	@LIT_OPTS="$(if $(CONDA),--param require-all=1) $$LIT_OPTS" \
	  cmake --build "$(BUILD)" --target check-spv

# Debian's older lavapipe forms other subgroups than conda's, and fuses no Fma.
test-debian-lavapipe: all driver
	@utils/install-deps.sh debian-lavapipe
	@VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.$(shell uname -m).json \
	  LIT_OPTS="$(if $(CONDA),--param require-all=1) --filter 'Integration/.*($(subgroup_tests)|$(float_tests)|$(fault_tests))'" \
	  cmake --build "$(BUILD)" --target check-spv

# The front ends take 2 GB, so `make test` uses only those that are there.
test-front-ends: all driver
	@utils/install-deps.sh front-ends
	@$(if $(CONDA),PATH="$$PATH:$(DEPS)/zig/bin" CUDA_PATH="$(DEPS)/cuda" TRITON_PYTHON="$(DEPS)/triton/bin/python") \
	  LIT_OPTS="$(if $(CONDA),--param require-all=1 --param front-ends=1) --filter FrontEnds/" \
	  cmake --build "$(BUILD)" --target check-spv

# lit knows the driver and the Python that has NumPy.
differential: all driver
	@LIT_OPTS="-a --filter 'Differential/($(API))' --param programs=$(PROGRAMS) --param seed=$(SEED)" \
	  cmake --build "$(BUILD)" --target check-spv

differential-cfg: all driver
	@LIT_OPTS="-a --filter Differential/control-flow --param graphs=$(GRAPHS) --param seed=$(SEED)" \
	  cmake --build "$(BUILD)" --target check-spv

differential-gpu: all driver
	@LIT_OPTS="-a --filter Differential/GPU --param programs=$(PROGRAMS) --param seed=$(SEED)" \
	  cmake --build "$(BUILD)" --target check-spv

docs: configure
	@cmake --build "$(BUILD)" --target spv-reference
	@ls "$(BUILD)"/docs/*-reference.md

install: all
	@cmake --install "$(BUILD)" --prefix "$(PREFIX)"

package: all
	@utils/install-deps.sh package
	@cpack --config "$(BUILD)/CPackConfig.cmake" -B "$(BUILD)/packages"
	@rm -rf "$(BUILD)/packages/_CPack_Packages"

test-package: package
test-package test-fetch: all driver
	@LIT_OPTS="--param slow=1 --filter Slow/$(@:test-%=%)" \
	  cmake --build "$(BUILD)" --target check-spv

# Only the extension is compiled here. It links an installed copy of the build.
# conda's pip and build tools are plain Python, so they run on any PYTHON.
staging := $(abspath $(BUILD))/wheel
wheel: all
	@rm -rf "$(staging)" "$(BUILD)"/packages/*.whl
	@cmake --install "$(BUILD)" --prefix "$(staging)" >/dev/null
	@$(if $(CONDA),PYTHONPATH="$(python_tools)") \
	  CC="$(LLVM_PREFIX)/bin/clang" CXX="$(LLVM_PREFIX)/bin/clang++" LDFLAGS=-fuse-ld=lld \
	  CMAKE_PREFIX_PATH="$(staging):$(subst ;,:,$(prefixes))" SKBUILD_CMAKE_SOURCE_DIR=python \
	  "$(PYTHON)" -m pip wheel . --quiet --no-deps --wheel-dir "$(BUILD)/packages" \
	  $(if $(CONDA),--no-build-isolation)
	@rm -rf "$(staging)"
	@ls "$(BUILD)"/packages/*.whl

# This tries another Python and NumPy than `make test` does.
test-wheel: PYTHON := $(DEPS)/python/bin/python
test-wheel: wheel driver
	@LIT_OPTS="--param slow=1 --param wheel-python=$(PYTHON) \
	  --param prefixes=$(subst ;,:,$(prefixes)) --filter 'Slow/($(INSTALLS))'" \
	  cmake --build "$(BUILD)" --target check-spv

# The tests and the fuzzer share one instrumented build.
sanitized := BUILD="$(BUILD)-sanitize" \
  CMAKE_FLAGS=-DSPV_SANITIZE=address,undefined,fuzzer-no-link

sanitize:
	@utils/install-deps.sh sanitize
	@$(MAKE) --no-print-directory test $(sanitized)

# The runtime needs no MLIR, so it builds quickly alone. The usual tools compile
# the modules of its tests.
sanitize-runtime: all driver
	@utils/install-deps.sh sanitize
	@for kind in address thread; do \
	  $(MAKE) --no-print-directory configure BUILD="$(BUILD)-$$kind" CMAKE_FLAGS=-DSPV_SANITIZE=$$kind && \
	  cmake --build "$(BUILD)-$$kind" --target spv-runtime-tests && \
	  LIT_OPTS="--param runtime-build='$(abspath $(BUILD))-$$kind' --filter Integration/Runtime" \
	    cmake --build "$(BUILD)" --target check-spv || exit; \
	done

fuzz:
	@utils/install-deps.sh sanitize
	@$(MAKE) --no-print-directory configure $(sanitized)
	@cmake --build "$(BUILD)-sanitize" --target spv-$(FUZZER)-fuzzer
	@utils/fuzz.sh "$(BUILD)-sanitize" $(FUZZER) $(FUZZ_SECONDS) $(FUZZ_CORPUS)

# PoCL's environment has the translator, but also an older spirv-opt.
bench: all driver
	@utils/install-deps.sh bench
	@PATH="$$PATH:$(DEPS)/pocl/bin" bench/compile_time.py
	@bench/scaling.py --only compile

scaling: all
	@bench/scaling.py

# The CPU driver is left out, unless the caller's environment names it.
bench-gpu: wheel
	@utils/install-deps.sh bench-gpu
	@$(if $(filter file,$(origin VK_DRIVER_FILES)),unset VK_DRIVER_FILES;) \
	  export PATH="$$PATH:$(DEPS)/glslang/bin"; \
	  $(PYTHON) bench/gpu/kernel_speed.py compile "$(BUILD)/bench-gpu" $(BENCH_GPU_FLAGS) && \
	  $(PYTHON) bench/gpu/kernel_speed.py run "$(BUILD)/bench-gpu"
	@$(foreach name,VK_DRIVER_FILES OCL_ICD_VENDORS,$(if $(filter file,$(origin $(name))),unset $(name);)) \
	  export OCL_ICD_VENDORS="$${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"; \
	  for step in compile run; do \
	    $(if $(CONDA),"$(DEPS)/pyopencl/bin/python",$(PYTHON)) bench/gpu/everyday_speed.py \
	      $$step "$(BUILD)/bench-gpu" $(filter --small,$(BENCH_GPU_FLAGS)) || exit; \
	  done; \
	  $(PYTHON) -m zipfile --extract "$(BUILD)"/packages/*.whl "$(BUILD)/bench-gpu/python" && \
	  export PYTHONPATH="$(BUILD)/bench-gpu/python" $(if $(CONDA),CUDA_PATH="$${CUDA_PATH:-$(DEPS)/cuda}") && \
	  $(PYTHON) bench/gpu/launch_rate.py && \
	  $(PYTHON) bench/gpu/vendor_speed.py compile "$(BUILD)/bench-gpu" && \
	  $(PYTHON) bench/gpu/vendor_speed.py run "$(BUILD)/bench-gpu"

# clang-tidy reads the build's generated and precompiled headers.
lint: $(if $(filter clang-tidy,$(CHECKS)),all)
	@utils/install-deps.sh lint
	@status=0; for check in $(CHECKS); do \
	  PATH="$(if $(CONDA),$(DEPS)/lint/bin:)$$PATH" \
	    utils/lint.sh $$check $(FILES) || status=1; \
	done; exit $$status

env:
	@echo 'export PATH="$(tool_path):$$PATH"'
	@echo 'export PYTHONPATH="$(abspath $(BUILD))/python$${PYTHONPATH:+:$$PYTHONPATH}"'
	@$(foreach name,OCL_ICD_VENDORS VK_DRIVER_FILES VK_LAYER_PATH POCL_PREGION_VALUE_REMAT,\
	  $(if $($(name)),echo 'export $(name)="$($(name))"';)) true

clean:
	@if [ -f "$(BUILD)/CMakeCache.txt" ]; then cmake --build "$(BUILD)" --target clean; fi

help:
	@echo 'make        install what is missing and build into $(BUILD)/bin'
	@echo 'make demo   compile an example kernel, run it on OpenCL and Vulkan and check the numbers'
	@echo 'make test   run the tests'
	@echo "make test-debian-lavapipe  run the tests of subgroups, floats and drivers' faults on Debian's Vulkan driver"
	@echo 'make test-front-ends  install CUDA and HIP headers, Triton and Zig, and run their guides'
	@echo 'make differential  compare random programs with native code [PROGRAMS=$(PROGRAMS)] [SEED=$(SEED)] [API=opencl or vulkan]'
	@echo 'make differential-cfg  run random control-flow graphs on Vulkan [GRAPHS=$(GRAPHS)] [SEED=$(SEED)]'
	@echo 'make differential-gpu  compare random GPU-dialect programs with an evaluator [PROGRAMS=$(PROGRAMS)] [SEED=$(SEED)]'
	@echo 'make docs   write the references of ops and passes into $(BUILD)/docs'
	@echo 'make install  install the tools, libraries and docs [PREFIX=$(PREFIX)]'
	@echo 'make package  write a tarball and a .deb into $(BUILD)/packages'
	@echo 'make test-package  build the downstream example against both packages'
	@echo 'make test-fetch  build the downstream example with FetchContent'
	@echo 'make wheel  write the Python package into $(BUILD)/packages [PYTHON=$(PYTHON)]'
	@echo "make test-wheel  run the README's example from the wheel, and from pip install git+... [INSTALLS=wheel or pip-git]"
	@echo 'make sanitize  run the tests under ASan and UBSan'
	@echo "make sanitize-runtime  run the runtime's tests under ASan and TSan"
	@echo 'make fuzz   fuzz a parser [FUZZER=reader or ptx] [FUZZ_SECONDS=$(FUZZ_SECONDS)] [FUZZ_CORPUS=folder]'
	@echo 'make bench  time spv-compile beside llc, the Khronos translator and spirv-opt'
	@echo 'make scaling  measure what ten times the input costs'
	@echo 'make bench-gpu  time kernels and launches on a GPU, beside GLSL, PyTorch, OpenCL C and CuPy [PYTHON=$(PYTHON)] [BENCH_GPU_FLAGS=...]'
	@echo 'make lint   run the linters [FILES="..."] [CHECKS="$(CHECKS)"]'
	@echo 'make env    print the shell settings for the tools: eval "$$(make -s env)"'
	@echo 'make clean  remove what the build made'
