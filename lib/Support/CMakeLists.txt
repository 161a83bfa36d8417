spv_add_library(SpvSupport Nesting.cpp)
