spv_add_library(SpvGrammar Grammar.cpp)
