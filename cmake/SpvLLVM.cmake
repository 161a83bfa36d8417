# Defines SpvLLVM, the LLVM libraries that the project uses, once MLIR is found.
# The installed package reads this file too.
#
# A process must hold one copy of LLVM. An executable or shared library gets
# libLLVM.so if its SPV_SHARED_MLIR property is set, the static libraries if
# SPV_STATIC_LLVM is, and otherwise whichever MLIR's own libraries name. One that
# links no MLIR can ask for the static ones with SPV_AVOID_SHARED_LLVM.

function(spv_define_llvm)
  set(components
    LLVMAnalysis LLVMAsmParser LLVMBitReader LLVMBitWriter LLVMCore LLVMDemangle
    LLVMFrontendOpenMP LLVMIRReader LLVMLinker LLVMSupport LLVMSupportLSP
    LLVMTargetParser LLVMTransformUtils)
  set(replace_shared OFF)
  if(NOT TARGET LLVM)
    set(libraries ${components})
  elseif(NOT TARGET LLVMCore)
    set(libraries LLVM)
  elseif(LLVM_LINK_LLVM_DYLIB AND NOT SPV_STATIC_LLVM)
    list(TRANSFORM components REPLACE "(.+)"
      "$<IF:$<BOOL:$<TARGET_PROPERTY:SPV_AVOID_SHARED_LLVM>>,\\1,LLVM>"
      OUTPUT_VARIABLE libraries)
  else()
    list(TRANSFORM components REPLACE "(.+)"
      "$<IF:$<BOOL:$<TARGET_PROPERTY:SPV_SHARED_MLIR>>,LLVM,\\1>"
      OUTPUT_VARIABLE libraries)
    set(replace_shared ${LLVM_LINK_LLVM_DYLIB})
  endif()
  if(NOT TARGET SpvLLVM)
    add_library(SpvLLVM INTERFACE IMPORTED GLOBAL)
    target_link_libraries(SpvLLVM INTERFACE ${libraries})
  endif()
  if(NOT replace_shared)
    return()
  endif()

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
endfunction()

spv_define_llvm()
