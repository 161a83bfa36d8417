//===- Flags.cpp - The flags and the headers of each language -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Clang.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::source;

static constexpr uint8_t kCUDAPrelude[] = {
#include "CUDAPrelude.cuh.inc"
};
static constexpr uint8_t kHLSLPrelude[] = {
#include "HLSLPrelude.hlsli.inc"
};

static Arguments operator+(Arguments first, const Arguments &second) {
  append_range(first, second);
  return first;
}

/// These are flags of the front end, not of the driver.
static Arguments getHeaderListFlags(const Scratch &scratch) {
  return {"-sys-header-deps", "-header-include-file",
          scratch.getPath(kHeaderList)};
}

static Arguments getDriverFlags(const SourceOptions &options,
                                const Scratch &scratch) {
  Arguments flags = {"-c", "-emit-llvm", "-fno-crash-diagnostics",
                     options.debugInfo ? "-g" : "-gline-tables-only"};
  for (const std::string &flag : getHeaderListFlags(scratch))
    append_values(flags, "-Xclang", flag);
  return flags;
}

//===----------------------------------------------------------------------===//
// OpenCL and HLSL
//===----------------------------------------------------------------------===//

static std::vector<Arguments> getOpenCLFlags(ClangLanguage language,
                                             Arguments common) {
  // Only a driver defines this macro, which tells the device's version.
  common = common + Arguments{"--target=spirv64", "-D__OPENCL_VERSION__=300",
                              "-cl-kernel-arg-info"};
  // This header is slow to read, but alone has the vendors' extensions.
  Arguments allBuiltins = {"-cl-no-stdinc", "-include", "opencl-c.h"};
  if (language == ClangLanguage::OpenCLCpp) {
    common = common + Arguments{"-x", "clcpp", "-cl-std=clc++2021"};
    return {common, common + allBuiltins};
  }
  // By C99's rule, which drivers ignore, `inline` alone defines no function.
  common = common + Arguments{"-x", "cl", "-fgnu89-inline"};
  // Drivers default to 1.2, whose programs may use names that 3.0 has taken.
  return {common + Arguments{"-cl-std=CL1.2"},
          common + Arguments{"-cl-std=CL3.0"} + allBuiltins};
}

static Expected<Arguments> getHLSLFlags(const SourceOptions &options,
                                        const Clang &clang,
                                        const Scratch &scratch) {
  // Only the driver that imitates DXC knows HLSL, so this goes around drivers.
  Arguments flags = {"-cc1",
                     "-x",
                     "hlsl",
                     "-triple",
                     "spirv-unknown-vulkan1.3-compute",
                     "-hlsl-entry",
                     options.entry,
                     "-finclude-default-header",
                     "-emit-llvm-bc",
                     options.debugInfo ? "-debug-info-kind=limited"
                                       : "-debug-info-kind=line-tables-only"};
  flags = flags + getHeaderListFlags(scratch);
  if (sys::fs::exists(clang.headers + "/hlsl.h"))
    return flags + Arguments{"-isystem", clang.headers};
  if (Error error =
          scratch.write("hlsl.h", toStringRef(ArrayRef(kHLSLPrelude))))
    return error;
  return flags + Arguments{"-isystem", scratch.getFolder().str()};
}

//===----------------------------------------------------------------------===//
// CUDA and HIP
//===----------------------------------------------------------------------===//

// clang's own search wants a whole installation, with the device libraries that
// we replace. So the headers are found here, in the places where clang looks.

namespace {
struct Toolkit {
  StringLiteral name;
  /// A header that marks the folder.
  StringLiteral header;
  /// Variables of the environment that name the installation.
  StringLiteral variables[2];
  /// A program in the installation's `bin`.
  StringLiteral program;
  StringLiteral usualPlaces[4];
  StringLiteral advice;
};
} // namespace

