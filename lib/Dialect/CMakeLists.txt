add_subdirectory(Grammar)
add_subdirectory(IR)
add_subdirectory(Transforms)
