spv_add_tool(spv-opt spv-opt.cpp
  LINK SpvRegistration SpvToolFiles SpvJemalloc MLIROptLib)