static constexpr Toolkit kCUDA = {
    "CUDA",
    "cuda_runtime.h",
    {"CUDA_PATH", "CUDA_HOME"},
    "ptxas",
    {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda", "/usr"},
    "install the CUDA Toolkit, Debian's nvidia-cuda-dev, or conda-forge's "
    "cuda-cudart-dev, cuda-crt and cuda-cccl, and set CUDA_PATH to that "
    "folder"};

static constexpr Toolkit kHIP = {
    "HIP",
    "hip/hip_runtime.h",
    {"HIP_PATH", "ROCM_PATH"},
    "hipconfig",
    {"/opt/rocm", "/opt/rocm/hip", "/usr/local", "/usr"},
    "install ROCm or Debian's libamdhip64-dev, and set ROCM_PATH to that "
    "folder"};

static Expected<std::string> findHeaders(const Toolkit &toolkit,
                                         const SourceOptions &options) {
  auto hasHeader = [&](const std::string &folder) {
    return sys::fs::exists(folder + "/" + toolkit.header);
  };
  if (auto given = find_if(options.includeFolders, hasHeader);
      given != options.includeFolders.end())
    return *given;

  Arguments roots;
  std::string where;
  for (StringRef variable : toolkit.variables) {
    std::string root = sys::Process::GetEnv(variable).value_or("");
    if (roots.empty() && !root.empty()) {
      roots = {root};
      where = (" in " + variable + ", which is '" + root + "'").str();
    }
  }
  if (roots.empty()) {
    if (std::optional<std::string> conda = sys::Process::GetEnv("CONDA_PREFIX"))
      roots.push_back(*conda);
    SmallString<0> program;
    if (ErrorOr<std::string> found = sys::findProgramByName(toolkit.program);
        found && !sys::fs::real_path(*found, program))
      roots.emplace_back(
          sys::path::parent_path(sys::path::parent_path(program)));
    roots.insert(roots.end(), std::begin(toolkit.usualPlaces),
                 std::end(toolkit.usualPlaces));
  }

  std::string processor =
      StringRef(sys::getProcessTriple()).split('-').first.str();
  for (const std::string &root : roots)
    for (const std::string &folder :
         {root + "/include", root + "/targets/" + processor + "-linux/include",
          root + "/targets/sbsa-linux/include"})
      if (hasHeader(folder))
        return folder;
  return createStringError("compiling " + toolkit.name +
                           " needs its headers, but " + toolkit.header +
                           " was not found" + where + "; " + toolkit.advice);
}

static Arguments getDeviceFlags(const Clang &clang, const std::string &headers,
                                const std::string &architecture) {
  // The system's own folder would break the order of libstdc++'s headers if it
  // came earlier, and clang does not search it twice.
  return {"--offload-device-only",
          "--offload-arch=" + architecture,
          "-nogpuinc",
          "-nogpulib",
          "-isystem",
          clang.headers + "/cuda_wrappers",
          headers == "/usr/include" ? "-idirafter" : "-isystem",
          headers};
}

static Expected<Arguments> getCUDAFlags(const SourceOptions &options,
                                        const Clang &clang,
                                        const Scratch &scratch) {
  Expected<std::string> headers = findHeaders(kCUDA, options);
  if (!headers)
    return headers.takeError();
  if (Error error =
          scratch.write("prelude.cuh", toStringRef(ArrayRef(kCUDAPrelude))))
    return error;
  // clang includes this header of cuRAND, which is a package of its own.
  if (Error error = scratch.write("curand_mtgp32_kernel.h", ""))
    return error;
  std::string folder = scratch.getFolder().str();
  return getDeviceFlags(clang, *headers,
                        options.architecture.empty() ? "sm_80"
                                                     : options.architecture) +
         Arguments{"-x", "cuda",
                   // No installation lies there, so clang takes these versions
                   // for the builtins and for the launches in host code.
                   "--cuda-path=" + folder, "--cuda-feature=+ptx80", "-Xclang",
                   "-target-sdk-version=12.8", "-isystem", *headers + "/cccl",
                   "-idirafter", folder, "-include",
                   "__clang_cuda_runtime_wrapper.h", "-include",
                   scratch.getPath("prelude.cuh")};
}

static Expected<Arguments> getHIPFlags(const SourceOptions &options,
                                       const Clang &clang) {
  Expected<std::string> headers = findHeaders(kHIP, options);
  if (!headers)
    return headers.takeError();
  std::string architecture =
      options.architecture.empty() ? "gfx90a" : options.architecture;
  // HIP before release 7 reads the size of a wave from a macro that clang has
  // dropped. From gfx10 on, that size is 32.
  std::string wave = StringRef(architecture).starts_with("gfx1") ? "32" : "64";
  return getDeviceFlags(clang, *headers, architecture) +
         Arguments{
             "-x", "hip", "-D__HIP_PLATFORM_AMD__",
             "-D__AMDGCN_WAVEFRONT_SIZE=" + wave,
             "-D__AMDGCN_WAVEFRONT_SIZE__=" + wave,
             // HIP 5's halves use two functions that clang has dropped.
             "-D__llvm_amdgcn_rcp_f16(x)=((_Float16)1 / (x))",
             "-D__llvm_amdgcn_rcp_2f16(x)=((_Float16)1 / __half2_raw(x).data)",
             "-include", "__clang_hip_runtime_wrapper.h"};
}

Expected<std::vector<Arguments>>
source::getLanguageFlags(ClangLanguage language, const SourceOptions &options,
                         const Clang &clang, const Scratch &scratch) {
  if (language == ClangLanguage::OpenCL || language == ClangLanguage::OpenCLCpp)
    return getOpenCLFlags(language, getDriverFlags(options, scratch));
  Expected<Arguments> flags =
      language == ClangLanguage::CUDA  ? getCUDAFlags(options, clang, scratch)
      : language == ClangLanguage::HIP ? getHIPFlags(options, clang)
                                       : getHLSLFlags(options, clang, scratch);
  if (!flags)
    return flags.takeError();
  if (language == ClangLanguage::HLSL)
    return std::vector<Arguments>{*flags};
  return std::vector<Arguments>{getDriverFlags(options, scratch) + *flags};
}
