# A compiler of its own, built on SpvDialect. Copy this folder to start another.
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=<where SpvDialect is installed>
#   cmake -S . -B build -DSPV_GIT_URL=<SpvDialect's repository>
#   cmake --build build --target run

cmake_minimum_required(VERSION 3.21)
project(SafeCompile LANGUAGES C CXX)

set(SPV_GIT_URL "" CACHE STRING "Build SpvDialect from this repository")
set(SPV_GIT_TAG HEAD CACHE STRING "The branch, tag or commit to build")
option(SHARED_MLIR "Link libMLIR.so instead of MLIR's static libraries" OFF)
set(TARGET_ENV vulkan CACHE STRING "Where `run` launches the kernel")

if(SPV_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(SpvDialect
    GIT_REPOSITORY "${SPV_GIT_URL}" GIT_TAG "${SPV_GIT_TAG}")
  FetchContent_MakeAvailable(SpvDialect)
else()
  find_package(SpvDialect 0.1 REQUIRED)
endif()

add_executable(safe-compile safe-compile.cpp)
target_link_libraries(safe-compile PRIVATE SpvDialect::SpvDialect)
set_target_properties(safe-compile PROPERTIES SPV_SHARED_MLIR ${SHARED_MLIR})

if(TARGET SpvDialect::spv-run)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_custom_target(run
    COMMAND safe-compile "${PROJECT_SOURCE_DIR}/divide.ll" ${TARGET_ENV} divide.spv
    COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/launch.py"
      "$<TARGET_FILE:SpvDialect::spv-run>" divide.spv
    VERBATIM)
endif()
