spv_add_library(SpvToolFiles Files.cpp Heap.cpp Help.cpp INTERNAL LINK SpvSupport)
target_include_directories(SpvToolFiles INTERFACE ..)
