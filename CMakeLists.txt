cmake_minimum_required(VERSION 3.21)
project(SpvDialect VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Compiles LLVM IR and MLIR to SPIR-V for OpenCL and Vulkan")

option(SPV_WERROR "Treat warnings as errors" OFF)
option(SPV_ASSERTIONS "Keep assertions in any build type" OFF)
option(SPV_PRECOMPILE_HEADERS "Precompile MLIR's headers" ON)
option(SPV_STATIC_LLVM "Link LLVM's static libraries where they exist"
  ${PROJECT_IS_TOP_LEVEL})
option(SPV_JEMALLOC "Link jemalloc into the compiler tools, if its archive is found" ON)
option(SPV_ORDER_FUNCTIONS "Lay spv-compile out for a fast start, with valgrind and lld" OFF)
option(SPV_BUILD_TESTS "Add the check-spv target" ${PROJECT_IS_TOP_LEVEL})
option(SPV_INSTALL "Build everything by default, and add the rules to install it"
  ${PROJECT_IS_TOP_LEVEL})
set(SPV_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
elseif(NOT SPV_INSTALL)
  # Another project builds only what its own targets use.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "SpvDialect needs MLIR 22, but ${MLIR_DIR} holds "
    "${LLVM_PACKAGE_VERSION}. Pass -DMLIR_DIR=<prefix>/lib/cmake/mlir.")
endif()

include(GNUInstallDirs)
include(cmake/SpvLLVM.cmake)
include(cmake/SpvTargets.cmake)

add_subdirectory(include/SpvDialect)
add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(python)
add_subdirectory(docs)
if(SPV_BUILD_TESTS)
  add_subdirectory(test)
endif()
if(SPV_INSTALL)
  include(cmake/SpvInstall.cmake)
endif()
