# For a project that links MLIR's C API into a library of its own.
spv_add_library(SpvCAPIStatic Compiler.cpp PCH Core LINK SpvAll)

spv_add_shared_library(SpvDialectC SHARED SharedLibrary.cpp EXPORTS "mlir*")
spv_export(SpvDialectC CAPI)
set_target_properties(SpvDialectC PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# Nothing in the library refers to the functions that it is there to export.
target_link_options(SpvDialectC PRIVATE
  "LINKER:--whole-archive,$<TARGET_FILE:SpvCAPIStatic>,$<TARGET_FILE:MLIRCAPIIR>,--no-whole-archive")
target_link_libraries(SpvDialectC PRIVATE SpvCAPIStatic MLIRCAPIIR)
if(TARGET LLVMCore AND (SPV_STATIC_LLVM OR NOT LLVM_LINK_LLVM_DYLIB))
  target_compile_definitions(SpvDialectC PRIVATE SPV_PRIVATE_LLVM)
endif()
