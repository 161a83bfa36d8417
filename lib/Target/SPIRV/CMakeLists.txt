spv_add_library(SpvWords Words.cpp LINK SpvGrammar)

spv_add_library(SpvBinary
  DeserializeFunction.cpp
  DeserializeGlobals.cpp
  Deserializer.cpp
  SerializeFunction.cpp
  Serializer.cpp
  Translations.cpp

  PCH Core
  DEPENDS SpvDialectIncGen

  LINK
  MLIRParser
  MLIRTranslateLib
  SpvDialect
  SpvTransforms
  SpvWords
)
