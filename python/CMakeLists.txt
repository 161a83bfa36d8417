# Builds the package into <build folder>/python/spv_dialect.
#
# This folder is also a project of its own, which links an installed SpvDialect.
# `make wheel` builds it so, to reuse the libraries that are already compiled.

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.21)
  project(SpvDialectPython LANGUAGES C CXX)
  set(SPV_STATIC_LLVM ON)
  find_package(SpvDialect REQUIRED)
endif()

# Tells the tests which interpreter can import the package.
set(SPV_PYTHON "" CACHE INTERNAL "")

find_package(Python 3.11 QUIET
  COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  set(lack "Python 3.11 or later, with its headers (Debian: python3-dev)")
elseif(NOT TARGET SpvDialect::RuntimeStatic)
  set(lack "the runtime, which this build leaves out")
elseif(SPV_SANITIZE)
  set(lack "a build without sanitizers")
else()
  find_package(nanobind 2.10 CONFIG QUIET HINTS "${Python_SITELIB}/nanobind")
  if(NOT nanobind_FOUND)
    set(lack "nanobind 2.10 or later")
  endif()
endif()
if(lack AND SKBUILD)
  message(FATAL_ERROR "The Python package needs ${lack}")
elseif(lack)
  message(STATUS "Leaving out the Python package: it needs ${lack}")
  return()
endif()
set(SPV_PYTHON "${Python_EXECUTABLE}" CACHE INTERNAL "")

nanobind_add_module(spv-python STABLE_ABI NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS
  NB_DOMAIN spv_dialect
  native/Compiler.cpp
  native/DLPack.cpp
  native/Launch.cpp
  native/Module.cpp
  native/Runtime.cpp
)
set(package "${PROJECT_BINARY_DIR}/python/spv_dialect")
set_target_properties(spv-python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")
target_link_libraries(spv-python PRIVATE
  SpvDialect::SpvDialect SpvDialect::RuntimeStatic SpvDialect::Source)
target_compile_options(spv-python PRIVATE
  -Wall -Wextra -Wno-unused-parameter $<$<BOOL:${SPV_WERROR}>:-Werror>)

if(SPV_STATIC_LLVM AND TARGET LLVMCore)
  target_compile_definitions(spv-python PRIVATE SPV_PRIVATE_LLVM)
  # A driver may bring a newer libstdc++ than the system's, and fails to load
  # into a process that already has the older one.
  target_link_options(spv-python PRIVATE -static-libstdc++ -static-libgcc)
endif()
# Other packages, such as Triton, and the drivers hold other copies of LLVM.
set(script "${CMAKE_CURRENT_BINARY_DIR}/exports.map")
file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: PyInit__native; local: *; };\n")
target_link_options(spv-python PRIVATE
  -Wl,--gc-sections,--as-needed "LINKER:--version-script=${script}")

if(SKBUILD)
  install(TARGETS spv-python LIBRARY DESTINATION spv_dialect COMPONENT python)
  return()
endif()

# With links, an edit to the Python needs no build.
file(GLOB sources CONFIGURE_DEPENDS spv_dialect/*.py spv_dialect/*.pyi spv_dialect/*.typed)
file(MAKE_DIRECTORY "${package}")
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK "${source}" "${package}/${name}" SYMBOLIC)
endforeach()
