add_executable(spv-runtime-test Inputs/runtime-test.cpp)
add_executable(spv-runtime-c-test Inputs/c-api.c)
set_target_properties(spv-runtime-c-test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
find_package(Threads REQUIRED)
foreach(program spv-runtime-test spv-runtime-c-test)
  target_link_libraries(${program} PRIVATE SpvDialect::Runtime Threads::Threads)
  set_target_properties(${program} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endforeach()
spv_set_options(spv-runtime-test)
spv_avoid_shared_libraries(spv-runtime-test)

add_library(SpvFaultyLoader MODULE Inputs/faulty-loader.c)
target_include_directories(SpvFaultyLoader SYSTEM PRIVATE "${SPV_VULKAN_HEADERS}")
target_link_libraries(SpvFaultyLoader PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(SpvFaultyLoader PROPERTIES
  OUTPUT_NAME vulkan SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/faulty-loader")

add_custom_target(spv-runtime-tests
  DEPENDS spv-runtime-test spv-runtime-c-test SpvFaultyLoader)
