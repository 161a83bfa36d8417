spv_add_library(SpvVendor
  ConvertVendorDialects.cpp
  InlineIntoKernels.cpp
  Intrinsics.cpp
  MapAddressSpaces.cpp
  PrepareVendorKernels.cpp
  RefuseImports.cpp
  ResolveShortAddresses.cpp
  TrapPanics.cpp

  PCH LLVMDialect
  DEPENDS SpvVendorPassesIncGen

  LINK
  MLIRBuiltinToLLVMIRTranslation
  MLIRDLTIDialect
  MLIRLLVMIRToLLVMTranslation
  MLIRLLVMToLLVMIRTranslation
  MLIRNVVMToLLVM
  MLIRNVVMToLLVMIRTranslation
  MLIRROCDLToLLVMIRTranslation
  MLIRTargetLLVMIRImport
  SpvKernel
)
