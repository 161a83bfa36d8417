spv_add_tool(spv-compile spv-compile.cpp Sources.cpp SPIRVTools.cpp
  LINK SpvRegistration SpvSource SpvToolFiles SpvJemalloc ${CMAKE_DL_LIBS})

# Binding a shared libstdc++ takes a fifth of the time of a small kernel.
check_linker_flag(CXX -static-libstdc++ SPV_HAVE_STATIC_LIBSTDCXX)
if(SPV_HAVE_STATIC_LIBSTDCXX AND SPV_STATIC_LLVM AND NOT SPV_SANITIZE)
  target_link_options(spv-compile PRIVATE -static-libstdc++ -static-libgcc)
endif()

if(SPV_ORDER_FUNCTIONS AND NOT SPV_SANITIZE)
  include("${PROJECT_SOURCE_DIR}/cmake/SpvOrderFunctions.cmake")
  spv_order_functions(spv-compile
    row_norms.cl "row_norms.cl --target-env=vulkan" "gpu/softmax.mlir --target-env=vulkan")
endif()

# SPIRV-Tools is loaded only for --validate and -S, which spares every other
# start. It lies at one path relative to the tool, both here and once installed.
find_library(SPV_TOOLS_LIBRARY NAMES SPIRV-Tools-shared SPIRV-Tools NAMES_PER_DIR)
if(SPV_TOOLS_LIBRARY)
  get_filename_component(folder "${SPV_TOOLS_LIBRARY}" DIRECTORY)
  find_path(SPV_TOOLS_INCLUDE_DIR spirv-tools/libspirv.h
    HINTS "${folder}/../include" "${folder}/../../include" NO_CMAKE_PATH)
endif()
if(NOT SPV_TOOLS_LIBRARY OR NOT SPV_TOOLS_INCLUDE_DIR)
  message(STATUS "No SPIRV-Tools library: spv-compile will refuse --validate and -S")
  return()
endif()

set(destination "${CMAKE_INSTALL_LIBDIR}/SpvDialect")
set(name "libSPIRV-Tools${CMAKE_SHARED_MODULE_SUFFIX}")
file(RELATIVE_PATH path "${CMAKE_INSTALL_FULL_BINDIR}"
  "${CMAKE_INSTALL_FULL_LIBDIR}/SpvDialect/${name}")
cmake_path(SET library NORMALIZE "${PROJECT_BINARY_DIR}/bin/${path}")
set_source_files_properties(SPIRVTools.cpp PROPERTIES
  COMPILE_OPTIONS "-isystem;${SPV_TOOLS_INCLUDE_DIR}"
  COMPILE_DEFINITIONS SPV_TOOLS_PATH="${path}")

if(SPV_TOOLS_LIBRARY MATCHES "\\${CMAKE_STATIC_LIBRARY_SUFFIX}$")
  # Debian ships only an archive, so make a shared library of it.
  cmake_path(GET library PARENT_PATH folder)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(SPIRV-Tools-module MODULE "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
  target_link_libraries(SPIRV-Tools-module PRIVATE
    -Wl,--whole-archive "${SPV_TOOLS_LIBRARY}" -Wl,--no-whole-archive)
  set_target_properties(SPIRV-Tools-module PROPERTIES
    OUTPUT_NAME SPIRV-Tools LIBRARY_OUTPUT_DIRECTORY "${folder}")
  add_dependencies(spv-compile SPIRV-Tools-module)
else()
  configure_file("${SPV_TOOLS_LIBRARY}" "${library}" COPYONLY)
endif()
if(SPV_INSTALL)
  install(FILES "${library}" DESTINATION "${destination}")
endif()
