if(NOT TARGET SpvRuntimeStatic)
  return()
endif()

spv_add_tool(spv-run
  Arguments.cpp
  Npy.cpp
  Outputs.cpp
  spv-run.cpp

  LINK
  SpvRuntimeStatic
  SpvSupport
)
spv_avoid_shared_libraries(spv-run)
target_compile_definitions(spv-run PRIVATE SPV_VERSION="${PROJECT_VERSION}")
if(SPV_SANITIZE)
  target_compile_definitions(spv-run PRIVATE SPV_LOADS_DRIVERS)
endif()
