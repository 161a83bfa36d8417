//===- SanitizerOptions.cpp - The sanitizers' defaults for the tools ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// NOLINTBEGIN(readability-identifier-naming): the runtimes look these up.

/// LLVM's own libraries are not instrumented, so they do not undo the poisoning
/// that its headers do in our code. A finding aborts, since a test may expect
/// status 1.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0:abort_on_error=1"
#ifdef SPV_LOADS_DRIVERS
         // Drivers keep memory until the end, and bring their own LLVM.
         ":detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0"
#endif
      ;
}

extern "C" const char *__ubsan_default_options() {
  return "abort_on_error=1:print_stacktrace=1";
}

// NOLINTEND(readability-identifier-naming)
