spv_add_tool(spv-compile spv-compile.cpp SPIRVTools.cpp
  LINK SpvRegistration SpvToolFiles SpvJemalloc ${CMAKE_DL_LIBS})

# Binding a shared libstdc++ takes a fifth of the time of a small kernel.
check_linker_flag(CXX -static-libstdc++ SPV_HAVE_STATIC_LIBSTDCXX)
if(SPV_HAVE_STATIC_LIBSTDCXX AND SPV_STATIC_LLVM AND NOT SPV_SANITIZE)
  target_link_options(spv-compile PRIVATE -static-libstdc++ -static-libgcc)
endif()

# The archive is linked. A shared library is loaded only for --validate and -S,
# so that the tool starts quickly and runs where that library is missing.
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

set(archive "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}SPIRV-Tools${CMAKE_STATIC_LIBRARY_SUFFIX}")
target_include_directories(spv-compile SYSTEM PRIVATE "${SPV_TOOLS_INCLUDE_DIR}")
if(EXISTS "${archive}")
  target_link_libraries(spv-compile PRIVATE "${archive}")
  set(definition SPV_TOOLS_LINKED)
else()
  file(RELATIVE_PATH private "${CMAKE_INSTALL_FULL_BINDIR}"
    "${CMAKE_INSTALL_FULL_LIBDIR}/SpvDialect")
  set(definition SPV_TOOLS_PATH="${SPV_TOOLS_LIBRARY}"
    SPV_PRIVATE_LIBRARIES="${private}")
  # The installed tool must not depend on where this build found the library.
  if(SPV_INSTALL)
    file(REAL_PATH "${SPV_TOOLS_LIBRARY}" library)
    cmake_path(GET SPV_TOOLS_LIBRARY FILENAME name)
    install(FILES "${library}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/SpvDialect"
      RENAME "${name}")
  endif()
endif()
set_source_files_properties(SPIRVTools.cpp PROPERTIES
  COMPILE_DEFINITIONS "${definition}")
