//===- IsolateDrivers.cpp - Keeps a driver to its own LLVM ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IsolateDrivers.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstdlib>
#include <mutex>

using namespace llvm;

#if defined(__GLIBC__) && (defined(__x86_64__) || defined(__aarch64__))
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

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

namespace {
/// A shared library in memory.
struct Library {
  uintptr_t start = 0, end = 0;
  /// The values of its dynamic section, by tag.
  uintptr_t dynamic[DT_NUM] = {};
};
} // namespace

template <typename T>
static T *getPointer(uintptr_t address) {
  return reinterpret_cast<T *>(address); // NOLINT(performance-no-int-to-ptr)
}

static int collectLLVM(dl_phdr_info *info, size_t, void *libraries) {
  if (!StringRef(info->dlpi_name).contains("/libLLVM."))
    return 0;
  Library &library =
      static_cast<SmallVector<Library, 2> *>(libraries)->emplace_back();
  library.start = info->dlpi_addr;
  for (const Elf64_Phdr &part : ArrayRef(info->dlpi_phdr, info->dlpi_phnum)) {
    uintptr_t start = library.start + part.p_vaddr;
    library.end = std::max(library.end, start + part.p_memsz);
    if (part.p_type == PT_DYNAMIC)
      for (auto *entry = getPointer<Elf64_Dyn>(start); entry->d_tag; ++entry)
        if (entry->d_tag < DT_NUM)
          library.dynamic[entry->d_tag] = entry->d_un.d_val;
  }
  return 0;
}

/// Points what `own` takes from `other` back at its own definitions.
static void rebindUniqueSymbols(const Library &own, const Library &other) {
  const auto *symbols = getPointer<Elf64_Sym>(own.dynamic[DT_SYMTAB]);
  for (const Elf64_Rela &relocation :
       ArrayRef(getPointer<Elf64_Rela>(own.dynamic[DT_RELA]),
                own.dynamic[DT_RELASZ] / sizeof(Elf64_Rela))) {
    const Elf64_Sym &symbol = symbols[ELF64_R_SYM(relocation.r_info)];
    if (symbol.st_info != ELF64_ST_INFO(STB_GNU_UNIQUE, STT_OBJECT))
      continue;
    uintptr_t place = own.start + relocation.r_offset;
    uintptr_t &address = *getPointer<uintptr_t>(place);
    if (address >= other.start && address < other.end &&
        mprotect(getPointer<void>(alignDown(place, getpagesize())), 1,
                 PROT_READ | PROT_WRITE) == 0)
      address = own.start + symbol.st_value + relocation.r_addend;
  }
}

void mlir::spv::rt::separateLLVMReleases() {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  SmallVector<Library, 2> libraries;
  dl_iterate_phdr(collectLLVM, &libraries);
  for (const Library &own : libraries)
    for (const Library &other : libraries)
      if (&own != &other)
        rebindUniqueSymbols(own, other);
}
#else
// macOS binds each symbol to its own library anyway.
void mlir::spv::rt::isolateOpenCLDrivers() {}
void mlir::spv::rt::separateLLVMReleases() {}
#endif
