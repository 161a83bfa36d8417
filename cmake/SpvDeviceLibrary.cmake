include_guard()

find_program(SPV_CLANG NAMES clang-22 clang HINTS "${LLVM_TOOLS_BINARY_DIR}"
  NAMES_PER_DIR REQUIRED DOC "clang 22, which compiles the libraries of device code")

# spv_compile_device_library(<source> <clang flag>...) compiles C++ for devices.
# The bitcode becomes the list of a C array in Library.bc.inc, in the current
# binary folder.
function(spv_compile_device_library source)
  # No floats where the source has bits, since a device may flush them. No tables,
  # and selects rather than branches.
  set(flags -target spir64 -std=c++17 -O1 -Wall -emit-llvm -fno-exceptions
    -fdenormal-fp-math=dynamic -Xclang -no-implicit-float
    -fno-jump-tables -fno-vectorize -fno-slp-vectorize
    -mllvm -phi-node-folding-threshold=8
    -mllvm -two-entry-phi-node-folding-threshold=16)
  set(bitcode "${CMAKE_CURRENT_BINARY_DIR}/Library.bc")
  set(embed "${PROJECT_SOURCE_DIR}/cmake/SpvEmbed.cmake")
  add_custom_command(OUTPUT "${bitcode}.inc"
    COMMAND "${SPV_CLANG}" ${flags} ${ARGN} -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
      -o "${bitcode}" -MD -MF "${bitcode}.d" -MT "${bitcode}.inc"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${bitcode}" -P "${embed}"
    DEPENDS "${source}" "${embed}" DEPFILE "${bitcode}.d" VERBATIM)
endfunction()
