//===- Bindings.h - What the extension's files share ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `spv_dialect._native` binds the compiler and the runtime thinly, and the
// package's Python gives them their interface. Only the arguments of a launch
// are converted here, for speed. _native.pyi declares what these files bind.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_PYTHON_NATIVE_BINDINGS_H
#define SPVDIALECT_PYTHON_NATIVE_BINDINGS_H

#include "SpvDialect/Runtime/Runtime.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <string_view>

namespace mlir::spv::python {

namespace nb = nanobind;

/// The bytes that a copy reads or writes.
using Source = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig>;
using Target = nb::ndarray<uint8_t, nb::ndim<1>, nb::c_contig>;

void bindCompiler(nb::module_ &module);
void bindRuntime(nb::module_ &module);
void bindLaunch(nb::module_ &module);
void bindDLPack(nb::module_ &module);

/// Makes a `str`, even of text that is not UTF-8.
nb::str decode(std::string_view text);

/// Raises `spv_dialect.Error` with that `kind`.
[[noreturn]] void raiseError(std::string_view message,
                             const char *kind = "invalid");

/// Raises `error`, unless it is success.
void check(const runtime::Error &error);

/// Raises an error in a process that was forked after the drivers were loaded.
/// Their threads are missing there, so it would wait for ever.
void checkNotForked();

/// Calls into the runtime while other Python threads run.
template <typename Function>
auto withoutGIL(Function function) {
  checkNotForked();
  nb::gil_scoped_release release;
  return function();
}

/// The value of `result`, or else its error as an exception.
template <typename T>
T unwrap(runtime::Result<T> result) {
  if (!result)
    check(result.takeError());
  return std::move(*result);
}

/// Writes what kernels have printed to `sys.stdout`.
void printOutput(const runtime::Device &device);

/// Calls a function that may wait for `device`, and raises the runtime::Error
/// that it returns. The kernels' output comes first, as it may explain that.
template <typename Function>
void runOn(const runtime::Device &device, Function function) {
  runtime::Error error = withoutGIL(function);
  printOutput(device);
  check(error);
}

/// A handle of the runtime, with its device.
template <typename Handle>
struct OnDevice {
  runtime::Device device;
  Handle handle;
};
using Buffer = OnDevice<runtime::Buffer>;
using Image = OnDevice<runtime::Image>;
using Program = OnDevice<runtime::Program>;
using Kernel = OnDevice<runtime::Kernel>;

} // namespace mlir::spv::python

#endif // SPVDIALECT_PYTHON_NATIVE_BINDINGS_H
