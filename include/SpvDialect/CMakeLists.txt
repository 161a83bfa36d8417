add_subdirectory(Compiler)
add_subdirectory(Conversion)
add_subdirectory(Dialect/IR)
add_subdirectory(Dialect/Transforms)
