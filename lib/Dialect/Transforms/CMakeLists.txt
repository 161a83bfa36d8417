spv_add_library(SpvTransforms
  FreezeSpecConstants.cpp
  GrammarNeeds.cpp
  InferRequirements.cpp
  Interfaces.cpp
  Requirements.cpp
  RuleNeeds.cpp
  SetSpecConstants.cpp
  StripDebugInfo.cpp
  TargetEnv.cpp
  TypeRewriter.cpp

  PCH Core
  DEPENDS SpvDialectIncGen SpvTransformsIncGen

  LINK
  MLIRPass
  SpvDialect
)
