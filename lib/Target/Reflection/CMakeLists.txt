spv_add_library(SpvReflection Embedding.cpp JSON.cpp LINK SpvWords)
