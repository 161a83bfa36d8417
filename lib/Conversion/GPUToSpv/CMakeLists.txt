spv_add_precompiled_headers(DeviceDialects
  mlir/Dialect/Arith/IR/Arith.h mlir/Dialect/Func/IR/FuncOps.h
  mlir/Dialect/GPU/IR/GPUDialect.h mlir/Dialect/LLVMIR/LLVMDialect.h
  mlir/Dialect/Math/IR/Math.h mlir/Dialect/MemRef/IR/MemRef.h
  mlir/Dialect/SCF/IR/SCF.h mlir/Dialect/Vector/IR/VectorOps.h
  mlir/Pass/Pass.h mlir/Transforms/DialectConversion.h llvm/ADT/TypeSwitch.h
  SpvDialect/Kernel/IR/Ops.h DEPENDS SpvKernelIncGen)

spv_add_library(SpvGPUToSpv
  Atomics.cpp
  CheckDeviceCode.cpp
  ConvertDeviceCode.cpp
  DescriptorBuilder.cpp
  DeviceBuilder.cpp
  DeviceForms.cpp
  Dialects.cpp
  ElementAddress.cpp
  EmulateSmallFloats.cpp
  EmulatedMatrices.cpp
  ExpandViews.cpp
  ExtractKernels.cpp
  FlattenControlFlow.cpp
  Folding.cpp
  InlineDeviceFunctions.cpp
  KernelABI.cpp
  LoopAllocations.cpp
  LowerAllocations.cpp
  LowerCollectives.cpp
  LowerDeviceAffine.cpp
  LowerDeviceComplex.cpp
  LowerDeviceIndices.cpp
  LowerDeviceMath.cpp
  LowerDeviceVectors.cpp
  LowerPrintf.cpp
  Matrices.cpp
  MemRefHints.cpp
  Modules.cpp
  NarrowByRange.cpp
  PackSubByteElements.cpp
  ParseAroundHostCode.cpp
  Ranges.cpp
  Reductions.cpp
  RowBuilder.cpp
  SimplifyDeviceCode.cpp
  SizeBounds.cpp
  SplitAggregates.cpp
  Storage.cpp
  TuneAccesses.cpp
  Uniformity.cpp
  UpstreamAttributes.cpp
  VectorAccesses.cpp
  VectorMoves.cpp
  VectorReductions.cpp

  PCH DeviceDialects
  DEPENDS SpvDialectIncGen SpvGPUToSpvPassesIncGen SpvLLVMToSpvPassesIncGen

  LINK
  MLIRAffineDialect
  MLIRArithToLLVM
  MLIRArithTransforms
  MLIRAsyncDialect
  MLIRBufferizationDialect
  MLIRComplexToLLVM
  MLIRComplexToStandard
  MLIRControlFlowToLLVM
  MLIRFuncToLLVM
  MLIRGPUDialect
  MLIRIndexDialect
  MLIRLinalgDialect
  MLIRMathToLLVM
  MLIRMemRefToLLVM
  MLIRParser
  MLIRSCFToControlFlow
  MLIRSPIRVDialect
  MLIRTensorDialect
  MLIRUBToLLVM
  MLIRVectorToLLVM
  SpvDialect
  SpvKernel
)
