spv_add_library(SpvLLVMImport
  CopyBody.cpp
  DebugInfoChecks.cpp
  DropUnselected.cpp
  Examples.cpp
  Import.cpp
  LongZeros.cpp
  Metadata.cpp
  Normalize.cpp
  Reader.cpp
  WidePhis.cpp

  PCH LLVMDialect
  DEPENDS SpvBaseIncGen

  LINK
  MLIRDLTIDialect
  MLIRLLVMDialect
  MLIRLLVMIRToLLVMTranslation
  MLIRTargetLLVMIRImport
  SpvSupport
  SpvWords
)

spv_add_library(SpvLLVMTranslations
  Translations.cpp

  PCH LLVMDialect

  LINK
  MLIRBuiltinToLLVMIRTranslation
  MLIRLLVMToLLVMIRTranslation
  MLIRTranslateLib
  SpvLLVMImport
  SpvToLLVM
)
