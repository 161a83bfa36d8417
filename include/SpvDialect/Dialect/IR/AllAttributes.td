//===- AllAttributes.td - Every attribute of the spv dialect --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The dialect parses and registers them together. Their declarations lie in
// separate headers, so that the ops depend only on those that they use.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_ALLATTRIBUTES_TD
#define SPVDIALECT_DIALECT_IR_ALLATTRIBUTES_TD

include "SpvDialect/Dialect/IR/Attributes.td"
include "SpvDialect/Dialect/IR/TargetAttr.td"

#endif // SPVDIALECT_DIALECT_IR_ALLATTRIBUTES_TD
