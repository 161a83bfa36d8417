add_subdirectory(spv-opt)
add_subdirectory(spv-run)
add_subdirectory(spv-translate)
add_subdirectory(spv-compile)
