//===- DeviceForms.cpp - What GPU stages need of their input --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceForms.h"

#include "UpstreamAttributes.h"

namespace mlir::spv::device {

static bool hasUnstridedMemRef(Operation *op) {
  auto isUnstrided = [](Type type) {
    auto memref = dyn_cast<MemRefType>(type);
    return memref ? !memref.getLayout().isIdentity() && !memref.isStrided()
                  : isa<UnrankedMemRefType>(type);
  };
  return llvm::any_of(op->getOperandTypes(), isUnstrided) ||
         llvm::any_of(op->getResultTypes(), isUnstrided);
}

static bool isAffine(Operation *op) {
  return op->getName().getDialectNamespace() == "affine";
}

static bool managesStorage(Operation *op) {
  if (auto alloca = dyn_cast<memref::AllocaOp>(op))
    return !getSpan(alloca.getType()) ||
           getSpace(alloca.getType()) == Space::Workgroup;
  return isa<memref::AllocOp, memref::CopyOp, memref::DeallocOp>(op);
}

static bool combinesLanes(Operation *op) {
  return isa<vector::ContractionOp, vector::MultiDimReductionOp,
             vector::OuterProductOp, vector::ReductionOp, vector::ScanOp>(op);
}

const DeviceForm kStridedMemRefs = {"strided_memrefs", "spv-gpu-check",
                                    hasUnstridedMemRef};
const DeviceForm kNoAffine = {"no_affine", "spv-gpu-lower-affine", isAffine};
const DeviceForm kFixedStorage = {"fixed_storage", "spv-gpu-lower-allocations",
                                  managesStorage};
const DeviceForm kElementwiseVectors = {"elementwise_vectors",
                                        "spv-gpu-lower-vectors", combinesLanes};
const DeviceForm kEmulatedSmallFloats = {"emulated_small_floats",
                                         "spv-gpu-emulate-small-floats",
                                         computesSmallFloats};
const DeviceForm kExactMath = {"exact_math", "spv-gpu-lower-math",
                               isInexactUpstream};

LogicalResult requireForms(Operation *module, StringRef pass,
                           ArrayRef<DeviceForm> forms) {
  WalkResult walk = module->walk([&](Operation *op) {
    for (const DeviceForm &form : forms) {
      if (!form.isBrokenBy(op))
        continue;
      InFlightDiagnostic error = emitError(op->getLoc(), "--")
                                 << pass << " needs the form '" << form.name
                                 << "', but this '" << op->getName()
                                 << "' breaks it";
      error.attachNote() << "--" << form.pass << " leaves that form";
      return WalkResult::interrupt();
    }
    return WalkResult::advance();
  });
  return failure(walk.wasInterrupted());
}

} // namespace mlir::spv::device
