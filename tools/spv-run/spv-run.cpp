//===- spv-run.cpp - Launches a SPIR-V kernel on a driver -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Outputs.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sys/wait.h>
#include <tuple>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::run;

static cl::OptionCategory category("Launch options");
static cl::opt<std::string> modulePath(cl::Positional, cl::desc("<module.spv>"),
                                       cl::cat(category));
static cl::list<std::string> words(cl::Positional, cl::desc("<argument>..."),
                                   cl::cat(category));
static cl::opt<std::string> entryName("entry", cl::value_desc("name"),
                                      cl::desc("The kernel to launch"),
                                      cl::cat(category));
static cl::opt<std::string>
    groups("groups", cl::value_desc("X[,Y,Z]"),
           cl::desc("Workgroups per dimension; sets the work dimension"),
           cl::cat(category));
static cl::opt<std::string> groupSize(
    "group-size", cl::value_desc("X[,Y,Z]"),
    cl::desc("Work-items per group (default: what the kernel requires, or 1)"),
    cl::cat(category));
static cl::opt<std::string> globalOffset("global-offset",
                                         cl::value_desc("X[,Y,Z]"),
                                         cl::desc("The first global id"),
                                         cl::cat(category));
static cl::opt<std::string> deviceName(
    "device", cl::value_desc("number|text"),
    cl::desc("A device by its number or a part of its line in --list-devices"),
    cl::cat(category));
static cl::opt<bool> listDevices("list-devices",
                                 cl::desc("List the devices and exit"),
                                 cl::cat(category));
static cl::opt<SpvRtApi> printTarget(
    "print-target",
    cl::desc("Print the --target-env that describes a device, and exit"),
    cl::values(clEnumValN(SpvRtApiVulkan, "vulkan", "A Vulkan device"),
               clEnumValN(SpvRtApiOpenCL, "opencl", "An OpenCL device")),
    cl::cat(category));
static cl::opt<bool> saveOnFault(
    "save-on-fault",
    cl::desc("Save the outputs even if the kernel traps or fails an assertion"),
    cl::cat(category));
static cl::opt<unsigned>
    repeat("repeat", cl::value_desc("count"), cl::init(1),
           cl::desc("Launch this often and print the device's timings"),
           cl::cat(category));
static cl::opt<bool> validationLayers(
    "validation-layers",
    cl::desc("Turn on Vulkan's validation layers, and fail on any message"),
    cl::cat(category));

static cl::extrahelp moreHelp(R"(
ARGUMENTS, one for each of the kernel's:

  IN.npy                  a buffer, of any dtype
  IN.npy:OUT.npy          a buffer, saved afterwards
  null                    a null buffer
  i32=5  f32=1.5,2        a number or vector: i1, i8 to i64, u8 to u64, index,
                          f16, bf16, f32, f64
  bytes=HEX               any value, as it lies in memory
  local=BYTES             workgroup memory
  image=IN.npy[:OUT.npy]  an image, such as (height, width, channels) in 2D
  norm-image=...          the same, with its integers read as fractions
  sampler=WORD,...        nearest or linear; normalized; none, clamp,
                          clamp-to-edge, repeat or mirrored-repeat

and, for a shader that declares resources of its own:

  SET:BINDING=ARGUMENT    a buffer, image, sampler or value; repeat it to fill
                          an array of descriptors
  push=VALUE              the next bytes of the push constants

and, for any module:

  spec:ID=VALUE           a specialization constant

EXAMPLES:

  spv-run saxpy.spv --entry saxpy --groups 16 --group-size 64 \
      f32=2 x.npy y.npy:result.npy
  spv-run blur.spv --entry blur --groups 8,8 --group-size 4,4 --repeat 100 \
      image=in.npy sampler=linear,clamp image=blank.npy:out.npy
  spv-run hlsl.spv --entry main --groups 4 0:0=in.npy 0:1=zeros.npy:out.npy \
      push=u32=256

SPV_RUN_OPTIONS may hold more options.
)");

static uint32_t getDeviceFlags() {
  return validationLayers ? SpvRtDeviceValidate : 0;
}

static Error printDevices(SpvRtApi api) {
  auto devices = convert(runtime::Device::find(api, getDeviceFlags()));
  if (!devices)
    return devices.takeError();
  for (const runtime::Device &device : *devices)
    outs() << device.getInfo().number << ": " << device.getInfo().description
           << "\n";
  return Error::success();
}

static Error printDeviceTarget() {
  auto device = convert(runtime::Device::choose(printTarget, getDeviceFlags(),
                                                deviceName.c_str()));
  if (!device)
    return device.takeError();
  outs() << device->getInfo().target << "\n";
  return Error::success();
}

