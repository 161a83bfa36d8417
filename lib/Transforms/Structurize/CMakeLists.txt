spv_add_library(SpvStructurize
  AnalyzeUniformity.cpp
  BuildConstructs.cpp
  ExtendLoops.cpp
  FindLoops.cpp
  Flows.cpp
  Graph.cpp
  Nesting.cpp
  Spills.cpp
  Structurize.cpp

  PCH Core
  DEPENDS SpvDialectIncGen SpvStructurizePassesIncGen

  LINK
  MLIRPass
  SpvAnalysis
  SpvDialect
  SpvKernel
)
