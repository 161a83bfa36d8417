spv_add_library(SpvToolFiles Files.cpp)
target_include_directories(SpvToolFiles INTERFACE ..)
