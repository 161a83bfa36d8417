//===- Npy.h - NumPy's array files ------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_NPY_H
#define SPVDIALECT_TOOLS_SPV_RUN_NPY_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>

namespace mlir::spv::run {

struct NpyArray {
  /// The file's bytes before the elements. Writing them back unchanged keeps
  /// any dtype exactly.
  std::string header;
  llvm::SmallVector<uint64_t, 4> shape;
  /// NumPy's letter for the dtype, such as 'f'; 'V' for a structured one.
  char kind = 'V';
  uint64_t itemSize = 0;
  bool fileIsFortranOrder = false;
  bool fileIsByteSwapped = false;
  /// The elements in row-major order and the host's byte order.
  std::string data;
};

llvm::Expected<NpyArray> parseNpy(llvm::StringRef file);

/// Writes `array` with the layout of the file that it came from.
void writeNpy(const NpyArray &array, llvm::raw_ostream &os);

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_NPY_H
