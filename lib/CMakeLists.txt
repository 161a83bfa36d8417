add_subdirectory(Dialect)
add_subdirectory(Analysis)
add_subdirectory(Compiler)
add_subdirectory(Conversion)
add_subdirectory(Kernel)
add_subdirectory(Runtime)
add_subdirectory(Source)
add_subdirectory(Support)
add_subdirectory(Target)
add_subdirectory(Transforms)

spv_add_library(SpvRegistration
  Registration.cpp

  DEPENDS SpvDialectIncGen SpvTransformsIncGen

  LINK
  MLIRDLTIDialect
  MLIRGPUTransforms
  MLIRLLVMDialect
  MLIRTransforms
  SpvBinary
  SpvCompiler
  SpvLLVMTranslations
  SpvToLLVM
)

# All that another compiler needs, and the one list of the project's libraries.
add_library(SpvAll INTERFACE)
target_link_libraries(SpvAll INTERFACE SpvRegistration SpvSource)
spv_export(SpvAll SpvDialect)

add_subdirectory(CAPI)
