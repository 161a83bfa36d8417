//===- DLPack.cpp - Shows DLPack's tensors to NumPy -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `numpy.from_dlpack` refuses bfloat and small floats, and before NumPy 2.2 it
// makes every array read-only.
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"

using namespace mlir::spv;
namespace nb = nanobind;

namespace {
struct Tensor {
  nb::ndarray<nb::ro> array;
  bool isReadOnly = false;
};
} // namespace

/// NumPy's letter for a kind of number. Bits stand in for those that it lacks.
static char getKind(nb::dlpack::dtype type) {
  using Code = nb::dlpack::dtype_code;
  switch (static_cast<Code>(type.code)) {
  case Code::Bool:
    return 'b';
  case Code::Int:
    return 'i';
  case Code::Float:
    return 'f';
  case Code::Complex:
    return 'c';
  default:
    return 'u';
  }
}

static nb::dict getArrayInterface(const Tensor &tensor) {
  const nb::ndarray<nb::ro> &array = tensor.array;
  int64_t itemSize = array.itemsize();
  nb::list shape, strides;
  for (size_t axis = 0; axis < array.ndim(); ++axis) {
    shape.append(array.shape(axis));
    strides.append(array.stride(axis) * itemSize);
  }
  std::string type = std::string{'=', getKind(array.dtype())};
  type += std::to_string(itemSize);
  nb::dict interface;
  interface["version"] = 3;
  interface["typestr"] = type.c_str();
  interface["shape"] = nb::tuple(shape);
  interface["strides"] = nb::tuple(strides);
  interface["data"] = nb::make_tuple(reinterpret_cast<uintptr_t>(array.data()),
                                     tensor.isReadOnly);
  return interface;
}

static Tensor importTensor(nb::handle object) {
  Tensor tensor;
  nb::ndarray<> writable;
  tensor.isReadOnly = !nb::try_cast(object, writable, /*convert=*/false);
  if (!tensor.isReadOnly)
    tensor.array = nb::ndarray<nb::ro>(writable);
  else if (!nb::try_cast(object, tensor.array, /*convert=*/false))
    python::raiseError("it cannot be exported through DLPack");

  int device = tensor.array.device_type();
  if (device != nb::device::cpu::value &&
      device != nb::device::cuda_host::value &&
      device != nb::device::rocm_host::value)
    python::raiseError("it is in another library's device memory; copy it to "
                       "the host first");
  nb::dlpack::dtype type = tensor.array.dtype();
  if (type.lanes != 1 || type.bits % 8)
    python::raiseError("its items are vectors or parts of bytes; view it as "
                       "bytes first");
  return tensor;
}

void python::bindDLPack(nb::module_ &module) {
  nb::class_<Tensor>(module, "Tensor")
      .def_prop_ro("__array_interface__", getArrayInterface);
  module.def("import_dlpack", importTensor);
}
