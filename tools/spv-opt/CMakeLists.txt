spv_add_tool(spv-opt spv-opt.cpp
  LINK SpvAll SpvToolFiles SpvJemalloc MLIROptLib)
