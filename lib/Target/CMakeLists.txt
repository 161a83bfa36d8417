add_subdirectory(LLVMImport)
add_subdirectory(SPIRV)
