include("${PROJECT_SOURCE_DIR}/cmake/SpvDeviceLibrary.cmake")

set(embed "${PROJECT_SOURCE_DIR}/cmake/SpvEmbed.cmake")
foreach(prelude CUDAPrelude.cuh HLSLPrelude.hlsli)
  set(copy "${CMAKE_CURRENT_BINARY_DIR}/${prelude}")
  configure_file(${prelude} "${copy}" COPYONLY)
  add_custom_command(OUTPUT "${copy}.inc"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${copy}" -P "${embed}"
    DEPENDS "${copy}" "${embed}" VERBATIM)
  list(APPEND preludes "${copy}.inc")
endforeach()

spv_add_library(SpvSource Clang.cpp Flags.cpp Source.cpp ${preludes}
  LINK SpvSupport)
target_include_directories(SpvSource PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
set_source_files_properties(Clang.cpp PROPERTIES
  COMPILE_DEFINITIONS SPV_CLANG="${SPV_CLANG}")
