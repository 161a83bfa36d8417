spv_add_library(SpvGPUHostToLLVM
  AttachTarget.cpp
  CallBuilder.cpp
  Finish.cpp
  HostMemory.cpp
  LowerGPUOps.cpp
  LowerVectors.cpp
  PackElements.cpp
  Pipeline.cpp
  PlaceBuffers.cpp
  Prepare.cpp

  PCH DeviceDialects
  DEPENDS SpvGPUHostToLLVMPassesIncGen

  LINK
  MLIRAffineToStandard
  MLIRAsyncToLLVM
  MLIRAsyncTransforms
  MLIRBufferizationToMemRef
  MLIRGPUTransforms
  MLIRIndexToLLVM
  MLIRLinalgTransforms
  MLIRMathToFuncs
  MLIRMathToLibm
  MLIRMemRefTransforms
  MLIRReconcileUnrealizedCasts
  MLIRVectorToLLVMPass
  MLIRVectorToSCF
  MLIRVectorTransforms
  SpvGPUToSpv
)
