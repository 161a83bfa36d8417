add_subdirectory(Dialect)
add_subdirectory(Analysis)
add_subdirectory(Compiler)
add_subdirectory(Conversion)
add_subdirectory(Support)
add_subdirectory(Target)

spv_add_library(SpvRegistration
  Registration.cpp

  DEPENDS SpvDialectIncGen SpvShaderBuiltinsPassesIncGen SpvTransformsIncGen

  LINK
  MLIRDLTIDialect
  MLIRGPUTransforms
  MLIRLLVMDialect
  MLIRTransforms
  SpvBinary
  SpvCompiler
  SpvLegalizeLLVM
  SpvLibrary
  SpvLLVMToSpv
  SpvLLVMTranslations
  SpvShaderBuiltins
  SpvOffloading
  SpvToLLVM
)

# All that another compiler needs, and the one list of the project's libraries.
add_library(SpvAll INTERFACE)
target_link_libraries(SpvAll INTERFACE SpvRegistration)
spv_export(SpvAll SpvDialect)

add_subdirectory(CAPI)
