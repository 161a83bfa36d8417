add_subdirectory(spv-opt)
add_subdirectory(spv-translate)
