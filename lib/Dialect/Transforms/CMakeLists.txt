spv_add_library(SpvTransforms
  GrammarNeeds.cpp
  InferRequirements.cpp
  Interfaces.cpp
  Requirements.cpp
  RuleNeeds.cpp
  TargetEnv.cpp

  PCH Core
  DEPENDS SpvDialectIncGen SpvTransformsIncGen

  LINK
  MLIRPass
  SpvDialect
)
