//===- GuardMatrices.cpp - Traps on misaligned cooperative matrices -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Vulkan wants each row of a matrix in memory to start at a multiple of 16
// bytes, or of the row's size if that is less. Drivers do not check this, and
// NVIDIA's drops the low bits of the address, so that it reads another place.
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"
#include "SpvDialect/Conversion/Pointers/ValueFlow.h"
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_GUARDMATRICESPASS
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::shader {

constexpr uint64_t kMaxRowAlignment = 16;

namespace {
/// A load or a store of a matrix. Its first operand is the address.
struct MatrixAccess {
  LLVM::CallIntrinsicOp call;
  /// The number of bytes that each row must start at a multiple of.
  uint64_t alignment;
  /// The distance between rows, in units of `unitSize` bytes.
  Value stride;
  uint64_t unitSize;
  bool checksAddress = true, checksStride = true;
};
} // namespace

static bool accessesMatrix(LLVM::CallIntrinsicOp call) {
  const InstInfo *info = getCalledInstruction(call);
  return info && (info->inst == Inst::CooperativeMatrixLoadKHR ||
                  info->inst == Inst::CooperativeMatrixStoreKHR);
}

/// Gives nothing for a malformed call, which the translation refuses.
static std::optional<MatrixAccess> describe(LLVM::CallIntrinsicOp call,
                                            LLVMLayout &layout) {
  // A load takes (address, layout, stride), and a store has the matrix second.
  bool isLoad = call.getNumResults() == 1;
  OperandRange operands = call.getArgs();
  unsigned layoutIndex = isLoad ? 1 : 2;
  if (operands.size() < layoutIndex + 2 ||
      !isa<LLVM::LLVMPointerType>(operands[0].getType()))
    return std::nullopt;
  Value stride = operands[layoutIndex + 1];
  auto matrix = dyn_cast<LLVM::LLVMTargetExtType>(
      isLoad ? call.getType(0) : operands[1].getType());
  // The numbers of the type are its scope, rows, columns and use.
  if (!matrix || matrix.getTypeParams().size() != 1 ||
      matrix.getIntParams().size() != 4 || !stride.getType().isInteger())
    return std::nullopt;
  bool isRowMajor = legalize::getConstant(operands[layoutIndex]) == 0U;
  uint64_t rowSize = matrix.getIntParams()[isRowMajor ? 2 : 1] *
                     layout.getSize(matrix.getTypeParams()[0]);
  Type unit = getRequiredPointee(call, 0);
  return MatrixAccess{call, llvm::MinAlign(kMaxRowAlignment, rowSize), stride,
                      unit ? layout.getSize(unit) : sizeof(uint32_t)};
}

/// The alignment that the call itself states for its address.
static uint64_t getStatedAlignment(LLVM::CallIntrinsicOp call) {
  ArrayAttr all = call.getArgAttrsAttr();
  if (!all || all.empty())
    return 1;
  auto stated = cast<DictionaryAttr>(all[0]).getAs<IntegerAttr>(
      LLVM::LLVMDialect::getAlignAttrName());
  return stated ? stated.getValue().getLimitedValue() : 1;
}

static LogicalResult guard(const MatrixAccess &access, Helpers &helpers) {
  if (!access.checksAddress && !access.checksStride)
    return success();
  if (std::optional<APInt> stride = legalize::getConstant(access.stride);
      stride && access.checksStride)
    return emitError(access.call->getLoc(),
                     "on Vulkan each row of this matrix must start at a "
                     "multiple of ")
           << access.alignment << " bytes, but they are "
           << stride->getLimitedValue() * access.unitSize
           << " apart; pad the rows";

  Emitter e(access.call, helpers);
  auto mask = static_cast<int64_t>(access.alignment - 1);
  Value excess = emitWord(e, 0);
  if (access.checksAddress)
    excess = e.bitAnd(e.create<LLVM::PtrToIntOp>(excess.getType(),
                                                 access.call->getOperand(0)),
                      mask);
  if (access.checksStride) {
    Value bytes = e.mul(e.resize(access.stride, 32),
                        static_cast<int64_t>(access.unitSize));
    excess = e.bitOr(excess, e.bitAnd(bytes, mask));
  }
  emitIf(e, e.ne(excess, 0), [&] { e.create<LLVM::Trap>(); });
  return success();
}

namespace {
struct GuardMatrices : impl::GuardMatricesPassBase<GuardMatrices> {
  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    Helpers helpers(module);
    LLVMLayout layout(module);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      SmallVector<MatrixAccess> accesses;
      for (auto call : function.getOps<LLVM::CallIntrinsicOp>())
        if (accessesMatrix(call))
          if (std::optional<MatrixAccess> access = describe(call, layout))
            accesses.push_back(*access);
      if (accesses.empty())
        continue;

      if (!helpers.symbols)
        helpers.symbols.emplace(module);
      device::Alignments known(function, *helpers.symbols, layout);
      for (MatrixAccess &access : accesses) {
        access.checksAddress =
            std::max(known.get(access.call->getOperand(0)),
                     getStatedAlignment(access.call)) < access.alignment;
        access.checksStride =
            known.get(access.stride) * access.unitSize % access.alignment != 0;
      }
      // The last comes first, since splitting a block moves all that follows.
      for (const MatrixAccess &access : llvm::reverse(accesses))
        if (failed(guard(access, helpers)))
          return signalPassFailure();
    }
  }
};
} // namespace

} // namespace mlir::spv::shader