/// Returns the first device that --device allows and that can run `kernel`.
static Expected<runtime::Device> chooseDevice(const runtime::Module &module,
                                              const SpvRtKernelInfo &kernel) {
  auto devices = convert(runtime::Device::find(kernel.api, getDeviceFlags()));
  if (!devices)
    return devices.takeError();
  std::string reasons;
  for (const runtime::Device &device : *devices) {
    Error error = device.matches(deviceName.c_str())
                      ? convert(module.checkDevice(kernel.name, device))
                      : makeError("not chosen by --device " + deviceName);
    if (!error)
      return device;
    reasons += "\n  " + utostr(device.getInfo().number) + ": " +
               device.getInfo().description + ": " + toString(std::move(error));
  }
  return makeError("no device can run kernel '" + Twine(kernel.name) + "'" +
                   reasons);
}

/// Overwrites as much of `extent` as `option` has numbers, if it is given.
static Error parseExtent(const cl::opt<std::string> &option, uint64_t minimum,
                         MutableArrayRef<uint64_t> extent) {
  if (option.getNumOccurrences() == 0)
    return Error::success();
  SmallVector<StringRef> numbers;
  StringRef(option).split(numbers, ',');
  bool isValid = numbers.size() <= extent.size();
  for (auto [number, value] : zip(numbers, extent))
    isValid &= !number.getAsInteger(10, value) && value >= minimum;
  if (isValid)
    return Error::success();
  return makeError("--" + option.ArgStr +
                   " takes one to three integers of at least " +
                   Twine(minimum) + ", as X[,Y,Z], not '" + option + "'");
}

static Error parseGrid(SpvRtGrid &grid) {
  if (groups.getNumOccurrences() == 0)
    return makeError("--groups is missing");
  grid.dimensions = count(groups, ',') + 1;
  if (Error error = parseExtent(groups, 1, grid.groups))
    return error;
  if (Error error = parseExtent(groupSize, 1, grid.groupSize))
    return error;
  return parseExtent(globalOffset, 0, grid.offset);
}

static void printTimes(StringRef kernel, std::vector<uint64_t> times) {
  sort(times);
  size_t count = times.size();
  auto getMicroseconds = [&](size_t index) {
    return static_cast<double>(times[index]) / 1000;
  };
  double median =
      (getMicroseconds((count - 1) / 2) + getMicroseconds(count / 2)) / 2;
  outs() << kernel << ": " << count << (count == 1 ? " launch" : " launches")
         << format(", min %.3f us, median %.3f us, max %.3f us\n",
                   getMicroseconds(0), median, getMicroseconds(count - 1));
}

/// Runs every repetition on the original inputs, and saves the last one's
/// results.
static Error launchRepeatedly(const runtime::Device &device,
                              const runtime::Kernel &kernel, SpvRtLaunch launch,
                              ArrayRef<Argument> arguments) {
  std::vector<SpvRtArgument> inputs(launch.arguments,
                                    launch.arguments + launch.argumentCount);
  for (SpvRtArgument &input : inputs)
    input.flags |= SpvRtArgumentInputOnly;
  const SpvRtArgument *last = launch.arguments;
  bool isTimed = repeat.getNumOccurrences() > 0;
  std::vector<uint64_t> times;
  while (times.size() < repeat) {
    uint64_t &time = times.emplace_back();
    launch.nanoseconds = isTimed ? &time : nullptr;
    launch.arguments = times.size() == repeat ? last : inputs.data();
    runtime::Error error = kernel.launch(launch);
    if (!error)
      error = device.wait();
    outs() << device.takeOutput();
    outs().flush();
    if (error && saveOnFault && error.getKind() == SpvRtErrorKernel)
      return joinErrors(convert(error), saveOutputs(arguments));
    if (error)
      return convert(error);
  }
  if (Error error = saveOutputs(arguments))
    return error;
  if (isTimed)
    printTimes(kernel.getInfo().name, std::move(times));
  return Error::success();
}

static Expected<runtime::Module> readModule() {
  if (modulePath.empty())
    return makeError("no module given; see --help");
  auto file = MemoryBuffer::getFileOrSTDIN(modulePath);
  if (!file)
    return makeError("cannot read '" + modulePath +
                     "': " + file.getError().message());
  auto module = convert(runtime::Module::create((*file)->getBufferStart(),
                                                (*file)->getBufferSize()));
  if (!module)
    return locateError(modulePath, module.takeError());
  const SpvRtModuleInfo &info = module->getInfo();
  SmallVector<StringRef> names(ArrayRef(info.kernelNames, info.kernelCount));
  if (entryName.empty() && !names.empty() && !is_contained(names, ""))
    return makeError(modulePath + ": --entry is missing; the module has '" +
                     join(names, "', '") + "'");
  return module;
}

