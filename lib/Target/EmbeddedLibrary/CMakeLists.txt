spv_add_library(SpvEmbeddedLibrary
  Import.cpp

  PCH LLVMDialect

  LINK
  MLIRDLTIDialect
  MLIRLLVMIRToLLVMTranslation
  MLIRTargetLLVMIRImport
)
