if(NOT TARGET MLIR OR NOT TARGET LLVM)
  message(STATUS "Leaving out SpvDialectPlugin: it needs libMLIR.so and libLLVM.so")
  return()
endif()

spv_add_shared_library(SpvDialectPlugin MODULE LLVMPlugin.cpp MLIRPlugin.cpp
  EXPORTS llvmGetPassPluginInfo mlirGetDialectPluginInfo mlirGetPassPluginInfo)
spv_export(SpvDialectPlugin Plugin)
target_link_libraries(SpvDialectPlugin PRIVATE SpvAll)
# opt and clang do not load libMLIR.so themselves, so the plugin must find it.
set_target_properties(SpvDialectPlugin PROPERTIES
  PREFIX "" SPV_SHARED_MLIR ON
  INSTALL_RPATH "${LLVM_LIBRARY_DIR}" BUILD_WITH_INSTALL_RPATH ON)
