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

#include "Lowering.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/Alignments.h"
#include "SpvDialect/Kernel/Analysis/Inventory.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Traps.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_GUARDMATRICESPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::shader {

constexpr uint64_t kMaxRowAlignment = 16;

namespace {
/// A load or a store of a matrix. Its first operand is the address.
struct MatrixAccess {
  spvk::InstOp call;
  /// The number of bytes that each row must start at a multiple of.
  uint64_t alignment;
  /// The distance between rows, in units of `unitSize` bytes.
  Value stride;
  uint64_t unitSize;
  bool checksAddress = true, checksStride = true;
};
} // namespace

/// Gives nothing for other instructions, and for a malformed access, which the
/// translation refuses.
static std::optional<MatrixAccess> describe(spvk::InstOp call,
                                            LLVMLayout &layout) {
  std::optional<Access> access = getAccess(call);
  std::optional<unsigned> strideIndex = getMatrixStrideIndex(call);
  OperandRange operands = call.getArgs();
  if (!access || !strideIndex || *strideIndex >= operands.size())
    return std::nullopt;
  Value stride = operands[*strideIndex];
  auto matrix = dyn_cast<LLVM::LLVMTargetExtType>(
      access->writes ? operands[1].getType() : call.getType(0));
  // The numbers of the type are its scope, rows, columns and use.
  if (!matrix || matrix.getTypeParams().size() != 1 ||
      matrix.getIntParams().size() != 4 || !stride.getType().isInteger())
    return std::nullopt;
  bool isRowMajor = getConstant(operands[*strideIndex - 1]) ==
                    llvm::to_underlying(CooperativeMatrixLayout::RowMajorKHR);
  uint64_t rowSize = matrix.getIntParams()[isRowMajor ? 2 : 1] *
                     layout.getSize(matrix.getTypeParams()[0]);

  return MatrixAccess{call, llvm::MinAlign(kMaxRowAlignment, rowSize), stride,
                      layout.getSize(access->type)};
}

static LogicalResult guard(const MatrixAccess &access) {
  if (!access.checksAddress && !access.checksStride)
    return success();
  if (std::optional<APInt> stride = getConstant(access.stride);
      stride && access.checksStride)
    return emitError(access.call->getLoc(),
                     "on Vulkan each row of this matrix must start at a "
                     "multiple of ")
           << access.alignment << " bytes, but they are "
           << stride->getLimitedValue() * access.unitSize
           << " apart; pad the rows";

  Emitter e(access.call);
  auto mask = static_cast<int64_t>(access.alignment - 1);
  Value excess = e.word(0);
  if (access.checksAddress)
    excess = e.bitAnd(e.create<LLVM::PtrToIntOp>(excess.getType(),
                                                 access.call->getOperand(0)),
                      mask);
  if (access.checksStride) {
    Value bytes = e.mul(e.resize(access.stride, 32),
                        static_cast<int64_t>(access.unitSize));
    excess = e.bitOr(excess, e.bitAnd(bytes, mask));
  }
  e.ifThen(e.ne(excess, 0), [&] {
    emitTrap(e, e.getLoc(),
             "a row of a cooperative matrix is not aligned to " +
                 Twine(access.alignment) + " bytes");
  });
  return success();
}

namespace {
struct GuardMatrices : impl::GuardMatricesPassBase<GuardMatrices> {
  LogicalResult run(mlir::ModuleOp module) override {
    auto &inventory = getAnalysis<Inventory>();
    if (!inventory.has(Inst::CooperativeMatrixLoadKHR) &&
        !inventory.has(Inst::CooperativeMatrixStoreKHR))
      return leaveUnchanged();
    SetVector<LLVM::LLVMFuncOp> functions;
    for (Operation *op : findOps(module, [](Operation *op) {
           return bool(getMatrixStrideIndex(op));
         }))
      functions.insert(op->getParentOfType<LLVM::LLVMFuncOp>());
    Helpers helpers(module);
    LLVMLayout layout(module);
    for (LLVM::LLVMFuncOp function : functions) {
      SmallVector<MatrixAccess> accesses;
      for (auto call : function.getOps<spvk::InstOp>())
        if (std::optional<MatrixAccess> access = describe(call, layout))
          accesses.push_back(*access);
      if (accesses.empty())
        continue;

      Alignments known(function, helpers.getSymbols(), layout);
      for (MatrixAccess &access : accesses) {
        access.checksAddress =
            std::max(known.get(access.call->getOperand(0)),
                     access.call.getAlignment().value_or(1)) < access.alignment;
        access.checksStride =
            known.get(access.stride) * access.unitSize % access.alignment != 0;
      }
      // The last comes first, since splitting a block moves all that follows.
      for (const MatrixAccess &access : llvm::reverse(accesses))
        if (failed(guard(access)))
          return failure();
    }
    return success();
  }
};
} // namespace

} // namespace mlir::spv::shader
