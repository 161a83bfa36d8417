spv_add_library(SpvTransforms
  Descriptors.cpp
  FreezeSpecConstants.cpp
  GrammarNeeds.cpp
  InferRequirements.cpp
  Interfaces.cpp
  Limits.cpp
  PlainTypes.cpp
  Requirements.cpp
  RuleNeeds.cpp
  SetSpecConstants.cpp
  SlotDestructuring.cpp
  SlotPromotion.cpp
  Slots.cpp
  StripDebugInfo.cpp
  TargetEnv.cpp
  TypeRewriter.cpp
  Upgrade.cpp

  PCH Core
  DEPENDS SpvDialectIncGen SpvTransformsIncGen

  LINK
  MLIRMemorySlotInterfaces
  MLIRPass
  SpvDialect
)
