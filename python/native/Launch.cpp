//===- Launch.cpp - Binds arguments, programs and kernels -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A launch converts numbers, None and `Argument`s here. Device arrays, images,
// samplers and workgroup memory are subclasses of `Argument`, so they cost one
// copy of a structure. Anything else goes to a function of the package, which
// gives back an `Argument`.
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"
#include "llvm/ADT/SmallVector.h"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

using namespace mlir::spv;
using namespace mlir::spv::python;

namespace {

/// An argument that owns all that it points to. It never changes, so launches
/// can read it without the GIL.
struct Argument {
  explicit Argument(SpvRtArgumentKind kind, nb::object owner = {})
      : fields(kind), owner(std::move(owner)) {}

  /// Makes this an array. `itemStrides` has as many numbers as `sizes`.
  Argument shaped(SpvRtType type, std::vector<int64_t> sizes,
                  std::vector<int64_t> itemStrides) && {
    fields.type = type;
    shape = std::move(sizes);
    strides = std::move(itemStrides);
    if (shape.size() != strides.size())
      raiseError("an array needs a stride for each size");
    return std::move(*this);
  }

  SpvRtArgument get() const {
    // A null shape would mean a flat array, and not one of no dimensions.
    static constexpr int64_t noSizes[1] = {};
    SpvRtArgument result = fields;
    if (result.kind != SpvRtArgumentBuffer &&
        result.kind != SpvRtArgumentHostArray)
      return result;
    result.rank = shape.size();
    result.shape = shape.empty() ? noSizes : shape.data();
    result.strides = strides.data();
    return result;
  }

  runtime::Argument fields;
  std::vector<int64_t> shape, strides;
  nb::object owner;
};

/// NumPy's base classes of scalars. Like NumPy itself, they are never freed.
struct {
  PyTypeObject *integer, *floating;
} numpyTypes;

} // namespace

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

/// Returns false if the integer needs over 64 bits.
static bool convertInteger(nb::handle value, SpvRtArgument &argument) {
  int overflow = 0;
  argument.kind = SpvRtArgumentInteger;
  argument.number.integer =
      PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  if (overflow) {
    argument.kind = SpvRtArgumentUnsigned;
    nb::object integer = nb::steal(PyNumber_Index(value.ptr()));
    argument.number.bits = PyLong_AsUnsignedLongLong(integer.ptr());
  }
  bool fits = !PyErr_Occurred();
  PyErr_Clear();
  return fits;
}

/// Whether a NumPy scalar counts by its value for such a parameter. For any
/// other it may count by its bits, so its type matters.
static bool takesPlainNumber(const SpvRtParameter &parameter) {
  SpvRtTypeKind kind = parameter.type.kind;
  return parameter.kind == SpvRtParameterValue && parameter.type.lanes <= 1 &&
         (kind == SpvRtTypeInt || kind == SpvRtTypeUInt ||
          kind == SpvRtTypeFloat);
}

/// Returns false for a value that only the package's Python can convert.
static bool convertQuickly(nb::handle value, bool takesNumPyScalar,
                           SpvRtArgument &argument) {
  PyObject *object = value.ptr();
  argument = {};
  if (value.is_none())
    return true;
  if (PyFloat_CheckExact(object) ||
      (takesNumPyScalar && PyObject_TypeCheck(object, numpyTypes.floating))) {
    argument.kind = SpvRtArgumentReal;
    argument.number.real = PyFloat_AsDouble(object);
    return true;
  }
  if (PyLong_Check(object) ||
      (takesNumPyScalar && PyObject_TypeCheck(object, numpyTypes.integer)))
    return convertInteger(value, argument);
  Argument *prepared = nullptr;
  if (!nb::try_cast(value, prepared, /*convert=*/false))
    return false;
  argument = prepared->get();
  return true;
}

/// Converts a value that the package has already brought to a quick form.
static SpvRtArgument convertPrepared(nb::handle value) {
  SpvRtArgument argument;
  if (!convertQuickly(value, /*takesNumPyScalar=*/false, argument))
    raiseError("the value is no number and no argument");
  return argument;
}

/// Reads one number or a sequence of them, and returns how many there were.
static uint32_t convertSizes(nb::handle value, const char *name, uint64_t least,
                             uint64_t (&sizes)[3]) {
  auto convert = [&](nb::handle item, uint64_t &size) {
    SpvRtArgument number = {};
    bool isValid = PyIndex_Check(item.ptr()) && convertInteger(item, number) &&
                   number.kind == SpvRtArgumentInteger &&
                   number.number.integer >= static_cast<int64_t>(least);
    size = number.number.bits;
    return isValid;
  };
  if (!PySequence_Check(value.ptr())) {
    if (convert(value, sizes[0]))
      return 1;
  } else if (size_t count = nb::len(value); count >= 1 && count <= 3) {
    size_t done = 0;
    while (done < count && convert(nb::object(value[done]), sizes[done]))
      ++done;
    if (done == count)
      return count;
  }
  raiseError(std::string(name) + " takes one to three integers of at least " +
             std::to_string(least) + ", not " + nb::repr(value).c_str());
}

