//===- spv-run.cpp - Launches a SPIR-V kernel on a driver -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Errors.h"
#include "Outputs.h"
#include "llvm/ADT/ScopeExit.h"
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

static std::optional<StringRef> getIfGiven(const cl::opt<std::string> &option) {
  if (option.getNumOccurrences() == 0)
    return std::nullopt;
  return StringRef(option);
}

static Expected<DeviceList> findDevices(API api) {
  return api == API::OpenCL ? findOpenCLDevices()
                            : findVulkanDevices(validationLayers);
}

static Error printDevices(API api) {
  Expected<DeviceList> devices = findDevices(api);
  if (!devices)
    return devices.takeError();
  for (auto [index, device] : enumerate(*devices))
    outs() << index << ": " << device->describe() << "\n";
  return Error::success();
}

/// Returns the first device that --device allows and that can run `launch`.
static Expected<const Device &> chooseDevice(const DeviceList &devices,
                                             const Launch &launch) {
  size_t number = 0;
  bool isNumber = !StringRef(deviceName).getAsInteger(10, number);
  std::string reasons;
  for (auto [index, device] : enumerate(devices)) {
    std::string description = device->describe();
    bool isAllowed =
        isNumber ? index == number
                 : StringRef(description).contains_insensitive(deviceName);
    Error error = isAllowed ? device->checkSupport(launch.module, launch.entry)
                            : makeError("not chosen by --device " + deviceName);
    if (!error)
      return *device;
    reasons += "\n  " + std::to_string(index) + ": " + description + ": " +
               toString(std::move(error));
  }
  return makeError("no device can run kernel '" + launch.entry.name + "'" +
                   reasons);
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

static Error runOnDevice(Launch &launch) {
  Expected<DeviceList> devices = findDevices(launch.entry.api);
  if (!devices)
    return devices.takeError();
  Expected<const Device &> device = chooseDevice(*devices, launch);
  if (!device)
    return device.takeError();
  Expected<std::vector<uint64_t>> times = device->run(launch);
  if (!times)
    return times.takeError();
  if (Error error = saveOutputs(launch.arguments))
    return error;
  if (launch.isTimed)
    printTimes(launch.entry.name, std::move(*times));
  return Error::success();
}

static Error launchKernel() {
  if (modulePath.empty())
    return makeError("no module given; see --help");
  auto file = MemoryBuffer::getFileOrSTDIN(modulePath);
  if (!file)
    return makeError("cannot read '" + modulePath +
                     "': " + file.getError().message());
  Expected<Module> module = scanModule((*file)->getBuffer());
  if (!module)
    return locateError(modulePath, module.takeError());
  Expected<EntryPoint> entry = describeEntryPoint(*module, entryName);
  if (!entry)
    return locateError(modulePath, entry.takeError());

  if (groups.getNumOccurrences() == 0)
    return makeError("--groups is missing");
  if (repeat == 0)
    return makeError("--repeat takes a count of at least 1");
  Expected<Grid> grid = parseGrid(groups, getIfGiven(groupSize),
                                  getIfGiven(globalOffset), *entry);
  if (!grid)
    return grid.takeError();
  Expected<ArgumentList> arguments = parseArguments(words, *entry);
  if (!arguments)
    return arguments.takeError();
  if (Error error = checkOutputs(arguments->arguments))
    return error;
  Launch launch{std::move(*arguments),         *module, *entry, *grid, repeat,
                repeat.getNumOccurrences() > 0};
  return runOnDevice(launch);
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
  if (!listDevices)
    return runIsolated(launchKernel);
  // Two CPU drivers may bring two releases of LLVM, so each gets a process.
  int openCLStatus = runIsolated([] { return printDevices(API::OpenCL); });
  int vulkanStatus = runIsolated([] { return printDevices(API::Vulkan); });
  return openCLStatus && vulkanStatus;
}
