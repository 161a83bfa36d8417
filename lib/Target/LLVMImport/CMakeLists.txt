spv_add_library(SpvLLVMImport
  DebugCycles.cpp
  Import.cpp
  LongZeros.cpp
  Normalize.cpp
  Reader.cpp
  WidePhis.cpp

  PCH LLVMDialect

  LINK
  MLIRDLTIDialect
  MLIRLLVMDialect
  MLIRLLVMIRToLLVMTranslation
  MLIRTargetLLVMIRImport
  SpvLLVMLayout
  SpvSupport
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
