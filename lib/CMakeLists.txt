add_subdirectory(Conversion)
add_subdirectory(Target)

spv_add_library(SpvRegistration
  Registration.cpp

  LINK
  MLIRDLTIDialect
  MLIRLLVMDialect
  MLIRTransforms
  SpvLegalizeLLVM
  SpvLLVMTranslations
)
