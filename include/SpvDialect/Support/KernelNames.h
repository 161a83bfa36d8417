//===- KernelNames.h - A kernel's names in C++ source -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_KERNELNAMES_H
#define SPVDIALECT_SUPPORT_KERNELNAMES_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Demangle/Demangle.h"

#include <cstdlib>
#include <memory>

namespace mlir::spv {

/// The name of a kernel in its source, such as `ns::scale<float>`. A symbol
/// that C++ did not mangle is its own source name.
inline std::string getSourceName(llvm::StringRef symbol) {
  // The demangler recurses as deeply as a name nests.
  constexpr size_t kMaxLength = 4096;
  std::string terminated = symbol.str();
  if (!symbol.starts_with("_Z") || symbol.size() > kMaxLength)
    return terminated;
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(terminated.c_str()) || !demangler.isFunction())
    return terminated;
  std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionName(nullptr, nullptr), &std::free);
  return name ? name.get() : terminated;
}

/// Whether a user who asks for `name` means the kernel `symbol`. The name is
/// the symbol or the source name. That may lack its outer scopes or its
/// template arguments, and spaces do not count.
inline bool namesKernel(llvm::StringRef name, llvm::StringRef symbol) {
  if (name == symbol || !symbol.starts_with("_Z"))
    return name == symbol;
  std::string wanted = "::" + name.str(), source = "::" + getSourceName(symbol);
  llvm::erase(wanted, ' ');
  llvm::erase(source, ' ');
  llvm::StringRef full = source;
  return full.ends_with(wanted) || full.split('<').first.ends_with(wanted);
}

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_KERNELNAMES_H
