//===- Format.h - C's printf in terms of OpenCL's ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_FORMAT_H
#define SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_FORMAT_H

#include "LibraryCall.h"

namespace mlir::spv::libraries {

/// Gives the next argument of a call, or null if there is none. C passes it as
/// `type`, which is an i32, an i64, a double or a pointer. The value may still
/// have another type.
using NextArgument = function_ref<Value(Type type)>;

/// Prints by the C format `format`, or refuses the call. Returns the number of
/// arguments that the format takes.
unsigned emitFormatted(LibraryCall &call, StringRef format, NextArgument next);

} // namespace mlir::spv::libraries

#endif // SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_FORMAT_H
