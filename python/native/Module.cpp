//===- Module.cpp - The extension's entry, errors and output --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"

using namespace mlir::spv;
namespace nb = nanobind;

nb::str python::decode(std::string_view text) {
  PyObject *result = PyUnicode_DecodeUTF8(text.data(), text.size(), "replace");
  if (!result)
    nb::raise_python_error();
  return nb::steal<nb::str>(result);
}

void python::raiseError(std::string_view message, const char *kind) {
  nb::object type = nb::module_::import_("spv_dialect._errors").attr("Error");
  PyErr_SetObject(type.ptr(), type(decode(message), kind).ptr());
  nb::raise_python_error();
}

static const char *getName(SpvRtErrorKind kind) {
  switch (kind) {
  case SpvRtErrorInvalid:
    return "invalid";
  case SpvRtErrorUnsupported:
    return "unsupported";
  case SpvRtErrorOutOfMemory:
    return "out_of_memory";
  case SpvRtErrorKernel:
    return "kernel";
  case SpvRtErrorDeviceLost:
    return "device_lost";
  case SpvRtErrorDriver:
    break;
  }
  return "driver";
}

void python::check(const runtime::Error &error) {
  if (error)
    raiseError(error.getMessage(), getName(error.getKind()));
}

void python::printOutput(const runtime::Device &device) {
  std::string output = device.takeOutput();
  if (!output.empty())
    nb::print(decode(output), nb::str(""));
}

NB_MODULE(_native, module) {
  // A daemon thread or a traceback may well hold an array until the very end.
  nb::set_leak_warnings(false);
  python::bindCompiler(module);
  python::bindRuntime(module);
  python::bindLaunch(module);
  python::bindDLPack(module);
}
