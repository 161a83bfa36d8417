//===- Harness.h - What the runtime's tests share ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TEST_INTEGRATION_RUNTIME_INPUTS_HARNESS_H
#define SPVDIALECT_TEST_INTEGRATION_RUNTIME_INPUTS_HARNESS_H

#include "SpvDialect/Runtime/Runtime.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>

namespace test {

using namespace mlir::spv::runtime;

[[noreturn]] inline void fail(int line, const std::string &message) {
  std::fprintf(stderr, "line %d: %s\n", line, message.c_str());
  std::_Exit(1);
}

inline void expect(bool condition, int line = __builtin_LINE()) {
  if (!condition)
    fail(line, "the condition is false");
}

inline void take(const Error &error, int line = __builtin_LINE()) {
  if (error)
    fail(line, error.getMessage());
}

template <typename T>
T take(Result<T> result, int line = __builtin_LINE()) {
  if (!result)
    take(result.takeError(), line);
  return std::move(*result);
}

/// Expects an error of this kind, with `text` in its message.
inline void refuse(const Error &error, const char *text,
                   SpvRtErrorKind kind = SpvRtErrorInvalid,
                   int line = __builtin_LINE()) {
  if (!error)
    fail(line, "there is no error");
  if (error.getKind() != kind || !std::strstr(error.getMessage(), text))
    fail(line, "error of kind " + std::to_string(error.getKind()) + ": " +
                   error.getMessage());
}

inline Module readModule(const std::string &name) {
  std::ifstream file(name + ".spv", std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(file), {});
  return take(Module::create(bytes.data(), bytes.size()));
}

inline Program load(const Device &device, const std::string &name) {
  return take(Program::create(device, readModule(name)));
}

template <typename T>
Buffer upload(const Device &device, const std::vector<T> &items) {
  Buffer buffer = take(Buffer::create(device, items.size() * sizeof(T)));
  take(buffer.write(0, items.data(), buffer.getSize()));
  return buffer;
}

template <typename T>
std::vector<T> download(const Buffer &buffer, int line = __builtin_LINE()) {
  std::vector<T> items(buffer.getSize() / sizeof(T));
  take(buffer.read(0, items.data(), buffer.getSize()), line);
  return items;
}

template <typename T>
Argument host(std::vector<T> &items, size_t first = 0) {
  return Argument::host(items.data() + first, items.size() - first);
}

} // namespace test

#endif // SPVDIALECT_TEST_INTEGRATION_RUNTIME_INPUTS_HARNESS_H
