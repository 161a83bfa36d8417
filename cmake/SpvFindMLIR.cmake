# Finds MLIR 22 and defines SpvLLVM, the LLVM libraries that the project uses.

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "SpvDialect needs MLIR 22, but ${MLIR_DIR} holds "
    "${LLVM_PACKAGE_VERSION}. Pass -DMLIR_DIR=<prefix>/lib/cmake/mlir.")
endif()

set(components
  LLVMAnalysis LLVMAsmParser LLVMBitReader LLVMBitWriter LLVMCore LLVMDemangle
  LLVMFrontendOpenMP LLVMIRReader LLVMLinker LLVMSupport LLVMSupportLSP
  LLVMTargetParser LLVMTransformUtils)

add_library(SpvLLVM INTERFACE IMPORTED GLOBAL)
if(TARGET LLVM AND LLVM_LINK_LLVM_DYLIB
    AND NOT (SPV_STATIC_LLVM AND TARGET LLVMCore))
  target_link_libraries(SpvLLVM INTERFACE LLVM)
  return()
endif()
target_link_libraries(SpvLLVM INTERFACE ${components})

# Distributions make MLIR's static libraries depend on libLLVM.so. Loading it
# takes ten times as long as compiling a small kernel.
foreach(library IN LISTS MLIR_EXPORTED_TARGETS MLIR_ALL_LIBS)
  if(TARGET ${library})
    get_target_property(dependencies ${library} INTERFACE_LINK_LIBRARIES)
    if(dependencies)
      list(TRANSFORM dependencies REPLACE "^(\\$<LINK_ONLY:)?LLVM>?$" SpvLLVM)
      set_target_properties(${library} PROPERTIES
        INTERFACE_LINK_LIBRARIES "${dependencies}")
    endif()
  endif()
endforeach()
