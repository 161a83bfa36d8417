spv_add_library(SpvToolFiles Files.cpp Heap.cpp Help.cpp LINK SpvSupport)
target_include_directories(SpvToolFiles INTERFACE ..)