static Error launchKernel() {
  Expected<runtime::Module> module = readModule();
  if (!module)
    return module.takeError();
  const SpvRtKernelInfo *info = nullptr;
  if (Error error =
          convert(module->getKernelInfo(entryName.c_str())).moveInto(info))
    return locateError(modulePath, std::move(error));

  SpvRtLaunch launch = {};
  if (Error error = parseGrid(launch.grid))
    return error;
  if (repeat == 0)
    return makeError("--repeat takes a count of at least 1");
  Expected<std::vector<Argument>> arguments = parseArguments(words, *info);
  if (!arguments)
    return arguments.takeError();
  std::vector<SpvRtArgument> given;
  std::vector<SpvRtConstant> constants;
  for (Argument &argument : *arguments) {
    if (argument.constantId)
      constants.push_back({nullptr, *argument.constantId, argument.get()});
    else
      given.push_back(argument.get());
  }
  launch.arguments = given.data();
  launch.argumentCount = given.size();
  // A mistake is reported even where no driver is installed.
  if (Error error = convert(module->checkLaunch(info->name, launch)))
    return error;
  if (Error error = checkOutputs(*arguments))
    return error;

  Expected<runtime::Device> device = chooseDevice(*module, *info);
  if (!device)
    return device.takeError();
  auto program = convert(runtime::Program::create(*device, *module, constants));
  if (!program)
    return program.takeError();
  auto kernel = convert(program->getKernel(info->name));
  if (!kernel)
    return kernel.takeError();
  return launchRepeatedly(*device, *kernel, launch, *arguments);
}

static int report(Error error) {
  if (!error)
    return 0;
  WithColor::error(errs(), "spv-run") << toString(std::move(error)) << "\n";
  return 1;
}

/// Runs `work` in a child process. A CPU driver runs kernels in the process
/// that calls it, so a stray store or a fault of the driver would kill the tool
/// without a word.
static int runIsolated(function_ref<Error()> work) {
  std::signal(SIGCHLD, SIG_DFL); // If ignored, the child's status is lost.
  pid_t child = fork();
  if (child == 0) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    std::exit(report(work()));
  }
  int status = 0;
  if (child < 0 || sys::RetryAfterSignal(-1, waitpid, child, &status, 0) < 0)
    return report(makeError("cannot start a process: " + sys::StrError()));
  if (WIFEXITED(status))
    return WEXITSTATUS(status) == 0 ? 0 : 1;
  // Whoever read the output has had enough.
  if (WTERMSIG(status) == SIGPIPE)
    return 1;
  return report(makeError(
      Twine("the driver died (") + strsignal(WTERMSIG(status)) +
      "); check that the kernel stays within its buffers and that the module "
      "passes spirv-val"));
}

/// Sets XDG_RUNTIME_DIR to a new directory and returns it, unless it is set.
/// Without it Mesa creates one for all processes, and dies if another process
/// does so at the same moment.
static std::string provideRuntimeDirectory() {
  if (!StringRef(std::getenv("XDG_RUNTIME_DIR")).empty())
    return "";
  // LLVM's createUniqueDirectory would also replace each % in TMPDIR.
  SmallString<128> folder;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
  std::string path = (folder + "/spv-run-XXXXXX").str();
  if (!mkdtemp(path.data()))
    return "";
  setenv("XDG_RUNTIME_DIR", path.c_str(), /*overwrite=*/1);
  return path;
}

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(category);
  cl::SetVersionPrinter(
      [](raw_ostream &os) { os << "spv-run " SPV_VERSION "\n"; });
  cl::ParseCommandLineOptions(argc, argv,
                              "Launches a SPIR-V kernel on OpenCL or Vulkan\n",
                              nullptr, nullptr, "SPV_RUN_OPTIONS");
  std::string runtimeDirectory = provideRuntimeDirectory();
  scope_exit removeRuntimeDirectory([&] {
    if (!runtimeDirectory.empty())
      std::ignore = sys::fs::remove_directories(runtimeDirectory);
  });
  if (printTarget.getNumOccurrences())
    return runIsolated(printDeviceTarget);
  if (!listDevices)
    return runIsolated(launchKernel);
  // Two CPU drivers may bring two releases of LLVM, so each gets a process.
  int openCLStatus = runIsolated([] { return printDevices(SpvRtApiOpenCL); });
  int vulkanStatus = runIsolated([] { return printDevices(SpvRtApiVulkan); });
  return openCLStatus && vulkanStatus;
}