static SpvRtGrid convertGrid(nb::handle groups, nb::handle groupSize,
                             nb::handle offset) {
  SpvRtGrid grid = {};
  std::fill_n(grid.groups, std::size(grid.groups), 1);
  grid.dimensions = convertSizes(groups, "groups", 0, grid.groups);
  if (!groupSize.is_none())
    grid.dimensions =
        std::max(grid.dimensions,
                 convertSizes(groupSize, "group_size", 1, grid.groupSize));
  if (!offset.is_none())
    grid.dimensions = std::max(
        grid.dimensions, convertSizes(offset, "global_offset", 0, grid.offset));
  return grid;
}

/// Calls `prepare(index, value)` for each value that has no quick conversion.
/// Returns the nanoseconds on the device if `isTimed`, and otherwise 0.
static uint64_t launch(const Kernel &kernel, const nb::tuple &values,
                       nb::handle groups, nb::handle groupSize,
                       nb::handle offset, nb::handle prepare, bool isTimed) {
  const SpvRtKernelInfo &info = kernel.handle.getInfo();
  llvm::SmallVector<SpvRtArgument, 16> arguments;
  arguments.resize_for_overwrite(values.size());
  llvm::SmallVector<nb::object> prepared;
  size_t index = 0;
  for (nb::handle value : values) {
    bool takesNumber =
        index < info.parameterCount && takesPlainNumber(info.parameters[index]);
    if (!convertQuickly(value, takesNumber, arguments[index]))
      arguments[index] =
          convertPrepared(prepared.emplace_back(prepare(index, value)));
    ++index;
  }

  uint64_t nanoseconds = 0;
  SpvRtLaunch request = {};
  request.grid = convertGrid(groups, groupSize, offset);
  request.arguments = arguments.data();
  request.argumentCount = arguments.size();
  request.nanoseconds = isTimed ? &nanoseconds : nullptr;
  runOn(kernel.device, [&] { return kernel.handle.launch(request); });
  return nanoseconds;
}

//===----------------------------------------------------------------------===//
// Bindings
//===----------------------------------------------------------------------===//

static Argument makeValue(const nb::bytes &bytes, SpvRtType type) {
  Argument argument(SpvRtArgumentValue, bytes);
  argument.fields = runtime::Argument::bytes(bytes.data(), bytes.size());
  argument.fields.type = type;
  return argument;
}

static Argument makeHostArray(nb::object owner, uintptr_t address,
                              SpvRtType type, std::vector<int64_t> shape,
                              std::vector<int64_t> strides) {
  Argument argument(SpvRtArgumentHostArray, std::move(owner));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): NumPy gives it as a number.
  argument.fields.data = reinterpret_cast<void *>(address);
  return std::move(argument).shaped(type, std::move(shape), std::move(strides));
}

static Argument makeDeviceArray(const Buffer &buffer, uint64_t offset,
                                SpvRtType type, std::vector<int64_t> shape,
                                std::vector<int64_t> strides) {
  Argument argument(SpvRtArgumentBuffer, nb::find(buffer));
  argument.fields.buffer = buffer.handle.get();
  argument.fields.offset = offset;
  return std::move(argument).shaped(type, std::move(shape), std::move(strides));
}

static Argument makeImage(const Image &image) {
  Argument argument(SpvRtArgumentImage, nb::find(image));
  argument.fields.image = image.handle.get();
  return argument;
}

static Argument makeLocal(uint64_t size) {
  Argument argument(SpvRtArgumentLocal);
  argument.fields.size = size;
  return argument;
}

static Argument makeSampler(SpvRtAddressing addressing, bool isLinear,
                            bool isNormalized) {
  Argument argument(SpvRtArgumentSampler);
  argument.fields.sampler = {addressing, isLinear, isNormalized};
  return argument;
}

/// Sends a prepared value to a shader's descriptor or push constants.
static Argument makePlaced(nb::handle value, SpvRtPlace place, uint32_t set,
                           uint32_t binding) {
  Argument argument(SpvRtArgumentNull);
  if (nb::isinstance<Argument>(value))
    argument = nb::cast<const Argument &>(value);
  else
    static_cast<SpvRtArgument &>(argument.fields) = convertPrepared(value);
  argument.fields.place = place;
  argument.fields.set = set;
  argument.fields.binding = binding;
  return argument;
}

