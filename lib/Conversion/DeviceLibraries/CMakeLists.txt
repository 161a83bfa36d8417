include("${PROJECT_SOURCE_DIR}/cmake/SpvDeviceLibrary.cmake")
# One operation that may not fuse would forbid it to a whole OpenCL module.
spv_compile_device_library(Device/Library.cpp -ffp-contract=fast)

spv_add_library(SpvDeviceLibraries
  Alternatives.cpp
  Format.cpp
  Integers.cpp
  LibraryCall.cpp
  LowerDeviceLibraries.cpp
  Math.cpp
  Printing.cpp
  Strings.cpp
  WorkItems.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/Library.bc.inc"

  PCH LLVMDialect
  DEPENDS SpvDeviceLibrariesPassesIncGen

  LINK
  SpvEmbeddedLibrary
  SpvKernel
)
set_source_files_properties(LowerDeviceLibraries.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
