add_subdirectory(EmbeddedLibrary)
add_subdirectory(LLVMImport)
add_subdirectory(Reflection)
add_subdirectory(SPIRV)