static void bindArgument(nb::module_ &module) {
  nb::enum_<SpvRtAddressing>(module, "Addressing")
      .value("clamp_to_edge", SpvRtAddressingClampToEdge)
      .value("clamp", SpvRtAddressingClamp)
      .value("repeat", SpvRtAddressingRepeat)
      .value("mirrored_repeat", SpvRtAddressingMirroredRepeat)
      .value("none", SpvRtAddressingNone);
  nb::class_<Argument>(module, "Argument").def(nb::init<const Argument &>());
  module.def("value", makeValue)
      .def("host_array", makeHostArray)
      .def("device_array", makeDeviceArray)
      .def("image", makeImage)
      .def("local", makeLocal)
      .def("sampler", makeSampler)
      .def(
          "at_binding",
          [](nb::handle value, uint32_t set, uint32_t binding) {
            return makePlaced(value, SpvRtPlaceBinding, set, binding);
          },
          nb::arg().none(), nb::arg(), nb::arg())
      .def(
          "in_push_constants",
          [](nb::handle value) {
            return makePlaced(value, SpvRtPlacePushConstants, 0, 0);
          },
          nb::arg().none());
}

static void bindParameter(nb::module_ &module) {
  nb::enum_<SpvRtParameterKind>(module, "ParameterKind")
      .value("by_value", SpvRtParameterValue)
      .value("buffer", SpvRtParameterBuffer)
      .value("local", SpvRtParameterLocal)
      .value("image", SpvRtParameterImage)
      .value("sampler", SpvRtParameterSampler)
      .value("unsupported", SpvRtParameterUnsupported);
  using Parameter = SpvRtParameter;
  nb::class_<Parameter>(module, "Parameter")
      .def_prop_ro("name",
                   [](const Parameter &self) { return decode(self.name); })
      .def_ro("kind", &Parameter::kind)
      .def_ro("type", &Parameter::type)
      .def_ro("size", &Parameter::size)
      .def_ro("may_write", &Parameter::mayWrite)
      .def_ro("set", &Parameter::set)
      .def_ro("binding", &Parameter::binding);
}

static void bindKernel(nb::module_ &module) {
  using Parameters = std::vector<SpvRtParameter>;
  nb::class_<Kernel>(module, "Kernel")
      .def("parameters",
           [](const Kernel &kernel) {
             const SpvRtKernelInfo &info = kernel.handle.getInfo();
             return Parameters(info.parameters,
                               info.parameters + info.parameterCount);
           })
      .def("resources",
           [](const Kernel &kernel) {
             const SpvRtKernelInfo &info = kernel.handle.getInfo();
             return Parameters(info.resources,
                               info.resources + info.resourceCount);
           })
      .def("required_group_size",
           [](const Kernel &kernel) {
             const uint64_t *size = kernel.handle.getInfo().requiredGroupSize;
             return std::tuple(size[0], size[1], size[2]);
           })
      .def("launch", launch, nb::arg(), nb::arg().none(), nb::arg().none(),
           nb::arg().none(), nb::arg(), nb::arg());
}

/// `values` pairs the ids of specialization constants with prepared values.
static Program
createProgram(const runtime::Device &device, const runtime::Module &module,
              const std::vector<std::pair<uint32_t, nb::object>> &values) {
  std::vector<SpvRtConstant> constants;
  constants.reserve(values.size());
  for (const auto &[id, value] : values)
    constants.push_back({nullptr, id, convertPrepared(value)});
  return {device, unwrap(withoutGIL([&] {
            return runtime::Program::create(device, module, constants);
          }))};
}

static void bindProgram(nb::module_ &module) {
  nb::class_<Program>(module, "Program")
      .def_static("create", createProgram)
      .def("kernel",
           [](const Program &program, const char *name) {
             return Kernel{program.device, unwrap(withoutGIL([&] {
                             return program.handle.getKernel(name);
                           }))};
           })
      .def("write",
           [](const Program &program, const char *name, const Source &data) {
             runOn(program.device, [&] {
               return program.handle.writeVariable(name, 0, data.data(),
                                                   data.size());
             });
           })
      .def("read", [](const Program &program, const char *name,
                      const Target &data) {
        runOn(program.device, [&] {
          return program.handle.readVariable(name, 0, data.data(), data.size());
        });
      });
}

void python::bindLaunch(nb::module_ &module) {
  auto getType = [numpy = nb::module_::import_("numpy")](const char *name) {
    return reinterpret_cast<PyTypeObject *>(
        nb::getattr(numpy, name).release().ptr());
  };
  numpyTypes = {getType("integer"), getType("floating")};
  bindArgument(module);
  bindParameter(module);
  bindKernel(module);
  bindProgram(module);
}
