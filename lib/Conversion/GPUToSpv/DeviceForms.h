//===- DeviceForms.h - What GPU stages need of their input ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are like the forms of the kernel IR, for code that is not yet in the
// LLVM dialect. Passes.td says what each means. A stage requires one only if it
// would otherwise crash or give wrong code.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_DEVICEFORMS_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_DEVICEFORMS_H

#include "mlir/IR/Operation.h"

namespace mlir::spv::device {

struct DeviceForm {
  /// The form's name, and the pass that leaves it.
  StringLiteral name, pass;
  bool (*isBrokenBy)(Operation *);
};

extern const DeviceForm kStridedMemRefs, kNoAffine, kFixedStorage,
    kElementwiseVectors, kEmulatedSmallFloats, kExactMath;

/// Refuses, in the name of `pass`, a module that is not in all of `forms`.
LogicalResult requireForms(Operation *module, StringRef pass,
                           ArrayRef<DeviceForm> forms);

/// These two checkers are defined beside the passes that lower such ops.
bool computesSmallFloats(Operation *op);
bool isInexactUpstream(Operation *op);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_DEVICEFORMS_H
