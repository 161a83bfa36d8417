spv_add_tool(spv-translate spv-translate.cpp
  LINK SpvRegistration SpvToolFiles SpvJemalloc MLIRTranslateLib)
