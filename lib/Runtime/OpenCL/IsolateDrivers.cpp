//===- IsolateDrivers.cpp - Keeps a driver to its own LLVM ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenCL/IsolateDrivers.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstdlib>
#include <dlfcn.h>

using namespace llvm;

#ifdef RTLD_DEEPBIND
/// Loads a library, or the one that an `.icd` file names. The loader then finds
/// it loaded, or reports what is wrong with it.
static void loadDriver(StringRef path) {
  std::string library = path.str();
  if (path.ends_with(".icd"))
    if (auto file = MemoryBuffer::getFile(path))
      library = (*file)->getBuffer().trim().str();
  dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND);
}

void mlir::spv::rt::isolateOpenCLDrivers() {
  // The sanitizers end a process that asks for deep binding.
  if (!dlsym(RTLD_DEFAULT, "LLVMContextCreate") ||
      dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path"))
    return;
  SmallVector<StringRef> libraries;
  StringRef(std::getenv("OCL_ICD_FILENAMES"))
      .split(libraries, ':', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef library : libraries)
    loadDriver(library);

  StringRef vendors = std::getenv("OCL_ICD_VENDORS");
  if (vendors.empty())
    vendors = "/etc/OpenCL/vendors";
  if (!sys::fs::is_directory(vendors))
    return loadDriver(vendors);
  std::error_code error;
  for (sys::fs::directory_iterator entry(vendors, error), end;
       !error && entry != end; entry.increment(error))
    if (StringRef(entry->path()).ends_with(".icd"))
      loadDriver(entry->path());
}
#else
// Only glibc offers this. macOS binds each symbol to its own library anyway.
void mlir::spv::rt::isolateOpenCLDrivers() {}
#endif
