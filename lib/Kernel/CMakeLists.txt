spv_add_library(SpvKernel
  Analysis/Access.cpp
  Analysis/Alignments.cpp
  Analysis/Allocas.cpp
  Analysis/InitialBytes.cpp
  Analysis/Layout.cpp
  Analysis/Loops.cpp
  Analysis/MemoryUse.cpp
  Analysis/PointerCopies.cpp
  Analysis/ValueFlow.cpp
  Builtins/Names.cpp
  Builtins/Signature.cpp
  Builtins/Variables.cpp
  IR/ABI.cpp
  IR/Attributes.cpp
  IR/Dialect.cpp
  IR/Forms.cpp
  IR/Intrinsic.cpp
  IR/Legality.cpp
  IR/Ops.cpp
  IR/Pass.cpp
  IR/Types.cpp
  IR/WarpOps.cpp
  Rewrite/DeadCode.cpp
  Rewrite/Emitter.cpp
  Rewrite/EmitterControlFlow.cpp
  Rewrite/FoldMembers.cpp
  Rewrite/Folds.cpp
  Rewrite/Inlining.cpp
  Rewrite/Members.cpp
  Rewrite/Parallel.cpp
  Rewrite/Reductions.cpp
  Rewrite/Rewriting.cpp
  Rewrite/SoftFloat.cpp
  Rewrite/WorkItems.cpp

  PCH LLVMDialect
  DEPENDS SpvKernelIncGen

  LINK
  MLIRLLVMDialect
  MLIRPass
  MLIRTargetLLVMIRExport
  MLIRTransformUtils
  SpvDialect
  SpvGrammar
  SpvTransforms
)
