//===- OpRegistration.h - Registration of the op groups ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_DIALECT_IR_OPREGISTRATION_H
#define SPVDIALECT_LIB_DIALECT_IR_OPREGISTRATION_H

#include "mlir/IR/OperationSupport.h"

namespace mlir::spv::detail {

#define SPV_OP_GROUP(name) void register##name##Ops(Dialect &dialect);
#include "SpvDialect/Dialect/Grammar/Generated/Identifiers.def"
void registerStructureOps(Dialect &dialect);
void registerControlFlowOps(Dialect &dialect);

template <typename... Ops>
void registerOps(Dialect &dialect) {
  (RegisteredOperationName::insert<Ops>(dialect), ...);
}

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_DIALECT_IR_OPREGISTRATION_H
