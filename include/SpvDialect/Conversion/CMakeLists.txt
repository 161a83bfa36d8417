add_subdirectory(LegalizeLLVM)
add_subdirectory(Builtins)
add_subdirectory(LLVMToSpv)
add_subdirectory(Structurize)
